"""The few kinds of figure that the papers use. Each gives its data and a Matplotlib figure."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib import colors, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import simulate, theory
from ...models import Additive, Directed, Multiplicative, Ranking
from ...models.output import CCDF, COLOURS
from ...simulate import run_all, share_at_least
from .runs import LABELS, Runs

Drawn = tuple[pd.DataFrame, Figure | None]
_RATIO = "rescaled / indegree"

# Zhang et al.'s Table S1: (A, δ) for each age group, by β.
TABLE_S1 = {
    0.2: ((10.80, 1.16), (6.73, 1.09), (5.31, 1.06), (4.42, 1.04)),
    0.4: ((11.54, 1.20), (6.24, 1.09), (4.68, 1.07), (3.76, 1.05)),
    0.6: ((14.02, 1.06), (5.89, 1.04), (4.16, 1.01), (3.20, 1.01)),
    0.8: ((19.23, 0.74), (5.78, 0.88), (3.71, 0.88), (2.71, 0.89)),
}


def _sheet(
    rows: int, columns: int, share_x: bool = False, share_y: bool | Literal["row"] = False
) -> tuple[Figure, np.ndarray]:
    """A figure, and its axes by row and column."""
    figure = Figure((4.2 * columns, 3.2 * rows + 0.4), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, sharex=share_x, sharey=share_y)


def _only(table: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    """A sweep's table with just some of its measures."""
    keys = table.loc[:, :"replicate"].columns
    return table[[*keys, *measures]]


def _one_legend(figure: Figure, axes: np.ndarray) -> None:
    for ax in axes.flat:
        ax.get_legend().remove()
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)


def heat_maps(runs: Runs, links: int, measures: Sequence[str], rankers: Sequence[str]) -> Drawn:
    """A row for each measure: its map under some rankers, and rescaled over indegree."""
    table = _only(runs.grid(links), measures)
    means = simulate.summarise(table)
    ratios = simulate.contrast(table, "ranker", "rescaled", "indegree", ratio=True)
    figure, axes = _sheet(len(measures), len(rankers) + 1)
    for measure, (*map_axes, ratio_ax) in zip(measures, axes, strict=True):
        values = means[means.ranker.isin(rankers)][measure]
        is_diversity = measure == "effective_nodes"
        scale = colors.LogNorm if is_diversity else colors.Normalize
        name = LABELS[measure]
        for ranker, ax in zip(rankers, map_axes, strict=True):
            points = means[means.ranker == ranker].rename(columns={measure: name})
            norm = scale(values.min(), values.max())
            simulate.plot_heat_map(points, "alpha", "beta", name, ax, norm=norm)
            _label_map(ax, ranker)

        # At β = 1 quality plays no part, so a ratio of measures of quality is one of noise.
        points = ratios if is_diversity else ratios[ratios.beta < 1]
        points = points.rename(columns={measure: f"ratio of {name}"})
        simulate.plot_heat_map(
            points, "alpha", "beta", f"ratio of {name}", ratio_ax, cmap="cividis"
        )
        _label_map(ratio_ax, _RATIO)
    return pd.concat([means, ratios.assign(ranker=_RATIO)]), figure


def _label_map(ax: Axes, title: str) -> None:
    ax.set(title=title, xlabel=r"$\alpha$", ylabel=r"$\beta$")


def curves(
    runs: Runs,
    links: int,
    measures: Sequence[str],
    betas: tuple[float, ...],
    rankers: tuple[str, ...],
) -> Drawn:
    """A row for each measure and a column for each β, against α."""
    data = simulate.summarise(_only(runs.curves(links, betas, rankers), measures))
    short_names = data.ranker.str.replace(r"count=|top=|, base=rescaled", "", regex=True)
    labelled = data.assign(ranker=short_names)
    figure, axes = _sheet(len(measures), len(betas), share_y="row")
    for measure, row in zip(measures, axes, strict=True):
        for beta, ax in zip(betas, row, strict=True):
            simulate.plot_curve(labelled[labelled.beta == beta], "alpha", measure, "ranker", ax)
            ax.set(title=f"β = {beta}", xlabel=r"$\alpha$", ylabel=LABELS[measure])
            ax.set_yscale("log" if measure == "effective_nodes" else "linear")
    _one_legend(figure, axes)
    return data, figure


def removal(runs: Runs, alpha: float, rankers: tuple[str, ...]) -> Drawn:
    """Every measure against the inverse of the removal rate."""
    data = simulate.summarise(runs.removal(alpha, rankers))
    data["active_nodes_theory"] = [
        theory.active_nodes(Ranking(1, 0, removal=1 / capacity), runs.n)
        for capacity in data.capacity
    ]
    figure, axes = _sheet(2, 3)
    upper = ("promotion_r", "detection_r", "effective_nodes")
    lower = ("promotion_precision", "detection_precision", "active_nodes")
    for measure, ax in zip((*upper, *lower), axes.flat, strict=True):
        simulate.plot_curve(data, "capacity", measure, "ranker", ax)
        ax.set(xlabel="1 / removal rate", ylabel=LABELS[measure])
    _one_legend(figure, axes)

    last = axes[-1, -1]
    points = data.drop_duplicates("capacity")
    line = last.plot(points.capacity, points.active_nodes_theory, "--", color=COLOURS[5], zorder=9)
    last.legend(line, ["theory"])
    return data, figure


def indegree_laws(runs: Runs, betas: Sequence[float]) -> Drawn:
    """The indegree's ccdf at α = 1, beside the finite-n theory."""
    figure, axes = _sheet(2, 2, share_x=True, share_y=True)
    k = np.unique(np.geomspace(1, runs.n, 40).round())

    def ccdf(model: Ranking, replicate: int) -> np.ndarray:
        network = simulate.grow(model, runs.n, simulate.replicate_seed(runs.seed, replicate))
        return share_at_least(network.indegree, k.astype(int))

    tables = []
    for beta, ax in zip(betas, axes.flat, strict=True):
        model = Ranking(1, beta)
        mean = np.mean(run_all(partial(ccdf, model), range(runs.count(100)), "Growing"), axis=0)
        predicted = theory.solve(model, runs.n).indegree.ccdf(k)
        table = pd.DataFrame({"beta": beta, "k": k, "simulated": mean, "theory": predicted})
        table = table[table.simulated > 0]
        tables.append(table)
        ax.loglog(table.k, table.simulated, "o", ms=4, mfc="none", color=COLOURS[0])
        ax.loglog(table.k, table.theory, color=COLOURS[1])
        ax.set(title=f"β = {beta}", xlabel="indegree $k$", ylabel=CCDF, ylim=(3e-5, 1.5))
        ax.legend(["simulated", "finite-n theory"])
    return pd.concat(tables), figure


def indegree_by_quality(runs: Runs, betas: Sequence[float]) -> Drawn:
    """Mean indegree against quality in four age groups."""
    across = 2 if len(betas) > 1 else 1
    figure, axes = _sheet(across, across)
    figure.set_size_inches(5.2 * across, 4.2 * across)
    for beta, ax in zip(betas, axes.flat, strict=True):
        runs.delta(beta).plot(ax).set_title(f"β = {beta}")
    return pd.concat([runs.delta(beta).bins.assign(beta=beta) for beta in betas]), figure


def delta_table(runs: Runs) -> Drawn:
    """A and δ by age group, beside the paper's."""
    tables = []
    for beta, theirs in TABLE_S1.items():
        factors, deltas = np.transpose(theirs)
        tables.append(runs.delta(beta).table.assign(beta=beta, A_paper=factors, delta_paper=deltas))
    return pd.concat(tables), None


def moment_curve(_: Runs) -> Drawn:
    """The reduced moment for a power law of fitness."""
    shapes = np.geomspace(0.01, 1000, 101).round(5)
    data = theory.table("multiplicative(zeta=power(a))", {"a": shapes})
    figure = Figure((6, 4), layout="constrained")
    ax = figure.subplots()
    ax.semilogx(data.a, data.reduced_moment, color=COLOURS[0])
    ax.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    ax.set(xlabel=r"$a$, in the density $a\zeta^{a-1}$", ylabel="reduced moment $m$")
    return data, figure


def worked_examples(runs: Runs, examples: Sequence[Additive | Multiplicative | Directed]) -> Drawn:
    """Each model's solution and tail, with a simulation against it."""
    across = 4
    down = len(examples) // across
    figure, axes = _sheet(down, across)
    figure.set_size_inches(5 * across, 5 * down)
    rows = []
    for example, ax in zip(examples, axes.flat, strict=True):
        result = runs.compare(example)
        result.plot(ax).title.set_fontsize(8)
        solution = theory.solve(example)
        assert isinstance(solution, theory.LinearSolution)
        moments = _by_side(solution.reduced_moment)
        tails = _by_side(solution.tail)
        for name, moment, tail in zip(solution.laws, moments, tails, strict=True):
            row = {"model": str(example), "law": name, "reduced_moment": moment}
            rows.append(row | vars(tail) | {"verdict": result.verdict})
    return pd.DataFrame(rows), figure


def _by_side(value: object) -> Sequence[object]:
    return value if isinstance(value, theory.Pair) else [value]
