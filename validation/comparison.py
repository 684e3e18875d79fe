"""A simulated degree distribution against its theory."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..models import MAX_NODES, Model, as_model, whole_number
from ..models.output import COLOURS, MARKERS, Result, new_axes, plain, stacked
from ..simulate import Seed, seed_of
from ..theory import Solution, solution_of
from .judge import judge
from .quantities import DegreeLawCheck
from .replicates import Generator, Replicates
from .verdicts import Verdict

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_REPLICATES = 1_000_000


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
    seed: Seed
    n: int
    replicates: int
    solution: Solution
    verdict: Verdict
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

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw both ccdfs over their relative difference, and return the upper axes."""
        above = ax or new_axes(size=(6.4, 5.6))
        below = stacked(above, (2, 1), sharex=above)
        laws = self.table.groupby("law", sort=False)
        for (name, rows), colour, marker in zip(laws, COLOURS, MARKERS, strict=False):
            _draw_law(above, below, str(name), rows, colour, marker)

        below.axhline(0, color="black", lw=0.8)
        below.set(xlabel="degree k", ylabel="simulated − theory (%)")
        below.legend(below.collections[:1], ["range of the limit"], loc="lower right")
        above.tick_params(labelbottom=False)
        one_node = 1 / (self.n * self.replicates)
        above.set_ylim(0.2 * one_node, 2)  # an error bar may reach 0
        above.set(ylabel="P(K ≥ k)", title=f"{plain(self.model)}\nn = {self.n:,}: {self.verdict}")
        above.legend()
        return above


def _draw_law(
    above: "Axes", below: "Axes", name: str, rows: "pd.DataFrame", colour: str, marker: str
) -> None:
    def draw_points(ax: "Axes", k: "pd.Series", y: "pd.Series", error: "pd.Series") -> None:
        label = f"{name}, simulated" if ax is above else None
        ax.errorbar(k, y, error, label=label, color=colour, marker=marker, ms=4, ls="", mfc="none")

    drawn = rows[(rows.simulated > 0) & (rows.k > 0)]
    above.loglog(drawn.k, drawn.theory, color=colour, label=f"{name}, theory")
    draw_points(above, drawn.k, drawn.simulated, drawn.error)

    compared = rows[rows.compared]

    def excess(column: str) -> "pd.Series":
        return 100 * (compared[column] / compared.theory - 1)

    below.fill_between(compared.k, excess("low"), excess("high"), color=colour, alpha=0.2, lw=0)
    draw_points(below, compared.k, excess("simulated"), 100 * compared.error / compared.theory)


def compare(
    model: Model | str,
    n: int | None = None,
    replicates: int = 20,
    rng: Any = None,
    against: Model | str | None = None,
    generator: Generator | None = None,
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

    model = as_model(model)
    seed = seed_of(rng)
    n = whole_number("n", model.usual_size if n is None else n, 2, MAX_NODES)
    replicates = whole_number("replicates", replicates, 2, _MOST_REPLICATES)
    model.require_values()
    predicting = model if against is None else as_model(against)
    predicting.require_values()
    solution = solution_of(predicting, n, None)  # at this size, if there is such a theory
    if predicting.directed != model.directed:
        raise ValueError(f"{model} and {predicting} must both be directed, or neither.")

    checks = [DegreeLawCheck(solution, name, n) for name in solution.laws]
    networks = Replicates(model, n, replicates, seed, generator)
    verdict, reason, tables = judge(checks, solution, networks)
    if solution.tolerance:
        reason += f" The theory is an approximation, and is allowed {solution.tolerance:.0%}."
    table = pd.concat(tables, ignore_index=True)
    table = table[table.compared | (table.simulated > 0)].reset_index(drop=True)
    return Comparison(model, seed, n, replicates, solution, verdict, reason, table)
