"""The links in a table: an edge list, an adjacency list, or papers with their references."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from ...simulate import Account
from . import references
from .options import Options
from .tables import EMPTY, HEAD_ROWS, Table, roles, with_missing_blank

_MOST_UNNAMED = 4  # columns: two ends, a weight and a time
_NAME_THE_ENDS = "Name the ends with source= and target= (--source, --target)"


class Kind(Enum):
    """A citation comes with its source. A message may be sent at any time, to any node."""

    CITATIONS = auto()
    MESSAGES = auto()


_KIND_BY_SOURCE = {"citing": Kind.CITATIONS, "sender": Kind.MESSAGES}


class OneColumn(ValueError):
    """A table is too narrow to hold links."""


@dataclass(frozen=True)
class Links:
    """Links between ids.

    Attributes
    ----------
    ids : ndarray of str
    ends : ndarray
        The sources and the targets, as places in `ids`.
    direction : str
        Which way the links run, in words.
    kind : Kind or None
        What the input itself says that they are, which vouches for their direction.
    rows : Table or None
        A row for each link, in which a time may be found.
    nodes : Table or None
        A row for each of `ids`, if the input lists its nodes. Their ids are in `id_column`.
    """

    ids: np.ndarray
    ends: np.ndarray
    account: Account
    direction: str
    directed: bool = True
    kind: Kind | None = None
    rows: Table | None = None
    nodes: Table | None = None
    id_column: int = 0
    end_columns: tuple[int, ...] = ()
    left_out: dict[str, int] = field(default_factory=dict)

    @property
    def typed(self) -> bool:
        """Whether the ids may have been numbers before they were text."""
        return any(table.typed for table in (self.rows, self.nodes) if table)

    def swapped(self) -> "Links":
        """With each link turned round."""
        return replace(self, ends=self.ends[::-1], direction=f"the reverse of {self.direction}")


def from_table(table: Table, options: Options, listed: np.ndarray | None) -> Links:
    """Find out what kind of table this is, and read its links."""
    if not len(table.cells):
        raise ValueError(f"{table.origin} has no links. Give a row for each link.")
    named_columns = sum(map(bool, table.names or ()))
    if named_columns < 2 and table.cells.filled.max() < 2:
        raise OneColumn(f"{table.origin} has one column. Each row needs a source and a target.")
    chosen = options.source is not None and options.target is not None
    if not (table.names or chosen) and _is_adjacency_list(table):
        return adjacency_list(table)
    if table.named("references") and options.target is None:
        lists = _only(table, "target", table.named("references"))
        keys = _id_columns(table, options)
        if keys and not references.is_one_link_a_row(table, keys[0], lists):
            return _papers(table, keys, lists, options)
    source, target = _end_columns(table, options)
    if references.holds_lists(table, source, target):
        return _papers(table, [source], target, options)
    if references.holds_lists(table, target, source):
        return _papers(table, [target], source, options, citing=False)
    return _edge_list(with_missing_blank(table, [source, target], listed), source, target, options)


def _edge_list(table: Table, source: int, target: int, options: Options) -> Links:
    """The links of a table with a row for each."""
    table = table.complete([source, target], "one end of its link", options.skip_incomplete)
    if not len(table.cells):
        raise ValueError(f"{table.origin} has no links. Give a row for each link.")
    ids, ends = _renumbered(table, np.array([table.cells.column(i) for i in (source, target)]))
    direction = f"from {table.label(source)} to {table.label(target)}"
    source_name = table.label(source).lower()
    kind = next((kind for word, kind in _KIND_BY_SOURCE.items() if word in source_name), None)
    account = table.account("link")
    return Links(ids, ends, account, direction, kind=kind, rows=table, end_columns=(source, target))


def adjacency_list(table: Table) -> Links:
    """The links of a table in which each row is a node and then its targets."""
    table = replace(table, format=f"adjacency list, {table.format}")
    table = table.complete([0], "its node", skip=False)
    rows, targets = table.cells.flat(1)
    heads = table.cells.column(0)
    ids, numbers = _renumbered(table, np.concatenate([heads, targets]))
    ends = np.array([numbers[rows], numbers[len(heads) :]])
    direction = "from a row's first id to each of the others"
    links = Links(ids, ends, table.account("node"), direction)
    if len(ids) != len(heads) or table.cells.among(heads).sum() != len(heads):
        return links
    # Each node has one row, so the rows are a table of nodes too.
    row_of = np.argsort(numbers[: len(heads)])
    return replace(
        links, ids=table.text(0), ends=row_of[ends], nodes=replace(table, names=["node"])
    )


def _papers(
    table: Table, keys: list[int], lists: int, options: Options, citing: bool = True
) -> Links:
    table = replace(table, format=f"papers with lists of references, {table.format}")
    key = references.best_key(table, keys, lists)
    table = table.complete([key], "its id", options.skip_incomplete)
    ends, outside = references.resolve(table, key, lists)
    paper, listed = table.label(key), f"each of {table.label(lists)}"
    return Links(
        table.text(key),
        ends if citing else ends[::-1],
        table.account("node"),
        f"from {paper} to {listed}" if citing else f"from {listed} to {paper}",
        kind=Kind.CITATIONS,
        nodes=table,
        id_column=key,
        end_columns=(lists,),
        left_out={"references to works outside the table": outside},
    )


def _renumbered(table: Table, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The texts that occur among some codes, and those codes as places among them."""
    used = table.cells.among(codes)
    return table.cells.texts[used], (used.cumsum(dtype=np.int32) - 1)[codes]


def _only(table: Table, role: str, columns: list[int]) -> int:
    if len(columns) > 1:
        raise table.unsure(role, columns)
    return columns[0]


def _id_columns(table: Table, options: Options) -> list[int]:
    chosen = options.source if options.source is not None else options.id
    if chosen is not None:
        return [table.chosen(chosen)]
    return table.named("id") or table.named("source")


def _end_columns(table: Table, options: Options) -> tuple[int, int]:
    found: dict[str, int] = {}
    for role, chosen in (("source", options.source), ("target", options.target)):
        named = table.named(role) or (table.named("references") if role == "target" else [])
        if chosen is not None:
            found[role] = table.chosen(chosen)
        elif named:
            found[role] = _only(table, role, named)
    if len(found) < 2:
        free = _free_columns(table, options, list(found.values()))
        found = {
            role: found[role] if role in found else free.pop(0) for role in ("source", "target")
        }
    if found["source"] == found["target"]:
        raise ValueError("source and target are the same column. Name two columns.")
    return found["source"], found["target"]


def _free_columns(table: Table, options: Options, taken: list[int]) -> list[int]:
    """The columns that stand in for ends that no name shows, where there is no doubt of them."""
    names = table.names
    if not names:
        head = table.cells.rows(slice(HEAD_ROWS))
        used = [i for i in range(table.width) if (head.column(i) != EMPTY).any()]
        return [i for i in [*used, table.width] if i not in taken]
    named = [i for i, name in enumerate(names) if name]
    is_time = [i for i in named if roles.suggests_time(names[i]) or i in table.named("time")]
    free = [i for i in named if i not in taken + is_time]
    listed = [names[i] for i in named]
    if len(named) > 2:
        raise ValueError(f"Cannot tell which of {listed} are the ends of a link. {_NAME_THE_ENDS}.")
    first, last = (table.cells.among(table.cells.column(i)) for i in (named[0], named[-1]))
    is_node_table = not taken and "id" in map(roles.key, names) and not (first & last).any()
    if len(free) + len(taken) < 2 or is_node_table:
        raise ValueError(
            f"{table.origin} needs a source and a target, but has only {listed}. If it is a table "
            "of nodes, give it with nodes= (--nodes)."
        )
    return free


def _is_adjacency_list(table: Table) -> bool:
    """Whether a table with no header is one. If it is no plain edge list either, it is refused."""
    cells = table.cells
    widest = int(cells.filled.max())
    if widest <= 2:
        return False
    heads = cells.column(0)
    one_row_each = cells.among(heads).sum() == len(cells)
    ids = cells.among(np.append(heads, cells.column(1)))
    further = cells.flat(2)[1] if one_row_each else np.zeros(0, int)
    # A weight of 1 is an id too, but it is the same on every row.
    lists_ids = len(np.unique(further)) > 1 and ids[further].mean() > 0.5
    ragged = cells.filled != np.median(cells.filled[:HEAD_ROWS]).round()
    if lists_ids and len(np.unique(cells.filled)) > 1:
        return True

    if ragged[cells.filled > 1].any():
        row = int((ragged & (cells.filled > 1)).argmax())
        problem = f"{table.where(row)} has another number of cells than the rows round it"
    elif widest > _MOST_UNNAMED or (widest == len(cells) and _is_binary(table)):
        problem = f"{table.origin} has {widest} columns and no header"
    elif lists_ids or not (cells.among(heads) & cells.among(cells.column(1))).any():
        problem = f"{table.where(0)} may not start with the two ends of a link"
    else:
        return False
    raise ValueError(
        f"{problem}. {_NAME_THE_ENDS}, by number from 0. For an adjacency list, end the file's "
        "name in .adjlist."
    )


def _is_binary(table: Table) -> bool:
    """Whether it could be a small adjacency matrix."""
    return set(table.cells.texts[table.cells.flat()[1]]) <= {"0", "1", "0.0", "1.0"}
