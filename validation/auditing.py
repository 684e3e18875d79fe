"""The exact test of one network against a model."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..models import Bollobas, Directed, Model, as_model, whole_number
from ..models.laws import Fixed
from ..models.output import COLUMN_INCHES, Result, figure_of, plain
from ..simulate import Network, Seed, as_network, seed_of
from .judge import Check, Judgement, check_lines, judge
from .plots import draw_tallies, tally_inches
from .quantities import TALLY_COLUMNS, NodesCheck, RuleCheck, StructureCheck
from .replicates import Replicate
from .verdicts import Verdict

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# With fewer links, even a class that gets a fifth more than it should would usually pass.
_LEAST_EVENTS = 500


@dataclass(frozen=True, repr=False)
class Audit(Result):
    """The outcome of `audit`.

    Attributes
    ----------
    verdict : str
        ``"agrees"``, ``"disagrees"`` or ``"inconclusive"``.
    reason : str
        Why, in a few sentences.
    checks : DataFrame
        A row for each `check`, with its own `verdict` and `reason`.
    table : DataFrame
        A row for each class of some `events`, such as links, whose `key` is from `low` to below
        `high`: how many were `observed` and `expected`, the `error` of the difference, and its `z`.
    """

    model: Model
    seed: Seed
    n: int
    verdict: Verdict
    reason: str
    checks: "pd.DataFrame"
    table: "pd.DataFrame"

    def summary(self) -> str:
        head = f"Verdict: {self.verdict}. A network of {self.n:,} nodes against {self.model}."
        return "\n".join([head, *check_lines(self.checks)])

    def figure(self, width: float = COLUMN_INCHES) -> "Figure":
        """Its plot for a paper, so many inches wide. `savefig` writes that as PDF or SVG."""
        return figure_of([self.plot], tally_inches(self.table), width)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw observed over expected counts, with a panel for each key, and return the first."""
        return draw_tallies(self.table, f"{plain(self.model)}\nn = {self.n:,}: {self.verdict}", ax)


def exact_checks(model: Model, least_events: int, order_remedy: str) -> list[Check[Any, Any]]:
    """The checks that need only one network and no theory."""
    checks: list[Check[Any, Any]] = [StructureCheck(order_remedy), RuleCheck(least_events)]
    has_random_values = any(not isinstance(law, Fixed) for law in model.laws.values())
    has_random_times = isinstance(model, Directed | Bollobas) or model.fields.get("removal")
    if has_random_values or has_random_times:
        checks.append(NodesCheck(least_events))
    return checks


def tallies_of(judgement: Judgement, checks: list[Check[Any, Any]]) -> "pd.DataFrame":
    """The observed and expected counts behind those checks, in one table."""
    import pandas as pd

    tables = [table for check in checks if (table := judgement.evidence(check)) is not None]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=TALLY_COLUMNS)


def audit(
    network: Any, model: Model | str | None = None, *, start: int | None = None, rng: Any = 0
) -> Audit:
    r"""Test whether one network was grown by a model's rule, and say where it departs from it.

    Given the history so far, the model gives each node's chance of the next link. For any class c
    of nodes, such as those of one degree,

    .. math:: \sum_{\text{links}} \left(1[\text{its node is in } c] - P(c)\right)

    is then a martingale, at any size and in any phase. So the test needs no theory and no limit.

    Parameters
    ----------
    network : Network, graph or array of (source, target) rows
        Its nodes must be numbered in order of arrival, and carry any values that the model draws
        for them, under the names of the model's laws. The order of one node's links is not used.
    model : Model or str, optional
        By default, the one that grew the network.
    start : int, optional
        The nodes that the network grew from, which are not tested. A network that was grown here
        knows them. For another the default is 100, or a tenth of the nodes if that is fewer.
    rng : int, SeedSequence or Generator, optional
        For expected counts that are found by drawing: those of the nodes' values, and of the links
        under ageing or a ranking. The default is fixed, so that a network has one verdict.

    Examples
    --------
    >>> import networkx
    >>> from netgrowth import validation
    >>> graph = networkx.barabasi_albert_graph(20_000, 2, seed=1)
    >>> validation.audit(graph, "additive(eta=2, links=2)").verdict
    'agrees'
    >>> validation.audit(graph, "additive(eta=3, links=2)").verdict
    'disagrees'
    """
    if model is None and isinstance(network, Network):
        model = network.model
    if model is None:
        raise ValueError("This network was not grown here, so name the model to test it against.")
    model = as_model(model)
    model.require_values()
    network = as_network(network, model.directed, keep_order=True)
    if model.directed and not network.directed:
        raise ValueError(f"{model} is directed, but the network is not. Give its links directions.")
    if not network.n:
        raise ValueError("The network has no nodes. Give one that has links.")
    if isinstance(model, Directed) and network.origin and network.origin.first_links_as_arrivals:
        network = replace(network, timing=None)  # its nodes come alone, before their first links
    if start is not None:
        start = whole_number("start", start, 1, network.n)
    seed = seed_of(rng)

    remedy = "Are the nodes numbered by arrival, and is start large enough?"
    checks = exact_checks(model, _LEAST_EVENTS, remedy if network.start_size is None else "")
    judgement = judge(checks, [Replicate(network, model, seed, start)])
    table = tallies_of(judgement, checks)
    return Audit(
        model, seed, network.n, judgement.verdict, judgement.reason, judgement.table, table
    )
