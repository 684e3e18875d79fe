"""Printing that works with any encoding, and goes on when nobody is reading."""

import codecs
import errno
import io
import os
import sys
import unicodedata
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TYPE_CHECKING, Literal, TextIO, cast

if TYPE_CHECKING:
    import pandas as pd

FormatName = Literal["table", "json", "csv", "markdown", "latex"]
Row = Mapping[str, object] | Mapping[Hashable, object]

_READER_GONE = (errno.EPIPE, errno.EINVAL, errno.EBADF)  # Windows gives EINVAL for a closed pipe
_SPELT_OUT = "netgrowth.spelt_out"
_SIGNS = {"≥": ">=", "≤": "<=", "±": "+/-", "−": "-", "–": "-", "×": "x", "≈": "~", "∞": "inf"}


def _spelt(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith("GREEK SMALL LETTER "):
        return name.split()[-1].lower()
    return _SIGNS.get(character) or character.encode("ascii", "backslashreplace").decode()


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """Write in ASCII what an encoding lacks, such as delta for δ."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_spelt, error.object[error.start : error.end])), error.end


codecs.register_error(_SPELT_OUT, _spell_out)


class _Outlet:
    """stdout or stderr, which drops its text once the reader, such as head, has gone.

    The command then still saves its files, and ends with its true status.
    """

    def __init__(self, stream: TextIO | None, holds_results: bool) -> None:
        self._stream = stream or io.StringIO()  # Python has None for one that began closed
        self._holds_results = holds_results
        self.reconfigure(errors=_SPELT_OUT)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def reconfigure(self, errors: str, encoding: str | None = None) -> None:
        if isinstance(self._stream, io.TextIOWrapper):
            self.flush()
            self._stream.reconfigure(encoding=encoding, errors=errors)

    def write(self, text: str) -> int:
        with self._unless_unread():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._unless_unread():
            self._stream.flush()

    @contextmanager
    def _unless_unread(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes again as it exits, and a failure then would change the status.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self._holds_results and error.errno not in _READER_GONE:
                raise  # results were lost, as on a full disk


@contextmanager
def safe_printing() -> Iterator[None]:
    """Within this block, neither a character nor a closed stream can stop a command."""
    results = cast(TextIO, _Outlet(sys.stdout, holds_results=True))
    messages = cast(TextIO, _Outlet(sys.stderr, holds_results=False))
    with redirect_stdout(results), redirect_stderr(messages):
        try:
            yield
        finally:
            messages.flush()


def show(rows: "Sequence[Row] | pd.DataFrame", format: FormatName, digits: int = 10) -> None:
    """Print a table."""
    from ..models.output import records, render

    print_as(render(records(rows), format, digits), format)


def digits_or(
    digits: int | None,
) -> int:
    """What --digits gave, checked before a long run, or else the number for a simulation."""
    from ..models import MAX_DIGITS, whole_number
    from ..models.output import MEASURED_DIGITS

    return MEASURED_DIGITS if digits is None else whole_number("digits", digits, 1, MAX_DIGITS)


def print_as(text: str, format: FormatName) -> None:
    """Print results. All but a table is for a program, which needs every character: so in UTF-8."""
    if format != "table" and isinstance(sys.stdout, _Outlet):
        sys.stdout.reconfigure(errors=_SPELT_OUT, encoding="utf-8")
    print(text)


def tell(message: object) -> None:
    """Say something to the user in one line, apart from the results."""
    print("netgrowth:", " ".join(str(message).split()), file=sys.stderr)
