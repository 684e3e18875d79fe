"""Writing a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def _new_draft(path: str | os.PathLike[str]) -> tuple[Path, Path]:
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}-{target.name}")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise ValueError(f"Cannot write {path}: it is a folder or is protected. Name another file.")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise ValueError(
            f"Cannot write {path}: {error.strerror}. Choose a folder that exists and is writable."
        ) from None
    return draft, target


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse, before a long run, a path that could not be written after it."""
    _new_draft(path)[0].unlink()


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a new file beside `path`, which takes its place if the block ends without an error."""
    draft, target = _new_draft(path)
    try:
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
