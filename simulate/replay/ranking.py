"""The replay of the ranking model."""

from functools import cached_property

import numpy as np

from ...models import Ranking
from ..dates import Calendar
from ..rankers import EVERY_STEP_UNTIL, Scorer, rebuilds_due, scoring_of
from ..samplers import Course, Removals, draw_targets, removals_in_order
from ..streams import Purpose, loop_state
from .contract import Hidden, replay_of
from .links import OCTAVES, Key, Side, by_shadows
from .newcomers import NewcomerReplay
from .places import places_along
from .tallies import Tally
from .values import tally_waits


class RankingReplay(NewcomerReplay[Ranking]):
    """Newcomers choose by place or by quality.

    Tie-breaks and promotions are hidden, and last until the next rebuild. So the rule draws a whole
    epoch of shadows with tie-breaks of its own, from the ranking of the given network.
    """

    @property
    def links(self) -> list[Tally]:
        model = self.model
        scorer = self.network.scorer
        full_size = scorer.n if isinstance(scorer, Scorer) else self.network.n
        scoring = scoring_of(model.ranker, max(full_size, self.network.n), self.seed)
        if scoring.has_state:
            raise Hidden(f"The ranker {model.ranker} has a state, which the network does not show.")
        scoring.check_size(len(self.network.edges) / self.network.n)

        course = self._course()
        _, targets = course.ends
        drawn = targets.copy()
        draw_targets(model, scoring, course, loop_state(self.seed, Purpose.TARGETS), drawn)

        new = slice(course.starts[self.start], None)
        place = None
        if scoring.fast_path() is not None:
            asked = np.array([targets, drawn])
            ties, _ = places_along(
                scoring,
                model.refresh,
                self.start,
                targets,
                course.starts,
                course.removals,
                course.calendar,
                asked,
            )
            place = Key("place", OCTAVES[1:], ties[:, 0, new] + 1)
        indegree = np.bincount(targets[: new.start], minlength=self.network.n)
        side = Side("links", "indegree", 0, self.node_keys("quality"))
        return by_shadows(self.choices, drawn[new], self._epochs(), indegree, side, place)

    @property
    def nodes(self) -> list[Tally]:
        tallies = super().nodes
        removed_at = self._removals.by_node
        if removed_at is None:
            return tallies
        n = self.network.n
        at_risk_from = np.arange(self.start, n) + 1
        ended = np.minimum(removed_at[self.start : n], n)
        chance = float(self.model.removal)
        return [*tallies, tally_waits("removals", "age", ended - at_risk_from, ended < n, chance)]

    @cached_property
    def _removals(self) -> Removals:
        network = self.network
        if network.removed_at is None:
            if self.model.removal and network.model is None:
                raise Hidden(
                    "The network does not say when its nodes were removed. Attach removed_at to "
                    "them, as in Network.nodes."
                )
            return removals_in_order(None, network.n)
        # No node can go before it has come.
        removed_at = np.maximum(network.removed_at[: network.n], np.arange(1, network.n + 1))
        return removals_in_order(removed_at, network.n)

    @cached_property
    def _faulty_links(self) -> dict[str, np.ndarray]:
        faulty = super()._faulty_links
        if self.network.removed_at is None:
            return faulty
        _, newer, older, _ = self._links
        return faulty | {"links to a removed node": self.network.removed_at[older] <= newer}

    def _has_right_count(self) -> np.ndarray:
        try:
            active = self._removals.active
        except Hidden:
            return (self._made <= self.wanted)[self.start :]
        return (self._made == np.minimum(self.wanted, active))[self.start :]

    def _likely_start(self) -> int:
        """One at which the ranking was rebuilt."""
        start = super()._likely_start()
        return start if start <= EVERY_STEP_UNTIL else start + -start % self.model.refresh

    def _course(self) -> Course:
        choices = self.choices
        in_start = self._links.in_start
        new_ends = np.array([choices.present[choices.step], choices.chosen], np.int32)
        starts = np.append(np.zeros(self.start, int), choices.starts) + in_start.shape[1]
        ends = np.hstack([in_start, new_ends])
        calendar = Calendar.undated(self.network.n)
        return Course(self.start, ends, starts, self.values["quality"], self._removals, calendar)

    def _epochs(self) -> np.ndarray:
        """The step with which each epoch begins, and then the number of steps."""
        n = self.network.n
        is_due = rebuilds_due(np.arange(n), self.start, self.model.refresh)
        return np.append(np.flatnonzero(is_due), n) - self.start


replay_of.register(Ranking, RankingReplay)
