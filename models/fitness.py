"""The three fitness models of Ergün and Rodgers."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .base import Model
from .domains import Interval, Laws, LinkCounts


@dataclass(frozen=True, eq=False, repr=False)
class Additive(Model, word="additive"):
    r"""Preferential attachment with a random head start (Ergün and Rodgers' model A).

    Growth starts from a complete graph on ℓ + 1 nodes. Each newcomer links to ℓ distinct older
    nodes, drawn one after another in proportion to :math:`r + \eta`, where r counts the links that
    a node has received. The exponent is :math:`2 + \langle\eta\rangle/\ell`, and η = ℓ is the
    Barabási–Albert model.

    Parameters
    ----------
    eta : law
        The additive fitness η > 0.
    links : int or law
        The links ℓ that each newcomer makes.

    References
    ----------
    * G. Ergün and G. J. Rodgers, "Growing random networks with fitness", Physica A 303,
      261–272 (2002). Section II.
    * A.-L. Barabási and R. Albert, "Emergence of scaling in random networks", Science 286,
      509–512 (1999).

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Additive(eta="exponential(2)", links=3)
    additive(eta=exponential(2), links=3)
    """

    eta: Any
    links: Any = 1

    domains: ClassVar = {"eta": Laws(), "links": LinkCounts()}


@dataclass(frozen=True, eq=False, repr=False)
class Multiplicative(Model, word="multiplicative"):
    r"""Preferential attachment at a random rate (Ergün and Rodgers' model B).

    As `Additive`, but a node that has received r links is drawn in proportion to
    :math:`\zeta r + \eta`.

    Parameters
    ----------
    zeta : law
        The multiplicative fitness ζ ≥ 0.
    eta : law, optional
        The additive fitness η > 0. It may depend on ``zeta``. The default is η = ℓζ, the
        Bianconi–Barabási model, in which the rate is ζ times the degree.
    links : int or law
        The links ℓ that each newcomer makes.

    References
    ----------
    * G. Ergün and G. J. Rodgers, "Growing random networks with fitness", Physica A 303,
      261–272 (2002). Section III.
    * G. Bianconi and A.-L. Barabási, "Competition and multiscaling in evolving networks",
      Europhysics Letters 54, 436–442 (2001).

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Multiplicative(zeta="power(2)", eta="uniform(0, zeta)")
    multiplicative(zeta=power(2), eta=uniform(0, zeta), links=1)
    """

    zeta: Any
    eta: Any = None
    links: Any = 1

    variable = "zeta"
    domains: ClassVar = {
        "zeta": Laws(zero_with="eta"),  # under the default η = ℓζ, a ζ of 0 would make η 0 too
        "eta": Laws(depends_on="zeta", optional=True),
        "links": LinkCounts(),
    }

    def complete(self, values: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        if "eta" in values:
            return values
        links = values.get("links", self.links)
        return values | {"eta": links * values["zeta"]}


@dataclass(frozen=True, eq=False, repr=False)
class Directed(Model, word="directed"):
    r"""A directed network in which links join old nodes (Ergün and Rodgers' model C).

    Growth starts from one node. With probability p a step adds an isolated node. Otherwise it adds
    a link, whose target is drawn in proportion to :math:`\alpha(i+1)` and whose source in
    proportion to :math:`\beta(j+1)`, for indegree i and outdegree j. Loops and repeats stay.

    Parameters
    ----------
    p : float
        The share of steps that add a node, in (0, 1).
    alpha, beta : law
        The positive fitnesses for incoming and outgoing links. `beta` may depend on ``alpha``.

    References
    ----------
    * G. Ergün and G. J. Rodgers, "Growing random networks with fitness", Physica A 303,
      261–272 (2002). Section IV.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Directed(p=0.2, alpha="power(2)", beta="alpha")
    directed(p=0.2, alpha=power(2), beta=alpha)
    """

    p: Any
    alpha: Any
    beta: Any

    directed = True
    repeats = True
    variable = "alpha"
    domains: ClassVar = {"p": Interval(0, 1), "alpha": Laws(), "beta": Laws(depends_on="alpha")}
