"""Checking that a law can serve as a model's field."""

import math

import numpy as np
from sympy import Expr

from ..checks import AccuracyError
from ..numerics import NOTHING, Given, Piece
from ..text import names_in
from .base import Law

# Points s of the stretched line, out to 1e-7 of a support's width from its ends.
_PROBES = np.sinh(np.linspace(-3.5, 3.5, 1001))
_FEWER_PROBES = _PROBES[::4]  # for a density, which may need mpmath at each


def probes(first: Law, spread: float = 1) -> np.ndarray:
    """Values from all over a law's support. A `spread` of 3 takes in the ends themselves."""
    logs = [piece.point(spread * _PROBES).log for piece in first.pieces]
    if first.has_atoms:
        logs.append(first.atom_table().log_values)
    return np.exp(np.concatenate(logs))


def check_law(name: str, law: Law, zero: bool, given: Given = NOTHING) -> None:
    """Refuse a law with impossible parameters, values that are not positive, or no total mass.

    Parameters
    ----------
    name : str
        The model's field, for the message.
    law : Law
    zero : bool
        Whether 0 may have a probability of its own.
    given : Given
        Values of the first fitness, if the law depends on it.
    """
    _check_parameters(name, law, given)
    _check_values(name, law, zero, given)
    if not law.names:
        for piece in law.pieces:
            if piece.log_mass is None:  # it is the user's own expression
                _check_density(name, law, piece)


def _extremes(expr: Expr, given: Given) -> tuple[float, float] | None:
    """Its least and greatest value, or None if it waits for a free constant."""
    if names_in(expr) - {given.symbol.name}:
        return None
    values = given.value(expr)
    if isinstance(values, np.ndarray):
        return values.min(), values.max()
    return values, values


def _check_parameters(name: str, law: Law, given: Given) -> None:
    nested = [inner for inner in law.walk() if isinstance(inner, Law)]
    for inner in reversed(nested):  # a law's rules may assume that those inside it are sound
        for rule in inner.rules():
            if extremes := _extremes(rule.positive, given):
                least, most = extremes
                if not (least > 0 and most < math.inf):
                    raise ValueError(f"In {name}={inner}, {rule.wording}. Change its parameters.")


def _check_values(name: str, law: Law, zero: bool, given: Given) -> None:
    lows = law.lows
    atom_count = len(lows) - len(law.pieces)  # the atoms come first
    for index, low in enumerate(lows):
        extremes = _extremes(low, given)
        if extremes is None:
            continue
        least, most = extremes
        if not most < math.inf and least >= 0:
            raise ValueError(f"{name} must be finite, but got {law}. Give a finite value.")
        # A density may start at 0, as it never gives exactly that.
        atom_at_zero = least == 0 and index < atom_count
        if not least >= 0 or (atom_at_zero and not zero):
            raise ValueError(
                f"{name} must be {'at least 0' if zero else 'positive'}, but {law} reaches "
                f"{least:.6g}. Shift or truncate the law; uniform(0, 2) is one that works."
            )


def _check_density(name: str, law: Law, piece: Piece) -> None:
    try:
        with np.errstate(all="ignore"):
            normalised = math.isfinite(NOTHING.log(piece.weight))
            valid = normalised and not np.isnan(piece.nodes(_FEWER_PROBES).log_weight).any()
    except AccuracyError as error:
        raise AccuracyError(f"{name}={law} cannot be normalised. {error}") from None
    if not valid:
        raise ValueError(
            "A density must be at least 0 and have a finite, positive integral, but "
            f"{name}={law} does not. Change its expression or its range."
        )
