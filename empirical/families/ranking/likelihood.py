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

from functools import partial
from typing import NamedTuple

import numpy as np

from ....simulate import checkpoint
from ...history import History
from ...inference import Evaluation, State, Tolerance, Values
from .ageing import Ageing
from .posterior import Posterior
from .priors import Prior
from .settling import Pass, Settler
from .steps import Steps, StepSlopes, StepSums

_LEAST_RELIANCE = 1e-6  # so that it has a logarithm
_DEFAULT_ERROR = 1e-5  # in ln L: far below any difference that matters


class _Setting(NamedTuple):
    """What the parameters' values fix for all the passes of one evaluation."""

    beta: float
    ageing: Ageing
    posterior: Posterior  # each pass overwrites its shares and exposures


class Likelihood:
    """ln L of one history, under one ranker and one prior, and with any ageing.

    It reuses its arrays, so threads need one each.
    """

    def __init__(self, history: History, ranker: str | None, prior: Prior) -> None:
        self._n = history.n
        self._prior = prior
        self._steps = Steps(history, ranker)
        targets = self._steps.links.target
        self._by_target = np.argsort(targets, kind="stable")
        self._target_starts = np.append(0, np.bincount(targets, minlength=history.n).cumsum())
        self._settler = Settler()

    def __call__(
        self, values: Values, state: State = None, tolerance: Tolerance = lambda _: _DEFAULT_ERROR
    ) -> Evaluation:
        """Evaluate at ``beta``, ``spread``, and any of ``alpha``, ``decay`` and ``bend``.

        The passes start from `state`, or from q̄ = 1, and end at the error that `tolerance` allows.
        """
        return self._settle(self._prepare(values), state, tolerance).evaluation

    def posterior(self, values: Values, state: State = None) -> tuple[np.ndarray, Posterior]:
        """Each node's mean quality, and its whole posterior."""
        setting = self._prepare(values)
        settled = self._settle(setting, state, lambda _: _DEFAULT_ERROR)
        # The arrays may hold a trial that was rejected, so one more pass fills them.
        mean_quality, _ = np.exp(self._pass(setting, settled.image).image)
        return mean_quality, setting.posterior._replace(share=setting.posterior.share.copy())

    def _prepare(self, values: Values) -> _Setting:
        self._steps.rank(values.get("alpha", 0.0))
        posterior = Posterior(
            share=self._steps.links.share,
            by_target=self._by_target,
            starts=self._target_starts,
            exposure=np.empty(self._n),
            table=self._prior.table(values["spread"]),
        )
        return _Setting(float(values["beta"]), Ageing(values, self._n), posterior)

    def _settle(self, setting: _Setting, state: State, tolerance: Tolerance) -> Pass:
        if state is None:
            state = np.zeros((2, self._n))
        return self._settler.settle(partial(self._pass, setting), state, tolerance)

    def _pass(self, setting: _Setting, state: np.ndarray) -> Pass:
        """From q̄ and the reliances to the exposures, and from those to new ones."""
        checkpoint()
        beta, ageing, posterior = setting
        quality, reliance = np.exp(state)

        totals, total_slopes = ageing.totals_and_slopes(quality)
        sums = self._steps.expose(beta, ageing.by_age, quality, totals)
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

        gradient = _gradient(setting, slopes, integrals.by_spread, totals, total_slopes)
        return Pass(Evaluation(log_likelihood, gradient, error, image), state, image, weights)


def _exposure(
    ageing: Ageing, sums: StepSums, due: np.ndarray, reliance: np.ndarray, totals: np.ndarray
) -> np.ndarray:
    """Each node's e: from the steps that chose it, those that passed it over, and the reliances."""
    by_step = np.array([due, due * (reliance - 1)]) / totals
    expected, unexpected = ageing.sums_after(by_step)
    passed_over = np.maximum(expected - sums.chosen, 0)
    # A node that is nearly always chosen has little to hold its q down, and noise in the
    # reliance would drive it far past where the linearisation holds.
    unexpected = np.maximum(unexpected, -passed_over / 2)
    return sums.held + passed_over + unexpected


def _gradient(
    setting: _Setting,
    slopes: StepSlopes,
    by_spread: float,
    totals: np.ndarray,
    total_slopes: np.ndarray,
) -> Values:
    """The derivatives of ln L. β and the ageing also act through each unit, (1 − β)·a/Q."""
    through_targets = setting.ageing.log_slopes * slopes.owed_by_age
    through_totals = total_slopes * (slopes.owed_by_step / totals)
    by_decay, by_bend = (through_targets - through_totals).sum(axis=1)
    return {
        "alpha": slopes.by_alpha,
        "beta": slopes.by_beta - slopes.owed_by_step.sum() / (1 - setting.beta),
        "spread": by_spread,
        "decay": by_decay,
        "bend": by_bend,
    }
