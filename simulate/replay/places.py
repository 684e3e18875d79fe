"""Where a ranker would have shown each target of a given network."""

from typing import NamedTuple

import numpy as np

from ...models import Ranking
from ..dates import Calendar
from ..parallel import slices
from ..rankers import Scoring, new_board, rebuilds_due, scoring_of
from ..samplers import Removals, removals_in_order

# A call of the loop is kept short enough for Ctrl-C. Work is counted in nodes that are rescored.
_WORK_PER_CALL = 2_000_000
_WORK_PER_STEP = 50  # besides its window


class TiedPlaces(NamedTuple):
    """What a ranking says of a network's links. Places count from 0 at the top.

    Attributes
    ----------
    ties : ndarray
        Two rows, by link: the first place of its target's tie, and the one after the last.
    blurred : ndarray of bool
        By step: whether a tie among the top places spans a factor of two.
    """

    ties: np.ndarray
    blurred: np.ndarray


def tied_places(
    model: Ranking, targets: np.ndarray, starts: np.ndarray, calendar: Calendar | None = None
) -> TiedPlaces:
    """Rank a given network as it grew, and find the places over which each target was tied.

    Parameters
    ----------
    model : Ranking
        It gives the `refresh` and the ranker, which must have a fast path. Places are those before
        any promotion, and no node is removed.
    targets : ndarray
        By link, in order of arrival.
    starts : ndarray
        Node t made links ``starts[t]`` to ``starts[t + 1]``.
    calendar : Calendar, optional
        The nodes' dates, which the ranking follows as it does in `grow`. Every target must then be
        of an earlier date than its source.

    Examples
    --------
    >>> import numpy as np
    >>> from netgrowth import models
    >>> from netgrowth.simulate.replay import tied_places
    >>> targets, starts = np.array([0, 0, 1], np.int32), np.array([0, 0, 1, 2, 3])
    >>> tied_places(models.Ranking(1, 0.7), targets, starts).ties.T.tolist()
    [[0, 1], [0, 1], [1, 3]]
    """
    n = len(starts) - 1
    scoring = scoring_of(model.ranker, n, seed=None)
    if scoring.fast_path() is None:
        raise ValueError(f"The ranker {model.ranker} cannot be replayed. Use a built-in one.")
    if calendar is None:
        calendar = Calendar.undated(n)
    else:
        _require_earlier_dates(targets, starts, calendar)
    none_removed = removals_in_order(None, n)
    ties, blurred = places_along(
        scoring, model.refresh, 1, targets, starts, none_removed, calendar, asked=targets[None]
    )
    return TiedPlaces(ties[0], blurred)


def _require_earlier_dates(targets: np.ndarray, starts: np.ndarray, calendar: Calendar) -> None:
    """Refuse a link to a node that has no place yet."""
    n = len(starts) - 1
    if len(calendar.present) != n:
        raise ValueError(f"The calendar has {len(calendar.present):,} nodes, but needs {n:,}.")
    sources = np.repeat(np.arange(n), np.diff(starts))
    too_early = sources[targets[starts[0] : starts[n]] >= calendar.present[sources]]
    if len(too_early):
        raise ValueError(
            f"Node {too_early[0]} links to a node that is not of an earlier date. Leave out such "
            "links."
        )


def places_along(
    scoring: Scoring,
    refresh: int,
    first: int,
    targets: np.ndarray,
    starts: np.ndarray,
    removals: Removals,
    calendar: Calendar,
    asked: np.ndarray,
) -> TiedPlaces:
    """The ties of each row of `asked`, which names an active node at each link from `first` on."""
    from ..compiled.ranking import note_ties

    n = len(starts) - 1
    board, index = new_board(scoring, np.uint64(0), start_links=starts[first])
    board.state[0]["t"] = first
    ties = np.zeros((len(asked), 2, len(targets)), np.int32)
    blurred = np.zeros(n, bool)
    is_due = rebuilds_due(calendar.present, first, refresh)
    steps_per_call = 1 + _WORK_PER_CALL // (_WORK_PER_STEP + index.window)
    for stop in slices(first, n, steps_per_call):
        note_ties(
            tuple(board),
            tuple(index),
            calendar.present,
            is_due,
            targets,
            starts,
            removals.nodes,
            removals.times,
            asked,
            ties,
            blurred,
            stop,
        )
    return TiedPlaces(ties, blurred)
