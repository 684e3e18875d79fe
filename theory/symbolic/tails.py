"""The tail of the whole network in symbols: the mean of the classes' tails, at large k."""

import math

import sympy
from sympy import Expr

from ...models import AccuracyError
from ...models.numerics import Atom, Piece
from ...models.text import X, exact
from ..derivation import gamma, put
from ..population import Side, Tail
from .closed_forms import average, near_end


def _unreadable(what: str) -> AccuracyError:
    return AccuracyError(
        f"The tail has no closed form here, as {what} is not a known power at the end of its "
        "support. solve(model).tail gives it in numbers."
    )


def _power(expr: Expr, symbol: Expr, piece: Piece, end: int) -> tuple[Expr, Expr]:
    found = near_end(expr, symbol, piece, end)
    if found is None:
        raise _unreadable(str(expr))
    return found


def eta_powers(side: Side) -> list[tuple[Expr, Expr | None]]:
    """Each s for which η has a density tail c·η^−s, with its c where η is independent."""
    found: list[tuple[Expr, Expr | None]] = []
    if side.unknown or side.tied:
        return found
    falls = side.second.tail_decay
    if falls and falls.rate[0] < math.inf:
        if not falls.pure[0]:
            raise _unreadable(side.names[1])
        found.append((exact(round(float(falls.rate[0]), 12)) + 1, None))
    for piece in side.second.pieces:
        if piece.high == sympy.oo:
            constant, power = _power(piece.pdf, X, piece, 1)
            if power.has(side.symbol):
                if power.diff(side.symbol).has(side.symbol):
                    raise _unreadable(side.names[1])
                ends = [*side.first.lows, *side.first.highs]
                power = sympy.Min(*(side.at(power, end) for end in ends))
            if power != sympy.oo:
                found.append((power, None if side.dependent else piece.weight * constant))
    for piece in side.pieces if side.dependent else ():
        for end in (0, 1):
            mean = side.second.mean
            if mean.has(sympy.Pow):
                growth = near_end(mean, side.symbol, piece, end)
                if growth is not None and growth[1].could_extract_minus_sign():
                    found.append((1 - (_power(piece.pdf, X, piece, end)[1] + 1) / growth[1], None))
    return found


def from_fittest(side: Side, mu: Expr, eta: Expr) -> Tail:
    """The tail where the nodes near ζ* set it."""
    top, found = side.top, []
    b = mu / top

    def constant_at(value: Expr) -> Expr:
        weight = b * gamma(eta / top + b) / gamma(eta / top)
        if side.tied:
            return put(weight, {eta: top})
        return average(side.second.bind({side.names[0]: value}), eta, weight)

    for part, zeta, mean in side.terms():
        share = mean / zeta if side.tied else 1  # of the second law that is this atom
        if isinstance(part, Atom):
            if _is_top(zeta, top):
                found.append((sympy.S.Zero, part.weight * share * constant_at(part.value)))
            continue
        for end, place in enumerate((part.low, part.high)):
            if not _is_top(side.at(zeta, place, "+-"[end]), top):
                continue
            density, theta = _power(
                part.weight * part.pdf.xreplace({X: side.symbol}) * share, side.symbol, part, end
            )
            scale, bend = _power(top - zeta, side.symbol, part, end)
            if side.at(mean, place, "+-"[end]) == 0:  # the weight is then proportional to η
                slope, rise = _power(mean, side.symbol, part, end)
                density, theta = density * slope * b * gamma(b) / top, theta + rise
            else:
                density *= constant_at(place)
            power = (theta + 1) / bend
            if power == sympy.oo or not zeta.has(side.symbol):
                raise _unreadable("the density")
            found.append((power, density * gamma(power) / bend * (top / (b * scale)) ** power))
    powers = {power for power, _ in found}
    least = sympy.S.Zero if sympy.S.Zero in powers else sympy.Min(*powers)
    if least not in powers:
        raise AccuracyError("Which part of the mixture sets the tail depends on its constants.")
    return Tail(1 + b, least, sympy.Add(*(constant for power, constant in found if power == least)))


def _is_top(value: Expr, top: Expr) -> bool:
    if isinstance(top, sympy.Max) and value in top.args:
        raise AccuracyError("Which part of the mixture is fittest depends on its constants.")
    return sympy.expand(value - top) == 0


def from_eta(side: Side, mu: Expr, s: Expr, constant: Expr | None) -> Tail:
    """The tail where η's own tail, c·η^−s, is the heavier."""
    if constant is None:
        raise _unreadable(f"{side.names[1]}, which depends on {side.names[0]},")
    zeta = side.symbol

    def moment(zeta: Expr) -> Expr:
        if zeta == 0:
            return gamma(s) * mu ** (1 - s)
        return mu * zeta**-s * gamma(s) * gamma(mu / zeta + 1 - s) / gamma(mu / zeta + 1)

    total = sympy.Add(*(atom.weight * moment(atom.value) for atom in side.first.atoms))
    for piece in side.first.pieces:
        integrand = piece.pdf.xreplace({X: zeta}) * moment(zeta)
        total += piece.weight * sympy.Integral(integrand, (zeta, piece.low, piece.high))
    return Tail(s, sympy.S.Zero, constant * total)


def from_both(side: Side, s: Expr, constant: Expr | None) -> Tail:
    """The tail where the two exponents coincide, which adds a logarithm."""
    weight = sympy.Add(*(atom.weight for atom in side.first.atoms if atom.value == side.top))
    if constant is None or weight == 0:
        raise _unreadable(side.names[1])
    return Tail(s, -sympy.S.One, constant * weight * (s - 1) * side.top ** (1 - s))
