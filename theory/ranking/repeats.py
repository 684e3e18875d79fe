"""What redrawing does to the top places, which are drawn again and again.

A newcomer draws until it has ℓ distinct targets. Here its draws are a Poisson process of rate 1, so
that different nodes are drawn independently, and a *time* is a mean number of draws. Integrals over
time are by the trapezoid rule in its logarithm.
"""

import math

import numpy as np

_PLACES = 20_000  # that are tried for repeats, in a large network
_RARE = 1e-6  # a chance that is too small to matter
_MOST_BOOSTED = 16  # places
_MANY_LINKS = 12  # beyond which the number of draws hardly varies
_OFTEN_DRAWN = 0.01
_LOG_TIME_STEP = 0.08


def share_of_random_ranking(alpha: float, beta: float, links: int) -> float:
    """The share of links that follow a fresh random ranking, in a large network.

    For α > 1 the top places keep a finite share of the draws, so they repeat, and a redraw may go
    to quality. Quality then gets (1 − β)·E[time to ℓ distinct nodes].
    """
    from scipy.special import zeta

    if alpha <= 1 or links == 1 or beta in (0, 1):
        return beta
    step = 0.3 / math.sqrt(links + 4)  # the time's relative spread falls as 1/√ℓ
    longest = (4 * links + 40) / (1 - beta)  # by then quality alone has found ℓ nodes
    times = np.exp(np.arange(-30, math.log(longest), step))
    rates = beta * np.arange(1, _PLACES + 1.0) ** -alpha / zeta(alpha)
    rates = rates[rates * times[-1] > _RARE]  # the others never repeat, like quality's own draws
    drawing = _still_drawing(rates, (1 - rates.sum()) * times, times, links)
    return 1 - (1 - beta) * step * float(drawing @ times) / links


def boosts(chances: np.ndarray, sizes: np.ndarray, links: int) -> np.ndarray:
    """The factor on each band's chance p that makes 1 − exp(−x·p) exact for the top places.

    The number of draws that ℓ distinct targets take is random, and x stands for its mean. That is
    poor where a few places are drawn again and again, unless there are many links. `sizes` are the
    numbers of places in the bands.
    """
    factors = np.ones(len(chances))
    single_places = int(np.cumprod(sizes == 1).sum())
    count = min(_MOST_BOOSTED, single_places)
    top = chances[:count]
    if links > _MANY_LINKS or not top[0] > _OFTEN_DRAWN:
        return factors

    by_ranking = chances @ sizes
    by_quality = 1 - by_ranking if by_ranking < 1 - 1e-12 else 0.0
    slowest = max(by_quality, chances[min(links, len(chances) - 1)], 1e-200)
    times = np.exp(np.arange(-20, math.log(200 / slowest), _LOG_TIME_STEP))
    others = by_quality * times - sizes[count:] @ np.expm1(-np.outer(chances[count:], times))
    mean_draws = _LOG_TIME_STEP * _still_drawing(top, others, times, links) @ times
    for place, chance in enumerate(top):
        waiting = _still_drawing(np.delete(top, place), others, times, links)
        linked = _LOG_TIME_STEP * (chance * np.exp(-chance * times) * waiting) @ times
        if _RARE < linked < 1 - _RARE:
            factors[place] = -math.log1p(-linked) / (mean_draws * chance)
    return factors


def _still_drawing(
    rates: np.ndarray, others: np.ndarray, times: np.ndarray, links: int
) -> np.ndarray:
    """The chance of fewer than ℓ distinct targets by each time.

    `rates` are those of the nodes that may repeat, and `others` the mean number of the rest.
    """
    from scipy.special import gammaln, xlogy

    targets = np.arange(links)[:, None]
    chances = np.exp(xlogy(targets, others) - others - gammaln(targets + 1))
    for rate in rates:
        moved = chances * -np.expm1(-rate * times)
        chances -= moved
        chances[1:] += moved[:-1]
    return chances.sum(axis=0)
