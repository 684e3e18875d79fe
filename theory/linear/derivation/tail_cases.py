"""The mean of the classes' tails at large k, in each of the three cases that can set it."""

from collections.abc import Iterator
from typing import NamedTuple

import sympy
from sympy import Expr

from ....models import AccuracyError
from ....models.numerics import Atom, Piece
from ....models.text import X
from ...population import Term
from ...symbolic import (
    HIGH_END,
    LOW_END,
    DensityPower,
    average,
    gamma,
    known_near_end,
    put,
    unreadable,
)
from ...values import Tail
from ..side import Side


class _Share(NamedTuple):
    """What one part of the law adds to n_k·k^γ: constant/(ln k)^log_power."""

    log_power: Expr
    constant: Expr


def from_fittest(side: Side, mu: Expr, eta: Expr) -> Tail[Expr]:
    """The tail where the nodes near ζ* set it. `eta` is a free symbol to use for η."""
    fittest = _Fittest(side, mu, eta)
    shares = [share for term in side.terms() for share in fittest.shares(term)]
    powers = {share.log_power for share in shares}
    least = sympy.S.Zero if sympy.S.Zero in powers else sympy.Min(*powers)
    if least not in powers:
        raise AccuracyError("Which part of the mixture sets the tail depends on its constants.")
    constant = sympy.Add(*(share.constant for share in shares if share.log_power == least))
    return Tail(1 + fittest.b, least, constant)


class _Fittest:
    """The classes at ζ*, whose tails are b·Γ(η/ζ* + b)/Γ(η/ζ*)·k^−(1 + b), with b = μ/ζ*."""

    def __init__(self, side: Side, mu: Expr, eta: Expr) -> None:
        self.side = side
        self.eta = eta
        self.b = mu / side.top

    def shares(self, term: Term) -> Iterator[_Share]:
        """A share for each place at which the term reaches ζ*."""
        side = self.side
        part = term.part
        chance = term.eta / term.zeta if side.tied else 1  # of the second law's atom in this term
        if isinstance(part, Atom):
            if self._is_top(term.zeta):
                yield _Share(sympy.S.Zero, part.weight * chance * self._class_constant(part.value))
            return
        for end in (LOW_END, HIGH_END):
            if self._is_top(self._at_end(term.zeta, part, end)):
                yield self._share_of_end(term, part, end, chance)

    def _share_of_end(self, term: Term, piece: Piece, end: int, chance: Expr) -> _Share:
        """Laplace's method, for a density c·d^θ and a drop ζ* − ζ = scale·d^bend near the end."""
        symbol, top, b = self.side.symbol, self.side.top, self.b
        density = piece.weight * piece.pdf.xreplace({X: symbol}) * chance
        c, theta = known_near_end(density, symbol, piece, end)
        scale, bend = known_near_end(top - term.zeta, symbol, piece, end)
        if self._at_end(term.eta, piece, end) == 0:  # a class's constant is then proportional to η
            slope, rise = known_near_end(term.eta, symbol, piece, end)
            c = c * slope * b * gamma(b) / top
            theta += rise
        else:
            c *= self._class_constant(piece.low if end == LOW_END else piece.high)
        power = (theta + 1) / bend
        if power == sympy.oo or not term.zeta.has(symbol):
            raise unreadable("the density")
        return _Share(power, c * gamma(power) / bend * (top / (b * scale)) ** power)

    def _class_constant(self, first: Expr) -> Expr:
        """The constant of a class's tail, averaged over η where the first fitness is `first`."""
        side = self.side
        a = self.eta / side.top
        constant = self.b * gamma(a + self.b) / gamma(a)
        if side.tied:
            return put(constant, {self.eta: side.top})
        return average(side.second_at(first), self.eta, constant)

    def _at_end(self, expr: Expr, piece: Piece, end: int) -> Expr:
        if end == LOW_END:
            return self.side.at(expr, piece.low, "+")
        return self.side.at(expr, piece.high, "-")

    def _is_top(self, value: Expr) -> bool:
        top = self.side.top
        if isinstance(top, sympy.Max) and value in top.args:
            raise AccuracyError("Which part of the mixture is fittest depends on its constants.")
        return sympy.expand(value - top) == 0


def from_eta(side: Side, mu: Expr, eta: DensityPower) -> Tail[Expr]:
    """The tail where η's own tail, c·η^−s, is the heavier."""
    s, c = eta
    if c is None:
        dependence = f", which depends on {side.first_name}," if side.first_name else ""
        raise unreadable(side.second_name + dependence)

    def moment(zeta: Expr) -> Expr:
        """E[((e^{ζT} − 1)/ζ)^(s − 1)], over an exponential age T of rate μ."""
        if zeta == 0:
            return gamma(s) * mu ** (1 - s)
        return mu * zeta**-s * gamma(s) * gamma(mu / zeta + 1 - s) / gamma(mu / zeta + 1)

    zeta = side.symbol
    total = sympy.Add(*(atom.weight * moment(atom.value) for atom in side.first.atoms))
    for piece in side.first.pieces:
        integrand = piece.pdf.xreplace({X: zeta}) * moment(zeta)
        total += piece.weight * sympy.Integral(integrand, (zeta, piece.low, piece.high))
    return Tail(s, sympy.S.Zero, c * total)


def from_both(side: Side, eta: DensityPower) -> Tail[Expr]:
    """The tail where the two exponents coincide, which adds a logarithm."""
    s, c = eta
    weight = sympy.Add(*(atom.weight for atom in side.first.atoms if atom.value == side.top))
    if c is None or weight == 0:
        raise unreadable(side.second_name)
    return Tail(s, -sympy.S.One, c * weight * (s - 1) * side.top ** (1 - s))
