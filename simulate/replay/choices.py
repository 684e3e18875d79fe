"""The steps that chose nodes in a network, and the rates by which a model would have chosen."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..parallel import slices

if TYPE_CHECKING:
    from ..compiled.replay import Changes

_WORK_PER_CALL = 500_000  # steps and links, few enough for Ctrl-C to be prompt


@dataclass(frozen=True)
class Choices:
    """Some steps, each of which chose distinct nodes among the first few.

    Attributes
    ----------
    n : int
        The number of nodes.
    starts : ndarray
        Step s made the links from ``starts[s]`` to ``starts[s + 1]``.
    chosen : ndarray of int32
        By link: its node. The order within a step means nothing.
    present : ndarray
        By step: how many nodes had arrived.
    """

    n: int
    starts: np.ndarray
    chosen: np.ndarray
    present: np.ndarray

    @property
    def steps(self) -> int:
        """The number of steps."""
        return len(self.present)

    @cached_property
    def counts(self) -> np.ndarray:
        """By step: its links."""
        return np.diff(self.starts)

    @cached_property
    def step(self) -> np.ndarray:
        """By link: its step."""
        return np.repeat(np.arange(self.steps, dtype=np.int32), self.counts)

    @cached_property
    def joins(self) -> np.ndarray:
        """By node, and for one more: the first step at which it is present, or the end."""
        return np.bincount(self.present, minlength=self.n + 1).cumsum()

    @cached_property
    def _received(self) -> tuple[np.ndarray, np.ndarray]:
        from ..compiled.replay import count_received

        by_node = np.zeros(self.n, np.int32)
        by_link = np.empty(len(self.chosen), np.int32)
        count_received(self.chosen, by_node, by_link)
        return by_node, by_link

    @property
    def received(self) -> np.ndarray:
        """By node: how often it was chosen."""
        return self._received[0]

    @property
    def received_before(self) -> np.ndarray:
        """By link: how often its node had been chosen before."""
        return self._received[1]

    def ages(self, nodes: np.ndarray) -> np.ndarray:
        """The ages of some nodes, one for each link, when that link was made."""
        return (self.present - 1).astype(np.int32)[self.step] - nodes

    def stretches(self, extra_work: int = 0) -> Iterator[tuple[int, int]]:
        """The steps, in ranges that a compiled loop can take without holding up Ctrl-C."""
        work_per_step = 1 + extra_work + len(self.chosen) // max(self.steps, 1)
        begin = 0
        for stop in slices(0, self.steps, 1 + _WORK_PER_CALL // work_per_step):
            yield begin, stop
            begin = stop


class Rates(NamedTuple):
    """A node that has been chosen r times has the rate ζr + η, or else ζ·kernel[degree + r].

    Attributes
    ----------
    degree : ndarray
        By node, before any of the choices.
    zeta, eta : ndarray
        By node. There is no η under a kernel.
    kernel : ndarray or None
        By degree.
    ageing : ndarray or None
        By age: a factor on the rate.
    """

    degree: np.ndarray
    zeta: np.ndarray
    eta: np.ndarray | None = None
    kernel: np.ndarray | None = None
    ageing: np.ndarray | None = None

    def at(self, received: np.ndarray | int) -> np.ndarray:
        """Each node's rate before ageing, once it has been chosen so often."""
        if self.kernel is not None:
            return self.zeta * self.kernel[self.degree + received]
        rates = self.zeta * received
        rates += self.eta
        return rates

    def along(self, choices: Choices) -> "Changes":
        """How they change as those choices are made."""
        from ..compiled.replay import Changes

        chosen = Rates(
            self.degree if self.kernel is None else self.degree[choices.chosen],
            self.zeta[choices.chosen],
            None if self.eta is None else self.eta[choices.chosen],
            self.kernel,
        )
        before = chosen.at(choices.received_before)
        after = chosen.at(choices.received_before + 1)
        return Changes(choices.starts, choices.chosen, choices.present, self.at(0), before, after)
