"""How the theory refuses a model. A number that it cannot vouch for is an `AccuracyError`."""


class NoStationaryLaw(ValueError):
    """The model's degree distribution tends to no limit, or to none that we have a theory for."""


def no_theory(what: str) -> NoStationaryLaw:
    """The error for a case that can only be simulated."""
    return NoStationaryLaw(f"There is no theory for {what}. Use sweep to simulate it.")
