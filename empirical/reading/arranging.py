"""A graph's nodes and links, put in the order in which they came."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...simulate import Network
from . import ordering
from .nodes import Graph, written_links_before

_ONE_CLOCK = (
    "Make the two columns of times agree, in one form and one unit, or delete one. Without the "
    "nodes' times, a node arrives with its first link."
)


class _Order(NamedTuple):
    """Each node's number, the links between those numbers in order, and all that in words."""

    ranks: np.ndarray
    ends: np.ndarray
    words: str
    links_before: np.ndarray | None = None  # None if each link comes with its newer node
    link_times: np.ndarray | None = None
    first_links_as_arrivals: bool = False


def arranged(graph: Graph, directed: bool, trusted: bool) -> tuple[Network, str, bool]:
    """The network, its order in words, and whether its nodes' first links stand for arrivals.

    `trusted` says that the input or the user has vouched for the direction of the links.
    """
    before = written_links_before(graph)
    if graph.link_times is not None and not _is_untouched(graph, before):
        order = _by_link_times(graph, graph.link_times, may_be_swapped=directed and not trusted)
    elif before is not None:
        order = _as_written(graph, before)
    else:
        ids = _whole_ids(graph)
        if not graph.times and ids is not None and ordering.are_rows_as_made(graph.ends, ids):
            order = _by_rows(graph, ids)
        else:
            order = _by_nodes(graph, ids, directed, trusted)

    ends = order.ends if directed else np.sort(order.ends, axis=0)[::-1]
    timing = None
    if order.links_before is not None:  # a node's step lasts until the next node comes
        timing = order.links_before, np.append(order.links_before[1:], ends.shape[1])

    by_arrival = np.argsort(order.ranks)
    values = {"id": graph.ids} | ({"time": graph.times.start} if graph.times else {}) | graph.values
    values = {name: column[by_arrival] for name, column in values.items() if name != "links_before"}
    removed_at = None
    if before is not None and "removed_at" in values:
        removed_at = np.nan_to_num(values.pop("removed_at").astype(float), nan=np.inf)
    network = Network(
        None,
        len(graph.ids),
        ends.T,
        values,
        timing=timing,
        removed_at=removed_at,
        directed=directed,
        link_times=order.link_times,
    )
    return network, order.words, order.first_links_as_arrivals


def _is_untouched(graph: Graph, links_before: np.ndarray | None) -> bool:
    """Whether the links too are in the order in which netgrowth wrote them."""
    if links_before is None or not ordering.are_in_step(graph.ends, links_before):
        return False
    times = graph.link_times
    return times is None or bool((times[1:] >= times[:-1]).all())


def _as_written(graph: Graph, links_before: np.ndarray) -> _Order:
    ranks = np.arange(len(graph.ids), dtype=np.int32)
    ends = ranks[graph.ends]
    words = "as netgrowth wrote it"
    if _is_untouched(graph, links_before):
        return _Order(ranks, ends, words, links_before, graph.link_times)
    return _Order(ranks, _with_newer_nodes(ends), words)


def _with_newer_nodes(ends: np.ndarray) -> np.ndarray:
    return ends[:, ordering.in_order_of(ends.max(axis=0))]


def _whole_ids(graph: Graph) -> np.ndarray | None:
    with suppress(ValueError, OverflowError):  # they are not all whole numbers
        return graph.ids.astype(np.int64)


def _by_nodes(graph: Graph, ids: np.ndarray | None, directed: bool, trusted: bool) -> _Order:
    """Each link comes with its newer node, as a citation does."""
    n = len(graph.ids)
    orders = {} if ids is None else {"the ids": ids}  # ways other than time, best first
    if graph.listed:
        orders["the node table's order"] = np.arange(n)
    time = ordering.time_ranks(graph.times, graph.ends) if graph.times else None
    if directed:
        ranks, words = ordering.arrival_ranks(graph.ends, n, time, orders, trusted)
    else:
        ranks, words = ordering.undirected_ranks(graph.ends, n, time, orders)
    return _Order(ranks, _with_newer_nodes(ranks[graph.ends]), words)


def _by_rows(graph: Graph, ids: np.ndarray) -> _Order:
    """The ids are in order of arrival, and the rows in the order in which they were made."""
    ranks = ordering.ranks_by(ids)
    ends = ranks[graph.ends]
    words = "by the ids, with the links in the order of the rows"
    before = ordering.links_before_nodes(ends, len(ids))
    return _Order(ranks, ends, words, before, first_links_as_arrivals=True)


def _by_link_times(graph: Graph, link_times: np.ndarray, may_be_swapped: bool) -> _Order:
    """The links have times of their own, as messages do."""
    assert graph.times
    node_times = graph.times.start
    _require_one_clock(node_times, link_times)
    codes, _ = pd.factorize(np.append(node_times, link_times), sort=True)
    node_codes, link_codes = np.split(codes, [len(node_times)])
    # Swapped citations come with their targets, which messages do not.
    if may_be_swapped and ordering.come_with(graph.ends[1], link_codes, ordering.NEARLY_ALL):
        ordering.require_direction(graph.ends, node_codes)

    by_time = ordering.in_order_of(link_codes)
    ends = graph.ends[:, by_time]
    link_codes = link_codes[by_time]
    ranks = ordering.ranks_by_first_link(ends, node_codes)
    ends = ranks[ends]
    before_needed = ordering.links_before_nodes(ends, len(ranks))
    arrivals = np.sort(node_codes)
    too_early = before_needed < np.searchsorted(link_codes, arrivals)
    if too_early.any():
        link = before_needed[too_early.argmax()]
        late_node = graph.ids[ranks == ends[:, link].max()][0]
        raise ValueError(
            f"The node {late_node!r} has a link at {link_times[by_time][link]}, before its own "
            f"time. {_ONE_CLOCK}"
        )
    before = np.minimum(before_needed, np.searchsorted(link_codes, arrivals, side="right"))
    words = "by time, then by first link"
    as_arrivals = bool((before == before_needed).all())
    return _Order(ranks, ends, words, before, link_times[by_time], as_arrivals)


def _require_one_clock(node_times: np.ndarray, link_times: np.ndarray) -> None:
    """Refuse times that cannot be compared, such as years on the nodes and seconds on the links."""
    if (node_times.dtype.kind == "M") == (link_times.dtype.kind == "M"):
        pause = link_times.min() - node_times.max()
        if pause <= np.ptp(node_times) + np.ptp(link_times):
            return
    raise ValueError(
        f"The nodes' times, such as {node_times[0]}, are unlike the links', such as "
        f"{link_times[0]}. {_ONE_CLOCK}"
    )
