"""Plain passes over the links, which NumPy could make only by sorting."""

import numpy as np

from ..bits import U
from ..compiler import loop


@loop
def count_received(chosen: np.ndarray, totals: np.ndarray, received: np.ndarray) -> None:
    """Fill in `received` by link: how often its node was chosen before. Add to `totals` by node."""
    for link in range(len(chosen)):
        node = U(chosen[link])
        received[link] = totals[node]
        totals[node] += 1


@loop
def mark_repeats(
    newer: np.ndarray, older: np.ndarray, last_linker: np.ndarray, is_repeat: np.ndarray
) -> None:
    """Mark each link that has come before, where the links are in order of their `newer` end.

    `last_linker` is working room by node, and starts at −1.
    """
    for link in range(len(newer)):
        node = U(older[link])
        is_repeat[link] = last_linker[node] == newer[link]
        last_linker[node] = newer[link]


@loop
def classify(values: np.ndarray, edges: np.ndarray, classes: np.ndarray) -> None:
    """Fill in each value's class: the last of the rising `edges` that it reaches, or the first."""
    for i in range(len(values)):
        reached = 0
        for edge in range(1, len(edges)):
            reached += values[i] >= edges[U(edge)]  # without a branch
        classes[i] = reached


@loop
def recall(
    chosen: np.ndarray,
    starts: np.ndarray,
    spells: np.ndarray,
    asked: np.ndarray,
    by_node: np.ndarray,
    by_link: np.ndarray,
) -> None:
    """Look up what some nodes had received when a spell began.

    Parameters
    ----------
    chosen, starts : ndarray
    spells : ndarray
        The step with which each spell begins, and then the number of steps.
    asked : ndarray
        Rows of nodes, with a column for each link.
    by_node : ndarray
        A row for each node, which is kept up to date: its degree, and the step of its last link.
    by_link : ndarray
        Those two for each entry of `asked`, filled in.
    """
    for spell in range(len(spells) - 1):
        first_step = spells[spell]
        next_spell = spells[spell + 1]
        for row in range(len(asked)):
            for link in range(starts[first_step], starts[next_spell]):
                node = U(asked[row, link])
                by_link[0, row, link] = by_node[node, 0]
                by_link[1, row, link] = by_node[node, 1]
        for step in range(first_step, next_spell):
            for link in range(starts[step], starts[step + 1]):
                by_node[U(chosen[link]), 0] += 1
                by_node[U(chosen[link]), 1] = step
