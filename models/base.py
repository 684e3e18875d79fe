"""What every model shares: checking its fields, free constants, and varying them."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import sympy
from sympy import Expr

from .checks import MAX_GRID, AccuracyError, suggest, whole_number
from .curves import Curve, display_name
from .laws import Fixed, Law, law
from .numerics import NOTHING, Given
from .text import Number, Value, exact, expression, free_names, names_in, read, text, to_float

_RESERVED = {"x": "a density", "k": "a kernel", "age": "an ageing function", "m": "the theory"}
_PROBES = np.sinh(np.linspace(-3.5, 3.5, 1001))


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Model(Value):
    """A growth model: a frozen value that every verb accepts, and that prints as its text.

    Examples
    --------
    >>> from netgrowth import models
    >>> model = models.parse("multiplicative(zeta=power(a))")
    >>> model.with_values(a=2, links=3)
    multiplicative(zeta=power(2), links=3)
    """

    directed: ClassVar[bool] = False
    usual_size: ClassVar[int] = 100_000  # the default n of a comparison
    repeats: ClassVar[bool] = False  # whether two links can join the same nodes

    @cached_property
    def laws(self) -> dict[str, Law]:
        """The per-node laws by name. The second may depend on the first."""
        return {name: value for name, value in self.fields.items() if isinstance(value, Law)}

    def complete(self, values: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """The nodes' drawn values, with any that follow from them."""
        return values

    def with_values(self, **values: Any) -> Self:
        """A copy with new values for some fields or free constants."""
        fields = self.fields
        for name in values:
            if name not in fields and name not in self.names:
                raise ValueError(
                    f"{self} has no field or free constant {name!r}. "
                    + suggest(name, [*fields, *self.names])
                )
        changed = {name: values[name] for name in values.keys() - self.names if name in fields}
        model = dataclasses.replace(self, **changed) if changed else self
        return model.bind({name: expression(values[name]) for name in values.keys() - changed})

    def require_values(self) -> None:
        """Refuse a model that only `derive` can use."""
        if self.names:
            missing = sorted(self.names)
            raise ValueError(
                f"{self} has no value for {', '.join(missing)}. Write a number in its place, vary "
                f"it (--vary {missing[0]}=1,2), or use derive to keep it as a symbol."
            )
        if any(law.unknown for law in self.laws.values()):
            raise ValueError(f"{self} leaves a law unknown. Give that law, or use derive.")

    def _check_names(self, may_depend: str | None = None) -> None:
        for name, value in self.fields.items():
            if name != may_depend and self.variable in free_names(value):
                raise ValueError(
                    f"{self.variable} stands for a node's first fitness, so {name} cannot use it. "
                    "Choose another name for the constant."
                )
        for name in self.names & _RESERVED.keys():
            raise ValueError(
                f"{name} is reserved for {_RESERVED[name]}, so it cannot be a constant in {self}. "
                "Choose another name."
            )

    def _number(self, name: str, low: float, high: float, ends: str = "()") -> None:
        """Store a field as a number between `low` and `high`, or as a symbol."""
        value = expression(getattr(self, name))
        if value.is_number:
            value = Number(value)
            above = value >= low if ends[0] == "[" else value > low
            if not (above and (value <= high if ends[1] == "]" else value < high)):
                raise ValueError(
                    f"{name} must lie in {ends[0]}{low:g}, {high:g}{ends[1]}, but got "
                    f"{text(value.exact)}. Choose a value in that range."
                )
        self._set(**{name: value})

    def _links(self) -> None:
        """Store `links` as a whole number, a symbol, or a law on the whole numbers."""
        value = law(self.fields["links"])
        if isinstance(value, Fixed):
            self._set(links=count("links", value.value))
            return
        self._set(links=value)
        self._law("links", zero=True)
        if value.unknown:
            return
        whole = not value.pieces
        if whole and not value.names:
            values = np.exp(value.atom_table()[1])
            whole = np.allclose(values, values.round(), 1e-12, 0) and value.mean != 0
        if not whole:
            raise ValueError(
                f"A law of links must be on the whole numbers, but got {value}. Write it like "
                "{0: 0.2, 3: 0.8}, or give a discrete SciPy law."
            )

    def _ageing(self) -> None:
        """Store `ageing`, if there is any, as a function of age."""
        if self.fields["ageing"] is not None:
            curve = Curve("age", self.fields["ageing"])
            self._set(ageing=curve)
            if not curve.names:
                curve.at(np.arange(2), "ageing")

    def _law(self, name: str, zero: bool = False, first: str | None = None) -> None:
        """Store a field as a law that is positive, or may be 0. It may depend on `first`."""
        value = law(getattr(self, name))
        if first:  # the user's own symbol of that name may carry assumptions
            value = value.bind({first: sympy.Symbol(first)})
        self._set(**{name: value})
        if value.unknown:
            return
        given = NOTHING
        if first and first in value.names:
            base = getattr(self, first)
            given = NOTHING if base.names or base.unknown else Given(first, probes(base))
        _check_law(name, value, zero, given)


def count(name: str, value: Any, least: int = 1, most: int = 1_000_000_000) -> Any:
    """A whole number, or a symbol for one."""
    value = expression(value)
    return whole_number(name, Number(value), least, most) if value.is_number else value


def probes(first: Law, reach: float = 1) -> np.ndarray:
    """Values from all over a law's support. A `reach` of 3 takes in the ends themselves."""
    logs = [piece.point(reach * _PROBES).log for piece in first.pieces]
    return np.exp(np.concatenate([*logs, first.atom_table()[1]] if first.has_atoms else logs))


def _check_law(name: str, value: Law, zero: bool, given: Given) -> None:
    def extremes(expr: Expr) -> tuple[float, float]:
        if names_in(expr) - {given.symbol.name}:
            return 1, 1  # checked when the constant gets its value
        values = given.value(expr)
        return (values.min(), values.max()) if isinstance(values, np.ndarray) else (values, values)

    for part in reversed([part for part in value.walk() if isinstance(part, Law)]):
        for expr, rule in part.rules():
            least, most = extremes(expr)
            if not (least > 0 and most < math.inf):
                raise ValueError(f"In {name}={part}, {rule}. Change its parameters.")
    isolated = len(value.lows) - len(value.pieces)
    for index, low in enumerate(value.lows):
        least, most = extremes(low)
        if not most < math.inf and least >= 0:
            raise ValueError(f"{name} must be finite, but got {value}. Give a finite value.")
        if not least >= 0 or (least == 0 and not zero and index < isolated):
            raise ValueError(
                f"{name} must be {'at least 0' if zero else 'positive'}, but {value} reaches "
                f"{least:.6g}. Shift or truncate the law; uniform(0, 2) is one that works."
            )
    for piece in [] if value.names else value.pieces:
        if piece.log_mass is None:
            _check_density(name, value, piece)


def _check_density(name: str, value: Law, piece: Any) -> None:
    try:
        with np.errstate(all="ignore"):
            valid = math.isfinite(NOTHING.log(piece.weight))
            valid = valid and not np.isnan(piece.nodes(_PROBES[::4]).log_weight).any()
    except AccuracyError as error:
        raise AccuracyError(f"{name}={value} cannot be normalised. {error}") from None
    if not valid:
        raise ValueError(
            "A density must be at least 0 and have a finite, positive integral, but "
            f"{name}={value} does not. Change its expression or its range."
        )


def parse(source: str) -> Model:
    """Read a model from its text form, which is never run as code.

    Parameters
    ----------
    source : str
        A call such as ``"directed(p=0.2, alpha=power(2), beta=1)"``. A name that is not called
        and not reserved is a free constant. Decimals are exact.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.parse("additive(eta=1.0)") == models.Additive(eta=1)
    True
    """
    if not isinstance(source, str):
        raise TypeError(f"Expected a model or its text, but got {source!r}.")
    model = read(source)
    if not isinstance(model, Model):
        kinds = ", ".join(f"{kind.word}(...)" for kind in Model.__subclasses__())
        raise ValueError(f"{source.strip()[:60]} is not a model. Write one of {kinds}.")
    return model


def as_model(model: Model | str) -> Model:
    """The model itself, or the one that the text spells."""
    return model if isinstance(model, Model) else parse(model)


def grid(vary: Mapping[str, Any] | None) -> list[dict[str, Any]]:
    """Every combination of the values in `vary`, the last name changing fastest."""
    axes = {}
    for name, values in (vary or {}).items():
        several = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
        axes[name] = list(itertools.islice(values, MAX_GRID + 1)) if several else [values]
        if not axes[name]:
            raise ValueError(f"vary has no values for {name}. Give at least one.")
    if math.prod(map(len, axes.values())) > MAX_GRID:
        raise ValueError(f"A grid is limited to {MAX_GRID:,} points. Use fewer values.")
    return [dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values())]


def label(value: Any) -> Any:
    """A varied value as it stands in a table: a number if it is one, and otherwise its text."""
    if isinstance(value, str):
        value = read(value)
    if value is None or isinstance(value, Value):
        return str(value)
    if isinstance(value, type) and issubclass(value, Value):
        return str(value())
    try:
        number = exact(value)
    except TypeError:
        return (
            display_name(value)
            if callable(value) and not hasattr(value, "support")
            else str(law(value))
        )
    if not number.is_number:
        return text(number)
    return int(number) if number.is_Integer else to_float(number)
