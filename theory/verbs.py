"""`solve` and `derive`."""

from typing import overload

from ..models import (
    MAX_DIGITS,
    MAX_NODES,
    Additive,
    Bollobas,
    Directed,
    Model,
    Multiplicative,
    Preferential,
    Ranking,
    as_model,
    whole_number,
)
from .ageing import AgeingDerivation, AgeingSolution, FiniteAgeingSolution
from .any_model import AnyDerivation, AnySolution
from .derivation import Derivation
from .finite import FiniteSolution
from .kernel import KernelDerivation, KernelSolution
from .linear import (
    BollobasSolution,
    DirectedDerivation,
    DirectedSolution,
    FitnessDerivation,
    FitnessSolution,
    TwoSidedDerivation,
)
from .ranking import RankingDerivation, RankingSolution, RemovalSolution
from .registry import derivation_of, solution_at, solution_of
from .solution import Solution


@overload
def solve(
    model: Additive | Multiplicative, n: None = None, digits: int | None = None
) -> FitnessSolution: ...
@overload
def solve(model: Directed, n: None = None, digits: int | None = None) -> DirectedSolution: ...
@overload
def solve(model: Bollobas, n: None = None, digits: int | None = None) -> BollobasSolution: ...
@overload
def solve(
    model: Preferential, n: None = None, digits: int | None = None
) -> FitnessSolution | KernelSolution | AgeingSolution: ...
@overload
def solve(model: Additive | Multiplicative | Directed | Bollobas, n: int) -> FiniteSolution: ...
@overload
def solve(model: Preferential, n: int) -> FiniteSolution | FiniteAgeingSolution: ...
@overload
def solve(
    model: Ranking, n: int | None = None, digits: int | None = None
) -> RankingSolution | RemovalSolution: ...
@overload
def solve(model: Model, n: int | None = None, digits: int | None = None) -> Solution: ...
@overload
def solve(model: str, n: int | None = None, digits: int | None = None) -> AnySolution: ...
def solve(model: Model | str, n: int | None = None, digits: int | None = None) -> Solution:
    r"""Solve a model's theory in numbers.

    For the fitness models this finds the root :math:`\mu > \zeta^*` of
    :math:`E[\eta/(\mu-\zeta)] = \ell`, or finds that there is none and links condense.

    Parameters
    ----------
    model : Model or str
    n : int, optional
        The number of nodes. Without it, the solution is the limit of a large network.
    digits : int, optional
        Give the scalar results of a linear model to this many digits, up to 500, as SymPy Floats
        computed by mpmath.

    Returns
    -------
    Solution
        Every solution has its degree `laws` by name, its scalar results as a `row`, `notes` and a
        `plot`. The rest depends on its class:

        - `FitnessSolution` for `Additive`, `Multiplicative` and a kernel written as ``a*k + b``;
        - `KernelSolution` for any other kernel, and `AgeingSolution` for any with ageing;
        - `DirectedSolution` for `Directed`, and `BollobasSolution` for `Bollobas`;
        - `RankingSolution` for `Ranking`, or `RemovalSolution` if it removes nodes;
        - `FiniteSolution` for any other model with `n`, or `FiniteAgeingSolution` under ageing.

    Raises
    ------
    NoLimit
        If the degrees tend to no limit.
    NoTheory
        If they may, but we cannot compute it. Both are kinds of `NoStationaryLaw`.
    AccuracyError
        If the result cannot be had to its usual accuracy, which is 1e-10 for a linear model, or to
        `digits`.

    Examples
    --------
    >>> from netgrowth import models, theory
    >>> round(theory.solve(models.Multiplicative(zeta="uniform(0, 1)")).exponent, 10)
    2.2550009749
    """
    model = as_model(model)
    model.require_values()
    if n is not None:
        n = whole_number("n", n, 2, MAX_NODES)
    if digits is not None:
        digits = whole_number("digits", digits, 1, MAX_DIGITS)
    if n is None:
        return solution_of(model, None, digits)
    if digits is not None:
        raise ValueError("The theory at a finite size is only in floats. Leave out digits, or n.")
    return solution_at(model, n)


@overload
def derive(model: Additive | Multiplicative) -> FitnessDerivation: ...
@overload
def derive(model: Directed) -> DirectedDerivation: ...
@overload
def derive(model: Bollobas) -> TwoSidedDerivation: ...
@overload
def derive(model: Preferential) -> FitnessDerivation | KernelDerivation | AgeingDerivation: ...
@overload
def derive(model: Ranking) -> RankingDerivation: ...
@overload
def derive(model: Model) -> Derivation: ...
@overload
def derive(model: str) -> AnyDerivation: ...
def derive(model: Model | str) -> Derivation:
    """Derive a model's theory in symbols.

    Each step is computed from the model's rate and the step before, and is checked by
    substitution.

    Parameters
    ----------
    model : Model or str
        It may hold free constants, and ``unknown()`` laws, which leave expectations in the result.

    Returns
    -------
    Derivation
        Every derivation has its `steps`, and their `markdown` and `latex`. The rest depends on its
        class:

        - `FitnessDerivation` for `Additive`, `Multiplicative` and a kernel written as ``a*k + b``;
        - `KernelDerivation` for any other kernel, and `AgeingDerivation` for any with ageing;
        - `DirectedDerivation` for `Directed`, and `TwoSidedDerivation` for `Bollobas`, in which
          each result is a pair ``(incoming, outgoing)``;
        - `RankingDerivation` for `Ranking`.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.derive("additive(eta=eta, links=l)").exponent
    eta/l + 2
    >>> theory.derive("multiplicative(zeta=uniform(0, 1), eta=uniform(0, 1))").reduced_moment
    1/(1 - exp(-2))
    """
    return derivation_of(as_model(model))
