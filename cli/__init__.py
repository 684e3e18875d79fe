"""The `netgrowth` command."""

import os
import sys
from collections.abc import Callable, Sequence

from . import status
from .output import safe_printing

HELP = """Growing networks: derive the theory, solve it, simulate it, and check that they agree.

Models:

  additive(eta, links=1)
  multiplicative(zeta, eta=links*zeta, links=1)
  directed(p, alpha, beta)
  ranking(alpha, beta, links=6, ranker=indegree, quality=pareto(2),
          removal=0, refresh=10, ageing=None)
  preferential(kernel, fitness=1, ageing=None, links=1,
               recency=None, window=None)
  bollobas(a, b, delta_in, delta_out)

Rankers:

  indegree   rescaled(window)   promoted(count, top, base)   random

Laws:

  a number   uniform(low, high)   beta(a, b)   power(a)   pareto(shape)
  exponential(mean)   lognormal(mu, sigma)   gamma(shape, scale)
  poisson(rate)   geometric(p)   zipf(a)   zipf(a, top)   1+poisson(2)
  density(6*x*(1-x), 0, 1)   truncate(law, low, high)   unknown()
  a function of one law, such as exp(-power(2)/T)
  {0.2: 0.5, 1: 0.5}   {1: 0.1, uniform(0, 1): 0.9}

A kernel is written in k and ageing in age. links may be a law.
A second fitness may use the first, as in eta=uniform(0, zeta). Any other name is a free constant.
"""
EXAMPLES = """Examples:

  netgrowth solve "multiplicative(zeta=uniform(0,1))"
  netgrowth derive "additive(eta=eta, links=l)"
  netgrowth grow "directed(p=0.2, alpha=power(2), beta=1)" --n 1e6 --out edges.csv
  netgrowth validate "multiplicative(zeta=uniform(0,1))" --plot check.png

Exit status: 0 done or agrees, 1 disagrees, 2 bad input, 3 inconclusive,
70 a fault in netgrowth.
"""


def _version() -> str:
    from ..models.output import package_version

    return package_version()


def commands() -> list[Callable[..., int | None]]:
    """The functions behind the commands."""
    from .verbs import audit, derive, fit, grow, reproduce, scores, solve, sweep, tail, validate

    return [solve, derive, grow, validate, audit, sweep, fit, scores, tail, reproduce]


def _dispatch(arguments: Sequence[str] | None) -> int:
    from cyclopts import App

    app = App(
        name="netgrowth",
        help=HELP,
        help_epilogue=EXAMPLES,
        help_format="plaintext",
        version=_version,
    )
    for command in commands():
        app.command(command, help_epilogue="")
    command, bound, _ = app.parse_args(arguments, print_error=False, exit_on_error=False)
    return command(*bound.args, **bound.kwargs) or status.DONE


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    with safe_printing():
        try:
            try:
                return _dispatch(arguments)
            finally:
                sys.stdout.flush()  # here, a failure to write the results can still be reported
        except (Exception, KeyboardInterrupt) as error:
            return status.report(error)


def run() -> None:
    """The installed command."""
    outcome = main()
    if outcome == status.STOPPED:  # files are whole by now, and a thread may be busy compiling
        os._exit(outcome)
    sys.exit(outcome)
