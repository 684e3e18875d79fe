"""A *side*: one kind of degree, on which a node that has received r links has the rate ζr + η.

An undirected model has one side. A directed one has two, for indegree and for outdegree.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import sympy
from sympy import Expr

from ...models import AccuracyError, Law
from ...models.laws import Fixed, law
from ..population import JointLaw

#: A node's *offset* is the degree with which it arrives. This symbol stands for it in η.
OFFSET: Expr = sympy.Symbol("_offset")

_NO_OFFSET = Fixed(0)
_MOST_OFFSETS = 500  # each may need a degree law of its own


class Cohort(NamedTuple):
    """The nodes that arrive with one degree: their probability, that degree, and their side."""

    weight: Expr
    offset: Expr
    side: "Side"


@dataclass(frozen=True, kw_only=True)
class Side(JointLaw):
    """A joint law of (ζ, η), with the nodes and the links that each step brings.

    Attributes
    ----------
    first, second : Law
        ζ and η, of which the second may depend on the first.
    first_name, second_name : str
        What the model calls the two. A constant ζ that nothing refers to needs no name.
    tied : bool
        If true, the first is some other fitness, and ζ and η both equal the second.
    flux, arrivals : Expr
        The links and the nodes that a step adds. The reduced moment is flux × μ.
    offsets : Law
        The degree with which a node arrives.
    eta_by_offset : Expr or None
        η in terms of that degree, `OFFSET`, where it depends on it. `second` is then its mean.
    scale : Expr
        A factor on every rate, which changes only the reduced moment.
    """

    flux: Expr
    arrivals: Expr = sympy.S.One
    offsets: Law = _NO_OFFSET
    eta_by_offset: Expr | None = None
    scale: Expr = sympy.S.One

    @property
    def links(self) -> Expr:
        """ℓ, the links per node."""
        return self.flux / self.arrivals

    @property
    def unknown(self) -> bool:
        """Whether a law is left open."""
        return super().unknown or self.offsets.unknown

    def cohorts(self) -> Iterator[Cohort]:
        """The nodes, split by the degree with which they arrive."""
        if len(self.offsets.atoms) > _MOST_OFFSETS:
            raise AccuracyError(
                f"A degree law is limited to {_MOST_OFFSETS} values of links. Truncate their law."
            )
        for weight, offset in self.offsets.atoms:
            eta = self.second
            if self.eta_by_offset is not None:
                eta = Fixed(self.eta_by_offset.xreplace({OFFSET: offset}))
            side = replace(self, second=eta, offsets=Fixed(offset), eta_by_offset=None)
            yield Cohort(weight, offset, side)


def linked_side(
    zeta: Law,
    eta: Law | Expr,
    links: Any,
    *,
    zeta_name: str | None = None,
    scale: Expr = sympy.S.One,
) -> Side:
    """The side of a model in which each step adds one node, which arrives with its links.

    Parameters
    ----------
    zeta : Law
    eta : Law or Expr
        An expression may hold the symbol `zeta_name`, and be linear in `OFFSET`.
    links : int or Law
    zeta_name : str, optional
        What the model calls ζ. A constant needs no name.
    scale : Expr
        A factor on every rate.
    """
    offsets = law(links)
    mean_links = sympy.Symbol("lbar") if offsets.unknown else offsets.mean
    if isinstance(eta, Law):
        second = eta
        eta_by_offset = None
    else:
        second = Fixed(eta.xreplace({OFFSET: mean_links}))
        eta_by_offset = eta
    return Side(
        zeta,
        second,
        zeta_name,
        flux=mean_links,
        offsets=offsets,
        eta_by_offset=eta_by_offset,
        scale=scale,
    )
