"""How the theory refuses a model. A number that it cannot vouch for is an `AccuracyError`."""


class NoStationaryLaw(ValueError):
    """There is no law to give. It is always one of two kinds: `NoLimit` or `NoTheory`."""


class NoLimit(NoStationaryLaw):
    """There is no such law: the model's degree distribution tends to no limit.

    Examples
    --------
    >>> from netgrowth import theory
    >>> try:
    ...     theory.solve("multiplicative(zeta=exponential(1))")
    ... except theory.NoLimit:
    ...     print("ever fitter nodes take over")
    ever fitter nodes take over
    """


class NoTheory(NoStationaryLaw):
    """There may be such a law, but we cannot compute it. A simulation can still measure it.

    Examples
    --------
    >>> from netgrowth import theory
    >>> try:
    ...     theory.solve("ranking(0.5, 0.7, ranker=rescaled)")
    ... except theory.NoTheory:
    ...     print("only by simulation")
    only by simulation
    """


def no_theory(what: str) -> NoTheory:
    """The error for a case that can only be simulated."""
    return NoTheory(f"There is no theory for {what}. Use sweep to simulate it.")
