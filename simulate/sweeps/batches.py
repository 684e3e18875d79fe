"""Handing a sweep's networks to an executor, in batches that are worth the handing."""

import pickle
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from typing import Any, NamedTuple

import numpy as np

from ...models import Model, display_name
from ...models.text import Unidentifiable, digest, python_parts
from ..growth import grow
from ..streams import Seed, replicate_seed

_BATCH_SECONDS = 0.1
_confirmed: set[str] = set()  # digests that this process has already found to be its own


class Job(NamedTuple):
    """What to grow at one point, and how to measure it."""

    model: Model
    n: int
    seed: Seed
    measure: Callable[..., Any]
    digests: tuple[str, ...] = ()  # of `user_code` where the sweep began, for a worker to confirm

    @property
    def user_code(self) -> list[object]:
        """The measure, and the Python objects in the model."""
        return [self.measure, *python_parts(self.model)]


def with_digests(jobs: list[Job]) -> list[Job]:
    """The jobs, made so that another process refuses them if its copy of the code differs."""
    shared = {id(code): code for job in jobs for code in job.user_code}
    digests = {key: digest(code) for key, code in shared.items()}
    return [
        job._replace(digests=tuple(digests[id(code)] for code in job.user_code)) for job in jobs
    ]


def _differs(code: object, expected: str) -> bool:
    try:
        return digest(code) != expected
    except Unidentifiable:  # a library's object, such as scipy.stats.norm, has arrived as a copy
        return False


def _received(message: bytes) -> Job:
    """A job from another process. This one has imported the user's modules for itself."""
    job: Job = pickle.loads(message)
    for expected, code in zip(job.digests, job.user_code, strict=False):
        if expected not in _confirmed and _differs(code, expected):
            raise ValueError(
                f"In a worker, {display_name(code)} has other code or reads other globals than "
                "here. Set them in the module's file and start new workers, or use threads. If "
                "the difference is meant, give it a name with models.named."
            )
        _confirmed.add(expected)
    return job


class Batch(NamedTuple):
    """Some replicates of one point: the rows that finished, and why the others did not."""

    rows: dict[int, dict[str, Any]]
    errors: dict[int, str]
    seconds: float
    cause: Exception | None = None  # the first error itself, unless it was in another process


def describe(error: BaseException) -> str:
    """An error in one line."""
    return " ".join(f"{type(error).__name__}: {error}".split())


def _row(measured: Any) -> dict[str, Any]:
    named = (
        measured
        if isinstance(measured, Mapping) or hasattr(measured, "iloc")
        else {"value": measured}
    )
    return {
        str(name): value.tolist() if isinstance(value, np.generic | np.ndarray) else value
        for name, value in named.items()
    }


def run_batch(job: Job | bytes, replicates: list[int]) -> Batch:
    """Grow and measure. This is what a worker runs."""
    start = time.perf_counter()
    rows, errors = {}, {}
    cause = None
    model, n, seed, measure, _ = job if isinstance(job, Job) else _received(job)
    for replicate in replicates:
        try:
            rows[replicate] = _row(measure(grow(model, n, replicate_seed(seed, replicate))))
        except CancelledError:
            raise
        except Exception as error:  # the user's measure or ranker may raise anything
            errors[replicate] = describe(error)
            if cause is None and isinstance(job, Job):  # an error may not survive pickling
                traceback.clear_frames(error.__traceback__)  # they hold the network
                cause = error
    return Batch(rows, errors, time.perf_counter() - start, cause)


def schedule(
    executor: Executor, workers: int, jobs: list[Job], missing: list[list[int]]
) -> Generator[tuple[int, Batch], None, None]:
    """Run each job's missing replicates, and give (job, batch) as they finish.

    Only a few batches wait at any time, so memory does not grow with the size of the sweep.
    """
    import cloudpickle

    queue = deque((index, deque(wanted)) for index, wanted in enumerate(missing) if wanted)
    running: dict[Future[Batch], tuple[int, list[int]]] = {}
    each, left = _BATCH_SECONDS, sum(map(len, missing))
    try:
        while queue or running:
            while queue and len(running) < 2 * workers:
                index, waiting = queue[0]
                size = max(1, min(int(_BATCH_SECONDS / each), len(waiting), left // (2 * workers)))
                replicates, left = [waiting.popleft() for _ in range(size)], left - size
                if not waiting:
                    queue.popleft()
                local = isinstance(executor, ThreadPoolExecutor)
                job = (
                    jobs[index] if local else cloudpickle.dumps(jobs[index])
                )  # it may hold lambdas
                running[executor.submit(run_batch, job, replicates)] = index, replicates
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                index, replicates = running.pop(future)
                try:
                    batch = future.result()
                except (BrokenExecutor, CancelledError) as error:
                    raise OSError(
                        f"The executor stopped ({describe(error)}). With a store, run the same "
                        "sweep again to carry on."
                    ) from error
                except Exception as error:  # such as a cluster giving up on a task
                    batch = Batch({}, dict.fromkeys(replicates, describe(error)), each)
                each = max(batch.seconds / len(replicates), each / 2)
                yield index, batch
    finally:
        for future in running:
            future.cancel()
