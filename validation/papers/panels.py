"""The few kinds of figure that the papers use. Each gives its data and a Matplotlib figure."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colors, ticker
from matplotlib.figure import Figure

from ... import simulate, theory
from ...models import Ranking
from ...models.output import COLOURS
from ...simulate import run_all
from .runs import N, Runs

LABELS = {
    "promotion_r": "r(k, q)",
    "promotion_precision": "precision of k",
    "detection_r": "r(s, q)",
    "detection_precision": "precision of s",
    "effective_nodes": "effective nodes",
    "active_nodes": "active nodes",
}
Drawn = tuple[pd.DataFrame, Figure | None]


def _sheet(rows: int, columns: int, **options: Any) -> tuple[Figure, Any]:
    figure = Figure((4.2 * columns, 3.2 * rows + 0.4), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def _only(table: Any, measures: tuple[str, ...]) -> Any:
    return table[[*table.columns[: list(table.columns).index("replicate") + 1], *measures]]


def heat_maps(runs: Runs, links: int, measures: tuple[str, ...], shown: tuple[str, ...]) -> Drawn:
    """A row for each measure: its map under the `shown` rankers, and rescaled over indegree."""
    table = _only(runs.grid(links), measures)
    ratio = simulate.contrast(table, "ranker", "rescaled", "indegree", ratio=True)
    data = pd.concat([simulate.summarise(table), ratio.assign(ranker="rescaled / indegree")])
    figure, axes = _sheet(len(measures), len(shown) + 1)
    for measure, row in zip(measures, axes, strict=True):
        values = data[data.ranker.isin(shown)][measure]
        scale = colors.LogNorm if measure == "effective_nodes" else colors.Normalize
        for ranker, ax in zip((*shown, "rescaled / indegree"), row, strict=True):
            name = LABELS[measure] if ranker in shown else f"ratio of {LABELS[measure]}"
            own = data[data.ranker == ranker].rename(columns={measure: name})
            style: dict[str, Any] = {"norm": scale(values.min(), values.max())}
            if ranker not in shown:  # at β = 1 quality plays no part, so this is a ratio of noise
                own = own[(own.beta < 1) | (measure == "effective_nodes")]
                style = {"cmap": "cividis"}
            simulate.plot_heat_map(own, "alpha", "beta", name, ax, **style)
            ax.set(title=ranker, xlabel="α", ylabel="β")
    return data, figure


def _one_legend(figure: Figure, axes: Any) -> None:
    for ax in axes.flat:
        ax.get_legend().remove()
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)


def curves(
    runs: Runs,
    links: int,
    measures: tuple[str, ...],
    betas: tuple[float, ...],
    rankers: tuple[str, ...],
) -> Drawn:
    """A row for each measure and a column for each β, against α."""
    data = simulate.summarise(_only(runs.curves(links, betas, rankers), measures))
    figure, axes = _sheet(len(measures), len(betas), sharey="row")
    for measure, row in zip(measures, axes, strict=True):
        for beta, ax in zip(betas, row, strict=True):
            own = data[data.beta == beta].copy()
            own["ranker"] = own.ranker.str.replace(r"count=|top=|, base=rescaled", "", regex=True)
            simulate.plot_curve(own, "alpha", measure, "ranker", ax)
            ax.set(title=f"β = {beta}", xlabel="α", ylabel=LABELS[measure])
            ax.set_yscale("log" if measure == "effective_nodes" else "linear")
    _one_legend(figure, axes)
    return data, figure


def removal(runs: Runs, alpha: float, rankers: tuple[str, ...]) -> Drawn:
    """Every measure against the inverse of the removal rate."""
    data = simulate.summarise(runs.removal(alpha, rankers))
    data["active_nodes_theory"] = [
        theory.active_nodes(Ranking(1, 0, removal=1 / c), N) for c in data.capacity
    ]
    figure, axes = _sheet(2, 3)
    order = (
        "promotion_r",
        "detection_r",
        "effective_nodes",
        "promotion_precision",
        "detection_precision",
        "active_nodes",
    )
    for measure, ax in zip(order, axes.flat, strict=True):
        simulate.plot_curve(data, "capacity", measure, "ranker", ax)
        ax.set(xlabel="1 / removal rate", ylabel=LABELS[measure])
    _one_legend(figure, axes)
    line = data.drop_duplicates("capacity")
    drawn = axes[1, 2].plot(
        line.capacity, line.active_nodes_theory, "--", color=COLOURS[5], zorder=9
    )
    axes[1, 2].legend(drawn, ["theory"])
    return data, figure


def indegree_laws(runs: Runs, betas: tuple[float, ...]) -> Drawn:
    """The indegree's ccdf at α = 1, beside the finite-n theory."""
    figure, axes = _sheet(2, 2, sharex=True, sharey=True)
    k, tables = np.unique(np.geomspace(1, N, 40).round()), []
    for beta, ax in zip(betas, axes.flat, strict=True):
        model = Ranking(1, beta)

        def ccdf(replicate: int, model: Ranking = model) -> np.ndarray:
            network = simulate.grow(model, N, simulate.replicate_seed(runs.seed, replicate))
            return 1 - np.searchsorted(np.sort(network.indegree), k) / N

        mean = np.mean(run_all(ccdf, range(runs.count(100)), "Growing"), axis=0)
        own = pd.DataFrame({"beta": beta, "k": k, "simulated": mean})
        tables.append(own := own.assign(theory=theory.solve(model, N).indegree.ccdf(k))[mean > 0])
        ax.loglog(own.k, own.simulated, "o", ms=4, mfc="none", color=COLOURS[0], label="simulated")
        ax.loglog(own.k, own.theory, color=COLOURS[1], label="finite-n theory")
        ax.set(title=f"β = {beta}", xlabel="indegree k", ylabel="P(K ≥ k)", ylim=(3e-5, 1.5))
        ax.legend()
    return pd.concat(tables), figure


def indegree_by_quality(runs: Runs, betas: tuple[float, ...]) -> Drawn:
    """Mean indegree against quality in four age groups."""
    side = 2 if len(betas) > 1 else 1
    figure, axes = _sheet(side, side)
    figure.set_size_inches(5.2 * side, 4.2 * side)
    for beta, ax in zip(betas, axes.flat, strict=True):
        runs.delta(beta).plot(ax).set_title(f"β = {beta}")
    return pd.concat([runs.delta(beta).bins.assign(beta=beta) for beta in betas]), figure


def delta_table(runs: Runs, betas: tuple[float, ...]) -> Drawn:
    """A and δ by age group."""
    return pd.concat([runs.delta(beta).table.assign(beta=beta) for beta in betas]), None


def moment_curve(_: Runs) -> Drawn:
    """The reduced moment for a power law of fitness."""
    data = theory.table(
        "multiplicative(zeta=power(a))", {"a": np.geomspace(0.01, 1000, 101).round(5)}
    )
    figure, ((ax,),) = _sheet(1, 1)
    figure.set_size_inches(6, 4)
    ax.semilogx(data.a, data.reduced_moment, color=COLOURS[0])
    ax.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    ax.set(xlabel="a, in the density a·ζ^(a−1)", ylabel="reduced moment m")
    return data, figure


def worked_examples(runs: Runs, examples: tuple[str, ...]) -> Drawn:
    """Each model's solution and tail, with a simulation against it."""
    figure, axes = _sheet(len(examples) // 4, 4)
    figure.set_size_inches(20, 5 * len(examples) // 4)
    rows = []
    for example, ax in zip(examples, axes.flat, strict=True):
        result = runs.compare(example)
        result.plot(ax).title.set_fontsize(8)
        for name, law in result.solution.laws.items():
            moment = float(law.side.flux) * law.mu
            rows.append(
                {"model": example, "law": name, "reduced_moment": moment}
                | vars(law.tail)
                | {"verdict": result.verdict}
            )
    return pd.DataFrame(rows), figure
