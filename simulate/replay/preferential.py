"""The replay of attachment by any kernel."""

from functools import partial

import numpy as np

from ...models import MAX_RATE, Curve, Preferential
from ..dates import Calendar
from ..samplers import History, Opening, Recency, TreeRates, draw_by_tree
from ..streams import Purpose, loop_state
from .choices import Rates
from .clocks import Clock
from .contract import replay_of
from .links import HALF_OCTAVES, Key, Side, by_shadows
from .newcomers import RateReplay
from .tallies import Tally

_REACH = 8  # times the highest count, since a node might by chance have gone further


class PreferentialReplay(RateReplay[Preferential]):
    """The rates follow a kernel, and perhaps ageing and recent links.

    The clock knows nothing of a recency. With one it serves only to find rates of 0, and the
    sampler's own loop draws shadows along the network.
    """

    @property
    def links(self) -> list[Tally]:
        return self._by_shadows() if self.model.recency else super().links

    @property
    def clocks(self) -> dict[str, Clock]:
        is_of_degree = self.model.kernel.argument == "k" and not self.model.recency
        return super().clocks if is_of_degree else {}

    @property
    def _side(self) -> Side:
        if self.model.kernel.argument == "k":
            return super()._side
        return super()._side._replace(degree_name="links received", least_degree=0)

    @property
    def _opening(self) -> Opening:
        return Opening(self.start, self._links.in_start)

    def _rates(self, degree: np.ndarray) -> Rates:
        model = self.model
        if model.kernel.argument == "received":
            degree = np.zeros_like(degree)
            degree[: self.start] = self._opening.received
        kernel = _table(model.kernel, (degree + self.choices.received).max())
        ageing = model.ageing.at(np.arange(len(degree)), "ageing") if model.ageing else None
        return Rates(degree, self.values["fitness"], kernel=kernel, ageing=ageing)

    def _by_shadows(self) -> list[Tally]:
        model = self.model
        choices = self.choices
        degree = self._clock.rates.degree
        rates = TreeRates(
            self.values["fitness"],
            degree,
            partial(_table, model.kernel),
            recency=Recency(partial(_table, model.recency), model.window),
            ageing=model.ageing,
        )
        history = self._history()
        drawn = history.received_by.copy()
        draw_by_tree(history, rates, loop_state(self.seed, Purpose.TARGETS), shadows=drawn)
        shadows = drawn[history.starts[self.start] :]

        sources = choices.present[choices.step]
        recent = _recent_links(history, model.window, sources, np.array([choices.chosen, shadows]))
        each_step = np.arange(choices.steps + 1)
        key = Key("recent links", HALF_OCTAVES, recent)
        return by_shadows(choices, shadows, each_step, degree, self._side, key)

    def _history(self) -> History:
        n = self.network.n
        choices = self.choices
        in_start = self._opening.from_newer_to_older()
        newer, older = in_start.followed_by(choices.present[choices.step], choices.chosen)
        starts = np.searchsorted(newer, np.arange(n + 1))
        return History(self.start, older, starts, Calendar.undated(n))


def _table(curve: Curve, highest: int) -> np.ndarray:
    """A curve by count, well past `highest`. Another model's network may go where it is no rate."""
    values = curve.raw(np.arange(_REACH * (highest + 1)))
    return np.clip(np.nan_to_num(values), 0, MAX_RATE)


def _recent_links(
    history: History, window: float, sources: np.ndarray, nodes: np.ndarray
) -> np.ndarray:
    """The links that some `nodes` had received within the window, as their `sources` saw them."""
    links = len(history.received_by)
    by_node_and_link = np.sort(history.received_by.astype(np.int64) * links + np.arange(links))

    def links_ahead_of(makers: np.ndarray) -> np.ndarray:
        keys = nodes.astype(np.int64) * links + history.starts[makers]
        return np.searchsorted(by_node_and_link, keys)

    return links_ahead_of(sources) - links_ahead_of(history.calendar.first_within(window)[sources])


replay_of.register(Preferential, PreferentialReplay)
