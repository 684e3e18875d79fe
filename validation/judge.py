"""What a check is, and the one judge that runs checks and holds their false-alarm rate."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..simulate import run_all
from ..theory import Solution
from .replicates import Replicate, Replicates
from .verdicts import Verdict, critical_t, worst

Theory = TypeVar("Theory", bound=Solution | None)
Prediction = TypeVar("Prediction")
Evidence = TypeVar("Evidence")


@dataclass(frozen=True)
class Finding(Generic[Evidence]):
    """One check's verdict, its reason in a sentence, and the figures behind it."""

    verdict: Verdict
    reason: str
    evidence: Evidence


class Check(ABC, Generic[Theory, Prediction, Evidence]):
    """One quantity that the theory predicts and that a network shows."""

    @abstractmethod
    def predict(self, theory: Theory) -> Prediction:
        """What the theory says of it."""

    @abstractmethod
    def measure(self, replicate: Replicate) -> np.ndarray:
        """What one network shows. Threads call this together."""

    @abstractmethod
    def points(self, prediction: Prediction) -> int:
        """How many separate comparisons it makes, each of which could raise a false alarm."""

    @abstractmethod
    def assess(
        self, prediction: Prediction, measured: np.ndarray, alarm: float
    ) -> Finding[Evidence]:
        """Compare the two.

        `measured` has a first axis over the replicates. A difference counts only if it is over
        `alarm` standard errors.
        """


class Judgement(NamedTuple, Generic[Evidence]):
    """The verdict on some checks together, the reasons for it, and each one's figures."""

    verdict: Verdict
    reason: str
    evidence: list[Evidence]


def judge(
    checks: Sequence[Check[Theory, Prediction, Evidence]], theory: Theory, replicates: Replicates
) -> Judgement[Evidence]:
    """Run some checks on the same networks, with one false-alarm rate over all their points."""
    predictions = [check.predict(theory) for check in checks]

    def measure(number: int) -> list[np.ndarray]:
        replicate = replicates[number]
        return [check.measure(replicate) for check in checks]

    workers = 1 if replicates.generator else None  # a user's generator may not be safe in threads
    by_replicate = run_all(measure, range(replicates.count), "Growing", workers)
    by_check = [np.array(measured) for measured in zip(*by_replicate, strict=True)]

    pairs = list(zip(checks, predictions, strict=True))
    points = sum(check.points(prediction) for check, prediction in pairs)
    alarm = critical_t(replicates.count, points)
    findings = [
        check.assess(prediction, measured, alarm)
        for (check, prediction), measured in zip(pairs, by_check, strict=True)
    ]
    verdict = worst([finding.verdict for finding in findings])
    reasons = dict.fromkeys(finding.reason for finding in findings if finding.verdict == verdict)
    return Judgement(verdict, " ".join(reasons), [finding.evidence for finding in findings])
