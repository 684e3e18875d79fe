"""The history of a network in which each link comes with its source, as a citation does."""

import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...models import Model, Ranking
from ...simulate import Calendar, Network, Purpose, Seed, generator, grow
from ...simulate.replay import Choices, tied_places
from .canonical import canonical_nodes
from .dates import node_times
from .history import FIRST_STEP, History, NodeValues, Side

_REACH = 4  # times the mean age of a target, beyond which ageing may have left little of a rate
_SIMULTANEOUS = "links within a date"

# The future is taken to be like the latest nodes: as many as are to come, within these limits.
_FEWEST_LATEST = 200
_MOST_LATEST_SHARE = 0.1
_STRETCHES = 5  # of that length, which show how fast the outdegrees drift


class Ties(NamedTuple):
    """How a ranker's scores were tied as a network grew.

    Attributes
    ----------
    places : ndarray
        Two rows, by link: the first place that its target's tie covered, counting from 0, and the
        place after its last.
    blurred : ndarray
        By step, whether a tie ran from one of the top places to twice that place.
    """

    places: np.ndarray
    blurred: np.ndarray


class Citations(History):
    """A network's distinct links to earlier nodes, in order of their sources.

    *Step* t is the arrival of node t, with all of its links. Where there are dates, the nodes of
    one date are simultaneous, so the links among them are set aside.

    Attributes
    ----------
    calendar : Calendar
    first_step : int
        The first that a likelihood can take.
    sharp : Ranking or None
        Steps at which its ranker's `Ties` were blurred are not `usable`.
    """

    def __init__(self, network: Network) -> None:
        self.n = n = network.n
        self.sharp: Ranking | None = None
        dates = node_times(network)
        self.calendar = Calendar.of_times(dates.times) if dates else Calendar.undated(n)
        self.first_step = int(np.searchsorted(self.calendar.present, FIRST_STEP))
        self._start_size = network.start_size or 1
        self.unit = dates.unit if dates else self.unit

        sources, targets = network.edges.T
        present = self.calendar.present
        to_earlier = targets < present[sources]
        to_later = sources < present[targets]
        loops = int((sources == targets).sum())
        self._keep(sources[to_earlier], targets[to_earlier])
        self.set_aside = {
            "loops": loops,
            "links to later nodes": int(to_later.sum()),
            "repeats": int(to_earlier.sum()) - len(self.targets),
        }
        self.order = np.arange(n)
        if dates:
            self.set_aside[_SIMULTANEOUS] = int((~to_earlier & ~to_later).sum()) - loops
            self.order = canonical_nodes(np.column_stack([self.sources, self.targets]), dates.times)
            numbers = np.argsort(self.order)
            self._keep(numbers[self.sources], numbers[self.targets])

    def _keep(self, sources: np.ndarray, targets: np.ndarray) -> None:
        # With one number for each link, one sort orders them and brings repeats together.
        codes = np.sort(sources.astype(np.int64) * self.n + targets)
        codes = codes[np.diff(codes, prepend=-1) > 0]
        self.sources = (codes // self.n).astype(np.int32)
        self.targets = (codes % self.n).astype(np.int32)
        self._ties: dict[str, Ties] = {}

    @cached_property
    def outdegree(self) -> np.ndarray:
        """By node, counting only these links."""
        return np.bincount(self.sources, minlength=self.n)

    @property
    def simultaneous_share(self) -> float:
        """The share of the network's links that join two nodes of one date."""
        links = len(self.targets) + sum(self.set_aside.values())
        return self.set_aside.get(_SIMULTANEOUS, 0) / max(links, 1)

    @property
    def links(self) -> int:
        """The mean outdegree, as a model's `links`."""
        return max(1, round(len(self.targets) / self.n))

    @cached_property
    def choices(self) -> Choices:
        """The steps."""
        starts = np.append(0, self.outdegree.cumsum())
        return Choices(self.n, starts, self.targets, self.calendar.present)

    @cached_property
    def side(self) -> Side:
        """The choices of targets. A likelihood needs many nodes, and most of them passed over."""
        usable = 2 * self.outdegree <= self._within_reach()
        usable[: self.first_step] = False
        if self.sharp:
            usable &= ~self.ties(self.sharp).blurred
        calendar = self.calendar
        return Side(
            self.choices, self.first_step, usable, calendar.next_date, calendar.ticks, calendar
        )

    def _within_reach(self) -> np.ndarray:
        """By step: the nodes that it can choose, less any that a pause in the dates left behind.

        After a long pause every rate has faded by many orders, which no sum over time can resolve.
        """
        calendar = self.calendar
        if not (calendar.is_dated and len(self.targets)):
            return calendar.present
        ticks = calendar.ticks
        reach = _REACH * np.mean(ticks[self.sources] - ticks[self.targets])
        return calendar.present - np.searchsorted(ticks, ticks - reach)

    @property
    def usable(self) -> np.ndarray:
        """By link: whether a likelihood takes it."""
        return self.side.usable[self.sources]

    @property
    def usable_count(self) -> int:
        return int(self.outdegree[self.side.usable].sum())

    @property
    def target_ages(self) -> np.ndarray:
        return self.sources - self.targets

    def ties(self, model: Ranking) -> Ties:
        """The ties under a model's ranker. The network is replayed only the first time."""
        key = f"{model.ranker} every {model.refresh}"
        if key not in self._ties:
            places = tied_places(model, self.targets, self.choices.starts, self.calendar)
            self._ties[key] = Ties(*places)
        return self._ties[key]

    def sharpened(self, model: Ranking | None) -> Self:
        """A copy with `sharp` set, which shares this history's links and ties."""
        sharpened = copy.copy(self)
        sharpened.sharp = model
        vars(sharpened).pop("side", None)  # it was cached for the old `sharp`
        return sharpened

    @property
    def least_degree(self) -> int:
        """The least that any node has, from the first step on."""
        return self._least_degree_from(self.first_step)

    def _least_degree_from(self, step: int) -> int:
        early_targets = self.targets[: self.choices.starts[step]]
        return int((self.outdegree + np.bincount(early_targets, minlength=self.n)).min())

    def from_the_start(self) -> Self:
        """A copy that takes every step since the start graph, as a model of rates can.

        The first links say much of the first nodes' fitness. Left out, they pass for attachment.
        The start graph is over once its nodes have the least degree that they have later.
        """
        history = self.sharpened(None)
        least = self.least_degree
        for step in np.unique(self.calendar.present[: self.first_step]).tolist():
            if step >= self._start_size and self._least_degree_from(step) == least:
                history.first_step = step
                break
        return history

    def like(self, regrown: Network) -> Self:
        history = copy.copy(self)
        for cached in ("indegree", "outdegree", "choices", "side"):
            vars(history).pop(cached, None)
        history._keep(*regrown.edges.T)
        return history

    def regrow(self, model: Model, seed: Seed, values: NodeValues) -> Network:
        given = {"links": self.outdegree, **values}
        if self.calendar.times is not None:
            given["time"] = self.calendar.times
        if isinstance(model, Ranking):
            return grow(model, self.n, seed, given)
        # The first nodes had too few links for a kernel to have been fitted at their degrees.
        return grow(model, self.n, seed, given, self._start({}).at(self.first_step))

    def carry_on(self, model: Model, seed: Seed, values: NodeValues, arrivals: int) -> Network:
        """The newcomers come at the latest nodes' pace, with their outdegrees after some drift."""
        latest = max(min(arrivals, int(_MOST_LATEST_SHARE * self.n)), _FEWEST_LATEST)
        present = self.calendar.present
        second_date = np.searchsorted(present, 1)
        first = max(present[max(self.n - latest, 0)], second_date)  # the start of a date
        rng = generator(seed, Purpose.SCHEDULE)
        drift = self._drift(latest)
        activity = rng.lognormal(-(drift**2) / 2, drift)
        outdegrees = activity * rng.choice(self.outdegree[first:], arrivals)
        given = {"links": np.append(self.outdegree, np.floor(outdegrees + rng.random(arrivals)))}
        if (times := self.calendar.times) is not None:
            waits = np.resize(np.diff(times[first - 1 :]), arrivals)
            given["time"] = np.append(times, times[-1] + waits.cumsum())
        return grow(model, self.n + arrivals, seed, given, self._start(values))

    def _drift(self, stretch: int) -> float:
        """How much ln(mean outdegree) has changed from one stretch of so many nodes to the next."""
        stretches = min((self.n - self.first_step) // stretch, _STRETCHES)
        if stretches < 2:
            return 0.0
        links = self.outdegree[-stretches * stretch :].reshape(stretches, -1).sum(axis=1)
        return float(np.sqrt(np.mean(np.diff(np.log1p(links)) ** 2)))

    def restored(self, regrown: Network) -> Network:
        if not self.calendar.is_dated:
            return regrown
        edges = self.order[regrown.edges].astype(np.int32)
        edges = edges[np.argsort(edges[:, 0], kind="stable")]
        values = {name: self.by_users_node(regrown.value(name)) for name in regrown.values}
        return replace(regrown, edges=edges, values=values)
