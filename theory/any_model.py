"""What an editor offers for a model in text, whose class is known only when the text is read.

These two classes are only types, and have no instances. Each lists what a result *may* have:
every attribute of the built-in results. `Any` stands for a value or a `Pair`, as the text decides.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sympy import Expr

from .derivation import Derivation
from .linear import LinearLaw
from .solution import Solution


class AnySolution(Solution):
    """The type of ``solve(text)``: all that some solution has.

    The result itself is of the class that `solve` lists for its model, and has only that class's
    attributes. Pass a model object, or use `isinstance`, to have them checked.
    """

    reduced_moment: Any
    mu: Any
    log_gap: Any
    phase: Any
    condensate: Any
    tail: Any
    degree: LinearLaw
    outdegree: LinearLaw
    given: Callable[..., Self]
    joint_pmf: Callable[..., float | np.ndarray]
    correlation: float
    never_linked: float
    mean_indegree: Callable[..., np.ndarray]
    active_nodes: float
    largest_degree: Any
    nu: float
    memory: float

    if TYPE_CHECKING:

        @property
        def exponent(self) -> Any: ...

        @property
        def indegree(self) -> LinearLaw: ...


class AnyDerivation(Derivation):
    """The type of ``derive(text)``: all that some derivation has. See `AnySolution`."""

    moment_equation: Any
    polynomial: Any
    reduced_moment: Any
    tail: Any
    class_tail: Any
    threshold: Any
    condensate: Any
    log_tail: Expr
    critical: Any
    limit: Callable[[str, Any], Any]
    joint_distribution: Expr
    mean_indegree: Expr
    nu: Expr
    clock: Expr

    if TYPE_CHECKING:

        @property
        def rate_equation(self) -> Any: ...

        @property
        def recurrence(self) -> Any: ...

        @property
        def distribution(self) -> Any: ...

        @property
        def exponent(self) -> Any: ...
