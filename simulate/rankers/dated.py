"""The rescaled indegree where nodes share dates, so that their order within one means nothing."""

import numpy as np


def date_bounds(times: np.ndarray) -> np.ndarray:
    """Where each date's nodes start, and lastly where they all end. The times never fall."""
    return np.append(np.flatnonzero(np.append(True, times[1:] != times[:-1])), len(times))


def rescaled_by_date(indegree: np.ndarray, times: np.ndarray, window: int) -> np.ndarray:
    """The z-score of each indegree among the nearest whole dates that have window + 1 nodes."""
    bounds = date_bounds(times)
    start, stop = (np.repeat(edge, np.diff(bounds)) for edge in _windows(bounds, window + 1))
    k = indegree.astype(np.int64)
    running = [np.append(0, powers.cumsum()) for powers in (k, k * k)]
    total, squares = ((sums[stop] - sums[start]).astype(float) for sums in running)
    size = stop - start
    # These are the compiled loop's steps, so that distinct dates give its scores to the last bit.
    excess = size * k - total
    return np.sign(excess) * np.sqrt(excess**2 / np.maximum(size * squares - total**2, 1))


def _windows(bounds: np.ndarray, least_nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """By date: the first node of its window, and the one after the last.

    Dates are added in turn on the newer side and on the older, or on one side once the other has
    run out. That is how the undated window takes nodes.
    """
    count = len(bounds) - 1
    dates = np.arange(count)

    def widened(added: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first = np.clip(dates - added // 2, 0, count - 1 - added)
        return bounds[first], bounds[first + added + 1]

    # Bisect for the fewest added dates that are enough. Each has a node at least.
    fewest = np.zeros(count, int)
    most = np.full(count, min(least_nodes, count) - 1)
    while (fewest < most).any():
        middle = (fewest + most) // 2
        start, stop = widened(middle)
        is_enough = stop - start >= least_nodes
        most = np.where(is_enough, middle, most)
        fewest = np.where(is_enough, fewest, middle + 1)
    return widened(most)
