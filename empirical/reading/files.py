"""A file's content: unpacked, and as text."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import charset_normalizer

from ...simulate import free_memory

# By the first bytes, since a name can mislead. Each of these refuses a file that is cut short.
_COMPRESSIONS = {
    "gzip": (re.compile(rb"\x1f\x8b"), gzip.decompress),
    "bzip2": (re.compile(rb"BZh\d1AY&SY"), bz2.decompress),
    "xz": (re.compile(rb"\xfd7zXZ"), lzma.decompress),
}
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError)
_NOT_DATA = re.compile(r"(^|/)(\.|__MACOSX|readme|licen[cs]e)|/$|\.(md|html?|pdf)$", re.IGNORECASE)
_BYTES_PER_BYTE = 16  # the peak memory of reading, for each byte of an edge list with short ids

# Left to choose among all encodings, the library takes some short UTF-8 files for Korean.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]


class File(NamedTuple):
    """A file's bytes, with the lower-case ending of its innermost name, and what it came in."""

    path: Path
    data: bytes
    suffix: str
    wrappers: tuple[str, ...] = ()

    @property
    def is_workbook(self) -> bool:
        """Whether it is a spreadsheet, new or old."""
        if self.data.startswith(b"PK"):
            return not {"xl/workbook.xml", "content.xml"}.isdisjoint(self.archive.namelist())
        return self.data.startswith(b"\xd0\xcf\x11\xe0")

    @property
    def archive(self) -> zipfile.ZipFile:
        """The file as a zip."""
        return zipfile.ZipFile(io.BytesIO(self.data))

    def described(self, format: str) -> str:
        """The name of its format, with what it came in."""
        return " in ".join([format, *self.wrappers])

    def text(self, encoding: str | None) -> tuple[str, str]:
        """The text, with each line ended by a line feed, and the name of its encoding."""
        matches = charset_normalizer.from_bytes(
            self.data,
            cp_isolation=[encoding] if encoding else _ENCODINGS,
            threshold=1e9,  # ids need not look like any language
            preemptive_behaviour=False,
        )
        # Bytes are not valid UTF-8 by chance, however unlike a language they look.
        match = next((m for m in matches if m.encoding == "utf_8"), matches.best())
        if match is None or "\0" in (text := str(match)):
            raise ValueError(
                f"{self.path} is not text in {encoding or 'UTF-8, UTF-16 or a Western code page'}. "
                "Save it as CSV UTF-8, or name its encoding with encoding= (--encoding)."
            )
        if "\r" in text:  # Python's csv module doubles it on Windows
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        return text if text.endswith("\n") else text + "\n", match.encoding.replace("_", "-")


def open_file(name: str | os.PathLike[str]) -> File:
    """Read a file, and unpack it."""
    path = Path(os.path.expanduser(name))
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}. Check its name and folder.")
    _require_memory(path, path.stat().st_size)
    inner_name = path.name if path.suffix else path.resolve().name  # a link may have no ending
    inner_name = re.sub(r"\.(gz|bz2|xz)$", "", inner_name.lower())
    file = File(path, path.read_bytes(), PurePosixPath(inner_name).suffix)
    for wrapper, (signature, decompress) in _COMPRESSIONS.items():
        if signature.match(file.data):
            try:
                file = file._replace(data=decompress(file.data), wrappers=(wrapper,))
            except _DAMAGE as error:
                raise _damaged(path, error) from None
            _require_memory(path, len(file.data))
    if file.data.startswith(b"PK\x03\x04"):
        file = _unzipped(file)
    if not file.data.strip():
        raise ValueError(f"{path} is empty. Give a file with a row for each link or node.")
    return file


def _unzipped(file: File) -> File:
    try:
        if file.is_workbook:
            return file
        members = [m for m in file.archive.infolist() if not _NOT_DATA.search(m.filename)]
    except zipfile.BadZipFile as error:
        raise _damaged(file.path, error) from None
    if len(members) != 1:
        raise ValueError(
            f"{file.path} holds {[member.filename for member in members[:10]]}, not one table. "
            "Unzip it, and name the file to read."
        )
    (member,) = members
    _require_memory(file.path, member.file_size)
    try:
        data = file.archive.read(member)
    except (*_DAMAGE, zipfile.BadZipFile) as error:
        raise _damaged(file.path, error) from None
    suffix = PurePosixPath(member.filename.lower()).suffix
    return File(file.path, data, suffix, ("zip", *file.wrappers))


def _damaged(path: Path, error: Exception) -> ValueError:
    return ValueError(f"Cannot unpack {path}, which may be cut short: {error}. Fetch it again.")


def _require_memory(path: Path, size: int) -> None:
    free = free_memory()
    if size * _BYTES_PER_BYTE > free:
        raise ValueError(
            f"Reading {path} needs about {size * _BYTES_PER_BYTE / 1e9:,.1f} GB, but "
            f"{free / 1e9:.1f} GB of memory is free. Save only the columns that are needed."
        )
