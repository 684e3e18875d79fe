"""Every figure and table of the two papers, as a caption and a way to draw it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from . import panels
from .ergun import EXAMPLES
from .runs import DETECTION, DIVERSITY, HIGH_BETAS, LOW_BETAS, PROMOTION, RANKERS, Runs
from .scorecard import scorecard

_PROMOTIONS = tuple(
    f"promoted({count}, {top})"
    for count, top in ((5, 10), (8, 10), (10, 10), (10, 20), (16, 20), (20, 20))
)
_TOPICS = {PROMOTION: "Quality promotion", DETECTION: "Quality detection", DIVERSITY: "Diversity"}


class Entry(NamedTuple):
    """A figure or table. One that needs the user's own data has no `draw`."""

    caption: str
    draw: Callable[[Runs], panels.Drawn] | None


def _map(links: int, measures: tuple[str, ...]) -> Entry:
    # Indegree as a score detects just what it promotes, so it gets no map of its own.
    rankers = ("rescaled",) if measures == DETECTION else ("indegree", "rescaled")
    draw = partial(panels.heat_maps, links=links, measures=measures, rankers=rankers)
    return Entry(f"{_TOPICS[measures]} over α and β, {links} links", draw)


def _curves(
    prefix: str, first: int, links: int, betas: tuple[float, ...], rankers: tuple[str, ...]
) -> dict[str, Entry]:
    """Three figures that are numbered in a row, one on each topic."""
    who = "the four rankers" if rankers == RANKERS else "promoted(count, top)"
    entries = {}
    for number, (measures, topic) in enumerate(_TOPICS.items(), first):
        draw = partial(panels.curves, links=links, measures=measures, betas=betas, rankers=rankers)
        entries[f"{prefix}{number}"] = Entry(f"{topic} under {who}, {links} links", draw)
    return entries


def _removal(alpha: float) -> Entry:
    draw = partial(panels.removal, alpha=alpha, rankers=RANKERS)
    return Entry(f"Node removal at α = {alpha}, β = 0.7", draw)


def _by_quality(caption: str, betas: Sequence[float]) -> Entry:
    return Entry(caption, partial(panels.indegree_by_quality, betas=betas))


FIGURES = {
    "ergun-1": Entry("The reduced moment m(a)", panels.moment_curve),
    "ergun-examples": Entry(
        "The worked examples", partial(panels.worked_examples, examples=EXAMPLES)
    ),
    "zhang-1": _map(6, PROMOTION),
    **_curves("zhang-", 2, 6, HIGH_BETAS, RANKERS),
    "zhang-5": _removal(0.5),
    "zhang-6": Entry("An observed network under other rankers", None),
    "zhang-s1": Entry(
        "Indegree at α = 1", partial(panels.indegree_laws, betas=(0.1, 0.5, 0.7, 0.9))
    ),
    "zhang-s2": _map(3, PROMOTION),
    "zhang-s3": _map(3, DETECTION),
    "zhang-s4": _map(3, DIVERSITY),
    **_curves("zhang-s", 5, 3, HIGH_BETAS, RANKERS),
    **_curves("zhang-s", 8, 3, LOW_BETAS, RANKERS),
    **_curves("zhang-s", 11, 3, HIGH_BETAS, _PROMOTIONS),
    "zhang-s14": _map(6, DETECTION),
    "zhang-s15": _map(6, DIVERSITY),
    **_curves("zhang-s", 16, 6, LOW_BETAS, RANKERS),
    **_curves("zhang-s", 19, 6, HIGH_BETAS, _PROMOTIONS),
    # The paper's captions for these three repeat those of S19 to S21.
    **_curves("zhang-s", 22, 6, HIGH_BETAS, _PROMOTIONS),
    "zhang-s25": _removal(1),
    "zhang-s26": _by_quality("Indegree by quality without a ranking", [0]),
    "zhang-s27": _by_quality("Indegree by quality at α = 1", list(panels.TABLE_S1)),
    "zhang-table-s1": Entry("A and δ by age group at α = 1", panels.delta_table),
    "scorecard": Entry("Each number and claim, against our run", scorecard),
}
