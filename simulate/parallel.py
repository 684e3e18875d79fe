"""Running replicates on threads, in a way that Ctrl-C can stop."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

from ..models import whole_number
from .machine import cores

if TYPE_CHECKING:
    from rich.progress import Progress

MAX_WORKERS = 100_000  # beyond any cluster, so a larger number is a slip

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class _ThisThread(threading.local):
    stop: threading.Event | None = None  # in a pool's thread, it is set when the pool is left


_thread = _ThisThread()
_displays: "list[Progress]" = []  # the one that is on the terminal, if any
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
    if _thread.stop and _thread.stop.is_set():
        raise CancelledError


def slices(start: int, stop: int, size: int) -> Iterator[int]:
    """The ends of successive stretches of work. A compiled loop stops only between calls."""
    for end in [*range(start + size, stop, size), stop]:
        checkpoint()
        yield end


@contextmanager
def threads(workers: int | None = None) -> Iterator[ThreadPoolExecutor]:
    """A pool whose running work is abandoned at its next slice when the block is left."""
    stop = threading.Event()

    def join_pool() -> None:
        _thread.stop = stop

    pool = ThreadPoolExecutor(worker_count(workers), initializer=join_pool)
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
        if not _displays:  # nested work shares the one display
            first = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            _displays.append(stack.enter_context(first))
            stack.callback(_displays.pop)
        display = _displays[0]
        task = display.add_task(description, total=total)
        stack.callback(display.remove_task, task)
        yield lambda steps: display.advance(task, steps)


def run_all(
    work: Callable[[Item], Outcome],
    items: Iterable[Item],
    description: str,
    workers: int | None = None,
) -> list[Outcome]:
    """`work` on each item, in order. With one worker it stays on this thread."""
    items = list(items)
    outcomes = []
    with threads(workers) as pool, progress(description, len(items)) as advance:
        finished = map(work, items) if workers == 1 else pool.map(work, items)
        for outcome in finished:
            outcomes.append(outcome)
            advance(1)
    return outcomes
