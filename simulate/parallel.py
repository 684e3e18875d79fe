"""Running replicates on threads, in a way that Ctrl-C can stop."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from ..models import whole_number
from .machine import cores

MAX_WORKERS = 100_000  # beyond any cluster, so a larger number is a slip

T = TypeVar("T")
_thread = threading.local()
_bars: list[Any] = []
_default_workers: ContextVar[int | None] = ContextVar("default_workers", default=None)


def worker_count(workers: int | None) -> int:
    """The number asked for, checked, or else the default: one for each core."""
    if workers is None:
        return _default_workers.get() or cores()
    return whole_number("workers", workers, 1, MAX_WORKERS)


@contextmanager
def default_workers(workers: int | None) -> Iterator[None]:
    """Set the threads for all work in this block that does not choose its own number."""
    token = _default_workers.set(worker_count(workers))
    try:
        yield
    finally:
        _default_workers.reset(token)


def checkpoint() -> None:
    """Abandon this thread's work if its pool has been left."""
    if getattr(_thread, "stop", None) and _thread.stop.is_set():
        raise CancelledError


def slices(start: int, stop: int, size: int) -> Iterator[int]:
    """The ends of successive stretches of work. A kernel can be stopped only between calls."""
    for end in [*range(start + size, stop, size), stop]:
        checkpoint()
        yield end


@contextmanager
def threads(workers: int | None = None) -> Iterator[ThreadPoolExecutor]:
    """A pool whose running work is abandoned at its next slice when the block is left."""
    stop = threading.Event()
    pool = ThreadPoolExecutor(
        worker_count(workers), initializer=lambda: setattr(_thread, "stop", stop)
    )
    try:
        yield pool
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A function that advances a bar with the time left, which is shown only on a terminal."""
    if not sys.stderr.isatty() or threading.current_thread() is not threading.main_thread():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with ExitStack() as stack:
        if not _bars:  # nested work shares the one display
            bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            _bars.append(stack.enter_context(bar))
            stack.callback(_bars.pop)
        task = _bars[0].add_task(description, total=total)
        stack.callback(_bars[0].remove_task, task)
        yield lambda steps: _bars[0].advance(task, steps)


def run_all(
    work: Callable[[Any], T], items: Iterable[Any], description: str, workers: int | None = None
) -> list[T]:
    """`work` on each item, in order. With one worker it stays on this thread."""
    items, results = list(items), []
    with threads(workers) as pool, progress(description, len(items)) as advance:
        for result in (map if workers == 1 else pool.map)(work, items):
            results.append(result)
            advance(1)
    return results
