"""The commands `solve` and `derive`."""

from typing import Annotated

from cyclopts import Parameter

from ..options import Count, Format, ModelText, Vary
from ..output import print_as, show
from ..varying import varied

RootDigits = Annotated[Count, Parameter(help="Significant digits of a root with no closed form.")]


def solve(
    model: ModelText,
    /,
    *,
    vary: Vary = None,
    n: Count = None,
    digits: Count = None,
    format: Format = "table",
) -> None:
    """Solve a model's theory: its reduced moment, exponent and phase.

    Examples:

      netgrowth solve "multiplicative(zeta=uniform(0,1))"
      netgrowth solve "multiplicative(zeta=power(a))" --vary a=0.5,1,2 --format latex

    Parameters
    ----------
    n
        The number of nodes. Without it, the solution is the limit of a large network.
    digits
        Significant digits, up to 500.
    """
    from ... import theory

    if vary or format != "table":
        show(theory.rows(model, varied(vary), n, digits), format)
    else:
        print(theory.solve(model, n, digits))


def derive(model: ModelText, /, *, digits: RootDigits = None, format: Format = "table") -> None:
    """Derive a model's theory in symbols, step by step.

    Examples:

      netgrowth derive "additive(eta=eta, links=l)"
      netgrowth derive "multiplicative(zeta=beta(1,b))" --format latex
    """
    from ... import theory

    derivation = theory.derive(model)
    if format == "table":
        print(derivation.summary(digits))
    elif format == "markdown":
        print_as(derivation.markdown(digits), format)
    elif format == "latex":
        print_as(derivation.latex(digits), format)
    else:
        rows = [
            {"step": step.title, "left": equation.lhs, "right": equation.rhs}
            for step in derivation.rounded_steps(digits)
            for equation in step.equations
        ]
        show(rows, format)
