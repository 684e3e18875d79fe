"""The growth processes, written plainly, and the two exact tests of a sampler against them.

A process says, for the links so far, with what probability each node is drawn next. Sampling from
it, listing all its histories and replaying a network through it need nothing else.
"""

import itertools
from collections import Counter

import numpy as np
from scipy import stats

from netgrowth import models

SIGNIFICANCE = 1e-4  # the suite makes some hundreds of these tests
Z_LIMIT = 4.2


def complete_graph(nodes):
    return [(new, old) for new in range(nodes) for old in range(new)]


def chances(rates, taken):
    weights = np.array(rates, float)
    weights[list(taken)] = 0
    return weights / weights.sum()


def linear_rates(eta, zeta, received, t):
    return zeta[:t] * received[:t] + eta[:t]


def plain_sampler(eta, zeta, links, rng, rates=linear_rates, distinct=True):
    """The targets after the start graph. `rates` and `distinct` are there to plant faults."""
    received, targets = np.zeros(len(eta)), []
    for t in range(links + 1, len(eta)):
        now, taken = rates(eta, zeta, received, t), []
        for _ in range(links):
            taken.append(int(rng.choice(t, p=chances(now, taken if distinct else []))))
        received[list(set(taken))] += 1
        targets += [(t, node) for node in dict.fromkeys(taken)]
    return np.array(targets)


def histories(rates, counts, received, t):
    """Every continuation as (targets, probability). Node t makes `counts[t]` links."""
    if t == len(counts):
        yield (), 1.0
        return

    def step(taken):
        if len(taken) == counts[t]:
            after = received + np.bincount(taken, minlength=len(received))
            yield from histories(rates, counts, after, t + 1)
            return
        for node, chance in enumerate(chances(now, taken)):
            for rest, own in step([*taken, node]) if chance else ():
                yield (node, *rest), chance * own

    now = rates(received, t)
    yield from step([])


def fit_to_enumeration(seen, exact):
    """The p-value of the outcomes `seen` under the `exact` probabilities, rare ones pooled."""
    counts = Counter(seen)
    assert abs(sum(exact.values()) - 1) < 1e-9
    if counts.keys() - exact.keys():
        return 0.0
    expected = np.array(list(exact.values())) * len(seen)
    observed = np.array([counts[outcome] for outcome in exact])
    order = np.argsort(expected)
    group = np.unique(np.cumsum(expected[order]) // 20, return_inverse=True)[1]
    group = np.maximum(group, 1) - 1 if group.max() > 1 else group
    pooled = [np.bincount(group, values[order]) for values in (observed, expected)]
    assert len(pooled[0]) > 1, "this enumeration could not fail"
    return stats.chisquare(*pooled).pvalue


class Replay:
    """Observed less expected statistics of the chosen nodes, which is a martingale."""

    def __init__(self):
        self.excess = self.variance = 0.0
        self.impossible = 0

    def see(self, probabilities, node, *features):
        t = len(probabilities)
        self.impossible += not probabilities[node] > 0
        ages = np.arange(t)[::-1]
        surprise = np.log(np.maximum(probabilities, 1e-9))
        table = np.array(
            [surprise, np.log1p(ages), ages < t / 20, *(f[:t] for f in features)], float
        )
        mean = table @ probabilities
        self.excess += table[:, node] - mean
        self.variance += (table - mean[:, None]) ** 2 @ probabilities

    @property
    def z(self):
        """The largest z-score. The added 1 keeps a rare event from counting as a normal one."""
        return np.inf if self.impossible else np.abs(self.excess / np.sqrt(self.variance + 1)).max()


def replay_steps(replay, edges, rates, fitness, start, counts):
    """Replay the links that nodes from `start` on made. Each must have made `counts[t]`."""
    n = len(counts)
    received, last = np.zeros(n), np.full(n, -n)
    for t in range(start, n):
        targets, now = edges[edges[:, 0] == t, 1], rates(received, t)
        replay.impossible += len(targets) != counts[t]
        for i, node in enumerate(targets):
            features = received == 0, last > t * 0.95, fitness > np.median(fitness[:50])
            replay.see(chances(now, targets[:i]), node, *features)
        received[targets] += 1
        last[targets] = t
    return replay


def plain_scores(ranker, k, n):
    """A ranker's scores for the indegrees k, in a network that grows to n nodes."""
    if isinstance(ranker, models.Promoted):
        return plain_scores(ranker.base, k, n)
    if not isinstance(ranker, models.Rescaled):
        return np.array(k, float) * isinstance(ranker, models.Indegree)
    window, scores = ranker.window_for(n), []
    for i in range(len(k)):
        low = max(min(i - window // 2, len(k) - window - 1), 0)
        near = np.array(k[low : low + window + 1])
        scores.append((k[i] - near.mean()) / near.std() if near.std() else 0)
    return np.round(scores, 9)


def log_chance_of_set(chances):
    """That distinct draws give just the nodes with these chances, summed over all their orders."""
    orders = chances[..., list(itertools.permutations(range(chances.shape[-1])))]
    return np.log((orders / (1 - orders.cumsum(axis=-1) + orders)).prod(axis=-1).sum(axis=-1))
