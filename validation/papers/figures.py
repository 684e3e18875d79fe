"""Every figure and table of the two papers, as a caption, a kind of figure and its parameters."""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import panels

PROMOTION = ("promotion_r", "promotion_precision")
DETECTION = ("detection_r", "detection_precision")
DIVERSITY = ("effective_nodes",)
HIGH, LOW = (0.7, 0.8, 0.9), (0.1, 0.3, 0.5)
FOUR = ("indegree", "rescaled", "promoted", "random")
PROMOTIONS = tuple(
    f"promoted({count}, {top})"
    for count, top in ((5, 10), (8, 10), (10, 10), (10, 20), (16, 20), (20, 20))
)
DELTA_BETAS = (0.2, 0.4, 0.6, 0.8)
EXAMPLES = (
    "additive(eta=1)",
    "additive(eta=uniform(0, 4))",
    "multiplicative(zeta=uniform(0, 1), eta=uniform(0, 1))",
    "multiplicative(zeta=uniform(0, 1))",
    "multiplicative(zeta=power(2))",
    "multiplicative(zeta=density(6*x*(1 - x), 0, 1), eta=1)",  # a reconstruction
    "directed(p=0.5, alpha=power(2), beta=power(3))",
    "directed(p=0.7, alpha=power(2), beta=uniform(0, alpha))",  # a coupled law of our own
)
_TOPICS = {PROMOTION: "Quality promotion", DETECTION: "Quality detection", DIVERSITY: "Diversity"}


class Declared(NamedTuple):
    """A figure or table."""

    caption: str
    draw: Callable[..., panels.Drawn] | None
    parameters: tuple[Any, ...] = ()


def _map(links: int, measures: tuple[str, ...]) -> Declared:
    shown = ("rescaled",) if measures == DETECTION else ("indegree", "rescaled")
    caption = f"{_TOPICS[measures]} over α and β, {links} links"
    return Declared(caption, panels.heat_maps, (links, measures, shown))


def _curves(names: list[str], links: int, betas: Any, rankers: Any) -> dict[str, Declared]:
    """Three figures in a row, one on each topic."""
    who = "the four rankers" if rankers == FOUR else "promoted(count, top)"
    return {
        name: Declared(
            f"{topic} under {who}, {links} links", panels.curves, (links, measures, betas, rankers)
        )
        for name, (measures, topic) in zip(names, _TOPICS.items(), strict=True)
    }


def _supplement(first: int, *parameters: Any) -> dict[str, Declared]:
    return _curves([f"zhang-s{first + i}" for i in range(3)], *parameters)


FIGURES = {
    "ergun-1": Declared("The reduced moment m(a)", panels.moment_curve),
    "ergun-examples": Declared("The worked examples", panels.worked_examples, (EXAMPLES,)),
    "zhang-1": _map(6, PROMOTION),
    **_curves(["zhang-2", "zhang-3", "zhang-4"], 6, HIGH, FOUR),
    "zhang-5": Declared("Node removal at α = 0.5, β = 0.7", panels.removal, (0.5, FOUR)),
    "zhang-6": Declared("An observed network under other rankers", None),
    "zhang-s1": Declared("Indegree at α = 1", panels.indegree_laws, ((0.1, 0.5, 0.7, 0.9),)),
    "zhang-s2": _map(3, PROMOTION),
    "zhang-s3": _map(3, DETECTION),
    "zhang-s4": _map(3, DIVERSITY),
    **_supplement(5, 3, HIGH, FOUR),
    **_supplement(8, 3, LOW, FOUR),
    **_supplement(11, 3, HIGH, PROMOTIONS),
    "zhang-s14": _map(6, DETECTION),
    "zhang-s15": _map(6, DIVERSITY),
    **_supplement(16, 6, LOW, FOUR),
    **_supplement(19, 6, HIGH, PROMOTIONS),
    **_supplement(22, 6, HIGH, PROMOTIONS),  # the paper's captions repeat those of S19 to S21
    "zhang-s25": Declared("Node removal at α = 1, β = 0.7", panels.removal, (1, FOUR)),
    "zhang-s26": Declared(
        "Indegree by quality without a ranking", panels.indegree_by_quality, ((0,),)
    ),
    "zhang-s27": Declared(
        "Indegree by quality at α = 1", panels.indegree_by_quality, (DELTA_BETAS,)
    ),
    "zhang-table-s1": Declared("A and δ by age group at α = 1", panels.delta_table, (DELTA_BETAS,)),
}
