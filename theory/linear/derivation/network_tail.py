"""The tail of a whole network in symbols: which of the `tail_cases` holds."""

import math
from dataclasses import replace
from functools import cached_property

import sympy
from sympy import Expr

from ....models import AccuracyError
from ....models.laws import Fixed
from ...population import SAME_POWER
from ...symbolic import DensityPower, fresh, second_density_powers
from ...values import Tail
from ..moment import Root
from ..tail import exponent_of
from .symbolic_side import SymbolicSide
from .tail_cases import from_both, from_eta, from_fittest


class NetworkTail:
    """The tail on one side. It is that of the fittest nodes, unless η's own is heavier."""

    def __init__(self, symbolic: SymbolicSide) -> None:
        self._symbolic = symbolic
        self._side = symbolic.side
        self._root = symbolic.root  # a model with no stationary law is refused here

    @cached_property
    def _fittest_exponent(self) -> Expr:
        """1 + μ/ζ*."""
        symbolic = self._symbolic
        if symbolic.top == 0:
            return sympy.oo
        return symbolic.solved_exponent(1 + symbolic.mu / symbolic.top)

    def _fittest_exponent_at(self, root: Root) -> float:
        return 1 + root.mu / float(self._side.top) if self._side.top else math.inf

    @cached_property
    def heavy_eta(self) -> DensityPower | None:
        """η's heaviest tail, unless it is known to be lighter than the fittest nodes' tail."""
        tails = second_density_powers(self._side)
        power = sympy.Min(*(tail.power for tail in tails))
        if self._root and (tails or self._side.top):
            numerical = exponent_of(self._side, self._root.mu)
            fittest = self._fittest_exponent_at(self._root)
            if abs(min(fittest, float(power)) - numerical) > SAME_POWER:
                raise AccuracyError(f"The tail of eta has no closed form. solve gives {numerical}.")
            if float(power) > fittest + SAME_POWER:
                return None
        if not tails:
            return None
        constants = [tail.constant for tail in tails if tail.power == power]
        known = constants and None not in constants
        return DensityPower(power, sympy.Add(*constants) if known else None)

    @cached_property
    def exponent(self) -> Expr:
        """γ."""
        if self.heavy_eta is None:
            return self._fittest_exponent
        if self._root:
            return self.heavy_eta.power
        return sympy.Min(self.heavy_eta.power, self._fittest_exponent)

    @cached_property
    def form(self) -> Tail[Expr]:
        """The large-k form."""
        if self.exponent == sympy.oo:
            return self._symbolic.chain.tail
        if self._side.unknown:
            return self._for_unknown_law()
        if self.heavy_eta is None:
            return self._from_fittest()
        return self._with_heavy_eta(self.heavy_eta)

    def _for_unknown_law(self) -> Tail[Expr]:
        symbolic = self._symbolic
        if symbolic.zeta == self._side.symbol or self._side.tied:
            # ζ varies, and is taken to have a density c·(ζ* − ζ)^θ at the top.
            theta = fresh("theta", symbolic.model)
            return Tail(self.exponent, theta + 1, fresh("C", symbolic.model))
        constant = symbolic.solved(symbolic.mean(symbolic.chain.tail.constant))
        return Tail(self.exponent, sympy.S.Zero, constant)

    def _with_heavy_eta(self, eta: DensityPower) -> Tail[Expr]:
        symbolic = self._symbolic
        root = self._root
        if root and abs(self._fittest_exponent_at(root) - float(eta.power)) < SAME_POWER:
            return from_both(self._side, eta)
        by_eta = symbolic.solved_tail(from_eta(self._side, symbolic.mu, eta))
        if root or not self._side.top:
            return by_eta

        # With free constants, either tail may be the heavier.
        by_fittest = self._from_fittest()
        eta_wins = eta.power < self._fittest_exponent
        fittest_win = eta.power > self._fittest_exponent
        return Tail(
            self.exponent,
            sympy.Piecewise((by_eta.log_power, eta_wins), (by_fittest.log_power, fittest_win)),
            sympy.Piecewise((by_eta.constant, eta_wins), (by_fittest.constant, fittest_win)),
        )

    def _from_fittest(self) -> Tail[Expr]:
        symbolic = self._symbolic
        eta = fresh("eta", symbolic.model)
        linked = [cohort for cohort in self._side.cohorts() if cohort.side.second != Fixed(0)]
        tails = [from_fittest(cohort.side, symbolic.mu, eta) for cohort in linked]
        shares = [cohort.weight * tail.constant for cohort, tail in zip(linked, tails, strict=True)]
        return symbolic.solved_tail(replace(tails[0], constant=sympy.Add(*shares)))
