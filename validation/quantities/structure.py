"""What a network has that its model can never make."""

from collections import Counter

from ...simulate.replay import Fault, Hidden, loops_and_repeats
from ..judge import Check, Finding
from ..replicates import Replicate
from .expected_degrees import start_allowance

_MISCOUNTED = "wrong number of links"


class StructureCheck(Check[list[Fault], None]):
    """Loops, repeats, wrong numbers of links and impossible targets. One is enough to disagree."""

    name = "structure"
    confirms = False

    def __init__(self, order_remedy: str = "") -> None:
        """`order_remedy` is said where the nodes may simply be out of order."""
        self.order_remedy = order_remedy

    def measure(self, replicate: Replicate) -> list[Fault]:
        return replicate.replay.faults if replicate.ordered else _faults_in_any_order(replicate)

    def assess(self, measured: list[list[Fault]], false_alarm: float) -> Finding[None]:
        faults = [fault for of_network in measured for fault in of_network]
        if not faults:
            return Finding("agrees", "No link is one that the model cannot make.")
        times = Counter[str]()
        for fault in faults:
            times[fault.what] += fault.times
        listed = "; ".join(f"{what}: {count:,}" for what, count in times.items())
        reason = f"The model never makes these. {listed.capitalize()}."
        reason += f" The first is at node {min(fault.node for fault in faults):,}."
        if any(_MISCOUNTED in what for what in times):
            reason += f" {self.order_remedy}"
        return Finding("disagrees", reason.rstrip())


def _faults_in_any_order(replicate: Replicate) -> list[Fault]:
    """Loops and repeats, if there are more than a start graph might have."""
    if replicate.model.repeats:
        raise Hidden("The nodes are not numbered by arrival.")
    return loops_and_repeats(replicate.network.edges, allowed=start_allowance(replicate))
