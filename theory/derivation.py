"""A derivation as a list of checked steps, and its text, Markdown and LaTeX."""

from abc import abstractmethod
from functools import singledispatch
from typing import Any, NamedTuple

import sympy
from sympy import Expr

from ..models import Model, as_model
from ..models.output import Result, latex_text


class Step(NamedTuple):
    """One step of a derivation: its name, a sentence, and its equations."""

    title: str
    sentence: str
    equations: tuple[Expr, ...]


def equals(left: Expr, right: Expr) -> Expr:
    """An equation that SymPy does not try to decide."""
    return sympy.Eq(left, right, evaluate=False)


def verify(step: str, residual: Expr) -> None:
    """Substituting a step's result back must leave nothing."""
    if sympy.expand(sympy.numer(sympy.together(residual)), power_base=False, power_exp=False) != 0:
        raise ArithmeticError(f"The step '{step}' fails its check: {residual} is not 0.")


def gamma(argument: Expr) -> Expr:
    """Γ, which SymPy would work out digit by digit at a large whole or half number."""
    return sympy.gamma(argument, evaluate=not (argument.is_Rational and argument > 50))


def put(expr: Expr, values: dict[Expr, Expr]) -> Expr:
    """Substitute, with the arguments of gamma functions multiplied out and large ones kept."""
    gammas = {
        g: gamma(sympy.expand_mul(g.args[0].xreplace(values))) for g in expr.atoms(sympy.gamma)
    }
    return expr.xreplace(values | gammas)


def fresh(name: str, model: Model) -> Expr:
    """A symbol of ours, renamed if the model has a constant of that name."""
    while name in model.names:
        name += "_0"
    return sympy.Symbol(name)


class Derivation(Result):
    """The theory of a model in SymPy.

    It prints as text, renders in a notebook, and has `markdown` and `latex` for a paper.

    Attributes
    ----------
    rate_equation, recurrence : Eq
        For the nodes of one fitness class, in time and in the steady state.
    distribution : Expr
        Their share at each degree.
    moment_equation : Eq
        The implicit equation for m.
    reduced_moment, exponent : Expr
        In closed form, or in terms of the symbol m where there is none.
    tail : Tail
        The large-k form for the whole network; `class_tail` is that of one class.
    """

    seed = None

    @property
    @abstractmethod
    def steps(self) -> list[Step]:
        """The steps in order."""

    def summary(self) -> str:
        blocks = [str(self.model)]
        for number, step in enumerate(self.steps, 1):
            lines = [f"    {equation.lhs} = {equation.rhs}" for equation in step.equations]
            blocks.append("\n".join([f"{number}. {step.title}. {step.sentence}", *lines]))
        return "\n\n".join(blocks)

    def markdown(self) -> str:
        """The derivation as Markdown, with its equations between $$."""
        blocks = [f"`{self.model}`"]
        for number, step in enumerate(self.steps, 1):
            blocks.append(f"**{number}. {step.title}.** {step.sentence}")
            blocks += [f"$$\n{sympy.latex(equation)}\n$$" for equation in step.equations]
        return "\n\n".join(blocks)

    def latex(self) -> str:
        """The derivation as LaTeX paragraphs, for a document that loads amsmath."""
        blocks = [rf"\noindent\texttt{{{latex_text(self.model)}}}"]
        for step in self.steps:
            lines = [rf"\[ {sympy.latex(equation)} \]" for equation in step.equations]
            opening = rf"\paragraph{{{latex_text(step.title)}.}} {latex_text(step.sentence)}"
            blocks.append("\n".join([opening, *lines]))
        return "\n\n".join(blocks)

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _repr_latex_(self) -> str:
        lines = []
        for step in self.steps:
            lines.append(rf"&\text{{{step.title}}}")
            lines += [rf"&\quad {sympy.latex(equation)}" for equation in step.equations]
        return "$$\\begin{aligned}" + " \\\\\n".join(lines) + "\\end{aligned}$$"


@singledispatch
def derivation_of(model: Model) -> Derivation:
    """Each model registers its derivation here."""
    raise TypeError(f"There is no derivation for {model.word}.")


def derive(model: Model | str) -> Any:
    r"""Derive a model's theory in symbols.

    Each step is computed from the model's rate and the step before, and is checked by
    substitution. The model may hold free constants, and ``unknown()`` laws, which leave
    expectations in the result.

    Returns
    -------
    Derivation
        For a directed model each of its results is a pair ``(incoming, outgoing)``.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.derive("additive(eta=eta, links=l)").exponent
    eta/l + 2
    >>> theory.derive("multiplicative(zeta=uniform(0, 1), eta=uniform(0, 1))").reduced_moment
    1/(1 - exp(-2))
    """
    return derivation_of(as_model(model))
