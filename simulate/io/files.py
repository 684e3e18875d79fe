"""Writing a file whole or not at all, and never over an input or a store."""

import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

FileName = str | os.PathLike[str]
STORE_MARK = int.from_bytes(b"NGRW")  # SQLite's application_id, in the header of every store


def located(path: FileName) -> Path:
    """Where a name leads, after ~ and symbolic links."""
    return Path(os.path.realpath(os.path.expanduser(path)))


def is_store(path: Path) -> bool:
    """Whether a file is a sweep's store, even a damaged one. It is not changed or locked."""
    if not path.is_file():
        return False
    # SQLite must do the reading: closing a file any other way drops this process's locks on it.
    try:
        address = f"{located(path).as_uri()}?immutable=1"
        with closing(sqlite3.connect(address, uri=True)) as file:
            file.execute("PRAGMA writable_schema = ON")  # accept a file that is half written
            return file.execute("PRAGMA application_id").fetchone()[0] == STORE_MARK
    except sqlite3.DatabaseError:
        return False


def _same_file(first: FileName, second: FileName) -> bool:
    first = located(first)
    second = located(second)
    if first.exists() and second.exists():
        return first.samefile(second)  # this sees through hard links too
    return first == second


def check_outputs(
    outputs: Iterable[FileName | None], inputs: Iterable[FileName | None] = ()
) -> None:
    """Refuse, before a long run, paths that could not or must not be written after it.

    `inputs` are the files that the run reads, or will make its store. None is a file not asked for.
    """
    protected = [path for path in inputs if path is not None]
    checked: list[FileName] = []
    for output in outputs:
        if output is None:
            continue
        for path in protected:
            if _same_file(output, path):
                raise ValueError(
                    f"Writing {output} would overwrite the input or store {path}. Name another "
                    "file."
                )
        if any(_same_file(output, path) for path in checked):
            raise ValueError(f"Two outputs cannot both go to {output}. Give two names.")
        _new_draft(output).unlink()  # the surest test that the folder can be written
        checked.append(output)


def _check_replaceable(path: FileName) -> None:
    target = located(path)
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise ValueError(f"Cannot write {path}: it is a folder or is protected. Name another file.")
    if is_store(target):
        raise ValueError(f"Cannot write {path}: it is a sweep's store. Name another file.")


def _new_draft(path: FileName) -> Path:
    """Create a *draft*: an empty hidden file beside `path`, to be renamed once it is whole."""
    _check_replaceable(path)
    target = located(path)
    draft = target.with_name(f".{secrets.token_hex(4)}-{target.name}")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise ValueError(
            f"Cannot write {path}: {error.strerror}. Choose a folder that exists and is writable."
        ) from None
    return draft


@contextmanager
def replacing(path: FileName) -> Iterator[Path]:
    """Give a new file beside `path`, which takes its place if the block ends without an error."""
    target = located(path)
    draft = _new_draft(path)
    try:
        yield draft
        _check_replaceable(path)  # a sweep may have begun its store there meanwhile
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
