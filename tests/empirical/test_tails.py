"""The tail fit, against plain sums, igraph's plfit and samples of known laws."""

import pickle

import igraph
import mpmath
import networkx
import numpy as np
import oracle
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from scipy import optimize, special, stats

from netgrowth import empirical, simulate
from netgrowth.simulate.power_laws import PowerLaw


def zipf(exponent, size, seed=1):
    return np.random.default_rng(seed).zipf(exponent, size)


def plain_fit(values, xmin):
    """The exponent and the distance, from SciPy's ζ and a general optimiser."""
    tail = values[values >= xmin]

    def loss(exponent):
        return exponent * np.log(tail).mean() + np.log(special.zeta(exponent, xmin))

    exponent = optimize.minimize_scalar(loss, bounds=(1.01, 100), options={"xatol": 1e-9}).x
    gaps = [
        special.zeta(exponent, k) / special.zeta(exponent, xmin) - np.mean(tail >= k)
        for k in np.unique(tail)
    ]
    return exponent, np.abs(gaps).max()


@pytest.mark.parametrize("xmin", [1, 7, 40, 10**9])
@pytest.mark.parametrize("exponent", [1.03, 2.5, 14, 300])
def test_the_law_is_hurwitzs(exponent, xmin):
    values = np.array([xmin + 1, xmin + 5, 3 * xmin])
    with mpmath.workdps(30):

        def scaled(start):
            """Σ (k/xmin)^−γ."""
            far = start + 2000

            def term(k):
                return (mpmath.mpf(k) / xmin) ** -exponent

            integral = term(far) * far / (exponent - 1)
            rest = mpmath.sumem(term, [far, mpmath.inf], integral=integral)
            return mpmath.fsum(map(term, range(start, far))) + rest

        total = scaled(xmin)
        expected = [float(scaled(int(value)) / total) for value in values]
    assert PowerLaw(float(xmin), float(exponent)).ccdf(values) == pytest.approx(expected, rel=1e-11)


@settings(max_examples=25)
@given(st.floats(0.5, 1.2), st.integers(60, 400), st.integers(0, 1000))
def test_the_search_finds_what_a_plain_one_does(sigma, size, seed):
    values = np.ceil(np.random.default_rng(seed).lognormal(1, sigma, size))
    plain = {xmin: plain_fit(values, xmin) for xmin in np.unique(values)[:-1]}
    xmin = min(plain, key=lambda xmin: plain[xmin][1])
    found = empirical.tail(values)
    assert found.xmin == xmin
    assert (found.exponent, found.distance) == pytest.approx(plain[xmin], rel=1e-5, abs=1e-6)


def test_a_given_xmin_need_not_occur():
    values = 2 * zipf(2.2, 1000)
    found = empirical.tail(values, xmin=5, rng=1)
    assert (found.xmin, found.xmin_error, found.size) == (5, 0, (values >= 5).sum())
    assert (found.exponent, found.distance) == pytest.approx(plain_fit(values, 5), rel=1e-6)


@pytest.mark.parametrize(
    "model",
    [
        "additive(eta=1, links=3)",
        "multiplicative(zeta=uniform(0, 1))",
        "preferential(sqrt(k))",
        "ranking(1, 0.7)",
        "bollobas(0.41, 0.54, 0.2, 0)",
    ],
)
def test_it_is_igraphs_fit(model):
    found = empirical.tail(simulate.grow(model, 20_000, rng=1))
    positive = found.degrees[found.degrees > 0].tolist()
    theirs = igraph.power_law_fit(positive, method="discrete", p_precision=0.5)
    assert found.xmin == theirs.xmin
    assert found.exponent == pytest.approx(theirs.alpha, rel=1e-5)


@pytest.mark.parametrize(("xmin", "exponent"), [(1, 1.3), (6, 2.5), (5000, 3.0)])
def test_draws_follow_the_law(xmin, exponent):
    size = 10**6
    drawn = PowerLaw(float(xmin), exponent).draw(size, np.random.default_rng(1))
    edges = xmin + np.array([0, 1, 2, 10, 100, 1023, 1024, 1025, 2000, 10_000, np.inf])
    ccdf = np.append(special.zeta(exponent, edges[:-1]) / special.zeta(exponent, xmin), 0)
    observed, _ = np.histogram(drawn.values, edges, weights=drawn.counts)
    assert stats.chisquare(observed, -np.diff(ccdf) * size).pvalue > oracle.SIGNIFICANCE


def test_single_draws_are_corrected_for_their_rounding():
    drawn = PowerLaw(1.0, 2.5)._draw_from(1.0, 10**5, np.random.default_rng(1))
    ones = stats.binomtest(int((drawn == 1).sum()), len(drawn), 1 / special.zeta(2.5))
    assert ones.pvalue > oracle.SIGNIFICANCE


def test_errors_and_tests_are_calibrated_on_a_true_power_law():
    fits = [empirical.tail(zipf(2.5, 2000, seed), resamples=100, rng=seed) for seed in range(200)]
    p_values = [fit.p_value for fit in fits]
    assert stats.kstest(p_values, "uniform").pvalue > oracle.SIGNIFICANCE

    def is_at_most_one_in_twenty(events):
        test = stats.binomtest(sum(events), len(fits), 0.05, alternative="greater")
        return test.pvalue > oracle.SIGNIFICANCE

    assert is_at_most_one_in_twenty(abs(fit.exponent - 2.5) > 1.96 * fit.error for fit in fits)
    assert is_at_most_one_in_twenty(fit.lognormal.p_value < 0.05 for fit in fits)
    scatter = np.std([fit.exponent for fit in fits])
    assert np.median([fit.error for fit in fits]) < 1.5 * scatter


def test_with_xmin_known_the_error_is_fishers():
    found = empirical.tail(zipf(2.5, 10**5), xmin=1, rng=1)
    information = mpmath.diff(lambda exponent: mpmath.log(mpmath.zeta(exponent)), 2.5, 2)
    assert found.error == pytest.approx(float(10**5 * information) ** -0.5, rel=0.1)


def test_one_freak_resample_does_not_decide_the_error():
    values = np.append(zipf(3.4, 3000).clip(max=20), [60, 60, 60, 61])
    errors = [empirical.tail(values, rng=seed).error for seed in range(4)]
    assert max(errors) < 1.5 * min(errors)


@pytest.mark.parametrize(("mu", "sigma", "xmin"), [(3, 1, 5), (0.5, 2, 2), (9, 0.05, 1)])
def test_a_lognormal_is_recognised(mu, sigma, xmin):
    k = np.arange(xmin, 10**6)
    chances = stats.lognorm.pdf(k, sigma, scale=np.exp(mu))
    values = np.random.default_rng(1).choice(k, 10**5, p=chances / chances.sum())
    found = empirical.tail(values, xmin=xmin, resamples=100, rng=1)
    rival = found.lognormal
    assert found.p_value < 0.01
    assert rival.p_value < 1e-9
    assert (rival.mu, rival.sigma) == pytest.approx((mu, sigma), abs=0.1 * sigma)

    def log_density(k):
        return stats.lognorm.logpdf(k, rival.sigma, scale=np.exp(rival.mu))

    lognormal = log_density(values) - special.logsumexp(log_density(k))
    power = -found.exponent * np.log(values) - np.log(special.zeta(found.exponent, xmin))
    assert rival.gain == pytest.approx((lognormal - power).sum(), abs=0.01)


def test_a_tail_that_bends_upwards_has_no_better_lognormal():
    values = np.append(zipf(4, 5000), zipf(1.8, 1000))
    assert empirical.tail(values, xmin=1).lognormal == (0, 1, -np.inf, np.inf)


def test_every_form_of_input_gives_one_fit():
    network = simulate.grow("additive(eta=1, links=2)", 2000, rng=1)
    degrees = network.degree
    forms = [network.to_networkx(), network.to_igraph(), degrees.tolist(), degrees.astype(float)]
    forms += [pd.Series(degrees), np.append(degrees, [0] * 99), empirical.read(forms[0])]
    expected = empirical.tail(network).exponent
    assert [empirical.tail(form).exponent for form in forms] == [expected] * len(forms)


def test_a_directed_network_gives_its_indegree_unless_asked():
    network = simulate.grow("bollobas(0.41, 0.54, 0.2, 1)", 2000, rng=1)
    assert np.array_equal(empirical.tail(network).degrees, network.indegree)
    assert np.array_equal(empirical.tail(network, kind="outdegree").degrees, network.outdegree)


def test_a_result_repeats_and_keeps_its_own_data():
    values = zipf(2.5, 500)
    found = empirical.tail(values)
    again = empirical.tail(values.copy(), rng=found.seed)
    values[:] = 1
    assert str(pickle.loads(pickle.dumps(found))) == str(again)
    data, law = found.plot().lines
    at_xmin = data.get_ydata()[data.get_xdata() == found.xmin]
    assert law.get_ydata()[0] == pytest.approx(at_xmin[0])


def test_a_tiny_tail_is_flagged():
    assert "too small" in str(empirical.tail(zipf(2, 200), xmin=20, rng=1))
    assert "too small" not in str(empirical.tail(zipf(2, 200), xmin=1, rng=1))


MANY = list(range(1, 100))


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([*MANY, 1.5], {}, "number 100 is 1.5"),
        ([*MANY, -1], {}, "number 100 is -1"),
        ([*MANY, np.nan], {}, "is nan"),
        ([*MANY, np.inf], {}, "is inf"),
        (np.ma.masked_equal(MANY, 7), {}, "number 7 is nan"),
        ([1, 2, 3] + [0] * 99, {}, "at least 50 positive"),
        ([], {}, "at least 50 positive"),
        ([3] * 99, {}, "no tail"),
        (MANY, {"xmin": 99}, "Lower xmin"),
        (MANY, {"xmin": 0}, "at least 1"),
        (MANY, {"resamples": 5}, "at least 100"),
        (MANY, {"kind": "degree"}, "Leave it out"),
        (np.ones((99, 2), int), {}, "empirical.read"),
        ("edges.csv", {}, "empirical.read"),
        (networkx.path_graph(99).degree, {}, "one number for each node"),
        (networkx.path_graph(99), {"kind": "indegree"}, "not directed"),
        (networkx.path_graph(99), {"kind": "degre"}, "Did you mean degree"),
    ],
)
def test_bad_input_is_refused(values, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        empirical.tail(values, **options)
