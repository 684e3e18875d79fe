"""Shadows: what the rule draws for itself at each step of a given network's history."""

import numpy as np

from ..bits import U
from ..compiler import loop
from ..records import Fields, RandomRecord, record_type
from ..tree import Tree, enter, pick, put
from .totals import Changes


class State(RandomRecord):
    """Where the replay stands."""

    entered: int  # the nodes that are in the tree


SHADOW_STATE = record_type(State)


@loop
def draw_shadows(
    changes_fields: Fields,
    tree_fields: Fields,
    states: np.ndarray,
    shadows: np.ndarray,
    begin: int,
    stop: int,
) -> None:
    """Draw as many distinct nodes as each step chose, and then follow the network's own choice.

    Parameters
    ----------
    changes_fields : Changes
    tree_fields : Tree
        It starts empty, with the rates on joining for its weights.
    states : ndarray
        One `State`.
    shadows : ndarray
        By link, and filled in. Where no node is left to draw, it is the link's own node.
    begin, stop : int
        The steps to take.
    """
    starts, chosen, present, _, _, after = Changes(*changes_fields)
    tree = Tree(*tree_fields)
    state: State = states[0]
    for step in range(begin, stop):
        nodes = present[step]
        for node in range(state.entered, nodes):
            enter(tree, node, nodes)
        state.entered = nodes

        for link in range(starts[step], starts[step + 1]):
            node = pick(tree, state, nodes)
            shadows[U(link)] = node if node >= 0 else chosen[U(link)]
            put(tree, shadows[U(link)], 0.0)
        for link in range(starts[step], starts[step + 1]):
            tree.weight[U(chosen[U(link)])] = after[U(link)]
            enter(tree, chosen[U(link)], nodes)
            enter(tree, shadows[U(link)], nodes)


@loop
def add_differences(
    classes: np.ndarray,
    bounds: np.ndarray,
    excess: np.ndarray,
    counts: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Count each class's links and shadows, and sum the square of their difference over spells.

    Parameters
    ----------
    classes : ndarray
        By link: a row for its node's class, and one for its shadow's.
    bounds : ndarray
        The link with which each spell begins, and then the number of links.
    excess : ndarray
        Working room by class, which starts at 0.
    counts : ndarray
        By class, and added to: a row for the links, and one for the shadows.
    squares : ndarray
        By class, and added to: a row for the class alone, and one for it with all above it.
    """
    for spell in range(len(bounds) - 1):
        lowest = len(excess)
        highest = -1
        for link in range(bounds[spell], bounds[spell + 1]):
            real = classes[0, link]
            shadow = classes[1, link]
            counts[0, U(real)] += 1
            counts[1, U(shadow)] += 1
            excess[U(real)] += 1
            excess[U(shadow)] -= 1
            lowest = min(lowest, real, shadow)
            highest = max(highest, real, shadow)
        from_here_up = 0.0
        for index in range(highest, lowest - 1, -1):
            from_here_up += excess[U(index)]
            squares[0, U(index)] += excess[U(index)] ** 2
            squares[1, U(index)] += from_here_up**2
            excess[U(index)] = 0
