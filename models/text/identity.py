"""A digest of a Python object and of all that its code reads, the same in every process.

A library is the standard library, an installed package or netgrowth. Its things are known by name.
All else is the user's, may be edited between two runs, and is known by its content.
"""

import copyreg
import dis
import enum
import functools
import hashlib
import importlib
import importlib.util
import inspect
import itertools
import os
import random
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from types import (
    CodeType,
    EllipsisType,
    FunctionType,
    MappingProxyType,
    ModuleType,
    NoneType,
    NotImplementedType,
)
from typing import TypeVar

import numpy as np

from .values import Value

SCALARS = (NoneType, EllipsisType, NotImplementedType, bool, int, float, complex, str, bytes)
_GLOBAL_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")
_UNDEFINED = "a name that is not defined"
_HEAP_TYPE = 1 << 9  # the flag of a class that was made at run time, not compiled into a program
# What Python notes on a class or a module for itself. It varies with place, or as a program runs.
_BOOKKEEPING = {
    "__annotate_func__",
    "__annotations__",
    "__annotations_cache__",
    "__builtins__",
    "__cached__",
    "__dataclass_fields__",
    "__dataclass_params__",
    "__dict__",
    "__doc__",
    "__file__",
    "__firstlineno__",
    "__loader__",
    "__module__",
    "__path__",
    "__slotnames__",
    "__spec__",
    "__warningregistry__",
    "__weakref__",
    "_abc_impl",
}


class Unidentifiable(ValueError):
    """Nothing that we can see tells this object from another. The message names it."""


def digest(thing: object) -> str:
    """A hash that changes with anything that `thing` holds or reads."""
    try:
        return _Digester({}).digest(thing)
    except RecursionError:
        raise Unidentifiable("data that is nested too deeply") from None


def given_name(thing: object) -> str | None:
    """The name that `named` gave to this very thing, not to one that it wraps or derives from."""
    attributes = getattr(thing, "__dict__", {})
    return None if "__wrapped__" in attributes else attributes.get("netgrowth_identity")


def library_name(thing: object) -> str | None:
    """The qualified name under which a library offers `thing`, if one does."""
    if isinstance(thing, ModuleType):
        return thing.__name__ if _is_library(thing.__name__) else None
    if isinstance(thing, np.ufunc) and thing.__name__.isidentifier():
        return f"ufunc.{thing.__name__}"  # it does not say which module it is from
    if isinstance(thing, type) and not thing.__flags__ & _HEAP_TYPE:
        return f"{thing.__module__}.{thing.__qualname__}"
    if not callable(thing):
        return None
    # A library may offer an instance or its method, as in scipy.stats.norm and random.random.
    instance = getattr(thing, "__self__", thing)
    for home in (getattr(thing, "__module__", None), type(instance).__module__):
        if home in sys.modules and _is_library(home):
            offered = vars(sys.modules[home]).copy()
            offered.pop("_", None)  # the prompt keeps its last result among the builtins
            if names := [name for name, value in offered.items() if value is thing]:
                return f"{home}.{min(names)}"
    return None


def _is_library(module_name: str) -> bool:
    package = module_name.partition(".")[0]
    if package == __name__.partition(".")[0]:
        return True
    if package == "__main__":
        return False
    if package in sys.modules:
        spec = getattr(sys.modules[package], "__spec__", None)
    else:
        spec = importlib.util.find_spec(package)
    if spec is None:
        return False
    places = [spec.origin] if spec.origin else list(spec.submodule_search_locations or ())
    return bool(places) and all(map(_is_installed, places))


@functools.cache
def _is_installed(place: str) -> bool:
    return (
        place in ("built-in", "frozen")
        or not {"site-packages", "dist-packages"}.isdisjoint(Path(place).parts)
        or Path(place).is_relative_to(sysconfig.get_path("stdlib"))
    )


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
                loads = itertools.takewhile(
                    lambda later: later.opname in _ATTRIBUTE_LOADS, steps[place + 1 :]
                )
                found |= _global_read(function, step.argval, [load.argval for load in loads])
            elif step.opname == "IMPORT_NAME":
                level, members = (earlier.argval for earlier in steps[place - 2 : place])
                found |= _import_read(function, "." * level + step.argval, members or ())
    return found


def _global_read(function: FunctionType, name: str, attributes: list[str]) -> dict[str, object]:
    """What ``name.attribute.attribute`` reads, followed for as long as it is within modules."""
    value = function.__globals__.get(name, function.__builtins__.get(name, _UNDEFINED))
    _refuse_hidden_reads(name, value)
    library: dict[str, object] | None = None  # a library stands for all that is in it
    while attributes and isinstance(value, ModuleType) and attributes[0] in vars(value):
        if library is None and library_name(value):
            library = {name: value}
        name = f"{name}.{attributes[0]}"
        value = vars(value)[attributes.pop(0)]
        _refuse_hidden_reads(name, value)
    only_appended_to = attributes[:1] == ["append"] and type(value) in (list, deque)
    return {} if only_appended_to else library or {name: value}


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
        if _is_library(name):
            return {}
        module = __import__(name, fromlist=members)
    except ImportError:  # the function may do without it
        return {}
    if not members:
        return {f"import {name}": module}
    return {f"{name}:{member}": getattr(module, member, _UNDEFINED) for member in members}


def _hash(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _attributes(thing: type | ModuleType) -> dict[str, object]:
    return {name: value for name, value in sorted(vars(thing).items()) if name not in _BOOKKEEPING}


class _Digester:
    """One walk through an object. It remembers what it has met, since things refer back."""

    def __init__(self, met: dict[int, tuple[object, str]]) -> None:
        self.met = met  # by id; the object is kept so that its id is not used again

    def digest(self, thing: object) -> str:
        kind = type(thing)
        if isinstance(thing, bytes) and kind is bytes:
            return hashlib.sha256(thing).hexdigest()
        if kind in SCALARS:
            return f"{thing:#x}" if kind is int else repr(thing)  # repr refuses a very long int
        if isinstance(thing, list | tuple) and kind in (list, tuple):
            return _hash(kind.__name__, *map(self.digest, thing))
        if isinstance(thing, dict | MappingProxyType) and kind in (dict, MappingProxyType):
            return _hash("dict", *map(self.digest, list(thing.items())))
        if isinstance(thing, set | frozenset):
            # A set's order differs between processes, so no member may see what another has met.
            members = sorted(_Digester(self.met.copy()).digest(member) for member in thing)
            return _hash("set", self.digest((kind, getattr(thing, "__dict__", None))), *members)
        if id(thing) not in self.met:
            self.met[id(thing)] = thing, f"back to {len(self.met)}"
            self.met[id(thing)] = thing, _hash("object", self.digest(self._content(thing)))
        return self.met[id(thing)][1]

    def _content(self, thing: object) -> object:
        """Simpler things that together determine `thing`."""
        if name := given_name(thing) or library_name(thing):
            return name
        match thing:
            case FunctionType():
                return self._function(thing)
            case CodeType():
                return _code(thing)
            case type():
                return thing.__name__, type(thing), thing.__bases__, _attributes(thing)
            case ModuleType():
                return _attributes(thing)
            case Value():
                return thing.text, [(type(part), part.unnamed) for part in thing.walk()]
            case TypeVar():
                return thing.__name__
            case enum.Enum():
                return type(thing), thing.name, thing.value
            case property():
                return type(thing), thing.fget, thing.fset, thing.fdel
            case functools.cached_property():
                return type(thing), thing.func
            case staticmethod() | classmethod():
                return type(thing), thing.__func__
            case np.random.Generator() | np.random.RandomState() | random.Random():
                raise Unidentifiable("a random generator, whose state changes as it is used")
        # A cache and Numba only make a function quicker.
        if type(thing).__module__.startswith(("functools", "numba.")) and (
            wrapped := getattr(thing, "__wrapped__", None)
        ):
            return type(thing), wrapped
        return _pickled_form(thing)

    def _function(self, function: FunctionType) -> object:
        code = function.__code__
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        inputs = reads(function)
        for name, cell in cells.items():
            try:
                inputs[f"captured {name}"] = cell.cell_contents
            except ValueError:  # the enclosing function never set it
                inputs[f"captured {name}"] = _UNDEFINED
        digests = {}
        for name, value in sorted(inputs.items()):
            try:
                digests[name] = self.digest(value)
            except Unidentifiable as error:
                raise Unidentifiable(f"{name}, and so {error}") from None
        return code, function.__defaults__, function.__kwdefaults__, vars(function), digests


def _code(code: CodeType) -> object:
    """What code does, without the file and the lines at which it stands."""
    takes_any = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, takes_any
    names = code.co_name, code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    return code.co_code, code.co_exceptiontable, code.co_consts, arguments, names


def _pickled_form(thing: object) -> object:
    """The parts from which pickle would rebuild some data: an array, a table or an instance."""
    kind = type(thing)
    refusal = Unidentifiable(f"an object of type {kind.__name__}")
    try:
        reducer = copyreg.dispatch_table.get(kind)
        form = reducer(thing) if reducer else thing.__reduce_ex__(4)
    except Exception:  # each class refuses in its own way
        raise refusal from None
    if isinstance(form, str):  # only a name, which says nothing of the content
        raise refusal
    build, arguments, state, *rest = (*form, None)
    if isinstance(state, dict):
        # A cached property appears at its first use, and follows from the other attributes.
        state = {
            name: value
            for name, value in state.items()
            if not isinstance(getattr(kind, str(name), None), functools.cached_property)
        }
    items = [list(part) for part in rest if isinstance(part, Iterator)]
    return kind, build, arguments, {} if state is None else state, items
