"""The order in which an observed network's nodes arrived."""

from collections.abc import Iterator

import numpy as np

_NEARLY_ALL = 0.9


def _ranks(*keys: np.ndarray) -> np.ndarray:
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
    own = first_seen(source, rows, n)
    return np.where(own < np.inf, own, first_seen(target, rows, n) - 0.5)


def _backward(key: np.ndarray, source: np.ndarray, target: np.ndarray) -> float:
    """The share of links that point back in time, among those that the key can tell."""
    newer, older = key[source], key[target]
    back, forward = np.count_nonzero(newer > older), np.count_nonzero(newer < older)
    return back / (back + forward) if back + forward else 1.0


def _swapped(share: float, evidence: str, other: str = "") -> ValueError:
    return ValueError(
        f"By {evidence}, {1 - share:.0%} of links point to a later node, so the columns are "
        f"probably swapped. Pass swap=True (--swap) to exchange them{other}."
    )


def arrival_ranks(
    source: np.ndarray,
    target: np.ndarray,
    n: int,
    time: np.ndarray | None,
    orders: dict[str, np.ndarray],
    trusted: bool,
) -> np.ndarray:
    """Each node's number in order of arrival.

    `orders` are ways of ordering the nodes, best first, for use within equal times or without any.
    `trusted` says that the user has vouched for the direction of the links.
    """

    def candidates(source: np.ndarray, target: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        yield from orders.items()
        yield "the order of the rows", _by_rows(source, target, n)

    if time is not None:
        if not trusted and (share := _backward(time, source, target)) <= 1 - _NEARLY_ALL:
            raise _swapped(share, "the times", ", or swap=False (--no-swap) if they are right")
        tied = time[source] == time[target]
        keys = [key for _, key in candidates(source, target)]
        shares = [_backward(key, source[tied], target[tied]) for key in keys]
        if orders and max(shares[0], 1 - shares[0]) > 2 / 3:
            return _ranks(time, keys[0] if shares[0] > 0.5 else -keys[0])
        return _ranks(time, keys[int(np.argmax(shares))])
    forward = None
    for name, key in candidates(source, target):
        # The rows' order puts a node that makes no links wherever suits, so it is no evidence.
        telling = (
            np.bincount(source, minlength=n)[target] > 0 if name not in orders else slice(None)
        )
        share = _backward(key, source[telling], target[telling])
        if share >= _NEARLY_ALL and (forward is None or name in orders):
            return _ranks(key)
        if share <= 1 - _NEARLY_ALL:
            if trusted:  # so the newest come first
                return _ranks(-key if name in orders else _by_rows(source[::-1], target[::-1], n))
            forward = forward or _swapped(
                share, name, ", or swap=False (--no-swap) if the newest come first"
            )
    raise forward or ValueError(
        "Neither the ids nor the rows are in order of arrival. Give times: a node table with "
        "nodes= (--nodes), or a column of the edges with time= (--time)."
    )
