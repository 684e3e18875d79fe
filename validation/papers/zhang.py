"""The numbers and claims of Zhang et al., each set against our own run."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ... import simulate, theory
from ...models import Ranking, label
from .claims import STANDARD_ERRORS, Claim, beats, much_the_same, number, trend
from .runs import DETECTION, DIVERSITY, HIGH_BETAS, LABELS, LOW_BETAS, PROMOTION, RANKERS, Runs

_WIDE = "rescaled(1000)"  # the window with which their r(k, q) comes out
_CORRELATION, _PRECISION = PROMOTION
_METRICS = (*PROMOTION, *DETECTION, *DIVERSITY)
_MARGINAL = 0.1  # how we read their words for a small change
_STABLE = 0.25


def claims(runs: Runs) -> Iterator[Claim]:
    """Every row for this paper."""
    steep = runs.curves(6, HIGH_BETAS, (*RANKERS, _WIDE))
    yield from _heat_maps(runs)
    yield from _window(steep, "rescaled", "Δ = 100, as stated")
    yield from _window(steep, _WIDE, "Δ = 1000")
    yield from _promotion(steep, runs.curves(6, LOW_BETAS, RANKERS))
    yield from _diversity(steep, _inner_grid(runs, 6))
    yield from _removal(runs)
    yield from _mean_field(runs)


def _inner_grid(runs: Runs, links: int) -> pd.DataFrame:
    """The heat maps' runs, less those in which ranking or quality plays no part."""
    return runs.grid(links).query("0 < beta < 1")


def _heat_maps(runs: Runs) -> Iterator[Claim]:
    grid = _inner_grid(runs, 6)
    by_indegree = grid.query("ranker == 'indegree'")
    yield trend("Under indegree, r(k, q) falls with α", by_indegree, "alpha", _CORRELATION)
    yield trend("Under indegree, r(k, q) falls with β", by_indegree, "beta", _CORRELATION)
    for links in (6, 3):
        for measure in _METRICS:
            claim = f"Rescaled beats indegree in {LABELS[measure]} everywhere, {links} links"
            yield beats(claim, _inner_grid(runs, links), "rescaled", ["indegree"], measure)

    ratios = simulate.contrast(grid, "ranker", "rescaled", "indegree", ratio=True)
    for measure, size in ((_CORRELATION, "large"), (_PRECISION, "small")):
        best = ratios.iloc[int(ratios[measure].argmax())]
        gain = f"{best[measure]:.2f} ± {best[f'{measure}_error']:.2f}"
        our_size = "large" if best.alpha >= 1 else "small"
        yield Claim(
            f"Where rescaled gains most in {LABELS[measure]}",
            f"{size} α, large β",
            f"{gain} at α = {best.alpha}, β = {best.beta}",
            bool(our_size == size and best.beta > 0.5),
        )


def _window(table: pd.DataFrame, ranker: str, window: str) -> Iterator[Claim]:
    """The claims about the rescaled ranker that depend on its window."""
    quoted = table[(table.alpha == 1) & (table.beta == 0.7) & (table.ranker == label(ranker))]
    yield _mean(f"r(k, q) at α = 1, β = 0.7; {window}", "0.35", quoted[_CORRELATION])
    for beta in HIGH_BETAS:
        rows = table[table.beta == beta]
        where = f"β = {beta}; {window}"
        claim = f"Rescaled has the best precision at every α; {where}"
        yield beats(claim, rows, ranker, ["indegree", "promoted", "random"], _PRECISION)
        claim = f"Rescaled is above random in r(k, q) for α ≤ 1; {where}"
        yield beats(claim, rows.query("alpha <= 1"), ranker, ["random"], _CORRELATION)
    claim = f"Rescaled is below random in r(k, q) for α > 1; {window}"
    yield beats(claim, table.query("alpha > 1"), "random", [ranker], _CORRELATION)


def _mean(claim: str, theirs: str, values: pd.Series) -> Claim:
    return number(claim, theirs, values.mean(), values.std() / math.sqrt(values.count()))


def _promotion(high: pd.DataFrame, low: pd.DataFrame) -> Iterator[Claim]:
    steep = high.query("alpha >= 1 and ranker in ['indegree', 'rescaled']")
    claim = "For α ≥ 1 the precision of k grows with α"
    yield trend(claim, steep, "alpha", _PRECISION, rises=True)
    measures = (*PROMOTION, *DETECTION)
    for where, table in (("for α < 1 and large β", high.query("alpha < 1")), ("for small β", low)):
        ratios = simulate.contrast(table, "ranker", "promoted", "rescaled", ratio=True)
        claim = f"Promotion hardly changes promotion and detection {where}"
        yield much_the_same(claim, ratios, measures, "marginal", _MARGINAL)
    for measure in measures:
        claim = f"Promotion harms {LABELS[measure]} for α > 1 and large β"
        yield beats(claim, high.query("alpha > 1"), "rescaled", ["promoted"], measure)


def _diversity(high: pd.DataFrame, grid: pd.DataFrame) -> Iterator[Claim]:
    random = high.query("ranker == 'random'")
    precisions = random.groupby("replicate")["detection_precision"].mean()
    yield _mean("Precision of a random score (chance is 0.01)", "0.00", precisions)
    least = simulate.summarise(random).sort_values("effective_nodes").iloc[0]
    yield Claim(
        "Effective nodes under a random ranking",
        "above 3000",
        f"down to {least.effective_nodes:.0f} ± {least.effective_nodes_error:.0f}",
        bool(least.effective_nodes + STANDARD_ERRORS * least.effective_nodes_error > 3000),
    )
    others = [ranker for ranker in RANKERS if ranker != "random"]
    yield beats("Random is the most diverse", high, "random", others, "effective_nodes")
    yield beats("Promotion adds diversity", high, "promoted", ["rescaled"], "effective_nodes")
    yield trend("Diversity falls with α", grid, "alpha", "effective_nodes")


def _removal(runs: Runs) -> Iterator[Claim]:
    table = runs.removal(0.5, RANKERS)
    for row in simulate.summarise(table.query("ranker == 'indegree'")).to_dict("records"):
        capacity = row["capacity"]
        theirs = capacity + (1 - capacity) * math.exp(-(runs.n - 1) / capacity)
        claim = f"Active nodes at 1/μ = {capacity:.0f} (Eq. 5)"
        yield number(claim, f"{theirs:.0f}", row["active_nodes"], row["active_nodes_error"])
    ranked = table.query("ranker != 'random'")
    ratios = simulate.contrast(ranked, "capacity", 2000, 10_000, ratio=True)
    for measure in _METRICS:
        claim = f"Removal hardly changes {LABELS[measure]}"
        yield much_the_same(claim, ratios, [measure], "stable", _STABLE)
    claim = "Under removal, rescaled still beats indegree"
    yield beats(claim, table, "rescaled", ["indegree"], *_METRICS)


def _mean_field(runs: Runs) -> Iterator[Claim]:
    youngest = runs.delta(0).table.iloc[-1]
    arrivals = np.arange(youngest["first"], youngest["last"] + 1)
    formula = np.mean(theory.mean_indegree(Ranking(1, 0), runs.n, arrivals, 1))
    claim = "Eq. 8 at β = 0: A for the youngest group"
    yield number(claim, f"{formula:.1f}", youngest.A, youngest.A_error)
    for beta, where in ((0, "at β = 0"), (1, "at β = 1, as Appendix B has it")):
        youngest = runs.delta(beta).table.iloc[-1]
        claim = f"Indegree is proportional to quality {where}: δ"
        yield number(claim, "1.00", youngest.delta, youngest.delta_error)
