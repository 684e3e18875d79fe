"""Where the commands that grow many networks run them, and how they report failures."""

import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import NamedTuple

from . import status
from .output import tell

_CONNECT_SECONDS = 10


class Pool(NamedTuple):
    """The workers to keep busy, and their executor. None is one thread for each core."""

    workers: int | None
    executor: Executor | None


@contextmanager
def pool(workers: int | None, scheduler: str | None) -> Iterator[Pool]:
    """Threads here, or the Dask cluster at an address."""
    if scheduler is None:
        yield Pool(workers, None)
        return
    from ..simulate.io import optional

    distributed = optional("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS)
    except ValueError as error:
        raise ValueError(f"--scheduler is an address such as tcp://HOST:8786. {error}") from None
    with client:
        if workers is None:
            workers = max(sum(client.nthreads().values()), 1)
        yield Pool(workers, client.get_executor(pure=False))


@contextmanager
def failed_points_told() -> Iterator[None]:
    """Show each warning in one line. If a fault of ours failed a point, raise it at the end."""
    from ..simulate import FailedPoint

    faults: list[BaseException] = []

    def show_warning(warning: Warning | str, *_: object) -> None:
        tell(warning)
        cause = warning.__cause__ if isinstance(warning, FailedPoint) else None
        if cause and not status.is_bad_input(cause):
            faults.append(cause)

    with warnings.catch_warnings(action="always", category=FailedPoint):
        warnings.showwarning = show_warning
        try:
            yield
        finally:
            if faults:
                raise faults[0]
