"""The derivation of one side of a linear model."""

from dataclasses import replace
from functools import cached_property

import sympy
from sympy import Expr

from ...models import AccuracyError, Beta, Model, Power
from ...models.laws import Fixed, Observed
from ...models.text import diverges
from ..derivation import equals, fresh, put, verify
from ..population import OFFSET, Side, Tail, tails
from ..symbolic import Chain, average, expectation, load, tails as symbolic_tails
from .moment import Equation, Root

_MOST_ATOMS = 200


def _simplest(expr: Expr) -> Expr:
    return min(sympy.expand(expr), sympy.factor(expr), expr, key=sympy.count_ops)


def _tidy_log(argument: Expr) -> Expr:
    return sympy.log(sympy.cancel(argument) if argument.is_rational_function() else argument)


class SymbolicSide:
    """One side in symbols, with its degree called `degree` and its reduced moment `moment`."""

    def __init__(self, model: Model, side: Side, degree: str, moment: str) -> None:
        self.model, self.side = model, side
        self.m, self.k = fresh(moment, model), fresh(degree, model)
        self.mu = self.m / (side.flux * side.scale)
        self.offset = side.offsets.value if isinstance(side.offsets, Fixed) else fresh("l", model)
        for law in (side.first, side.second):
            if isinstance(law, Observed) and len(law.values) > _MOST_ATOMS:
                raise ValueError(
                    f"A derivation is limited to {_MOST_ATOMS} distinct values, but got "
                    f"{len(law.values):,}. Use unknown() for that law here, and solve for numbers."
                )
        if side.tied:
            self.zeta = self.eta = fresh(side.names[1], model)
        else:
            self.zeta = side.first.value if isinstance(side.first, Fixed) else side.symbol
            self.eta = fresh(side.names[1], model)
            if isinstance(side.second, Fixed):
                own = side.second.value if side.own_eta is None else side.own_eta
                self.eta = own.xreplace({side.symbol: self.zeta, OFFSET: self.offset})
        self.rate = _simplest(side.scale * (self.zeta * (self.k - self.offset) + self.eta))
        self.chain = Chain(
            self.rate, self.k, self.offset, side.flux, side.arrivals, self.m, fresh("t", model)
        )
        if not side.unknown:
            side.require_bounded()
            if side.second.mean == sympy.oo:
                raise side.infinite_mean()

    @cached_property
    def root(self) -> Root | None:
        """The numerical root, which settles the phase where the model has no free constants."""
        return None if self.model.names or self.side.unknown else Equation(self.side).root()

    def mean(self, expr: Expr) -> Expr:
        """The mean of an expression over the joint law."""
        side = self.side
        if not isinstance(side.offsets, Fixed):
            expr = average(side.offsets, self.offset, expr)
        if isinstance(side.second, Fixed) and not side.tied:
            return average(side.first, side.symbol, expr)
        if side.second.unknown and not isinstance(side.first, Fixed):  # it may depend on the first
            return expectation(expr, side.symbol, self.eta)
        return average(side.first, side.symbol, average(side.second, self.eta, expr))

    def _load(self, mu: Expr) -> Expr:
        """E[η/(μ − ζ)], in closed form where there is one."""
        side = self.side
        per_class = self.eta / (mu - self.zeta)
        if side.unknown or (side.tied and side.first.pieces and side.second.pieces):
            return self.mean(per_class)
        return sympy.Add(*(load(term, side.symbol, mu) for term in side.terms()))

    @cached_property
    def moment_equation(self) -> Expr:
        """The implicit equation, with the mean taken and the terms free of m on the right."""
        verify("implicit equation", self.chain.mean_received - self.eta / (self.mu - self.zeta))
        mu = sympy.Dummy()
        left = self._load(mu)
        if left.has(sympy.log):
            left = sympy.collect(
                sympy.expand_mul(left, deep=False), left.atoms(sympy.log), sympy.factor
            )
        constant, rest = left.as_independent(mu, as_Add=True)
        rest = rest.xreplace({mu: self.mu}).replace(sympy.log, _tidy_log)
        return equals(rest, self.side.links - constant)

    @cached_property
    def polynomial(self) -> Expr | None:
        """For a discrete law, the polynomial whose largest root is m."""
        residual = self.moment_equation.lhs - self.moment_equation.rhs
        if len(sympy.Add.make_args(residual)) > 13 or not residual.is_rational_function(self.m):
            return None
        if any(open_mean.has(self.m) for open_mean in residual.atoms(sympy.Integral)):
            return None
        polynomial = sympy.Poly(sympy.numer(sympy.together(residual)), self.m)
        return sympy.collect(sympy.expand(polynomial.monic().as_expr()), self.m, sympy.factor)

    @cached_property
    def threshold(self) -> Expr:
        """E[η/(ζ* − ζ)]/ℓ, where it is finite. Links condense where it is below 1."""
        if not self.side.unknown and not self.side.first.pieces and not self.side.tied:
            return sympy.oo  # whichever atom is the largest
        value = self._load(self._top) / self.side.links
        return sympy.oo if diverges(value) else sympy.factor_terms(value)

    @property
    def _top(self) -> Expr:
        open_ended = self.side.unknown if self.side.tied else self.side.first.unknown
        return fresh(f"{self.zeta}_max", self.model) if open_ended else self.side.top

    @cached_property
    def reduced_moment(self) -> Expr:
        """m in closed form, or the symbol m."""
        if self.root and self.root.phase != "regular":
            return self.side.flux * self.side.scale * self.side.top
        if self.polynomial is not None:
            return self._largest_root(sympy.Poly(self.polynomial, self.m))
        # One logarithm with a constant factor, as for uniform laws, can be inverted.
        factor, rest = self.moment_equation.lhs.as_independent(self.m, as_Add=False)
        if not isinstance(rest, sympy.log):
            return self.m
        decay = sympy.Dummy()
        top, bottom = sympy.fraction(rest.args[0])
        line = sympy.expand(bottom - decay * top)
        result = sympy.factor_terms(-line.xreplace({self.m: 0})) / line.diff(self.m)
        verify("closed form", rest.args[0].xreplace({self.m: result}) - 1 / decay)
        return result.xreplace({decay: sympy.exp(-self.moment_equation.rhs / factor)})

    def _largest_root(self, polynomial: Expr) -> Expr:
        _, b, *c = polynomial.all_coeffs()
        if polynomial.degree() > 2:
            exact = polynomial.domain.is_QQ or polynomial.domain.is_ZZ
            return sympy.CRootOf(polynomial, -1) if exact else self.m
        result = (sympy.sqrt(sympy.factor(b**2 - 4 * c[0])) - b) / 2 if c else _simplest(-b)
        verify("closed form", polynomial.as_expr().xreplace({self.m: result}))
        return result

    def solved(self, expr: Expr) -> Expr:
        """`expr` with the closed form of m in it."""
        return put(expr, {self.m: self.reduced_moment})

    @cached_property
    def distribution(self) -> Expr:
        """The share of a class's nodes at each degree."""
        result = self.solved(self.chain.distribution)
        shifts = [gamma.args[0] - self.k for gamma in result.atoms(sympy.gamma)]
        whole = shifts and all(shift.is_Integer and abs(shift) < 9 for shift in shifts)
        return sympy.factor(sympy.expand_func(result)) if whole else result

    @property
    def class_tail(self) -> Tail:
        """The large-k form of one class."""
        return self._solved_tail(self.chain.tail)

    def _solved_tail(self, tail: Tail) -> Tail:
        exponent = self.solved(tail.exponent)
        tidy = exponent if exponent.has(sympy.exp) else _simplest(exponent)
        constant = self.solved(tail.constant).replace(
            lambda e: isinstance(e, sympy.beta) and all(a.is_Integer and a < 50 for a in e.args),
            sympy.expand_func,
        )
        return Tail(tidy, tail.log_power, constant)

    @cached_property
    def _own_exponent(self) -> Expr:
        top = self._top
        return sympy.oo if top == 0 else self._solved_tail(Tail(1 + self.mu / top, 0, top)).exponent

    @cached_property
    def heavy_eta(self) -> tuple[Expr, Expr | None] | None:
        """η's heaviest tail, unless it is known to be lighter than the fittest nodes' tail."""
        powers = symbolic_tails.eta_powers(self.side)
        s = sympy.Min(*(power for power, _ in powers))
        if self.root and (powers or self.side.top):
            gamma = tails.exponent(self.side, self.root.mu)
            own = 1 + self.root.mu / float(self.side.top) if self.side.top else float("inf")
            if abs(min(own, float(s)) - gamma) > 1e-9:
                raise AccuracyError(f"The tail of eta has no closed form. solve gives {gamma}.")
            if float(s) > own + 1e-9:
                return None
        if not powers:
            return None
        constants = [constant for power, constant in powers if power == s]
        return s, sympy.Add(*constants) if constants and None not in constants else None

    @cached_property
    def exponent(self) -> Expr:
        """γ for the whole network."""
        if self.heavy_eta is None:
            return self._own_exponent
        return self.heavy_eta[0] if self.root else sympy.Min(self.heavy_eta[0], self._own_exponent)

    @cached_property
    def tail(self) -> Tail:
        """The large-k form of the whole network."""
        side = self.side
        if self.exponent == sympy.oo:
            return self.chain.tail
        if side.unknown:
            if self.zeta == side.symbol or side.tied:  # for a density c·(ζ* − ζ)^θ at the top
                theta, constant = fresh("theta", self.model), fresh("C", self.model)
                return Tail(self.exponent, theta + 1, constant)
            return Tail(
                self.exponent, sympy.S.Zero, self.solved(self.mean(self.chain.tail.constant))
            )
        if self.heavy_eta is None:
            return self._from_fittest()
        s, constant = self.heavy_eta
        if self.root and side.top and abs(1 + self.root.mu / float(side.top) - float(s)) < 1e-9:
            return symbolic_tails.from_both(side, s, constant)
        heavy = self._solved_tail(symbolic_tails.from_eta(side, self.mu, s, constant))
        if self.root or not side.top:
            return heavy
        light = self._from_fittest()
        cases = (s < self._own_exponent, s > self._own_exponent)
        power = sympy.Piecewise((heavy.log_power, cases[0]), (light.log_power, cases[1]))
        constant = sympy.Piecewise((heavy.constant, cases[0]), (light.constant, cases[1]))
        return Tail(self.exponent, power, constant)

    def _from_fittest(self) -> Tail:
        own = [
            (weight, symbolic_tails.from_fittest(side, self.mu, fresh("eta", self.model)))
            for weight, _, side in self.side.classes()
            if side.second != Fixed(0)
        ]
        constant = sympy.Add(*(weight * tail.constant for weight, tail in own))
        return self._solved_tail(replace(own[0][1], constant=constant))

    @cached_property
    def critical(self) -> dict[Expr, Expr]:
        """The value of each free constant at which links condense, where that is simple."""
        found = {}
        excess = sympy.numer(sympy.together(self.threshold - 1))
        symbols = () if excess.has(sympy.Max) else self.threshold.free_symbols
        for symbol in sorted(symbols, key=str):
            slope = excess.diff(symbol)
            if symbol.name in self.model.names and slope != 0 and not slope.has(symbol):
                found[symbol] = sympy.expand(-excess.xreplace({symbol: 0}) / slope)
        return found

    def limit(self, name: str, point: Expr) -> Expr:
        """m as a constant tends to `point`, where that gathers a beta or power law at one end."""
        side = self.side
        symbols = {symbol.name: symbol for symbol in side.first.mean.free_symbols}
        if side.tied or not isinstance(side.first, Beta | Power) or name not in symbols:
            raise ValueError(f"A limit needs {name} to be a parameter of a beta or power law.")
        end = sympy.limit(side.first.mean, symbols[name], point)
        if end not in (0, 1) or name in side.second.names or side.links.has(symbols[name]):
            raise ValueError(
                f"The law does not gather at an end there. Use with_values({name}=...)."
            )
        # The root for a single atom, unless the few nodes that are left near ζ* hold μ above it.
        excess = sympy.factor(side.at(side.second.mean, end) / side.links)
        return sympy.cancel(
            side.flux * side.scale * (1 + excess if end == 1 else sympy.Max(1, excess))
        )
