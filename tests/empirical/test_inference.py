"""The family contract, on a family that has nothing to do with rankings."""

import math
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from netgrowth import models, simulate
from netgrowth.empirical import inference
from netgrowth.empirical.inference import Evaluation, Family, Logit, Parameter, Surface, Uncertainty

N = 2000


@dataclass(frozen=True, eq=False)
class Geometric(Family):
    """Each newcomer makes k ≥ 1 links with chance p(1 − p)^(k − 1)."""

    links: np.ndarray
    parameters = (Parameter("p", bounds=(0.05, 0.95), scale=Logit(0, 1), domain=(0, 1)),)

    @property
    def observations(self):
        return len(self.links)

    def likelihood(self):
        def evaluate(values, state, tolerance):
            p = values["p"]
            slope = (1 / p - (self.links - 1) / (1 - p)).sum()
            return Evaluation(stats.geom(p).logpmf(self.links).sum(), {"p": slope})

        return evaluate

    def starts(self, likelihood):
        return [{"p": 0.9}]

    def model(self, values):
        return models.Additive(eta=1, links=stats.geom(values["p"]))

    def regrown(self, model, seed):
        # The first nodes have too few others to link to.
        return replace(self, links=simulate.grow(model, N + 100, seed).outdegree[100:])


class Tilted(Geometric):
    """The odd newcomers have p·e^−tilt instead."""

    parameters = (*Geometric.parameters, Parameter("tilt", bounds=(0, 2), stride=0.5))

    def likelihood(self):
        odd = np.arange(len(self.links)) % 2

        def evaluate(values, state, tolerance):
            p = values["p"] * np.exp(-values.get("tilt", 0) * odd)
            by_log_p = 1 - (self.links - 1) * p / (1 - p)
            gradient = {"p": by_log_p.sum() / values["p"], "tilt": -by_log_p @ odd}
            return Evaluation(stats.geom(p).logpmf(self.links).sum(), gradient)

        return evaluate


def draw(p):
    return np.random.default_rng(1).geometric(p, N)


def test_the_optimiser_finds_the_known_maximum():
    links = draw(0.3)
    found = Surface(Geometric(links)).maximise({"p": 0.9}, precision=1e-6)
    p = 1 / links.mean()
    assert found.converged
    assert found.values == pytest.approx({"p": p}, abs=1e-5)
    assert found.log_likelihood == pytest.approx(stats.geom(p).logpmf(links).sum(), abs=1e-5)


def test_a_maximum_beyond_a_bound_is_found_at_the_bound():
    found = Surface(Geometric(draw(0.01))).maximise({"p": 0.9}, precision=1e-6)
    assert found.converged
    assert found.values == pytest.approx({"p": 0.05})


class Slow(Geometric):
    """Its strides are too short to reach the top, and its resamples are its own data."""

    parameters = (replace(Geometric.parameters[0], stride=0.01),)

    def regrown(self, model, seed):
        return self


def test_a_climb_that_runs_out_of_steps_says_so():
    found = Surface(Slow(draw(0.3))).maximise({"p": 0.9}, precision=1e-6)
    assert not found.converged
    assert 0.5 < found.values["p"] < 0.9
    stuck = SimpleNamespace(estimate=found)
    assert inference.bootstrap(stuck, {}, 2, 1, lambda _: None).unconverged == 2


def test_a_held_parameter_stays():
    links = draw(0.3)
    found = Surface(Tilted(links), held={"tilt": 1.0}).maximise({"p": 0.5, "tilt": 0}, 1e-6)
    assert found.values["tilt"] == 1.0
    assert found.values["p"] > 1.2 / links.mean()


@pytest.mark.parametrize(("tilt", "winner"), [(0, Geometric), (0.5, Tilted)])
def test_a_parameter_is_kept_only_if_the_data_need_it(tilt, winner):
    links = draw(0.3 * np.exp(-tilt * (np.arange(N) % 2)))
    best, other = inference.refine(inference.explore([Geometric(links), Tilted(links)]))
    assert type(best.family) is winner
    assert inference.penalised(best) > inference.penalised(other)
    assert best.values.get("tilt", 0) == pytest.approx(tilt, abs=0.1)


def test_the_interval_is_about_as_wide_as_the_known_one():
    (best,) = inference.refine(inference.explore([Geometric(draw(0.3))]))
    uncertainty = Uncertainty(best)
    wald = {"p": uncertainty.interval("p")}
    found = inference.bootstrap(uncertainty, wald, 20, 1, lambda family: family.links.mean())
    low, high = found.intervals["p"]
    known_width = 2 * 1.96 * 0.3 * math.sqrt(0.7 / N)
    assert np.ptp(wald["p"]) == pytest.approx(known_width, rel=0.03)
    assert low < 0.3 < high
    assert 0.95 * known_width < high - low < 1.5 * known_width
    assert np.mean(found.measures) == pytest.approx(1 / best.values["p"], rel=0.02)
    assert found.unconverged == 0


class Censored(Geometric):
    """Counts above 3 are recorded as 3, which its likelihood does not know."""

    def regrown(self, model, seed):
        return replace(self, links=np.minimum(super().regrown(model, seed).links, 3))


def test_resampling_takes_a_large_bias_out():
    (best,) = inference.refine(inference.explore([Censored(np.minimum(draw(0.3), 3))]))
    uncertainty = Uncertainty(best)
    intervals = {"p": uncertainty.interval("p")}
    found = inference.without_bias(uncertainty, intervals, 20, 1, lambda _: None)
    low, high = found.intervals["p"]
    assert intervals["p"][0] > 0.4
    assert low < 0.3 < high < low + 0.08
    assert found.values["p"] == pytest.approx(0.3, abs=0.02)


def test_a_flat_peak_gets_its_interval_from_the_profile():
    links = np.array([1, 1, 1, 2, 1, 4])
    (best,) = inference.refine(inference.explore([Geometric(links)]))
    for end in Uncertainty(best).interval("p"):
        fall = stats.geom(0.6).logpmf(links).sum() - stats.geom(end).logpmf(links).sum()
        assert fall == pytest.approx(1.92, abs=0.15)
