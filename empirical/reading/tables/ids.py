"""Ids that a program has respelt, or put in place of a missing one.

Ids are text, so each of these would otherwise pass for a node of its own.
"""

import re

import numpy as np
import pandas as pd

from .table import Table

SPREADSHEET_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!")
_MISSING = (
    "NA",
    "N/A",
    "n/a",
    "NaN",
    "nan",
    "NULL",
    "null",
    "None",
    "\\N",
    "-",
    "inf",
    "Infinity",
    "Total",
)
_REMEDY = "If these ids are meant, list the nodes in a table with nodes= (--nodes)."
_MOSTLY = 2 / 3  # of ids are whole numbers, in a network whose ids are meant to be
_ROUNDED = re.compile(r"-?\d[.,]\d+[eE]\+\d+")
_RESPELT = re.compile(r"\d+([.,]0+|(\.\d+)?[eE][+-]?\d+)")


def with_missing_blank(table: Table, columns: list[int], listed: np.ndarray | None) -> Table:
    """Make a spreadsheet's errors blank, and words such as NA too where ids are numbers."""
    cells = table.cells
    texts = pd.Series(cells.texts, dtype=object)
    missing = texts.isin([*SPREADSHEET_ERRORS, *_MISSING]).to_numpy()
    if not missing.any():
        return table
    ids = cells.among(np.concatenate([cells.column(column) for column in columns]))
    if not _is_whole("".join(cells.texts[ids & ~missing])):
        missing = texts.isin(SPREADSHEET_ERRORS).to_numpy()
    if listed is not None:
        missing = missing & ~texts.isin(listed).to_numpy()
    return table.respelt(np.where(missing & ids, "", cells.texts))


def _is_whole(text: str) -> bool:
    return text.isdecimal() and text.isascii()


def check_spelling(ids: np.ndarray, ends: np.ndarray, typed: bool, listed: bool) -> None:
    """Refuse ids that would split one node or merge several.

    Text that is `listed` in a node table is as the user meant it. A `typed` cell was a number.
    """
    others = [] if _is_whole("".join(ids)) else [text for text in ids if not _is_whole(text)]
    rounded = next(filter(_ROUNDED.fullmatch, others), None)
    if rounded and (typed or not listed):
        raise ValueError(
            f"The id {rounded!r} looks like a number that a spreadsheet has rounded, or a float "
            f"too large to be exact. Keep the column as text. {'' if typed else _REMEDY}"
        )
    if listed:
        return
    pair = _across_columns(ids, ends) or _among_numbers(ids, others)
    if pair:
        raise ValueError(
            f"Some ids seem to be spelt in two ways, as {pair}. Write them alike. {_REMEDY}"
        )


def _among_numbers(ids: np.ndarray, others: list[str]) -> list[str]:
    """A whole number that is also there with decimals, an exponent or other digits."""
    respelt = [text for text in others if text.isdecimal() or _RESPELT.fullmatch(text)]
    if not respelt or len(others) - len(respelt) > (1 - _MOSTLY) * len(ids):
        return []
    known = set(ids)
    for text in respelt:
        whole = f"{float(text.replace(',', '.')):.15g}"
        if whole in known:
            return [whole, text]
    return []


def _across_columns(ids: np.ndarray, ends: np.ndarray) -> list[str]:
    """An id that the sources and the targets would share, where as spelt they share none."""
    cites, cited = (np.bincount(column, minlength=len(ids)) > 0 for column in ends)
    if (cites & cited).any():
        return []
    text = pd.Series(ids, dtype=object)
    alike = text.str.casefold().str.replace(r"^0+(?=\d)|(?<=\d)[.,]0+$|:$", "", regex=True)
    twice = alike[cites & alike.isin(alike[cited])]
    return sorted(text[alike == twice.iloc[0]]) if len(twice) else []
