"""The numbers and claims of the two papers, each set against our own run."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ... import simulate, theory
from ...models import Ranking, label
from ..verdicts import critical_t
from .figures import DELTA_BETAS, EXAMPLES, FOUR, HIGH, LOW
from .panels import LABELS, Drawn
from .runs import N, Runs

# Zhang et al.'s Table S1: (A, δ) for each age group, at each of DELTA_BETAS.
TABLE_S1 = (
    ((10.80, 1.16), (6.73, 1.09), (5.31, 1.06), (4.42, 1.04)),
    ((11.54, 1.20), (6.24, 1.09), (4.68, 1.07), (3.76, 1.05)),
    ((14.02, 1.06), (5.89, 1.04), (4.16, 1.01), (3.20, 1.01)),
    ((19.23, 0.74), (5.78, 0.88), (3.71, 0.88), (2.71, 0.89)),
)
WIDE = "rescaled(1000)"


class Claim(NamedTuple):
    """One row of the scorecard."""

    claim: str
    theirs: str
    ours: str
    holds: Any


def _number(claim: str, theirs: str, ours: float, error: float = 0) -> Claim:
    """A number holds within three standard errors and one unit of its last digit."""
    unit = 10.0 ** -len(theirs.partition(".")[2])
    shown = f"{ours:.4g} ± {error:.2g}" if error else f"{ours:.10g}"
    holds = abs(ours - float(theirs)) <= unit + 3 * error
    return Claim(
        claim, theirs, shown, None if holds and error > max(unit, abs(ours) / 10) else holds
    )


def _ergun(runs: Runs) -> Iterator[Claim]:
    solved = [runs.compare(example).solution for example in EXAMPLES]
    additive = theory.derive("additive(eta=eta)").exponent
    for where, shift in (("section II", 2), ("the conclusion", 1)):
        holds = (additive - shift).is_Symbol
        yield Claim(f"Additive exponent, in {where}", f"⟨η⟩ + {shift}", str(additive), holds)
    law = theory.derive(EXAMPLES[0]).distribution
    yield Claim(
        "η = 1 gives the law without fitness",
        "4/(k(k+1)(k+2))",
        str(law),
        str(law) == "4/(k*(k + 1)*(k + 2))",
    )
    own = theory.derive("multiplicative(unknown(), unknown())").class_tail.exponent
    yield Claim("Each fitness has its own exponent", "1 + m/ζ", str(own), str(own) == "m/zeta + 1")
    yield _number("m for two uniform fitnesses", "1.156", solved[2].reduced_moment)
    yield _number("Their tail's power of 1/ln k", "1.0", solved[2].tail.log_power)
    yield _number("Bianconi–Barabási exponent", "2.255", solved[3].exponent)
    power = theory.derive("multiplicative(power(a))")
    directed = theory.derive("directed(p, power(a), 1)")
    for name, derivation, point, theirs in (
        ("m as a → 0", power, 0, "1"),
        ("m as a → ∞", power, math.inf, "2"),
        ("Directed m₁ as a → 0", directed, 0, "1 - p"),
        ("Directed m₁ as a → ∞", directed, math.inf, "1"),
    ):
        ours = str(derivation.limit("a", point))
        yield Claim(name, theirs, ours, ours == theirs)
    range_ = theory.table(power.model, {"a": np.geomspace(0.05, 1000, 30)}).exponent
    yield Claim(
        "Exponents for a power law of fitness",
        "2 to 3",
        f"{range_.min():.9f} to {range_.max():.4f}",
        range_.between(2, 3).all(),
    )
    yield _number(
        "m of their last example (its law is our reconstruction)", "1.550", solved[5].reduced_moment
    )
    alike = theory.solve("directed(0.5, power(2), power(2))")
    gap = np.abs(alike.indegree.pmf(range(100)) - alike.outdegree.pmf(range(100))).max()
    yield Claim(
        "Symmetric fitness gives one law for both degrees",
        "equal",
        f"differ by {gap:.0e}",
        gap < 1e-10,
    )
    powers = [tail.log_power for tail in solved[7].tail]
    yield Claim(
        "Coupling changes the form of one tail (a coupled law of our own)",
        "forms differ",
        f"powers of 1/ln k: {powers[0]:g}, {powers[1]:g}",
        powers[0] != powers[1],
    )
    verdicts = [runs.compare(example).verdict for example in EXAMPLES]
    yield Claim(
        "The rate equations describe the process",
        "assumed",
        f"{verdicts.count('agrees')} of {len(verdicts)} examples agree",
        "disagrees" not in verdicts,
    )
    rootless = theory.solve("multiplicative(beta(1, 3))")
    yield Claim(
        "The implicit equation has a root",
        "assumed",
        f"beta(1, 3) is {rootless.phase}",
        rootless.phase == "regular",
    )


def _ordered(
    claim: str, table: Any, name: str, pairs: list[tuple[Any, Any]], *measures: str
) -> Claim:
    """That the first is above the second. One significant point against it is enough to fail."""
    points = [simulate.contrast(table, name, *pair) for pair in pairs]
    z = np.concatenate([own[m] / own[f"{m}_error"] for own in points for m in measures])
    limit = critical_t(table.replicate.nunique(), len(z))
    above, below = int((z > limit).sum()), int((z < -limit).sum())
    ours = f"{above} points for, {below} against, {len(z) - above - below} within error"
    return Claim(claim, "yes", ours, False if below else (above >= len(z) / 2 or None))


def _over(claim: str, table: Any, first: str, others: list[str], *measures: str) -> Claim:
    return _ordered(claim, table, "ranker", [(first, other) for other in others], *measures)


def _falls(claim: str, table: Any, name: str, measure: str, rises: bool = False) -> Claim:
    values = sorted(table[name].unique().tolist(), reverse=rises)
    return _ordered(claim, table, name, list(itertools.pairwise(values)), measure)


def _within(claim: str, ratios: Any, measures: tuple[str, ...], theirs: str, share: float) -> Claim:
    """That two results are much the same, read as within `share` beyond three standard errors."""
    values, errors = (ratios[[m + end for m in measures]].to_numpy() for end in ("", "_error"))
    ours = f"ratios {values.min():.2f} to {values.max():.2f}, errors up to {errors.max():.2f}"
    return Claim(
        claim,
        f"{theirs} (read as {share:.0%})",
        ours,
        (np.abs(values - 1) <= share + 3 * errors).all(),
    )


def _zhang(runs: Runs) -> Iterator[Claim]:
    grid = runs.grid(6).query("0 < beta < 1")
    by_indegree = grid.query("ranker == 'indegree'")
    high, low = runs.curves(6, HIGH, (*FOUR, WIDE)), runs.curves(6, LOW, FOUR)
    r, precision = "promotion_r", "promotion_precision"
    yield _falls("Under indegree, r(k, q) falls with α", by_indegree, "alpha", r)
    yield _falls("Under indegree, r(k, q) falls with β", by_indegree, "beta", r)
    for links in (6, 3):
        for measure in list(LABELS)[:5]:
            claim = f"Rescaled beats indegree in {LABELS[measure]} everywhere, {links} links"
            yield _over(
                claim, runs.grid(links).query("0 < beta < 1"), "rescaled", ["indegree"], measure
            )
    ratios = simulate.contrast(grid, "ranker", "rescaled", "indegree", ratio=True)
    for measure, theirs, steep in (
        (r, "large α, large β", True),
        (precision, "small α, large β", False),
    ):
        best = ratios.loc[ratios[measure].idxmax()]
        ours = f"{best[measure]:.2f} ± {best[measure + '_error']:.2f}"
        ours += f" at α = {best.alpha}, β = {best.beta}"
        yield Claim(
            f"Where rescaled gains most in {LABELS[measure]}",
            theirs,
            ours,
            (best.alpha >= 1) == steep and best.beta > 0.5,
        )
    for ranker, window in (("rescaled", "Δ = 100, as stated"), (WIDE, "Δ = 1000")):
        point = high[(high.alpha == 1) & (high.beta == 0.7) & (high.ranker == label(ranker))][r]
        yield _number(f"r(k, q) at α = 1, β = 0.7; {window}", "0.35", point.mean(), point.sem())
        for beta in HIGH:
            own, where = high[high.beta == beta], f"β = {beta}; {window}"
            yield _over(
                f"Rescaled has the best precision at every α; {where}",
                own,
                ranker,
                ["indegree", "promoted", "random"],
                precision,
            )
            yield _over(
                f"Rescaled is above random in r(k, q) for α ≤ 1; {where}",
                own.query("alpha <= 1"),
                ranker,
                ["random"],
                r,
            )
        yield _over(
            f"Rescaled is below random in r(k, q) for α > 1; {window}",
            high.query("alpha > 1"),
            "random",
            [ranker],
            r,
        )
    steep = high.query("alpha >= 1 and ranker in ['indegree', 'rescaled']")
    yield _falls("For α ≥ 1 the precision of k grows with α", steep, "alpha", precision, rises=True)
    four = tuple(LABELS)[:4]
    for claim, table in (("for α < 1 and large β", high.query("alpha < 1")), ("for small β", low)):
        ratios = simulate.contrast(table, "ranker", "promoted", "rescaled", ratio=True)
        yield _within(
            f"Promotion hardly changes promotion and detection {claim}",
            ratios,
            four,
            "marginal",
            0.1,
        )
    for measure in four:
        yield _over(
            f"Promotion harms {LABELS[measure]} for α > 1 and large β",
            high.query("alpha > 1"),
            "rescaled",
            ["promoted"],
            measure,
        )
    random = high.query("ranker == 'random'")
    precisions = random.groupby("replicate").detection_precision.mean()
    claim = "Precision of a random score (chance is 0.01)"
    yield _number(claim, "0.00", precisions.mean(), precisions.sem())
    least = simulate.summarise(random).sort_values("effective_nodes").iloc[0]
    yield Claim(
        "Effective nodes under a random ranking",
        "above 3000",
        f"down to {least.effective_nodes:.0f} ± {least.effective_nodes_error:.0f}",
        least.effective_nodes + 3 * least.effective_nodes_error > 3000,
    )
    yield _over("Random is the most diverse", high, "random", list(FOUR[:3]), "effective_nodes")
    yield _over("Promotion adds diversity", high, "promoted", ["rescaled"], "effective_nodes")
    yield _falls("Diversity falls with α", grid, "alpha", "effective_nodes")
    yield from _removal(runs)
    yield from _appendix(runs)


def _removal(runs: Runs) -> Iterator[Claim]:
    table = runs.removal(0.5, FOUR)
    for row in simulate.summarise(table.query("ranker == 'indegree'")).itertuples():
        theirs = row.capacity + (1 - row.capacity) * math.exp(-(N - 1) / row.capacity)
        yield _number(
            f"Active nodes at 1/μ = {row.capacity:.0f} (Eq. 5)",
            f"{theirs:.0f}",
            row.active_nodes,
            row.active_nodes_error,
        )
    ratios = simulate.contrast(
        table.query("ranker != 'random'"), "capacity", 2000, 10_000, ratio=True
    )
    for measure in list(LABELS)[:5]:
        yield _within(
            f"Removal hardly changes {LABELS[measure]}", ratios, (measure,), "stable", 0.25
        )
    yield _over(
        "Under removal, rescaled still beats indegree",
        table,
        "rescaled",
        ["indegree"],
        *list(LABELS)[:5],
    )


def _appendix(runs: Runs) -> Iterator[Claim]:
    last = runs.delta(0).table.iloc[-1]
    arrivals = np.arange(last["first"], last["last"] + 1)
    formula = theory.mean_indegree(Ranking(1, 0), N, arrivals, 1).mean()
    yield _number(
        "Eq. 8 at β = 0: A for the youngest group", f"{formula:.1f}", last.A, last.A_error
    )
    for beta, claim in ((0, "at β = 0"), (1, "at β = 1, as Appendix B has it")):
        last = runs.delta(beta).table.iloc[-1]
        yield _number(
            f"Indegree is proportional to quality {claim}: δ", "1.00", last.delta, last.delta_error
        )
    for beta, theirs in zip(DELTA_BETAS, TABLE_S1, strict=True):
        for row, (a, delta) in zip(runs.delta(beta).table.itertuples(), theirs, strict=True):
            where = f"β = {beta}, arrivals {row.first}–{row.last}"
            yield _number(f"Table S1: A at {where}", f"{a:.2f}", row.A, row.A_error)
            yield _number(f"Table S1: δ at {where}", f"{delta:.2f}", row.delta, row.delta_error)


def scorecard(runs: Runs) -> Drawn:
    """A row for each number and claim."""
    rows = [
        {"paper": paper}
        | claim._asdict()
        | {"holds": "unclear" if claim.holds is None else "yes" if claim.holds else "NO"}
        for paper, claims in (("Ergün–Rodgers", _ergun(runs)), ("Zhang et al.", _zhang(runs)))
        for claim in claims
    ]
    return pd.DataFrame(rows), None
