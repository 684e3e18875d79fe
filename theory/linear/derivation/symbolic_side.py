"""One side of a linear model in symbols, as far as its reduced moment and its phase."""

from functools import cached_property

import sympy
from sympy import Expr

from ....models import Beta, Model, Power
from ....models.laws import Fixed
from ....models.text import diverges
from ...symbolic import Chain, average, equals, expectation, fresh, load, put, verify
from ...values import Tail
from ..moment import Equation, Root
from ..side import OFFSET, Side

# Beyond these sizes a formula is too long to read, and slow to make.
_MOST_ATOMS = 200
_MOST_FRACTIONS = 13  # in an equation whose fractions are cleared
_MOST_FACTORS = 9  # of a ratio of gamma functions that is written as a product
_LARGEST_BETA_ARGUMENT = 50


class SymbolicSide:
    """One side in symbols, with its degree called `degree` and its reduced moment `moment`.

    Attributes
    ----------
    k, m, mu : Expr
        The degree, the reduced moment, and the reduced moment per link.
    zeta, eta, offset : Expr
        The fitnesses of one class, and its degree of arrival. Each is a symbol unless it is fixed.
    chain : Chain
        That class's rate equation and its solution.
    """

    def __init__(self, model: Model, side: Side, degree: str, moment: str) -> None:
        _require_few_values(side)
        self.model = model
        self.side = side
        self.k = fresh(degree, model)
        self.m = fresh(moment, model)
        self.mu = self.m / (side.flux * side.scale)
        self.offset = side.offsets.value if isinstance(side.offsets, Fixed) else fresh("l", model)
        self.zeta, self.eta = self._class_fitnesses()
        self.chain = Chain(
            _simplest(side.scale * (self.zeta * (self.k - self.offset) + self.eta)),
            self.k,
            start=self.offset,
            flux=side.flux,
            arrivals=side.arrivals,
            m=self.m,
            t=fresh("t", model),
        )
        if not side.unknown:
            side.require_bounded()
            if side.second.mean == sympy.oo:
                raise side.infinite_mean()

    def _class_fitnesses(self) -> tuple[Expr, Expr]:
        side = self.side
        second = fresh(side.second_name, self.model)
        if side.tied:
            return second, second
        zeta = side.first.value if isinstance(side.first, Fixed) else side.symbol
        if not isinstance(side.second, Fixed):
            return zeta, second
        eta = side.second.value if side.eta_by_offset is None else side.eta_by_offset
        return zeta, eta.xreplace({side.symbol: zeta, OFFSET: self.offset})

    @cached_property
    def root(self) -> Root | None:
        """The numerical root, which settles the phase where the model has no free constants."""
        return None if self.model.names or self.side.unknown else Equation(self.side).root()

    @property
    def top(self) -> Expr:
        """ζ*, which is a symbol if ζ's law is left open."""
        side = self.side
        left_open = side.unknown if side.tied else side.first.unknown
        return fresh(f"{self.zeta}_max", self.model) if left_open else side.top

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
        two_densities = not side.unknown and side.tied and side.first.pieces and side.second.pieces
        if side.unknown or two_densities:
            return self.mean(self.eta / (mu - self.zeta))
        return sympy.Add(*(load(term, side.symbol, mu) for term in side.terms()))

    @cached_property
    def moment_equation(self) -> Expr:
        """The implicit equation, with the mean taken and the terms free of m on the right."""
        verify("implicit equation", self.chain.mean_received - self.eta / (self.mu - self.zeta))
        mu = sympy.Dummy()
        left = self._load(mu)
        if left.has(sympy.log):
            expanded = sympy.expand_mul(left, deep=False)
            left = sympy.collect(expanded, left.atoms(sympy.log), sympy.factor)
        constant, rest = left.as_independent(mu, as_Add=True)
        rest = rest.xreplace({mu: self.mu}).replace(sympy.log, _tidy_log)
        return equals(rest, self.side.links - constant)

    @cached_property
    def polynomial(self) -> Expr | None:
        """For a discrete law, the polynomial whose largest root is m."""
        residual = self.moment_equation.lhs - self.moment_equation.rhs
        if len(sympy.Add.make_args(residual)) > _MOST_FRACTIONS:
            return None
        if not residual.is_rational_function(self.m):
            return None
        if any(open_mean.has(self.m) for open_mean in residual.atoms(sympy.Integral)):
            return None
        polynomial = sympy.Poly(sympy.numer(sympy.together(residual)), self.m)
        return sympy.collect(sympy.expand(polynomial.monic().as_expr()), self.m, sympy.factor)

    @cached_property
    def reduced_moment(self) -> Expr:
        """m in closed form, or the symbol m."""
        if self.root and self.root.phase != "regular":
            return self.side.flux * self.side.scale * self.side.top
        if self.polynomial is not None:
            return self._largest_root(sympy.Poly(self.polynomial, self.m))
        factor, rest = self.moment_equation.lhs.as_independent(self.m, as_Add=False)
        if isinstance(rest, sympy.log):  # as for uniform laws
            return self._inverted_log(rest.args[0], self.moment_equation.rhs, factor)
        return self.m

    def _largest_root(self, monic: sympy.Poly) -> Expr:
        if monic.degree() > 2:
            rational = monic.domain.is_QQ or monic.domain.is_ZZ
            return sympy.CRootOf(monic, -1) if rational else self.m
        if monic.degree() == 2:
            _, b, c = monic.all_coeffs()
            root = (sympy.sqrt(sympy.factor(b**2 - 4 * c)) - b) / 2
        else:
            _, b = monic.all_coeffs()
            root = _simplest(-b)
        verify("closed form", monic.as_expr().xreplace({self.m: root}))
        return root

    def _inverted_log(self, ratio: Expr, right: Expr, factor: Expr) -> Expr:
        """The m for which factor·ln(ratio) = right, where the ratio is of two lines in m."""
        inverse_ratio = sympy.Dummy()
        numerator, denominator = sympy.fraction(ratio)
        line = sympy.expand(denominator - inverse_ratio * numerator)
        root = sympy.factor_terms(-line.xreplace({self.m: 0})) / line.diff(self.m)
        verify("closed form", ratio.xreplace({self.m: root}) - 1 / inverse_ratio)
        return root.xreplace({inverse_ratio: sympy.exp(-right / factor)})

    def solved(self, expr: Expr) -> Expr:
        """`expr` with the closed form of m in it."""
        return put(expr, {self.m: self.reduced_moment})

    def solved_exponent(self, exponent: Expr) -> Expr:
        """An exponent with the closed form of m in it, tidied."""
        exponent = self.solved(exponent)
        return exponent if exponent.has(sympy.exp) else _simplest(exponent)

    def solved_tail(self, tail: Tail[Expr]) -> Tail[Expr]:
        """A tail with the closed form of m in it, tidied."""
        exponent = self.solved_exponent(tail.exponent)
        constant = self.solved(tail.constant).replace(_is_small_beta, sympy.expand_func)
        return Tail(exponent, tail.log_power, constant)

    @cached_property
    def distribution(self) -> Expr:
        """The share of a class's nodes at each degree."""
        share = self.solved(self.chain.distribution)
        shifts = [gamma.args[0] - self.k for gamma in share.atoms(sympy.gamma)]
        if shifts and all(shift.is_Integer and abs(shift) < _MOST_FACTORS for shift in shifts):
            return sympy.factor(sympy.expand_func(share))
        return share

    @cached_property
    def threshold(self) -> Expr:
        """E[η/(ζ* − ζ)]/ℓ, where it is finite. Links condense where it is below 1."""
        side = self.side
        if not side.unknown and not side.first.pieces and not side.tied:
            return sympy.oo  # whichever atom is the largest
        value = self._load(self.top) / side.links
        return sympy.oo if diverges(value) else sympy.factor_terms(value)

    @property
    def condensate(self) -> Expr:
        """The share of links that condense: 1 less the `threshold`, where that is positive."""
        threshold = self.threshold
        if threshold == sympy.oo or (self.root and self.root.phase != "condensed"):
            return sympy.S.Zero
        share = sympy.factor(1 - threshold)
        if self.root:
            return share
        # A closed form goes on past the pole at which its integral starts to diverge.
        poles = sympy.Mul.make_args(sympy.denom(sympy.factor(threshold)))
        bases = [pole.as_base_exp()[0] for pole in poles]
        converges = [base > 0 for base in bases if base.is_Add and not base.has(sympy.Integral)]
        return sympy.Piecewise((share, sympy.And(*converges, threshold < 1)), (0, True))

    @cached_property
    def critical(self) -> dict[Expr, Expr]:
        """The value of each free constant at which links condense, where a line gives it."""
        excess = sympy.numer(sympy.together(self.threshold - 1))
        if excess.has(sympy.Max):
            return {}
        values = {}
        for symbol in sorted(self.threshold.free_symbols, key=str):
            slope = excess.diff(symbol)
            if symbol.name in self.model.names and slope != 0 and not slope.has(symbol):
                values[symbol] = sympy.expand(-excess.xreplace({symbol: 0}) / slope)
        return values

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
        mu = 1 + excess if end == 1 else sympy.Max(1, excess)
        return sympy.cancel(side.flux * side.scale * mu)


def _require_few_values(side: Side) -> None:
    for law in (side.first, side.second):
        if law.listed_values > _MOST_ATOMS:
            raise ValueError(
                f"A derivation is limited to {_MOST_ATOMS} distinct values, but got "
                f"{law.listed_values:,}. Use unknown() for that law here, and solve for numbers."
            )


def _simplest(expr: Expr) -> Expr:
    return min(sympy.expand(expr), sympy.factor(expr), expr, key=sympy.count_ops)


def _tidy_log(argument: Expr) -> Expr:
    return sympy.log(sympy.cancel(argument) if argument.is_rational_function() else argument)


def _is_small_beta(expr: Expr) -> bool:
    """Whether it is a beta function that reads better as the fraction that it equals."""
    return isinstance(expr, sympy.beta) and all(
        argument.is_Integer and argument < _LARGEST_BETA_ARGUMENT for argument in expr.args
    )
