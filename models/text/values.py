"""What models, laws and rankers share: each is a frozen value, identified by its text."""

import dataclasses
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar, Self

from sympy import Expr

from .expressions import FUNCTIONS, Number, exact, names_in, substitute
from .printing import to_text
from .syntax import CALLS


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Value:
    """A frozen dataclass that prints as a call in the text form.

    ``class Uniform(Value, word="uniform")`` lets text call the class by that word. Two values are
    equal if their text is, and they hold the same Python objects.
    """

    word: ClassVar[str]
    keywords: ClassVar[bool] = True  # whether the text names its arguments
    variable: ClassVar[str | None] = None  # a symbol that this value binds, such as x

    def __init_subclass__(cls, word: str | None = None) -> None:
        if word:
            _require_free(word, cls)
            cls.word = word
            CALLS[word] = cls

    @property
    def fields(self) -> dict[str, Any]:
        """The fields by name."""
        return {name: getattr(self, name) for name in self.__match_args__}

    def _set(self, **fields: object) -> None:
        """Store fields in their checked form. This is only for use while the value is made."""
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    def _spell(self) -> str:
        """Work out the text. A subclass that is not written as a call overrides this."""
        arguments = [
            f"{name}={_spell_field(value)}" if self.keywords else _spell_field(value)
            for name, value in self.fields.items()
            if value is not None
        ]
        return f"{self.word}({', '.join(arguments)})"

    @cached_property
    def text(self) -> str:
        """The canonical text."""
        return self._spell()

    def walk(self) -> Iterator["Value"]:
        """This value and every value inside it."""
        yield self
        for leaf in _leaves(tuple(self.fields.values())):
            if isinstance(leaf, Value):
                yield from leaf.walk()

    @property
    def unnamed(self) -> object:
        """The Python object in this value that its text does not identify, or None."""
        return None

    @cached_property
    def names(self) -> frozenset[str]:
        """The names of the free symbols."""
        return frozenset(free_names(tuple(self.fields.values())) - {self.variable})

    def bind(self, values: Mapping[str, Expr]) -> Self:
        """A copy in which the named symbols have values."""
        values = {name: value for name, value in values.items() if name in self.names}
        if not values:
            return self
        return type(self)(**{name: _bind(field, values) for name, field in self.fields.items()})

    @property
    def _identity(self) -> tuple[object, ...]:
        return self.text, *(id(part.unnamed) for part in self.walk())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Value) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), tuple(self.fields.values())  # without what has been cached

    def __repr__(self) -> str:
        return self.text


def _require_free(word: str, kind: type) -> None:
    """Refuse a word that text could not use for this class. A class may be defined again."""
    if not word.isidentifier() or word != word.lower():
        raise ValueError(f"A word must be a name in lower case, but {kind.__name__} has {word!r}.")
    holder = CALLS.get(word) or FUNCTIONS.get(word) or kind
    if (holder.__module__, holder.__qualname__) != (kind.__module__, kind.__qualname__):
        raise ValueError(
            f"The word {word!r} already stands for {holder.__module__}.{holder.__qualname__}. "
            f"Give {kind.__name__} another."
        )


def _spell_field(value: object) -> str:
    """The text of a field."""
    if isinstance(value, Number | Expr):
        return to_text(exact(value))
    return str(value)


def free_names(field: object) -> set[str]:
    """The names of the free symbols in a field."""
    found: set[str] = set()
    for leaf in _leaves(field):
        if isinstance(leaf, Value):
            found |= leaf.names
        elif isinstance(leaf, Expr):
            found |= names_in(leaf)
    return found


def _leaves(value: object) -> Iterator[object]:
    """What a field holds, looking inside tuples."""
    if isinstance(value, tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _bind(value: object, values: Mapping[str, Expr]) -> object:
    if isinstance(value, tuple):
        return type(value)(_bind(item, values) for item in value)
    if isinstance(value, Value):
        return value.bind(values)
    return substitute(value, values) if isinstance(value, Expr) else value
