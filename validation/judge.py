"""What a check is, and the one judge that runs checks and holds their false-alarm rate."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from ..simulate import run_all
from ..simulate.replay import Hidden
from .replicates import Replicate, Replicates
from .verdicts import FALSE_ALARM, Verdict

if TYPE_CHECKING:
    import pandas as pd

Measure = TypeVar("Measure")
Evidence = TypeVar("Evidence")

LINE = 100  # characters


@dataclass(frozen=True)
class Finding(Generic[Evidence]):
    """One check's verdict, its reason in a sentence, and any figures behind it."""

    verdict: Verdict
    reason: str
    evidence: Evidence | None = None


class Check(ABC, Generic[Measure, Evidence]):
    """One thing that a model predicts and that a network shows.

    Attributes
    ----------
    name : str
    confirms : bool
        Whether its agreement says enough of the links for the whole to agree.
    rests_on : sequence of Check
        Earlier checks. If one disagrees, this one's figures would mean nothing, and are dropped.
    """

    name: str
    confirms: ClassVar[bool] = True
    rests_on: "Sequence[Check[Any, Any]]" = ()

    @abstractmethod
    def measure(self, replicate: Replicate) -> Measure:
        """What one network shows, with anything that is predicted for that very network.

        Threads call this together. It raises `Hidden` if the network does not show enough.
        """

    @abstractmethod
    def assess(self, measured: list[Measure], false_alarm: float) -> Finding[Evidence]:
        """Decide from all the networks. A correct model may disagree with that chance."""


@dataclass(frozen=True)
class Judgement:
    """Each check's finding, and the verdict on them together."""

    findings: dict[Check[Any, Any], Finding[Any]]

    def evidence(self, check: Check[Measure, Evidence]) -> Evidence | None:
        """The figures behind one check, if it could be made."""
        return self.findings[check].evidence

    @property
    def verdict(self) -> Verdict:
        """Disagrees if any check does. Otherwise it agrees, if the links could be checked."""
        if any(finding.verdict == "disagrees" for finding in self.findings.values()):
            return "disagrees"
        agreeing = [check for check, found in self.findings.items() if found.verdict == "agrees"]
        return "agrees" if any(check.confirms for check in agreeing) else "inconclusive"

    @property
    def reason(self) -> str:
        """The reasons of the checks that gave the verdict, and under an agreement of the others."""
        verdict = self.verdict
        reasons = [
            finding.reason
            for finding in self.findings.values()
            if verdict in ("agrees", finding.verdict)
        ]
        return " ".join(dict.fromkeys(reasons))

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each check."""
        import pandas as pd

        rows = [(check.name, found.verdict, found.reason) for check, found in self.findings.items()]
        return pd.DataFrame(rows, columns=["check", "verdict", "reason"])


def judge(checks: Sequence[Check[Any, Any]], replicates: Replicates | list[Replicate]) -> Judgement:
    """Run some checks on the same networks, with one false-alarm rate over all of them."""

    def measure(number: int) -> list[object]:
        replicate = replicates[number]
        return [_measured(check, replicate) for check in checks]

    workers = replicates.workers if isinstance(replicates, Replicates) else 1
    by_replicate = run_all(measure, range(len(replicates)), "Checking", workers)

    findings: dict[Check[Any, Any], Finding[Any]] = {}
    for check, measured in zip(checks, zip(*by_replicate, strict=True), strict=True):
        obstacles = [str(outcome) for outcome in measured if isinstance(outcome, Hidden)]
        if any(findings[earlier].verdict == "disagrees" for earlier in check.rests_on):
            obstacles.append("It can be measured only on networks that follow the model.")
        if obstacles:
            findings[check] = Finding("inconclusive", f"Not checked. {obstacles[0]}")
        else:
            findings[check] = check.assess(list(measured), FALSE_ALARM / len(checks))
    return Judgement(findings)


def _measured(check: Check[Measure, Any], replicate: Replicate) -> Measure | Hidden:
    try:
        return check.measure(replicate)
    except Hidden as obstacle:
        return Hidden(str(obstacle))  # without the traceback, which would keep the network alive


def check_lines(checks: "pd.DataFrame") -> list[str]:
    """A judgement's table, as text to read."""
    name_width = max(map(len, checks.check))
    verdict_width = max(map(len, checks.verdict))
    lines = []
    for name, verdict, reason in checks.itertuples(index=False):
        head = f"  {name:{name_width}}  {verdict:{verdict_width}}  "
        lines.append(fill(reason, LINE, initial_indent=head, subsequent_indent=" " * len(head)))
    return lines
