"""The ranking model's likelihood, with each node's hidden quality integrated out.

A link to node j at time t has chance p = βφ + (1 − β)·a·q_j/Q_t, where φ is j's share of the
ranking's weight, a its ageing and Q_t the total aged quality. Q_t and the correction C for distinct
targets tie the nodes together, so both are linearised in q about its posterior mean q̄:

    ln L = Σ_t ln C_t(q̄) + Σ_j ln E[exp(−e_j·(q − q̄_j))·Π_{t→j} p(q, Q̄_t)]

The exposure e_j is minus their derivative in q_j. As q̄ depends on itself, it is found by iteration.
ln L is stationary in q̄ and e there, so its gradient in the parameters takes them as fixed.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ....simulate import checkpoint
from ...history import History
from . import node_loops as node_kernels, step_loops as step_kernels
from .ageing import Ageing
from .priors import prior_table
from .step_loops import Links

_MOST_PASSES = 15
_RECALL = 8  # the secants that Anderson's acceleration keeps


class Candidate(NamedTuple):
    """A family of models. A `ranker` of None has α = 0, so that places do not matter.

    `ageing` counts its parameters: none, the decay, or the decay and the bend.
    """

    ranker: str | None
    prior: str
    ageing: int


class Posterior(NamedTuple):
    """What the links say of each node's quality, as `node_kernels.integrate` takes it."""

    share: np.ndarray
    by_target: np.ndarray
    starts: np.ndarray
    exposure: np.ndarray
    table: np.ndarray

    def integrate(self, levels: np.ndarray, inverse: np.ndarray) -> tuple[float, float, np.ndarray]:
        """The nodes' part of ln L, its derivative in the spread, and a value of q for each."""
        found, width = np.empty(len(self.exposure)), node_kernels.WINDOW
        work = np.empty((5, width)), np.empty((3, width), np.float32)
        return *node_kernels.integrate(*self, levels, found, inverse, *work), found

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        """A quality for each node."""
        return self.integrate(rng.random(len(self.exposure)), np.empty(0))[2]


class Evaluation(NamedTuple):
    """ln L at one point, with its gradient in α, β, the spread, the decay and the bend."""

    log_likelihood: float
    error: float  # about how much further passes would add
    gradient: np.ndarray
    state: np.ndarray  # the logarithms of q̄ and of each step's reliance on quality


def _laguerre_rules(most: int) -> np.ndarray:
    """Gauss's s, ln s and ln(w/s^k) for each weight s^k·e^−s. SciPy's own weights overflow."""
    k, i = np.arange(most + 1.0)[:, None, None], np.arange(step_kernels.RULE)
    diagonal, below = np.eye(len(i)), np.eye(len(i), k=-1)
    jacobi = (2 * i + k + 1) * diagonal + np.sqrt((i + 1) * (i + 1 + k)) * below
    nodes, vectors = np.linalg.eigh(jacobi)
    weights = np.log(vectors[:, 0] ** 2) + special.gammaln(k[:, 0] + 1) - k[:, 0] * np.log(nodes)
    return np.stack([nodes, np.log(nodes), weights], axis=1)


class Likelihood:
    """ln L of one history. It reuses its arrays, so threads need one each."""

    def __init__(self, history: History) -> None:
        self.history, n = history, history.n
        self._t, targets = history.sources[history.usable], history.targets[history.usable]
        self.links, most = len(targets), np.bincount(self._t, minlength=n).max()
        self._links = Links(targets, *np.empty((6, self.links)))
        self._starts = np.searchsorted(self._t, np.arange(n + 1))
        self._rules = _laguerre_rules(most)
        self._work = np.empty(most), np.empty((most + 2, step_kernels.RULE))
        starts = np.append(0, np.bincount(targets, minlength=n).cumsum())
        self._by_target = np.argsort(targets, kind="stable"), starts
        self._log_places = np.log(np.arange(1, n + 1))
        self._secants: deque[Any] = deque(maxlen=_RECALL)

    def _rank(self, ranker: str | None, alpha: float) -> None:
        """Set φ, the mean share of the ranking's weight over each target's ties, and dφ/dα."""
        if ranker is None:
            self._links.place[:], self._links.place_slope[:] = 1 / self._t, 0
            return
        weights = np.exp(-alpha * self._log_places)
        tails = np.zeros((2, len(weights) + 1))
        tails[:, -2::-1] = np.array([weights, -weights * self._log_places])[:, ::-1].cumsum(axis=1)
        low, high = self.history.ties(ranker)[0].compress(self.history.usable, axis=1)
        step_kernels.share_places(self._links, self._t, low, high, tails)

    def _pass(self, beta: float, ageing: Ageing, posterior: Posterior, state: Any) -> Any:
        """One update of the state, with how sharply ln L depends on each of its numbers.

        A step owes (1 − β)·τ·reliance of its draws to quality, so reliance is 1 on average.
        """
        checkpoint()
        (quality, reliance), (sums, owed) = (
            np.exp(state),
            np.split(np.zeros((5, len(state[0]))), [3]),
        )
        newest = np.roll(quality, 1)  # no total is less, though a transform's rounding may say so
        totals, *total_slopes = ageing.before(quality, slopes=True)
        totals = np.maximum(totals, newest)
        steps = self._links, self._starts, beta
        height = step_kernels.expose(
            *steps, ageing.by_age, quality, totals, self._rules, sums, *self._work
        )
        draws, chosen, held = (1 - beta) * sums[0], sums[1], sums[2]
        expected, unexpected = ageing.after(np.array([draws, draws * (reliance - 1)]) / totals)
        passed_over = np.maximum(expected - chosen, 0)
        # A node that is nearly always chosen has little to hold its q down, and noise in the
        # reliance would drive it far past where the linearisation holds.
        exposure = posterior.exposure
        exposure[:] = held + passed_over + np.maximum(unexpected, -passed_over / 2)
        marginal, by_spread, mean = posterior.integrate(np.empty(0), self._links.inverse)

        by_alpha, by_beta = step_kernels.differentiate(*steps, quality, owed)
        by_ageing = (ageing.log_slopes * owed[1] - total_slopes * (owed[0] / totals)).sum(axis=1)
        gradient = np.array([by_alpha, by_beta - owed[0].sum() / (1 - beta), by_spread, *by_ageing])
        relied = np.maximum(np.divide(owed[0], draws, out=reliance.copy(), where=draws > 0), 1e-6)
        image = np.log([mean, relied])
        weights = np.sqrt([exposure * np.maximum(mean, quality), draws * relied])
        error = float(np.square((image - state) * weights).sum())
        # The bound is taken at the new means, and less its error, so that a point at which the
        # passes do not settle cannot seem the best.
        rise = np.maximum(ageing.before(mean), np.roll(mean, 1)) / totals
        gains = exposure * quality + draws * reliance * (rise - 1) - owed[0] * np.log(rise)
        return Evaluation(height + marginal + gains.sum() - error, error, gradient, image), weights

    def _prepare(self, candidate: Candidate, values: Any) -> tuple[float, Ageing, Posterior]:
        n, (alpha, beta, spread, decay, bend) = self.history.n, map(float, values)
        self._rank(candidate.ranker, alpha)
        table = prior_table(candidate.prior, spread)
        posterior = Posterior(self._links.share, *self._by_target, np.empty(n), table)
        return beta, Ageing(n, decay, bend, candidate.ageing > 0), posterior

    def _next(self, state: np.ndarray, image: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Anderson's next state. The secants outlast a call, as they change little between two."""
        changes = np.array([(change * weights).ravel() for change, _ in self._secants])
        gram = np.einsum("ik,jk", changes, changes)
        wanted = np.einsum("ik,k", changes, ((image - state) * weights).ravel())
        mix = np.linalg.solve(gram + np.diag(1e-6 * gram.diagonal() + 1e-30), wanted)
        moves = (part * move for part, (_, move) in zip(mix, self._secants, strict=True))
        return image - np.clip(sum(moves), -1, 1)

    def __call__(
        self,
        candidate: Candidate,
        values: Any,
        state: Any = None,
        tolerance: Callable[[Evaluation], float] = lambda _: 1e-5,
    ) -> Evaluation:
        """Evaluate at α, β, the prior's spread, and the decay and the bend of `Ageing`.

        The passes start from `state`, or from q̄ = 1, and end at the error that `tolerance` allows.
        """
        one_pass = partial(self._pass, *self._prepare(candidate, values))
        state = np.zeros((2, self.history.n)) if state is None else state
        (best, weights), damping = one_pass(state), 1.0
        for _ in range(_MOST_PASSES):
            if best.error < tolerance(best) or damping < 0.01:
                break
            residual = best.state - state
            if self._secants:
                trial = self._next(state, best.state, weights)
            else:
                trial = state + damping * residual
            found, new_weights = one_pass(trial)
            rise = found.log_likelihood + found.error - best.log_likelihood - best.error
            if rise > -1 or found.error < best.error:
                self._secants.append((found.state - trial - residual, found.state - best.state))
                state, best, weights, damping = trial, found, new_weights, 1.0
            else:
                damping /= 1 if self._secants else 3
                self._secants.clear()
        return best

    def posterior(self, candidate: Candidate, values: Any, state: Any) -> tuple[Any, Posterior]:
        """Each node's mean quality, and its whole posterior."""
        state = self(candidate, values, state).state
        beta, ageing, posterior = self._prepare(candidate, values)
        mean = np.exp(self._pass(beta, ageing, posterior, state)[0].state[0])
        return mean, posterior._replace(share=posterior.share.copy())
