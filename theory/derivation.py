"""What every derivation offers: a list of steps, and their text, Markdown and LaTeX."""

from abc import abstractmethod
from typing import NamedTuple

import sympy
from sympy import Expr

from ..models.output import Result, latex_text
from .errors import no_theory
from .values import Pair


class Step(NamedTuple):
    """One step of a derivation: its name, a sentence, and its SymPy equations."""

    title: str
    sentence: str
    equations: tuple[Expr, ...]


class Derivation(Result):
    """The theory of a model in SymPy: what `derive` returns.

    It prints as text, renders in a notebook, and has `markdown` and `latex` for a paper. A *class*
    of nodes is all those with the same fitnesses.

    A subclass sets `model`, supplies `steps`, and overrides whatever else its theory gives. A
    result that it has no theory for raises `NoTheory`.

    See Also
    --------
    FitnessDerivation, TwoSidedDerivation, DirectedDerivation, KernelDerivation, RankingDerivation

    Examples
    --------
    >>> from netgrowth import theory
    >>> derivation = theory.derive("additive(eta=1)")
    >>> derivation.distribution
    4/(k*(k + 1)*(k + 2))
    >>> derivation.steps[0].title
    'Rate equation'
    """

    seed = None

    @property
    @abstractmethod
    def steps(self) -> list[Step]:
        """The steps in order."""

    @property
    def rate_equation(self) -> Expr | Pair[Expr]:
        """dN/dt for the nodes of one class."""
        raise no_theory(f"the rate equation of {self.model}")

    @property
    def recurrence(self) -> Expr | Pair[Expr]:
        """The steady state of the rate equation."""
        raise no_theory(f"the recurrence of {self.model}")

    @property
    def distribution(self) -> Expr | Pair[Expr]:
        """The share of a class's nodes at each degree."""
        raise no_theory(f"the degree law of {self.model}")

    @property
    def exponent(self) -> Expr | Pair[Expr]:
        """γ for the whole network."""
        raise no_theory(f"the exponent of {self.model}")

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
