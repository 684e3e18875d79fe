"""The source text of a simple function, which identifies it across versions of Python."""

import ast
import inspect
import math
import re
import warnings
from types import FunctionType, ModuleType

import numpy as np

from .bytecode import nested_code, reads
from .digests import SCALARS, digest
from .libraries import library_name, stored_name

_OUR_CLASS = re.compile(r"<class '(netgrowth[\w.]*)\.(\w+)'>")


def determining_text(function: FunctionType) -> str | None:
    """A function's source and defaults, if they alone say what it does.

    Such text is preferred to a digest of the compiled code, which changes with Python's version.
    """
    defaults = function.__defaults__, function.__kwdefaults__
    if vars(function) or not _is_shown_whole(defaults):
        return None
    if not all(_is_plain_import(name, value) for name, value in reads(function).items()):
        return None
    source = _running_source(function)
    return source + _shown(defaults) if source else None


def _shown(value: object) -> str:
    """Its repr, with our classes under the names that stores know."""
    return _OUR_CLASS.sub(lambda found: f"<class '{stored_name(*found.groups())}'>", repr(value))


def _is_shown_whole(value: object) -> bool:
    """Whether its repr is exact, and the same in every process."""
    if isinstance(value, dict) and type(value) is dict:
        return _is_shown_whole(list(value.items()))
    if isinstance(value, tuple | list) and type(value) in (tuple, list):
        return all(map(_is_shown_whole, value))
    if type(value) in (*SCALARS, range) or isinstance(value, np.number):
        return True
    return bool(library_name(value)) and " at 0x" not in repr(value)


def _is_plain_import(name: str, value: object) -> bool:
    """Whether a global is a library, or a library's thing under the name that it has there.

    ``STATISTIC = np.mean`` is not: it is a setting, which the function's source does not show.
    """
    if "." in name:  # an attribute of one of the user's modules
        return False
    if isinstance(value, float):
        return repr(value) == repr(getattr(math, name, None))  # such as pi or nan
    qualified = library_name(value)
    if qualified is None:
        return False
    usual_names = qualified.rpartition(".")[2], getattr(value, "__name__", None)
    return isinstance(value, ModuleType) or name in usual_names


def _running_source(function: FunctionType) -> str | None:
    """A function's source, unless it has none, or its file was edited after it was loaded."""
    running = function.__code__
    try:
        lines, _ = inspect.findsource(function)
        with warnings.catch_warnings(action="ignore"):  # they were shown when the file was loaded
            file = ast.parse("".join(lines))
            # A notebook compiles each statement alone, which gives slightly different code.
            alone = [
                ast.Module([statement], [])
                for statement in file.body
                if statement.lineno == running.co_firstlineno
            ]
            compiled = [compile(tree, "", "exec", dont_inherit=True) for tree in (file, *alone)]
    except (OSError, SyntaxError, ValueError):
        return None
    for module in compiled:
        for code in nested_code(module):
            if code.co_firstlineno == running.co_firstlineno and digest(code) == digest(running):
                return inspect.getsource(function)
    return None
