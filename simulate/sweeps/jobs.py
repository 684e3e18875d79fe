"""What a worker is given and what it does: growing and measuring one point's networks."""

import pickle
import time
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import numpy as np

from ...models import Model, display_name
from ...models.text import Unidentifiable, digest, python_parts
from ..growth import grow
from ..network import Network
from ..streams import Seed, replicate_seed

Measure = Callable[[Network], Any]
Row = dict[str, Any]  # what the user's measure gave for one network, by name

_confirmed: set[str] = set()  # digests that this process has already found to be its own


class Job(NamedTuple):
    """What to grow at one point, and how to measure it."""

    model: Model
    n: int
    seed: Seed
    measure: Measure
    digests: tuple[str, ...] = ()  # of `user_code` where the sweep began, for a worker to confirm

    @property
    def user_code(self) -> list[object]:
        """The measure, and the Python objects in the model."""
        return [self.measure, *python_parts(self.model)]


class Batch(NamedTuple):
    """Some replicates of one point: the rows that finished, and why the others did not."""

    rows: dict[int, Row]  # by replicate
    errors: dict[int, str]
    seconds: float
    cause: Exception | None = None  # the first error itself, unless it was in another process


def run_batch(job: Job | bytes, replicates: list[int]) -> Batch:
    """Grow and measure some replicates. A job from another process comes pickled."""
    began = time.perf_counter()
    is_local = isinstance(job, Job)
    if not isinstance(job, Job):
        job = _received(job)
    rows = {}
    errors = {}
    cause = None
    for replicate in replicates:
        try:
            seed = replicate_seed(job.seed, replicate)
            rows[replicate] = _as_row(job.measure(grow(job.model, job.n, seed)))
        except CancelledError:
            raise
        except Exception as error:  # the user's measure or ranker may raise anything
            errors[replicate] = describe(error)
            if cause is None and is_local:  # an error may not survive pickling
                traceback.clear_frames(error.__traceback__)  # they hold the network
                cause = error
    return Batch(rows, errors, time.perf_counter() - began, cause)


def describe(error: BaseException) -> str:
    """An error in one line."""
    return " ".join(f"{type(error).__name__}: {error}".split())


def _as_row(measured: Any) -> Row:
    """A measure's answer by name, in Python's own types."""
    has_names = isinstance(measured, Mapping) or hasattr(measured, "iloc")  # a dict or a Series
    named = measured if has_names else {"value": measured}
    row = {}
    for name, value in named.items():
        is_numpy = isinstance(value, np.generic | np.ndarray)
        row[str(name)] = value.tolist() if is_numpy else value
    return row


def with_digests(jobs: list[Job]) -> list[Job]:
    """The jobs, made so that another process refuses them if its copy of the code differs."""
    distinct = {id(code): code for job in jobs for code in job.user_code}
    digests = {key: digest(code) for key, code in distinct.items()}
    marked = []
    for job in jobs:
        its_digests = tuple(digests[id(code)] for code in job.user_code)
        marked.append(job._replace(digests=its_digests))
    return marked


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
