"""An order within each date that depends on the links alone, and not on names or rows.

Each node has a *colour*, a 64-bit hash of all that is known to set it apart. A round of *refining*
hashes in its neighbours' colours. Nodes of one colour are *tied*, and their *copy numbers* count
them from 0. The order of the hashes is pseudo-random, so it says nothing of a node's degree.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

# Real networks settle within about ten rounds. The limit bounds the work on a long regular one,
# such as a chain within one date, whose middle nodes then stay in an order that names can change.
_MOST_ROUNDS = 32

# Those of SplitMix64: an odd step, and the shifts and factors of its mixing function.
_STEP = np.uint64(0x9E3779B97F4A7C15)
_MIXING = (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)
_LAST_SHIFT = 31


def canonical_nodes(edges: np.ndarray, dates: np.ndarray) -> np.ndarray:
    """An order of the nodes in which the network is the same, however it was numbered.

    Parameters
    ----------
    edges : ndarray
        A (source, target) row for each link, in any order.
    dates : ndarray
        By node, never falling.

    Returns
    -------
    ndarray
        The old number of the node at each new position. Nodes move only within their date. Which
        of two symmetric nodes comes first depends on their numbers, but the network does not.

    Examples
    --------
    >>> import numpy as np
    >>> from netgrowth.empirical.histories import canonical_nodes
    >>> def renumbered(edges):
    ...     order = canonical_nodes(edges, np.array([2001, 2001, 2002]))
    ...     return np.argsort(order)[edges].tolist()
    >>> renumbered(np.array([[2, 0]])) == renumbered(np.array([[2, 1]]))
    True
    """
    date_ranks = _ranks("dates", dates)
    if _all_differ(date_ranks):
        return np.arange(len(dates))
    no_times = np.zeros(len(edges), np.uint64)
    return _shuffled_within(date_ranks, _distinct_colours(edges, date_ranks, no_times))


def canonical_links(edges: np.ndarray, link_times: np.ndarray) -> np.ndarray:
    """An order of the links in which they are the same, whatever the nodes' names and the rows.

    Parameters
    ----------
    edges : ndarray
        A (source, target) row for each link.
    link_times : ndarray
        By link, never falling.

    Returns
    -------
    ndarray
        The old row of the link at each new position. Links move only within their time.

    Examples
    --------
    >>> import numpy as np
    >>> from netgrowth.empirical.histories import canonical_links
    >>> times = np.array([1, 2, 2])
    >>> one, other = np.array([[1, 0], [2, 0], [0, 1]]), np.array([[1, 0], [0, 1], [2, 0]])
    >>> np.array_equal(one[canonical_links(one, times)], other[canonical_links(other, times)])
    True
    """
    if len(edges) != len(link_times):
        raise ValueError(f"Give a time for each of {len(edges)} links, not {len(link_times)}.")
    time_ranks = _ranks("link_times", link_times)
    if _all_differ(time_ranks):
        return np.arange(len(edges))
    no_dates = np.zeros(edges.max() + 1, np.uint64)
    colours = _distinct_colours(edges, no_dates, time_ranks)
    link_colours = _hashed(time_ranks, colours[edges[:, 0]], colours[edges[:, 1]])
    return _shuffled_within(time_ranks, _hashed(link_colours, _copy_numbers(link_colours)))


def _ranks(name: str, times: np.ndarray) -> np.ndarray:
    """How many distinct times come before each, so that their unit does not matter."""
    if not (times[1:] >= times[:-1]).all():
        raise ValueError(f"The {name} must never fall, and none may be missing. Sort by them.")
    ranks = np.zeros(len(times), np.uint64)
    ranks[1:] = np.cumsum(times[1:] != times[:-1])
    return ranks


def _all_differ(ranks: np.ndarray) -> bool:
    return not len(ranks) or ranks[-1] == len(ranks) - 1


def _shuffled_within(ranks: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    by_hash = np.argsort(hashes)
    # Sorting these pairs is quicker than a stable argsort.
    pairs = ranks[by_hash] << 32 | np.arange(len(ranks), dtype=np.uint64)
    return by_hash[np.sort(pairs) & (2**32 - 1)]


def _hashed(*columns: np.ndarray) -> np.ndarray:
    """A hash of each row of some columns of whole numbers. Overflow is meant."""
    hashes = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        hashes += column.astype(np.uint64, copy=False)
        hashes += _STEP
        for shift, factor in _MIXING:
            hashes ^= hashes >> shift
            hashes *= np.uint64(factor)
        hashes ^= hashes >> _LAST_SHIFT
    return hashes


def _copy_numbers(colours: np.ndarray) -> np.ndarray:
    """Each entry's number among those of its colour."""
    order = np.argsort(colours)
    in_order = colours[order]
    positions = np.arange(len(colours))
    opens_colour = np.append(True, in_order[1:] != in_order[:-1])
    copies = np.empty_like(positions)
    copies[order] = positions - np.maximum.accumulate(positions * opens_colour)
    return copies


def _ties(colours: np.ndarray) -> tuple[np.ndarray, int]:
    """Which nodes are tied, and how many colours there are."""
    _, classes, sizes = np.unique(colours, return_inverse=True, return_counts=True)
    return sizes[classes] > 1, len(sizes)


def _distinct_colours(edges: np.ndarray, dates: np.ndarray, link_times: np.ndarray) -> np.ndarray:
    """A colour of its own for each node."""
    sources, targets = edges.T
    link_colours = _hashed(2 * link_times + (sources == targets))  # a loop is no link to a twin
    colours = _hashed(dates)
    tied, count = _ties(colours)
    for _ in range(_MOST_ROUNDS):
        colours = np.where(tied, _refined(colours, sources, targets, link_colours), colours)
        # A link to a node that was not tied has now told all that it can.
        can_tell = tied[sources] & tied[targets] & (sources != targets)
        sources, targets = sources[can_tell], targets[can_tell]
        link_colours = link_colours[can_tell]
        if not len(sources):
            break
        earlier_count = count
        tied, count = _ties(colours)
        if count == earlier_count:
            colours = _singled_out(colours, sources, targets)
            tied, count = _ties(colours)
    return _hashed(colours, _copy_numbers(colours))


def _refined(
    colours: np.ndarray, sources: np.ndarray, targets: np.ndarray, link_colours: np.ndarray
) -> np.ndarray:
    """A sum of hashes stands for a multiset, as it does not depend on the order of its terms."""
    sums = np.zeros((2, len(colours)), np.uint64)
    np.add.at(sums[0], sources, _hashed(colours[targets] ^ link_colours))
    np.add.at(sums[1], targets, _hashed(colours[sources] ^ link_colours))
    return _hashed(colours, *sums)


def _singled_out(colours: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Give a new colour to one node in each connected part of the links among tied nodes.

    Copy numbers alone would not do. Of two like pairs a → b and c → d, they might put a before c
    but d before b. Once a and c differ, refining makes b and d follow them.
    """
    n = len(colours)
    links = sparse.coo_array((np.ones(len(sources), bool), (sources, targets)), shape=(n, n))
    _, part = connected_components(links, directed=False)
    part_size = np.bincount(part)[part]
    is_linked = part_size > 1
    # Refining cannot tell a long ring from some short ones, but their sizes can.
    colours = np.where(is_linked, _hashed(colours, part_size), colours)

    nodes = np.flatnonzero(is_linked)
    nodes = nodes[np.argsort(colours[nodes])]
    _, first_of_part = np.unique(part[nodes], return_index=True)
    chosen = nodes[first_of_part]
    colours[chosen] = _hashed(colours[chosen], _copy_numbers(colours[chosen]))
    return colours
