"""The ladder: exact draws from any stretch of a list of weights that never change."""

from typing import NamedTuple

import numpy as np

from ..bits import U
from ..compiler import inlined, loop

_LEAST_TOTAL = 1e-280  # keeps the scale finite where every weight is 0


class Ladder(NamedTuple):
    """Cumulative weights, whose total is cut into equal *parts* to shorten the search."""

    rungs: np.ndarray  # item i spans rungs[i] to rungs[i + 1]
    guide: np.ndarray  # by part: the first item that reaches it
    scale: float  # the parts in a unit of weight


def new_ladder(rungs: np.ndarray) -> Ladder:
    """A ladder with about one part for each item."""
    guide = np.empty(len(rungs) + 2, np.int32)
    scale = len(rungs) / max(float(rungs[-1] - rungs[0]), _LEAST_TOTAL)
    _fill_guide(rungs, guide, scale)
    return Ladder(rungs, guide, scale)


@loop
def _fill_guide(rungs: np.ndarray, guide: np.ndarray, scale: float) -> None:
    """Fill in the `guide` of a `Ladder`, from its other two fields.

    A part is found by the same arithmetic as in `climb`, so rounding cannot make the two disagree.
    """
    part = 0
    for item in range(len(rungs) - 1):
        while part <= int((rungs[item + 1] - rungs[0]) * scale):
            guide[part] = item
            part += 1
    guide[part:] = len(rungs) - 2


@inlined
def climb(ladder: Ladder, start: int, stop: int, share: float) -> int:
    """The item at `share` of the way through the weight of items `start` to `stop`."""
    rungs = ladder.rungs
    point = rungs[U(start)] + share * (rungs[U(stop)] - rungs[U(start)])
    part = int((point - rungs[0]) * ladder.scale)
    low = max(min(ladder.guide[U(part)], stop - 1), start)
    size = min(ladder.guide[U(part + 1)], stop - 1) - low + 1
    while size > 2:  # a binary search without a branch, down to its last comparison
        half = size >> 1
        low += half * (rungs[U(low + half)] <= point)
        size -= half
    return low + ((size > 1) & (rungs[U(low + 1)] <= point))
