"""The ranking model's likelihood, with each node's hidden quality integrated out.

A link to node j at time t has chance p = βφ + (1 − β)·a·q_j/Q_t, where φ is j's share of the
ranking's weight, a its ageing and Q_t the total aged quality. Q_t and the correction C for distinct
targets tie the nodes together, so both are linearised in q about its posterior mean q̄:

    ln L = Σ_t ln C_t(q̄) + Σ_j ln E[exp(−e_j·(q − q̄_j))·Π_{t→j} p(q, Q̄_t)]

The *exposure* e_j is minus their derivative in q_j. As q̄ depends on itself, it is found by
iteration. ln L is stationary in q̄ and e there, so its gradient in the parameters takes them as
fixed.

A step that takes τ draws to find its distinct targets should owe (1 − β)·τ of them to quality. Its
*reliance* is what it does owe over that, and so is 1 on average. The iteration's state has two
rows: ln q̄ by node, and the logarithm of the reliance by step. A *pass* updates it once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....models import Ranking
from ....simulate import checkpoint
from ...compiled.ranking_nodes import PRIOR, QUALITY
from ...histories import Citations
from ...inference import (
    Evaluation,
    IteratedLikelihood,
    Linearised,
    Parameter,
    Part,
    Pass,
    State,
    Values,
    summed,
)
from ..growth import Hidden
from .ageing import Ageing
from .posterior import Posterior
from .priors import Prior
from .steps import Steps, StepSlopes, StepSums

BETA_BOUNDS = 1e-6, 1 - 1e-6  # at 0 or 1, one kind of link would be impossible
_LEAST_RELIANCE = 1e-6  # so that it has a logarithm


class Shape(NamedTuple):
    """A ranking model, in the parts that its likelihood takes.

    Attributes
    ----------
    ranked_by : Ranking or None
        A model with its ranker and its refresh. None means that α = 0.
    alpha, beta : Part
    prior : Prior
    log_ageing : Part
        ln a by gap, or an empty array for no ageing.
    """

    ranked_by: Ranking | None
    alpha: Part
    beta: Part
    prior: Prior
    log_ageing: Part


class _Setting(NamedTuple):
    """What the parameters' values fix for all the passes of one evaluation."""

    beta: float
    ageing: Ageing
    posterior: Posterior  # each pass overwrites its shares and exposures
    parts: list[Linearised]  # α, β, the prior's table and ln a


class Likelihood(IteratedLikelihood[_Setting]):
    """ln L of one history under ranking models of one shape."""

    def __init__(self, history: Citations, shape: Shape, parameters: Sequence[Parameter]) -> None:
        self._n = history.n
        self._calendar = history.calendar
        self._shape = shape
        self._parameters = parameters
        self._steps = Steps(history, shape.ranked_by)
        targets = self._steps.links.target
        self._by_target = np.argsort(targets, kind="stable")
        self._target_starts = np.append(0, np.bincount(targets, minlength=history.n).cumsum())
        super().__init__()

    def posterior(self, values: Values, state: State = None) -> tuple[np.ndarray, Posterior]:
        """Each node's mean quality, and its whole posterior, where the prior's mean is 1."""
        setting, settled = self._at_fixed_point(values, state)
        mean_quality, _ = np.exp(settled)
        return mean_quality, setting.posterior._replace(share=setting.posterior.share.copy())

    def hidden(self, values: Values, state: State) -> Hidden:
        """The same, on the scale of the model's law."""
        means, posterior = self.posterior(values, state)
        scale = self._shape.prior.tabulated(values).mean
        return Hidden(
            {"quality": scale * means},
            lambda levels: {"quality": scale * posterior.quantiles(levels)},
        )

    def _prepare(self, values: Values) -> _Setting:
        shape = self._shape
        prior = shape.prior.tabulated(values)
        parts = [
            part.linearised(values, self._parameters)
            for part in (shape.alpha, shape.beta, prior.table, shape.log_ageing)
        ]
        alpha, beta, table, log_ageing = (part.array for part in parts)
        self._steps.rank(float(alpha))
        posterior = Posterior(
            share=self._steps.links.share,
            by_target=self._by_target,
            starts=self._target_starts,
            exposure=np.empty(self._n),
            table=np.array([table[QUALITY], np.exp(table[PRIOR])]),
            is_smooth=prior.is_smooth,
        )
        ageing = Ageing(self._calendar, log_ageing)
        return _Setting(float(np.clip(beta, *BETA_BOUNDS)), ageing, posterior, parts)

    def _start(self, setting: _Setting, state: State) -> np.ndarray:
        shape = 2, self._n
        return np.zeros(shape) if state is None or state.shape != shape else state

    def _pass(self, setting: _Setting, state: np.ndarray) -> Pass:
        """From q̄ and the reliances to the exposures, and from those to new ones."""
        checkpoint()
        beta, ageing, posterior, _ = setting
        quality, reliance = np.exp(state)

        totals = ageing.totals(quality)
        sums = self._steps.expose(beta, ageing.by_gap, quality, totals)
        due = (1 - beta) * sums.draws  # by step, the draws that it should owe to quality
        exposure = posterior.exposure
        exposure[:] = _exposure(ageing, sums, due, reliance, totals)
        integrals = posterior.integrate(self._steps.links.inverse)
        slopes = self._steps.differentiate(beta, quality)

        new_quality = integrals.quality
        new_reliance = np.divide(slopes.owed_by_step, due, out=reliance.copy(), where=due > 0)
        new_reliance = np.maximum(new_reliance, _LEAST_RELIANCE)
        image = np.log([new_quality, new_reliance])
        weights = np.sqrt([exposure * np.maximum(new_quality, quality), due * new_reliance])
        error = float(np.square((image - state) * weights).sum())

        # ln L is taken at the new means, and less its error, so that a point at which the passes
        # do not settle cannot seem the best.
        rise = ageing.totals(new_quality) / totals
        gains = exposure * quality + due * reliance * (rise - 1)
        gains -= slopes.owed_by_step * np.log(rise)
        log_likelihood = sums.log_likelihood + integrals.log_likelihood + gains.sum() - error

        gradient = _gradient(setting, slopes, integrals.slopes, quality, totals)
        return Pass(Evaluation(log_likelihood, gradient, error, image), state, image, weights)


def _exposure(
    ageing: Ageing, sums: StepSums, due: np.ndarray, reliance: np.ndarray, totals: np.ndarray
) -> np.ndarray:
    """Each node's e: from the steps that chose it, those that passed it over, and the reliances."""
    by_step = np.array([due, due * (reliance - 1)]) / totals
    expected, unexpected = map(ageing.sums_after, by_step)
    passed_over = np.maximum(expected - sums.chosen, 0)
    # A node that is nearly always chosen has little to hold its q down, and noise in the
    # reliance would drive it far past where the linearisation holds.
    unexpected = np.maximum(unexpected, -passed_over / 2)
    return sums.held + passed_over + unexpected


def _gradient(
    setting: _Setting,
    slopes: StepSlopes,
    by_table: np.ndarray,
    quality: np.ndarray,
    totals: np.ndarray,
) -> Values:
    """The derivatives of ln L. β and the ageing also act through each unit, (1 − β)·a/Q."""
    alpha, beta, table, log_ageing = setting.parts
    by_beta = slopes.by_beta - slopes.owed_by_step.sum() / (1 - setting.beta)
    gradients = [alpha.chain(slopes.by_alpha), beta.chain(by_beta), table.chain(by_table)]
    if log_ageing.slopes:
        through_totals = setting.ageing.sums_by_gap(slopes.owed_by_step / totals, quality)
        gradients.append(log_ageing.chain(slopes.owed_by_gap - through_totals))
    return summed(gradients)
