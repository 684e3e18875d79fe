"""`forecast`: the links that each node can expect, as a fitted network carries on growing."""

import numpy as np
import pandas as pd

from ...models import MAX_NODES, Model, whole_number
from ...simulate import Network, replicate_seed, require_memory, run_all
from ..results import Fit
from .chances import chances

_FUTURES = 200  # so that each end of a 90% interval rests on ten of them
_LOOKS = 2  # at the chances, in each future
_EVEN_TRUST = 1.0  # the links to a node in a future, at which counts and looks are alike good
_TAIL = 0.05  # the chance beyond each end of an interval
_BYTES_PER_NODE = 12 * _FUTURES  # its counts, and a copy to sort


def forecast(fit: Fit, arrivals: int) -> pd.DataFrame:
    """The links that each node will receive while some more nodes arrive.

    The network is carried on 200 times under the fitted model, each time with qualities drawn from
    the posterior. The newcomers come at the pace of the latest nodes and have their outdegrees,
    whose mean drifts as much as it has before.

    Parameters
    ----------
    fit : Fit
    arrivals : int
        The number of nodes to come.

    Returns
    -------
    DataFrame
        A row for each node of the fitted network, in its order: the `expected` links, and a 90%
        interval from `low` to `high`, with both ends included. Where links are rare, the
        expectation comes from the node's chances along those futures, and so is not 0.

    Examples
    --------
    >>> from netgrowth import empirical, simulate
    >>> network = simulate.grow("preferential(k**0.7, links=5)", 1000, rng=1)
    >>> table = empirical.forecast(empirical.fit(network, model="preferential(k**a)", rng=1), 100)
    >>> list(table.columns), len(table), bool(450 < table.expected.sum() < 500)
    (['expected', 'low', 'high'], 1000, True)
    """
    if not isinstance(fit, Fit):
        raise TypeError(f"Expected a Fit, but got {type(fit).__name__}. Use empirical.fit first.")
    history = fit.history
    n = history.n
    arrivals = whole_number("arrivals", arrivals, 1, MAX_NODES - n)
    require_memory(n, n * _BYTES_PER_NODE)

    def one_future(replicate: int) -> tuple[np.ndarray, np.ndarray]:
        seed = replicate_seed(fit.seed, replicate)
        future = history.carry_on(fit.model, seed, fit.draw_values(seed), arrivals)
        targets = future.edges[len(history.targets) :, 1]
        counts = np.bincount(targets, minlength=n)[:n].astype(np.int32)
        # The looks of all the futures together are evenly spread.
        shares = (np.arange(_LOOKS) + (replicate + 0.5) / _FUTURES) / _LOOKS
        expected = _expected(fit.model, future, len(targets), shares)[:n]
        return counts, expected.astype(np.float32)

    counts, expected = zip(*run_all(one_future, range(_FUTURES), "Forecasting"), strict=True)
    low, high = np.quantile(counts, [_TAIL, 1 - _TAIL], axis=0, method="nearest")
    # Counts say more than a few looks do where there are many, and nothing where there are none.
    counted = np.mean(counts, axis=0)
    trust = counted / (counted + _EVEN_TRUST)
    blend = trust * counted + (1 - trust) * np.mean(expected, axis=0, dtype=float)
    columns = {"expected": blend, "low": low, "high": high}
    table = pd.DataFrame({name: history.by_users_node(each) for name, each in columns.items()})
    table.attrs = {"model": str(fit.model), "seed": fit.seed, "arrivals": arrivals}
    return table.rename_axis("node")


def _expected(model: Model, future: Network, new_links: int, shares: np.ndarray) -> np.ndarray:
    """An estimate of each node's new links, from its chance at a few of them.

    A look at the share u is taken u² of the way through, since ageing can make early links count
    for most. Its weight 2u makes up for that.
    """
    expected = np.zeros(future.n)
    for share in shares if new_links else []:
        link = len(future.edges) - new_links + int(share**2 * new_links)
        by_node = chances(model, future, link)
        expected[: len(by_node)] += by_node * (2 * share * new_links / len(shares))
    return expected
