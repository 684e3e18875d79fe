"""Which solution and which derivation each model has."""

from functools import partial, singledispatch

from ..models import Additive, Bollobas, Directed, Model, Multiplicative, Preferential, Ranking
from .ageing import AgeingDerivation, AgeingSolution, FiniteAgeingSolution
from .derivation import Derivation
from .errors import no_theory
from .finite import FiniteSolution
from .kernel import KernelDerivation, KernelSolution
from .linear import (
    BollobasSolution,
    DirectedDerivation,
    DirectedSolution,
    FitnessDerivation,
    FitnessSolution,
    LinearSolution,
    TwoSidedDerivation,
    TwoSidedSolution,
    has_linear_kernel,
    has_sides,
    sides,
)
from .ranking import RankingDerivation, RankingSolution, RemovalSolution
from .scope import in_degree, require_degree_kernel
from .solution import Solution


@singledispatch
def solution_of(model: Model, n: int | None, digits: int | None) -> Solution:
    """A model's solution, for `n` nodes if it has such a theory and for the limit otherwise.

    A new model adds its own with ``solution_of.register(NewModel, make)``, where
    ``make(model, n, digits)`` returns a `Solution`. One that has registered its `sides` need not.
    """
    if not has_sides(model):
        raise TypeError(f"There is no theory for {model.word}.")
    if len(sides(model)) == 1:
        return FitnessSolution(model, n, digits)
    return TwoSidedSolution(model, n, digits)


@singledispatch
def derivation_of(model: Model) -> Derivation:
    """A model's derivation.

    A new model adds its own with ``derivation_of.register(NewModel, make)``, where ``make(model)``
    returns a `Derivation`. One that has registered its `sides` need not.
    """
    if not has_sides(model):
        raise TypeError(f"There is no derivation for {model.word}.")
    if len(sides(model)) == 1:
        return FitnessDerivation(model)
    return TwoSidedDerivation(model)


def solution_at(model: Model, n: int) -> Solution:
    """A model's solution for n nodes. Without a theory of its own, that is from its rates."""
    limit = partial(solution_of, model, None, None)
    if isinstance(model, Preferential) and model.ageing:
        return FiniteAgeingSolution(model, n, limit)
    if isinstance(model, Additive | Multiplicative | Directed | Bollobas | Preferential):
        return FiniteSolution(model, n, limit)
    solution = solution_of(model, n, None)
    if solution.n != n:
        raise no_theory(f"{model.word} at a finite size")
    return solution


def _solve_preferential(model: Preferential, n: int | None, digits: int | None) -> Solution:
    if n is not None:
        require_degree_kernel(model)
    model = in_degree(model)
    if not model.ageing and has_linear_kernel(model):
        return FitnessSolution(model, n, digits)
    if digits:
        raise ValueError(
            "Ageing and non-linear kernels are solved only in floats. Leave out digits."
        )
    return AgeingSolution(model) if model.ageing else KernelSolution(model)


def _derive_preferential(model: Preferential) -> Derivation:
    model = in_degree(model)
    if model.ageing:
        return AgeingDerivation(model)
    return FitnessDerivation(model) if has_linear_kernel(model) else KernelDerivation(model)


def _solve_ranking(model: Ranking, n: int | None, digits: int | None) -> Solution:
    if digits:
        raise ValueError("The ranking model is solved only in floating point. Leave out digits.")
    return RemovalSolution(model, n) if model.removal else RankingSolution(model, n)


LinearSolution._at_size = staticmethod(solution_at)  # it comes later, as it builds on the sides

solution_of.register(Additive, FitnessSolution)
solution_of.register(Multiplicative, FitnessSolution)
solution_of.register(Directed, DirectedSolution)
solution_of.register(Bollobas, BollobasSolution)
solution_of.register(Preferential, _solve_preferential)
solution_of.register(Ranking, _solve_ranking)

derivation_of.register(Additive, FitnessDerivation)
derivation_of.register(Multiplicative, FitnessDerivation)
derivation_of.register(Directed, DirectedDerivation)
derivation_of.register(Bollobas, TwoSidedDerivation)
derivation_of.register(Preferential, _derive_preferential)
derivation_of.register(Ranking, RankingDerivation)
