"""What every derivation offers: a list of steps, and their text, Markdown and LaTeX."""

from abc import abstractmethod
from decimal import Decimal
from typing import NamedTuple

import sympy
from sympy import Expr

from ..models import MAX_DIGITS, whole_number
from ..models.output import Result, breakable, displays, formula, latex_text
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

    def summary(self, digits: int | None = None) -> str:
        blocks = [str(self.model)]
        for number, step in enumerate(self.rounded_steps(digits), 1):
            lines = [f"    {equation.lhs} = {equation.rhs}" for equation in step.equations]
            blocks.append("\n".join([f"{number}. {step.title}. {step.sentence}", *lines]))
        return "\n\n".join(blocks)

    def markdown(self, digits: int | None = None) -> str:
        """The derivation as Markdown, with its equations between $$. `digits` rounds its roots."""
        blocks = [f"`{self.model}`"]
        for number, step in enumerate(self.rounded_steps(digits), 1):
            blocks.append(f"**{number}. {step.title}.** {step.sentence}")
            for equation in step.equations:
                blocks += _with_definitions(equation, "$$\n{}\n$$")
        return "\n\n".join(blocks)

    def latex(self, digits: int | None = None) -> str:
        """The derivation as LaTeX paragraphs, for a plain article that loads amsmath."""
        blocks = [rf"{{\raggedright\texttt{{{breakable(self.model)}}}\par}}"]
        for step in self.rounded_steps(digits):
            lines = [rf"\paragraph{{{latex_text(step.title)}.}} {latex_text(step.sentence)}"]
            for equation in step.equations:
                lines += _with_definitions(equation, r"\[ {} \]")
            blocks.append("\n".join(lines))
        return "\n\n".join([r"\begin{sloppypar}", *blocks, r"\end{sloppypar}"])

    def rounded_steps(self, digits: int | None) -> list[Step]:
        """The steps, with any number that is not exact rounded to at most so many digits."""
        if digits is None:
            return self.steps
        digits = whole_number("digits", digits, 1, MAX_DIGITS)

        def rounded(side: Expr) -> Expr:
            return side.xreplace(
                {number: _rounded(number, digits) for number in side.atoms(sympy.Float)}
            )

        return [
            step._replace(
                equations=tuple(
                    sympy.Eq(rounded(equation.lhs), rounded(equation.rhs), evaluate=False)
                    for equation in step.equations
                )
            )
            for step in self.steps
        ]

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _repr_latex_(self) -> str:
        lines = []
        for step in self.steps:
            lines.append(rf"&\text{{{step.title}}}")
            lines += [rf"&\quad {formula(equation)}" for equation in step.equations]
        return "$$\\begin{aligned}" + " \\\\\n".join(lines) + "\\end{aligned}$$"


def _rounded(number: Expr, digits: int) -> Expr:
    """Never to more digits than it has."""
    decimal = Decimal(str(number))  # SymPy would round in binary first
    digits = min(digits, len(decimal.as_tuple().digits))
    return sympy.Float(f"{decimal:.{digits}g}", digits)


def _with_definitions(equation: Expr, form: str) -> list[str]:
    """An equation's displays in some form, with a word before the parts that it has named."""
    first, *definitions = (form.format(display) for display in displays(equation))
    return [first, "where", *definitions] if definitions else [first]
