"""The order in which an observed network's nodes arrived."""

import numpy as np
import pandas as pd

from ..times import Times

NEARLY_ALL = 0.9  # of links point back in time, in an order that can be believed
_TELLING = 2 / 3  # of links within a time point one way, in an order that is not by chance
_MOST_PASSES = 32  # each moves the nodes with a bare year one link further
_ROWS = "the order of the rows"


def ranks_by(*keys: np.ndarray) -> np.ndarray:
    """Each node's place when sorted by the first key, then by the next."""
    ranks = np.empty(len(keys[0]), np.int32)
    ranks[np.lexsort(keys[::-1])] = np.arange(len(ranks))
    return ranks


def first_seen(ends: np.ndarray, values: np.ndarray, n: int) -> np.ndarray:
    """The least value that goes with each node among `ends`, or inf."""
    least = np.full(n, np.inf)
    np.minimum.at(least, ends, values.astype(float))
    return least


def _by_rows(source: np.ndarray, target: np.ndarray, n: int) -> np.ndarray:
    """A node arrives at its first link, or if it makes none, just before it is first linked to."""
    rows = np.arange(len(source))
    first_made = first_seen(source, rows, n)
    first_received = first_seen(target, rows, n)
    return np.where(first_made < np.inf, first_made, first_received - 0.5)


def backward_share(key: np.ndarray, source: np.ndarray, target: np.ndarray) -> float:
    """The share of links that point back in time, among those that the key can tell."""
    newer, older = key[source], key[target]
    back, forward = np.count_nonzero(newer > older), np.count_nonzero(newer < older)
    return back / (back + forward) if back + forward else 1.0


def _swapped(share: float, evidence: str, other: str = "") -> ValueError:
    return ValueError(
        f"By {evidence}, {1 - share:.0%} of links point to a later node, so the columns are "
        f"probably swapped. Pass swap=True (--swap) to exchange them{other}."
    )


def require_direction(ends: np.ndarray, time: np.ndarray) -> None:
    """Refuse citations that nearly all point forward in the nodes' `time`."""
    share = backward_share(time, *ends)
    if share <= 1 - NEARLY_ALL:
        raise _swapped(share, "the times", ", or swap=False (--no-swap) if they are right")


def arrival_ranks(
    ends: np.ndarray, n: int, time: np.ndarray | None, orders: dict[str, np.ndarray], trusted: bool
) -> tuple[np.ndarray, str]:
    """Each node's number in order of arrival, and what that order is, in words.

    `orders` are ways of ordering the nodes, best first, for use within equal times or without any.
    `trusted` says that the user has vouched for the direction of the links.
    """
    source, target = ends
    if time is None:
        return _without_times(source, target, n, orders, trusted)
    if not trusted:
        require_direction(ends, time)
    tied = time[source] == time[target]
    keys = orders | {_ROWS: _by_rows(source, target, n)}
    shares = {name: backward_share(key, source[tied], target[tied]) for name, key in keys.items()}
    name = next(iter(keys))
    if not orders or max(shares[name], 1 - shares[name]) <= _TELLING:
        name = max(shares, key=shares.__getitem__)
    elif shares[name] < 0.5:
        return ranks_by(time, -keys[name]), f"by time, then by {name}, reversed"
    return ranks_by(time, keys[name]), f"by time, then by {name}"


def _without_times(
    source: np.ndarray, target: np.ndarray, n: int, orders: dict[str, np.ndarray], trusted: bool
) -> tuple[np.ndarray, str]:
    forward = None
    for name in [*orders, _ROWS]:
        by_rows = name == _ROWS
        key = _by_rows(source, target, n) if by_rows else orders[name]
        # The rows' order puts a node that makes no links wherever suits, so it is no evidence.
        telling = np.bincount(source, minlength=n)[target] > 0 if by_rows else slice(None)
        share = backward_share(key, source[telling], target[telling])
        if share >= NEARLY_ALL and not (forward and by_rows):
            return ranks_by(key), f"by {name}"
        if share <= 1 - NEARLY_ALL:
            if trusted:  # so the newest come first
                key = _by_rows(source[::-1], target[::-1], n) if by_rows else -key
                return ranks_by(key), f"by {name}, reversed"
            forward = forward or _swapped(
                share, name, ", or swap=False (--no-swap) if the newest come first"
            )
    raise forward or ValueError(
        "Neither the ids nor the rows are in order of arrival. Give times: a node table with "
        "nodes= (--nodes), or a column of the edges with time= (--time). If the rows are in the "
        "order in which the links were made, number them in a column called time."
    )


def undirected_ranks(
    ends: np.ndarray, n: int, time: np.ndarray | None, orders: dict[str, np.ndarray]
) -> tuple[np.ndarray, str]:
    """As `arrival_ranks`, where the links have no direction to check an order by."""
    if not orders:
        in_rows = ends.T.ravel()
        orders = {_ROWS: first_seen(in_rows, np.arange(len(in_rows)), n)}
    name, key = next(iter(orders.items()))
    if time is None:
        return ranks_by(key), f"by {name}"
    return ranks_by(time, key), f"by time, then by {name}"


def time_ranks(times: Times, ends: np.ndarray) -> np.ndarray:
    """The times as whole numbers in the same order, equal for equal times.

    A node with a bare year among full dates comes after any that it links to within that year.
    """
    codes, _ = pd.factorize(np.append(times.start, times.end), sort=True)
    start, end = np.split(codes * _MOST_PASSES, 2)
    sources, targets = ends[:, (end > start)[ends[0]]]
    for _ in range(_MOST_PASSES - 1):
        moves = (start[targets] >= start[sources]) & (start[targets] <= end[sources])
        moves &= (start[targets] != start[sources]) | (end[targets] != end[sources])
        if not moves.any():
            break
        np.maximum.at(start, sources[moves], start[targets[moves]] + 1)
    return start
