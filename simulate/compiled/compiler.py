"""The decorators that compile a loop and cache its machine code.

Compiled code here allocates nothing, so it counts no references, and it releases the GIL.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
from numba.core import caching, event

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_REORDERING = {"reassoc", "contract", "nsz", "arcp"}  # LLVM's fast maths, but heeding NaN and inf
_CACHE_FAILURES = (OSError, EOFError, pickle.UnpicklingError)  # a full disk, or a file cut short


def loop(function: Function, **options: object) -> Function:
    """Compile a function that Python calls, and cache it on disk. `options` go to Numba."""
    # Numba's cache looks only at a function's own file. The name brings in its callees' files.
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename).parent)}"
    compiled = _compile(function, **options)
    with suppress(RuntimeError, OSError):  # there is no writable folder for a cache
        vars(compiled)["_cache"] = _OptionalCache(function)  # as cache=True does, with our class
    return compiled


def helper(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return _compile(function, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """A helper in an inner loop, where passing its arrays would cost more than its work."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def vector_loop(function: Function) -> Function:
    """A `loop` whose sums may be reordered, so that they use vector instructions.

    Its last bits depend on the processor, so a sampler must not use it.
    """
    return loop(function, fastmath=_REORDERING)


def vector_helper(function: Function) -> Function:
    """A function that is inlined into a `vector_loop`, with the same freedom."""
    return loop(function, fastmath=_REORDERING, forceinline=True, no_cpython_wrapper=True)


def _compile(function: Function, **options: object) -> Function:
    njit = cast("Callable[..., Callable[[Function], Function]]", numba.njit)
    return njit(**options, **_OPTIONS)(function)


@cache
def _digest(folder: Path) -> str:
    """A digest of all that a loop in `folder` may call: that folder's files, and this package's."""
    shared = Path(__file__).parent.rglob("*.py")
    return hashlib.sha256(_contents(shared) + _contents(folder.glob("*.py"))).hexdigest()[:12]


def _contents(paths: Iterable[Path]) -> bytes:
    return b"".join(path.read_bytes() for path in sorted(paths))


class _OptionalCache(caching.FunctionCache):
    """Numba's cache on disk. It only saves time, so a run carries on when it fails."""

    def load_overload(self, sig: object, target_context: object) -> object:
        with suppress(*_CACHE_FAILURES):
            return super().load_overload(sig, target_context)

    def save_overload(self, sig: object, data: object) -> None:
        try:
            super().save_overload(sig, data)
        except _CACHE_FAILURES:
            with suppress(OSError):
                self.flush()  # the index may be damaged, or list code that was not written


class _Announcer(event.Listener):
    """Explains the pause when the first of our loops is compiled."""

    said = False

    def on_start(self, event: event.Event) -> None:
        is_ours = event.data and event.data["dispatcher"].__module__.startswith("netgrowth.")
        if is_ours and not self.said:
            self.said = True
            print("netgrowth: compiling, once only (up to 20 s)", file=sys.stderr)

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
