"""A user's text, workbook or DataFrame as a `Table` of text cells, with each row accounted for."""

from . import roles
from .cells import EMPTY
from .delimited import read_text
from .frames import LIST_SEPARATOR, read_frame, read_parquet, workbook_text
from .ids import check_spelling, with_missing_blank
from .layout import BLANKS, HEAD_ROWS
from .table import SKIP_REMEDY, Table

__all__ = [
    "BLANKS",
    "EMPTY",
    "HEAD_ROWS",
    "LIST_SEPARATOR",
    "SKIP_REMEDY",
    "Table",
    "check_spelling",
    "read_frame",
    "read_parquet",
    "read_text",
    "roles",
    "with_missing_blank",
    "workbook_text",
]
