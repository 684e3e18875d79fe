"""A simulated degree distribution against its theory."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import simulate
from ..models import MAX_NODES, Model, as_model, whole_number
from ..models.output import COLOURS, MARKERS, Result, new_axes, plain, stacked
from ..simulate import run_all, seed_of, share_at_least
from ..simulate.io import as_network
from ..theory import solution_of
from .verdicts import critical_t, mean_and_error, worst

if TYPE_CHECKING:
    import pandas as pd

_LEAST_NODES = 100  # at or above a degree, in each network, for that degree to be compared
_LEAST_POINTS = 2
_COARSEST = 0.05  # the relative resolution that an agreement must have at its best degree
_EXPECTED_RATIO = 0.4  # a floor for the ratio of errors at n and n/10, which the theory estimates


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """The outcome of `compare`.

    Attributes
    ----------
    verdict : str
        ``"agrees"``, ``"disagrees"`` or ``"inconclusive"``.
    reason : str
        Why, in a sentence.
    table : DataFrame
        A row for each degree: the ccdf in `theory` and as `simulated`, its standard `error`, the
        `drift` still to come, the range from `low` to `high` in which the limit lies, and whether
        the degree is common enough to be `compared`.
    solution : Solution
        The theory.
    """

    model: Model
    seed: Any
    n: int
    replicates: int
    solution: Any
    verdict: str
    reason: str
    table: "pd.DataFrame"

    def summary(self) -> str:
        return "\n".join(
            [
                self.solution.summary(),
                f"Simulated {self.replicates} networks of {self.n:,} nodes from {self.model}, "
                f"seed {self.seed}.",
                f"Verdict: {self.verdict}. {self.reason}",
            ]
        )

    def plot(self, ax: Any = None) -> Any:
        """Draw both ccdfs over their relative difference, and return the upper axes."""
        ax = ax or new_axes(size=(6.4, 5.6))
        below = stacked(ax, (2, 1), sharex=ax)
        groups = self.table.groupby("law", sort=False)
        for (name, rows), colour, marker in zip(groups, COLOURS, MARKERS, strict=False):
            seen, used = rows[(rows.simulated > 0) & (rows.k > 0)], rows[rows.compared]
            ax.loglog(seen.k, seen.theory, color=colour, label=f"{name}, theory")
            style = {"color": colour, "marker": marker, "ms": 4, "ls": "", "mfc": "none"}
            ax.errorbar(seen.k, seen.simulated, seen.error, label=f"{name}, simulated", **style)
            low, high, middle = (
                100 * (used[c] / used.theory - 1) for c in ("low", "high", "simulated")
            )
            below.fill_between(used.k, low, high, color=colour, alpha=0.2, lw=0, label="allowed")
            below.errorbar(used.k, middle, 100 * used.error / used.theory, **style)
        below.axhline(0, color="black", lw=0.8)
        below.set(xlabel="degree k", ylabel="simulated − theory (%)")
        below.legend(below.collections[:1], ["range of the limit"], loc="lower right")
        ax.tick_params(labelbottom=False)
        ax.set_ylim(0.2 / (self.n * self.replicates), 2)  # an error bar may reach 0
        ax.set(ylabel="P(K ≥ k)", title=f"{plain(self.model)}\nn = {self.n:,}: {self.verdict}")
        ax.legend()
        return ax


class _Prediction(NamedTuple):
    """One law's ccdf at some degrees, and how quickly a network approaches it."""

    k: np.ndarray
    ccdf: np.ndarray
    ratio: float
    least_share: float  # of nodes, for a degree to be compared


def _predict(model: Model, n: int) -> tuple[Any, dict[str, _Prediction]]:
    model.require_values()
    solution, predictions = solution_of(model, n, None), {}
    steps = np.round(1.5 ** np.arange(np.log(n) / np.log(1.5))).astype(int)
    for name, law in solution.laws.items():
        k = law.least + np.union1d([0, 1, 2, 3, 4], steps)
        k = k[k <= law.known_until]
        # The oldest few times ℓ nodes are shaped by the start graph, which a limit law ignores.
        least = _LEAST_NODES * (1 if solution.n else max(1, law.links / 3)) / n
        predictions[name] = _Prediction(k, law.ccdf(k), solution.convergence(name, n), least)
    return solution, predictions


def _earlier(network: simulate.Network, size: int) -> simulate.Network:
    """The network at `size` nodes, or as soon after as its start graph is whole."""
    first = network.edges[: network.link_counts[1][size - 1]]
    return network.at(max(size, int(first.max(initial=0)) + 1))


def _generated(
    generator: Callable[[int, int], Any], n: int, seed: int, model: Model
) -> simulate.Network:
    network = as_network(graph := generator(n, seed), model.directed)
    if network.n > n or (network.n < n and not isinstance(graph, np.ndarray | list)):
        raise ValueError(
            f"The generator was asked for {n:,} nodes, but made {network.n:,}. Use its n."
        )
    return replace(network, n=n)  # an array does not show last nodes that have no links


def _rows(
    name: str, prediction: _Prediction, samples: np.ndarray, solution: Any, n: int, points: int
) -> dict[str, Any]:
    """The table for one law, from the ccdfs by replicate, size (n, then n/10) and degree."""
    (k, predicted, ratio, least_share), replicates = prediction, len(samples)
    now, before = samples[:, 0], samples[:, 1]
    remote = ratio == 1
    ratio = 0 if remote or solution.n else max(ratio, _EXPECTED_RATIO)
    # If the finite-size error falls by `ratio` each decade, this is what is left of it.
    (mean, error), (limit, limit_error) = (
        mean_and_error(values) for values in (now, now + (now - before) * ratio / (1 - ratio))
    )
    t = critical_t(replicates, points)
    slack = solution.tolerance * predicted + 5 / (n * replicates)  # counts are whole numbers
    near = t * error + slack
    far = np.maximum(t * limit_error + slack, near)
    low, high = np.minimum(mean - near, limit - far), np.maximum(mean + near, limit + far)
    return {
        "law": name,
        "k": k,
        "theory": predicted,
        "simulated": mean,
        "error": error,
        "drift": limit - mean,
        "low": low,
        "high": high,
        "compared": np.maximum(predicted, mean) >= least_share,
        "close": np.abs(predicted - (mean + limit) / 2)
        <= np.abs(limit - mean) / 2 + (near + far) / 2,
        "resolution": (high - low) / 2 / np.maximum(np.minimum(predicted, 1 - predicted), 1e-300),
        "remote": remote,
    }


def _judge(rows: Any, solution: Any) -> tuple[str, str]:
    name, used = rows.law.iloc[0], rows[rows.compared]
    informative = used[used.theory < 1]
    if rows.remote.any():
        fine = informative.resolution.min() <= _COARSEST / 5
        if not (solution.regular and used.close.all() and fine):
            return "inconclusive", (
                f"The theory says that the {name} law is still far from its limit at this size, so "
                "a simulation can neither confirm nor refute it."
            )
    outside = used[(used.theory < used.low) | (used.theory > used.high)]
    if len(outside):
        row = outside.loc[
            ((outside.theory - outside.simulated).abs() / (outside.high - outside.low)).idxmax()
        ]
        return "disagrees", (
            f"P({name} ≥ {row.k}) is {row.simulated:.5g} ± {row.error:.2g} against "
            f"{row.theory:.5g} in theory, which sampling error and finite size cannot explain."
        )
    best = informative.resolution.min()
    if len(informative) < _LEAST_POINTS or not best <= _COARSEST:
        return "inconclusive", "The run is too small to tell. Use a larger n or more replicates."
    if not used.close.all():
        return "inconclusive", (
            f"The {name} law differs from theory by an amount that finite size may or may not "
            "explain. Use a larger n or more replicates."
        )
    return (
        "agrees",
        f"The {name} law matches up to k = {used.k.max()}, at best to within {best:.1%}.",
    )


def compare(
    model: Model | str,
    n: int | None = None,
    replicates: int = 20,
    rng: Any = None,
    against: Model | str | None = None,
    generator: Callable[[int, int], Any] | None = None,
) -> Comparison:
    """Grow networks, and say whether their degrees follow the theory.

    The ccdf is compared at degrees that at least 100 nodes reach. Errors come from independent
    replicates, and the false-alarm rate is held over all the degrees together. The change from n/10
    to n nodes, with the theory's rate of convergence, bounds the finite-size error that remains.

    Parameters
    ----------
    model : Model or str
    n, replicates : int
        The size and number of the networks. n defaults to 1e5, or 1e4 for the ranking model.
    rng : int, SeedSequence or Generator, optional
    against : Model or str, optional
        Take the theory from this model instead.
    generator : function, optional
        Take the networks from your own simulator instead. It gets n and an integer seed, and
        returns a networkx, igraph or NetworKit graph, or an array of (source, target) rows.

    Examples
    --------
    >>> from netgrowth import validation
    >>> validation.compare("additive(eta=1)", rng=1).verdict
    'agrees'
    >>> validation.compare("additive(eta=1)", rng=1, against="additive(eta=1.05)").verdict
    'disagrees'
    """
    import pandas as pd

    model, seed = as_model(model), seed_of(rng)
    n = whole_number("n", model.usual_size if n is None else n, 2, MAX_NODES)
    replicates = whole_number("replicates", replicates, 2, 1_000_000)
    model.require_values()
    solution, predictions = _predict(model if against is None else as_model(against), n)
    if solution.model.directed != model.directed:
        raise ValueError(f"{model} and {solution.model} must both be directed, or neither.")

    def measure(replicate: int) -> list[np.ndarray]:
        own, small = simulate.replicate_seed(seed, replicate), max(n // 10, 1)
        if generator is None:
            network = simulate.grow(model, n, own)
            sizes = [network, network if solution.n else _earlier(network, small)]
        else:
            seeds = (own.generate_state(2) >> 1).tolist()
            sizes = [
                _generated(generator, *call, model) for call in zip((n, small), seeds, strict=True)
            ]
        return [
            np.array([share_at_least(getattr(s, name), own.k) for s in sizes])
            for name, own in predictions.items()
        ]

    samples = zip(
        *run_all(measure, range(replicates), "Growing", 1 if generator else None), strict=True
    )
    points = sum(int((own.ccdf[1:] >= own.least_share).sum()) for own in predictions.values())
    tables = [
        pd.DataFrame(_rows(*prediction, np.array(own), solution, n, points))
        for prediction, own in zip(predictions.items(), samples, strict=True)
    ]
    judged = [_judge(rows, solution) for rows in tables]
    verdict = worst(*(own for own, _ in judged))
    reason = " ".join(dict.fromkeys(why for own, why in judged if own == verdict))
    if solution.tolerance:
        reason += f" The theory is an approximation, and is allowed {solution.tolerance:.0%}."
    table = pd.concat(tables, ignore_index=True).drop(columns=["close", "resolution", "remote"])
    table = table[table.compared | (table.simulated > 0)].reset_index(drop=True)
    return Comparison(model, seed, n, replicates, solution, verdict, reason, table)
