"""The sampler of the ranking model."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from ...models import Custom, Indegree, Promoted, Random, Ranking, Rescaled
from ..growth import Plan, draw_values, mean_links, require_memory, sampler
from ..network import Network
from ..parallel import slices
from ..scoring import Scorer, SoFar, ask, base_of
from ..streams import Purpose, Seed, generator, kernel_state
from .openings import lay_links, own_links, ring, waits

EVERY_STEP_UNTIL = 100
_NEVER = 2**62


def _place_ladder(alpha: float, n: int) -> Any:
    from ..compiled.ranking import new_ladder

    # Sums from the bottom up stay accurate when the top places are left out.
    tails = np.cumsum(np.arange(n, 0, -1.0) ** -alpha)[::-1]
    return new_ladder(np.append(-tails, 0))


_small_place_ladder = lru_cache(maxsize=32)(_place_ladder)


def _removals(model: Ranking, plan: Plan, first: int) -> np.ndarray | None:
    """For each node, the number of nodes that have arrived when it is removed."""
    earlier = plan.start.removed_at if plan.start else None
    if not model.removal and earlier is None:
        return None
    rng, when = generator(plan.link_seed, Purpose.SCHEDULE), np.full(plan.n, np.inf)
    if model.removal:
        when = np.maximum(np.arange(1, plan.n + 1), first) + waits(rng, plan.n, model.removal)
    if earlier is not None:
        when[:first] = np.where(earlier[:first] < first, earlier[:first], when[:first])
    return when


class _UserRanker:
    """Calls the user's function, and writes its order on the board."""

    def __init__(
        self, ranker: Custom, edges: np.ndarray, removed_at: Any, n: int, seed: Seed
    ) -> None:
        self.ranker, self.edges, self.removed_at = ranker, edges, removed_at
        self.function = ranker.fresh()
        self.rng, self.indegree, self.counted = generator(seed, Purpose.RANKER), np.zeros(n, int), 0

    def scores(self, t: int, links: int, removals_until: int) -> tuple[np.ndarray, np.ndarray]:
        np.add.at(self.indegree, self.edges[self.counted : links, 1], 1)
        self.counted = links
        active = (
            np.ones(t, bool) if self.removed_at is None else self.removed_at[:t] > removals_until
        )
        so_far = SoFar(t, self.edges[:links], self.indegree[:t].copy(), active)
        return ask(self.function, so_far, self.rng, self.ranker), active

    def rank(self, board: Any, t: int, links: int) -> None:
        scores, active = self.scores(t, links, t)
        nodes = np.flatnonzero(active)
        scores = scores[nodes]
        rising = np.argsort(scores)
        steps = np.append(True, scores[rising[1:]] != scores[rising[:-1]])[: len(nodes)]
        levels, starts = np.cumsum(steps) - 1, np.flatnonzero(steps)
        board.level[nodes[rising]] = levels
        # Ties go in order of arrival, since the order that argsort leaves depends on the processor.
        board.order[: len(nodes)] = np.sort((len(starts) - levels) << 32 | nodes[rising])
        board.at_least[: len(starts) + 1] = np.append(len(nodes) - starts, 0)
        board.state[0]["ranked"] = len(nodes)


def new_board(ranker: Any, n: int, random: Any, demand: float = 1) -> tuple[Any, Any]:
    """The kernels' board and index for a ranker. `demand` is the share of links that use it."""
    from ..compiled import board, rescaled

    kinds = {
        Indegree: board.INDEGREE,
        Random: board.TIED,
        Rescaled: board.RESCALED,
        Custom: board.GIVEN,
    }
    base = base_of(ranker)
    kind = next(kind for known, kind in kinds.items() if isinstance(base, known))
    kind = board.TIED if not demand and kind != board.GIVEN else kind
    promotion = (ranker.count, ranker.top) if isinstance(ranker, Promoted) else ()
    size: Any = (n, base.window_for(n), demand) if kind == board.RESCALED else (1, 1)
    return board.new_board(kind, n, random, *promotion), rescaled.new_index(*size)


def tied_places(
    model: Ranking, targets: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each link of a given network, the places lo and hi between which its target was tied.

    Second is whether, at each step, a tie among the top places spans a factor of two.
    """
    from ..compiled.ranking import replay

    n, ties = len(starts) - 1, np.empty((2, len(targets)), np.int32)
    board, index = new_board(model.ranker, n, 0)
    board.state[0]["t"], blurred = 1, np.zeros(n, bool)
    for stop in slices(1, n, 1 + 2_000_000 // (50 + index.window)):
        replay(
            (tuple(board), tuple(index)),
            (EVERY_STEP_UNTIL, model.refresh),
            targets,
            starts,
            ties,
            blurred,
            stop,
        )
    return ties, blurred


@sampler.register
def _grow(model: Ranking, plan: Plan) -> Network:
    n, seed, links = plan.n, plan.link_seed, mean_links(model, plan)
    if isinstance(base_of(model.ranker), Rescaled) and links * float(n) ** 2 >= 2**52:
        raise ValueError(
            f"The rescaled ranker is limited to n = {math.sqrt(2**52 / links):.2g} at {links:g} "
            "links, where its sums of squares stay exact. Use a smaller n."
        )
    require_memory(n, n * (170 + 12.0 * links))
    from ..compiled import ranking as kernels
    from ..compiled.tree import new_tree, plant

    opening, values = (
        ring(plan, math.ceil(links - 1e-9), math.ceil(links - 1e-9) + 1),
        draw_values(model, plan),
    )
    first = opening.nodes
    quality = np.broadcast_to(values["quality"], n).copy()
    removed_at = _removals(model, plan, first)
    active, removed, when = np.arange(n), np.zeros(0, np.int64), np.zeros(0, np.int64)
    if removed_at is not None:
        removed = np.flatnonzero(removed_at < n)
        when, removed = np.divmod(np.sort(removed_at[removed].astype(np.int64) * n + removed), n)
        active -= np.bincount(when, minlength=n).cumsum()
    ends, starts = lay_links(
        opening, n, np.minimum(own_links(model, plan, opening, values), active)[first:]
    )

    ageing = model.ageing.at(np.arange(n), "ageing") if model.ageing else np.zeros(0)
    tree, planted = (
        new_tree(quality, ageing),
        np.array([removed_at is not None or bool(model.ageing)]),
    )
    if planted[0]:
        plant(tuple(tree), first)
    demand = float(model.beta) if model.alpha else 0.0
    board, index = new_board(model.ranker, n, kernel_state(seed, Purpose.TARGETS), demand)
    board = board._replace(
        at_least=np.zeros(n + opening.ends.shape[1] + 2, np.int32)
    )  # for repeats
    by_place = (_small_place_ladder if n <= 100_000 else _place_ladder)(float(model.alpha), n)
    by_quality = kernels.new_ladder(np.append(0, quality.cumsum()))
    parts = tuple(map(tuple, (board, index, tree, by_place, by_quality)))
    history = ends[1], starts, removed, np.append(when, _NEVER), planted

    base, state = base_of(model.ranker), board.state[0]
    user = _UserRanker(base, ends.T, removed_at, n, seed) if isinstance(base, Custom) else None
    state["t"], schedule = first, (EVERY_STEP_UNTIL, model.refresh)
    work = math.ceil(links + 0.1) * (
        1 + min(index.window, index.window * 10 // model.refresh + 1) // 20
    )
    for stop in slices(first, n, max(500_000 // work, 1)):
        while (t := int(state["t"])) < stop:
            if user and kernels.due.py_func(t, schedule, state):
                user.rank(board, t, starts[t])
            kernels.run(parts, float(model.beta), schedule, history, stop)
    last = user.scores(n, starts[n], n - 1)[0].copy() if user else None
    scorer = Scorer(model.ranker, n, last)
    return opening.grown(model, plan, ends, values, removed_at=removed_at, scorer=scorer)
