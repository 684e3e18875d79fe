"""The sampler of the ranking model. See `compiled.ranking` for its steps."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...models import Ranking, rounded_up
from ..dates import Calendar
from ..machine import require_memory
from ..network import Network
from ..parallel import slices
from ..rankers import Scorer, Scoring, SoFar, new_board, rebuilds_due, scoring_of, write_order
from ..streams import Purpose
from .contract import Plan, register_sampler
from .openings import TARGETS, ring
from .schedules import lay_links, lay_links_by_node, waits, wanted_links
from .trees import ageing_tree
from .values import draw_values, mean_links

if TYPE_CHECKING:
    from ..compiled.ranking import Board, Ladder

_BYTES_PER_NODE = 190  # its entries in the calendar, board, index, tree and two ladders
_BYTES_PER_LINK = 12.0  # its two ends, and a working copy of its source

_NEVER = 2**62
_LARGEST_CACHED_LADDER = 100_000  # places. A sweep reuses them, but large ones would hold memory.

# A call of the loop is kept short enough for Ctrl-C.
_DRAWS_PER_CALL = 500_000
_SCORES_PER_DRAW = 20  # rescoring this many nodes takes about as long as one draw
_USUAL_REFRESH = 10  # with rarer rebuilds, the links' windows overlap and fewer are rescored


@register_sampler(Ranking, stream_version=1, follows_dates=True)
def grow_ranking(model: Ranking, plan: Plan) -> Network:
    """Settle the qualities, the removals and the outdegrees, and then draw the targets."""
    n = plan.n
    links = mean_links(model, plan)
    scoring = scoring_of(model.ranker, n, plan.link_seed)
    scoring.check_size(links)
    require_memory(n, n * (_BYTES_PER_NODE + _BYTES_PER_LINK * links))
    opening = ring(plan, rounded_up(links), least_n=rounded_up(links) + 1)
    values = draw_values(model, plan)
    removed_at = _removal_times(model, plan, opening.nodes)
    removals = removals_in_order(removed_at, n)
    if plan.dates and (model.removal or len(removals.nodes)):
        raise ValueError(
            "Removal cannot be combined with given times. Leave out time, or set removal=0 and "
            "start from a network with no removed nodes."
        )
    calendar = plan.calendar
    linkable = calendar.present if plan.dates else removals.active
    counts = np.minimum(wanted_links(model, plan, opening, values), linkable)[opening.nodes :]
    if plan.dates:  # the start's last links may have to wait for the next date
        ends, starts = lay_links_by_node(opening.by_arrival(), n, counts)
    else:
        ends, starts = lay_links(opening, n, counts)

    course = Course(opening.nodes, ends, starts, values["quality"], removals, calendar)
    random = plan.loop_state(Purpose.TARGETS)
    slow_path = draw_targets(model, scoring, course, random, ends[TARGETS])
    scorer = Scorer(model.ranker, n, slow_path.final_scores() if slow_path else None)
    ends[:, : opening.links] = opening.ends  # in their own order again
    return opening.grown(model, plan, ends, values, removed_at=removed_at, scorer=scorer)


def _removal_times(model: Ranking, plan: Plan, first: int) -> np.ndarray | None:
    """For each node, the number of nodes that have arrived when it is removed."""
    in_start = plan.start.removed_at if plan.start else None
    if not model.removal and in_start is None:
        return None
    if model.removal:
        at_risk_from = np.maximum(np.arange(1, plan.n + 1), first)
        times = at_risk_from + waits(plan.generator(Purpose.SCHEDULE), plan.n, model.removal)
    else:
        times = np.full(plan.n, np.inf)
    if in_start is not None:
        already_removed = in_start[:first] < first
        times[:first] = np.where(already_removed, in_start[:first], times[:first])
    return times


class Removals(NamedTuple):
    """The removals that happen during growth, in order of time and then of node."""

    nodes: np.ndarray
    times: np.ndarray  # and then a time that is never reached
    active: np.ndarray  # by newcomer: the nodes that it can link to
    by_node: np.ndarray | None  # as `Network.removed_at`


def removals_in_order(removed_at: np.ndarray | None, n: int) -> Removals:
    """From each node's time of removal, in a network of n nodes."""
    if removed_at is None:
        return Removals(np.zeros(0, np.int64), np.array([_NEVER]), np.arange(n), None)
    nodes = np.flatnonzero(removed_at[:n] < n)
    keys = removed_at[nodes].astype(np.int64) * n + nodes  # one sort then orders by both
    times, nodes = np.divmod(np.sort(keys), n)
    removed_so_far = np.bincount(times, minlength=n).cumsum()
    return Removals(nodes, np.append(times, _NEVER), np.arange(n) - removed_so_far, removed_at)


class Course(NamedTuple):
    """A network's course: all that its targets are drawn from."""

    first: int  # the first newcomer
    ends: np.ndarray  # the links that the ranking counts
    starts: np.ndarray  # node t makes links starts[t] to starts[t + 1]
    quality: np.ndarray
    removals: Removals
    calendar: Calendar


class _SlowPath:
    """Shows the growing network to a ranker that has no fast path, and takes its scores."""

    def __init__(self, scoring: Scoring, course: Course) -> None:
        self._scoring = scoring
        self._edges = course.ends.T
        self._starts = course.starts
        self._removed_at = course.removals.by_node
        self._indegree = np.zeros(scoring.n, int)
        self._counted = 0  # the links that the indegree includes

    def rank(self, board: "Board", t: int) -> None:
        """Write the order for the step at `t` nodes, whose removals come first."""
        so_far = self._so_far(t, last_removal=t)
        write_order(board, np.flatnonzero(so_far.active), self._scoring.scores(so_far))

    def final_scores(self) -> np.ndarray:
        """The scores after the last step."""
        n = self._scoring.n
        return self._scoring.scores(self._so_far(n, last_removal=n - 1))

    def _so_far(self, t: int, last_removal: int) -> SoFar:
        links = self._starts[t]
        np.add.at(self._indegree, self._edges[self._counted : links, TARGETS], 1)
        self._counted = links
        if self._removed_at is None:
            active = np.ones(t, bool)
        else:
            active = self._removed_at[:t] > last_removal
        return SoFar(t, self._edges[:links], self._indegree[:t].copy(), active)


def draw_targets(
    model: Ranking, scoring: Scoring, course: Course, random: np.uint64, targets: np.ndarray
) -> _SlowPath | None:
    """Draw the newcomers' `targets`, and give the ranker's slow path if it needed one.

    In growth, `targets` is the course's own row, so the ranking counts what is drawn. In a replay
    it is another array, and the ranking follows the given network.
    """
    from ..compiled import ranking as loops
    from ..compiled.tree import plant

    first, ends, starts, quality, removals, calendar = course
    n = len(starts) - 1
    present_at = calendar.present
    qualities_change = removals.by_node is not None or bool(model.ageing)
    growth = loops.Growth(
        beta=float(model.beta),
        present_at=present_at,
        is_due=rebuilds_due(present_at, first, model.refresh),
        starts=starts,
        removed=removals.nodes,
        removed_at=removals.times,
        planted=np.array([qualities_change]),
        targets=targets,
        counted=ends[TARGETS],
    )
    slow_path = _SlowPath(scoring, course) if scoring.fast_path() is None else None

    quality = np.broadcast_to(quality, n).copy()
    tree = ageing_tree(quality, model.ageing, calendar)
    if qualities_change and first < n:
        plant(tuple(tree), int(present_at[first]))
    by_quality = loops.new_ladder(np.append(0, quality.cumsum()))
    make_ladder = _cached_place_ladder if n <= _LARGEST_CACHED_LADDER else _place_ladder
    by_place = make_ladder(float(model.alpha), n)

    demand = float(model.beta) if model.alpha else 0.0  # at α = 0 all places are alike
    board, index = new_board(scoring, random, demand, start_links=starts[first])
    state = board.state[0]
    state["t"] = first

    fields = [tuple(part) for part in (growth, board, index, tree, by_place, by_quality)]
    steps_per_call = _steps_per_call(len(targets) / n, index.window, model.refresh)
    for stop in slices(first, n, steps_per_call):
        while (t := int(state["t"])) < stop:
            if slow_path and growth.is_due[t]:
                slow_path.rank(board, int(present_at[t]))
            loops.add_nodes(*fields, stop=stop)
    return slow_path


def _steps_per_call(links: float, window: int, refresh: int) -> int:
    rescored_per_link = min(window, window * _USUAL_REFRESH // refresh + 1)
    draws = math.ceil(links + 0.1)  # at least one, even where no links are made
    cost_of_step = draws * (1 + rescored_per_link // _SCORES_PER_DRAW)
    return max(_DRAWS_PER_CALL // cost_of_step, 1)


def _place_ladder(alpha: float, n: int) -> "Ladder":
    """The weights place^−α of n places, from which to draw one."""
    from ..compiled.ranking import new_ladder

    # Sums from the bottom up stay accurate when the top places are left out.
    from_the_bottom = np.arange(n, 0, -1.0) ** -alpha
    at_or_below = np.cumsum(from_the_bottom)[::-1]
    return new_ladder(np.append(-at_or_below, 0))


_cached_place_ladder = lru_cache(maxsize=32)(_place_ladder)
