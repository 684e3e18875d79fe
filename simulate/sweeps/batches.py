"""Handing a sweep's networks to an executor, in batches that are worth the handing."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)

from .jobs import Batch, Job, describe, run_batch

_BATCH_SECONDS = 0.1  # long beside the cost of handing over, and little to lose in a crash
_BATCHES_PER_WORKER = 2  # one that runs, and one that waits so that the worker is never idle


def run_in_batches(
    executor: Executor, workers: int, jobs: list[Job], missing: list[list[int]]
) -> Generator[tuple[int, Batch], None, None]:
    """Run each job's missing replicates, and give (the job's index, a batch) as they finish.

    Only a few batches wait at any time, so memory does not grow with the size of the sweep.
    """
    most_running = _BATCHES_PER_WORKER * workers
    backlog = _Backlog(missing)
    running: dict[Future[Batch], tuple[int, list[int]]] = {}
    seconds_each = _BATCH_SECONDS  # for one network. This makes the first batches single ones.
    try:
        while backlog.size or running:
            while backlog.size and len(running) < most_running:
                fair_share = backlog.size // most_running  # so that the workers finish together
                index, replicates = backlog.take(
                    min(int(_BATCH_SECONDS / seconds_each), fair_share)
                )
                running[_submit(executor, jobs[index], replicates)] = index, replicates
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                index, replicates = running.pop(future)
                batch = _result(future, replicates, seconds_each)
                # One quick batch at most doubles the next, since other points may be slower.
                seconds_each = max(batch.seconds / len(replicates), seconds_each / 2)
                yield index, batch
    finally:
        for future in running:
            future.cancel()


class _Backlog:
    """The replicates that have not been handed out yet, job by job."""

    def __init__(self, missing: list[list[int]]) -> None:
        self.size = sum(len(replicates) for replicates in missing)
        self._queue: deque[tuple[int, deque[int]]] = deque()
        for index, replicates in enumerate(missing):
            if replicates:
                self._queue.append((index, deque(replicates)))

    def take(self, most: int) -> tuple[int, list[int]]:
        """The next job's index, and up to `most` of its replicates, but at least one."""
        index, waiting = self._queue[0]
        count = max(1, min(most, len(waiting)))
        replicates = [waiting.popleft() for _ in range(count)]
        self.size -= count
        if not waiting:
            self._queue.popleft()
        return index, replicates


def _submit(executor: Executor, job: Job, replicates: list[int]) -> Future[Batch]:
    if isinstance(executor, ThreadPoolExecutor):
        return executor.submit(run_batch, job, replicates)
    import cloudpickle  # since a job may hold lambdas

    return executor.submit(run_batch, cloudpickle.dumps(job), replicates)


def _result(future: Future[Batch], replicates: list[int], seconds: float) -> Batch:
    """A finished batch. If the executor lost it, its replicates have failed in about `seconds`."""
    try:
        return future.result()
    except (BrokenExecutor, CancelledError) as error:
        raise OSError(
            f"The executor stopped ({describe(error)}). With a store, run the same "
            "sweep again to carry on."
        ) from error
    except Exception as error:  # such as a cluster giving up on a task
        return Batch({}, dict.fromkeys(replicates, describe(error)), seconds)
