"""How kernels are compiled and cached."""

import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, event

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:12]
_njit: Any = numba.njit
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_CACHE_FAILURES = (OSError, EOFError, pickle.UnpicklingError)  # a full disk, or a file cut short


class _OptionalCache(caching.FunctionCache):
    """Numba's cache on disk. It only saves time, so a run carries on when it fails."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(*_CACHE_FAILURES):
            return super().load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except _CACHE_FAILURES:
            with suppress(OSError):
                self.flush()  # the index may be damaged, or list code that was not written


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function that Python calls. It allocates nothing, so it counts no references."""
    options |= _OPTIONS
    # Numba's cache looks only at a function's own file. The name brings in its callees' files.
    function.__qualname__ += f"_{_DIGEST}"
    compiled = _njit(_nrt=False, **options)(function)
    with suppress(RuntimeError, OSError):  # there is no writable folder for a cache
        compiled._cache = _OptionalCache(function)  # what cache=True does, with our class
    return compiled


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call."""
    return _njit(_nrt=False, no_cpython_wrapper=True, **_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A helper in an inner loop, where passing its arrays would cost more than its work."""
    return _njit(_nrt=False, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


class _Announcer(event.Listener):
    said = False

    def on_start(self, event: Any) -> None:
        if not self.said and event.data["dispatcher"].__module__.startswith("netgrowth."):
            self.said = True
            print("netgrowth: compiling, once only (up to 20 s)", file=sys.stderr)

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
