"""Each node's chance of being one link's target, in a network whose nodes' values are known."""

from functools import singledispatch

import numpy as np
from scipy import stats

from ...models import Additive, Bollobas, Directed, Model, Multiplicative, Preferential, Ranking
from ...simulate import Calendar, Network, scores

_NEWTON_STEPS = 30
_SHORTFALL = 1e-3  # of a step's links, at which its draws are known well enough
_NEARLY_SURE = 1 - 1e-12  # so that missing has a logarithm


@singledispatch
def chances(model: Model, network: Network, link: int) -> np.ndarray:
    """For each node that was present at a link, the chance that it would be the target."""
    raise TypeError(f"There is no forecast for {model.word}.")


@chances.register
def _between_old_nodes(model: Directed | Bollobas, network: Network, link: int) -> np.ndarray:
    links_before, links_after = network.link_counts
    # A node of Bollobás' comes with a link, and cannot be drawn for that one.
    arrived = links_after if isinstance(model, Bollobas) else links_before
    present = np.searchsorted(arrived, link, "right")
    indegree = np.bincount(network.edges[:link, 1], minlength=network.n)[:present]
    if isinstance(model, Directed):
        return _shares(network.value("alpha")[:present] * (indegree + 1))
    to_old_node = float(model.a + model.b)
    return to_old_node * _shares(indegree + float(model.delta_in))


class _Newcomer:
    """What the source of a link saw as it came."""

    def __init__(self, network: Network, link: int) -> None:
        sources, targets = network.edges.T
        self._node = node = sources[link]
        if "time" in network.values:
            calendar = Calendar.of_times(network.value("time"))
        else:
            calendar = Calendar.undated(node + 1)
        self._calendar = calendar
        self.present = present = int(calendar.present[node])
        seen = np.searchsorted(sources, present)
        self._sources = sources[:seen]
        self._targets = targets[:seen]
        self._links = network.outdegree[node]
        self.received = np.bincount(self._targets, minlength=present)
        self.values = {name: column[:present] for name, column in network.columns.items()}

    def ageing(self, model: Preferential | Ranking) -> np.ndarray | float:
        """By node."""
        ticks = self._calendar.ticks
        ages = self._calendar.ages[ticks[self._node] - ticks[: self.present]]
        return model.ageing.raw(ages) if model.ageing else 1.0

    def recent(self, window: float) -> np.ndarray:
        """By node: its links within the window."""
        first = np.searchsorted(self._sources, self._calendar.first_within(window)[self._node])
        return np.bincount(self._targets[first:], minlength=self.present)

    def distinct(self, by_draw: np.ndarray) -> np.ndarray:
        """Each node's share of the step's links, as none gets two.

        The step takes about τ draws, where the chances of being drawn at all add up to its links.
        """
        log_missed = np.log1p(-np.minimum(by_draw, _NEARLY_SURE))
        draws = float(self._links)
        for _ in range(_NEWTON_STEPS):
            missed = np.exp(draws * log_missed)
            shortfall = self._links - (1 - missed).sum()
            if shortfall < _SHORTFALL * self._links:
                break
            draws -= shortfall / (missed * log_missed).sum()
        return _shares(-np.expm1(draws * log_missed))


@chances.register
def _by_linear_rate(model: Additive | Multiplicative, network: Network, link: int) -> np.ndarray:
    saw = _Newcomer(network, link)
    return saw.distinct(_shares(saw.values.get("zeta", 1) * saw.received + saw.values["eta"]))


@chances.register
def _by_kernel(model: Preferential, network: Network, link: int) -> np.ndarray:
    saw = _Newcomer(network, link)
    degree = saw.received
    if model.kernel.argument == "k":
        degree = degree + network.outdegree[: saw.present]
    rates = saw.values["fitness"] * model.kernel.raw(degree) * saw.ageing(model)
    if model.recency:
        rates *= model.recency.raw(saw.recent(float(model.window)))
    return saw.distinct(_shares(rates))


@chances.register
def _by_ranking(model: Ranking, network: Network, link: int) -> np.ndarray:
    saw = _Newcomer(network, link)
    standing = -scores(network.at(saw.present))
    first = stats.rankdata(standing, "min").astype(int) - 1
    last = stats.rankdata(standing, "max").astype(int)
    above = np.append(0, np.cumsum(np.arange(1.0, saw.present + 1) ** -float(model.alpha)))
    by_place = (above[last] - above[first]) / (last - first)  # ties are broken at random
    by_quality = saw.values["quality"] * saw.ageing(model)
    beta = float(model.beta)
    return saw.distinct(beta * _shares(by_place) + (1 - beta) * _shares(by_quality))


def _shares(rates: np.ndarray) -> np.ndarray:
    return rates / rates.sum()
