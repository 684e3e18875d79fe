"""Taking the quotes out of delimited text, so that it can be split at every separator.

What a quoted cell holds is kept from that split by control characters, which `restore` undoes.
"""

import csv
import re
from collections.abc import Iterator

LITERAL = "\x1d"  # starts a cell that was quoted, so that it is no comment or rule
CONTINUED = "\x1c"  # stands for a line that was part of the cell above it
_SEPARATOR = "\x1f"
_NEWLINE = "\x1e"
_LONGEST_CELL = 2**31 - 1

COMMENT = re.compile(r"[ \t]*[#%](\s|$)")


def restore(cell: str, separator: str) -> str:
    """A cell as the user meant it."""
    return cell.replace(LITERAL, "").replace(_SEPARATOR, separator).replace(_NEWLINE, "\n")


def unquoted(text: str, separator: str, origin: str) -> str:
    """The text without quotes round its cells, and with the same number of lines."""
    for mark in (LITERAL, CONTINUED, _SEPARATOR, _NEWLINE):
        if mark in text:
            line = _line_at(text, text.index(mark))
            raise ValueError(f"Line {line:,} of {origin} holds a control character. Remove it.")
    if '"' not in text:
        return text
    if _only_plain_quotes(text, separator):  # as R writes them. This is ten times as fast.
        return text.replace('"', "")
    limit = csv.field_size_limit(_LONGEST_CELL)
    try:
        return "".join(_pieces(text, separator, origin))
    finally:
        csv.field_size_limit(limit)


def _only_plain_quotes(text: str, separator: str) -> bool:
    """Whether each quoted cell starts with a letter or digit, and would be whole without quotes."""
    ends = re.escape(separator) + r"\n"
    quoted = rf'(?<![^{ends}])"\w[^"{ends}]*+"(?=[{ends}])'
    return re.fullmatch(rf'(?:[^"]*+{quoted})*+[^"]*+', text) is not None


def _line_at(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


def _lines_from(text: str, start: int, taken: list[str]) -> Iterator[str]:
    while start < len(text):
        end = text.index("\n", start) + 1
        taken.append(text[start:end])
        yield taken[-1]
        start = end


def _pieces(text: str, separator: str, origin: str) -> Iterator[str]:
    """Stretches that have no quote, and between them each record that has one, rewritten."""
    done = 0
    while (quote := text.find('"', done)) >= 0:
        start = max(text.rfind("\n", done, quote) + 1, done)
        yield text[done:start]
        lines: list[str] = []
        try:
            record = _record(_lines_from(text, start, lines), separator)
            if _swallows_rows(lines, separator):
                raise csv.Error("a quoted cell runs over lines that look like rows")
        except csv.Error as error:
            # Tab-separated files are often written with no quoting, so there a quote is just text.
            if separator != "\t" and not COMMENT.match(lines[0]):
                raise ValueError(
                    f"Line {_line_at(text, start):,} of {origin} has a stray quote ({error}). "
                    'Close it, or put the cell in quotes with the inner one doubled, as "".'
                ) from None
            record = ""
        if not record or COMMENT.match(lines[0]):
            record, lines = lines[0], lines[:1]
        yield record + f"{CONTINUED}\n" * (len(lines) - 1)
        done = start + sum(map(len, lines))
    yield text[done:]


def _record(lines: Iterator[str], separator: str) -> str:
    first = next(lines)
    if separator != " " and '" ' in first:  # the csv module refuses blanks after a closing quote
        mark = re.escape(separator)
        first = re.sub(rf'((?:^|{mark}) *"[^"]*") +(?=[{mark}\n])', r"\1", first)

    def all_lines() -> Iterator[str]:
        yield first
        yield from lines

    reader = csv.reader(all_lines(), delimiter=separator, strict=True, skipinitialspace=True)
    cells = [cell.replace(separator, _SEPARATOR).replace("\n", _NEWLINE) for cell in next(reader)]
    if separator == " ":  # an empty cell must not pass for padding
        cells = [cell or LITERAL for cell in cells[: -1 if first.endswith(" \n") else None]]
    prefix = LITERAL if first.lstrip(" ").startswith('"') else ""
    return prefix + separator.join(cells) + "\n"


def _swallows_rows(lines: list[str], separator: str) -> bool:
    """Whether two stray quotes have paired up: every line between them has a row's separators."""
    least = 2 if separator == "\t" else 3  # prose may have a comma on each of two lines
    whole_lines = lines if separator in lines[-1] else lines[:-1]
    counts = {line.count(separator) for line in whole_lines}
    return len(whole_lines) >= least and separator != " " and len(counts) == 1 and 0 not in counts
