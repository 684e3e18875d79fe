"""What a function reads from outside itself, found from its compiled code."""

import dis
import importlib
import importlib.util
import itertools
import os
import sys
from collections import deque
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType

from .libraries import is_library, library_name

UNDEFINED = "a name that is not defined"
_GLOBAL_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")


class Unidentifiable(ValueError):
    """Nothing that we can see tells this object from another. The message names it."""


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """This code, and that of the functions, classes and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def reads(function: FunctionType) -> dict[str, object]:
    """The globals, modules' attributes and imports that a function's code reads, by name."""
    found: dict[str, object] = {}
    for code in nested_code(function.__code__):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for place, step in enumerate(steps):
            if step.opname in _GLOBAL_LOADS:
                attributes = _attribute_chain(steps[place + 1 :])
                found |= _global_read(function, step.argval, attributes)
            elif step.opname == "IMPORT_NAME":
                # The two steps before load the number of leading dots, and the names imported.
                level = steps[place - 2].argval
                members = steps[place - 1].argval
                found |= _import_read(function, "." * level + step.argval, members or ())
    return found


def _attribute_chain(steps: list[dis.Instruction]) -> list[str]:
    """The attributes that some steps begin by reading, each from the one before."""
    loads = itertools.takewhile(lambda step: step.opname in _ATTRIBUTE_LOADS, steps)
    return [load.argval for load in loads]


def _global_read(function: FunctionType, name: str, attributes: list[str]) -> dict[str, object]:
    """What ``name.attribute.attribute`` reads, followed for as long as it is within modules."""
    value = function.__globals__.get(name, function.__builtins__.get(name, UNDEFINED))
    _refuse_hidden_reads(name, value)
    library: dict[str, object] | None = None  # a library stands for all that is in it
    while attributes and isinstance(value, ModuleType) and attributes[0] in vars(value):
        if library is None and library_name(value):
            library = {name: value}
        name = f"{name}.{attributes[0]}"
        value = vars(value)[attributes.pop(0)]
        _refuse_hidden_reads(name, value)
    if attributes[:1] == ["append"] and type(value) in (list, deque):
        return {}  # a log, which is written and not read
    return library or {name: value}


def _refuse_hidden_reads(name: str, value: object) -> None:
    """These give a function values that its code does not name."""
    doors = (globals, eval, exec, __import__, importlib.import_module, sys.modules)
    surroundings = (os.environ, os.getenv, sys.argv)
    if any(value is hidden for hidden in (*doors, *surroundings)):
        raise Unidentifiable(f"whatever {name} gives")


def _import_read(function: FunctionType, name: str, members: tuple[str, ...]) -> dict[str, object]:
    """What an import inside a function reads. The name of a library is in the code already."""
    try:
        name = importlib.util.resolve_name(name, function.__globals__.get("__package__"))
        if is_library(name):
            return {}
        module = __import__(name, fromlist=members)
    except ImportError:  # the function may do without it
        return {}
    if not members:
        return {f"import {name}": module}
    return {f"{name}:{member}": getattr(module, member, UNDEFINED) for member in members}
