import numpy as np
from scipy import sparse


def pagerank(so_far, rng):
    sources, targets = so_far.edges.T
    flow = sparse.coo_array((0.5 / so_far.outdegree[sources], (targets, sources)), (so_far.n,) * 2)
    scores = np.ones(so_far.n)
    for _ in range(10):  # the error halves each time
        scores = 1 + flow @ scores
    return scores


class Decayed:
    """A count of links in which each loses half its weight in 500 arrivals."""

    def __init__(self):
        self.scores, self.links = np.zeros(0), 0

    def __call__(self, so_far, rng):
        arrived = so_far.n - len(self.scores)
        self.scores = np.append(self.scores * 0.5 ** (arrived / 500), np.zeros(arrived))
        np.add.at(self.scores, so_far.edges[self.links :, 1], 1)
        self.links = len(so_far.edges)
        return self.scores
