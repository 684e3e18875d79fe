"""The ranking model's reference values, its theory, and users' own rankers."""

import numpy as np
import pytest
import sympy

from netgrowth import models, simulate, theory, validation


@pytest.mark.parametrize(
    ("alpha", "ranker", "reference"),
    [
        (0.5, "indegree", (0.271, 0.146, 1748)),
        (0.5, "rescaled", (0.428, 0.262, 2187)),
        (0.5, "random", (0.327, 0.211, 4044)),
        (1, "indegree", (0.108, 0.145, 113.9)),
        (1, "rescaled", (0.253, 0.211, 164.0)),
        (1, "rescaled(1000)", (0.347, 0.260, 161.2)),
        (2, "indegree", (0.069, 0.334, 21.83)),
        (2, "rescaled", (0.178, 0.341, 32.2)),
    ],
)
def test_reference_metrics(alpha, ranker, reference):
    """The references are means of 100 runs of an independent implementation."""
    model, names = (
        models.Ranking(alpha, 0.7, ranker=ranker),
        ["promotion_r", "promotion_precision", "effective_nodes"],
    )
    runs = [simulate.metrics(simulate.grow(model, 10_000, rng=seed)) for seed in range(40)]
    values = np.array([[run[name] for name in names] for run in runs])
    error = values.std(axis=0, ddof=1) * np.sqrt(1 / 40 + 1 / 100)
    assert np.all(np.abs(values.mean(axis=0) - reference) < 4 * error)


def test_precision_is_the_expectation_over_ties():
    network = simulate.grow("ranking(1, 0.5, links=1, quality={1: 0.7, 2: 0.3})", 60, rng=1)
    rng, k, q = np.random.default_rng(0), network.indegree, network.nodes.quality.to_numpy()
    tops = [[np.argsort(-x - rng.random(60) / 2)[:10] for x in (k, q)] for _ in range(4000)]
    found = simulate.metrics(network, top=10)
    assert found["promotion_precision"] == pytest.approx(
        np.mean([len({*a} & {*b}) for a, b in tops]) / 10, abs=0.008
    )
    assert found["promotion_r"] == found["detection_r"] == pytest.approx(np.corrcoef(k, q)[0, 1])
    assert found["effective_nodes"] == k.sum() ** 2 / (k**2).sum()
    assert np.isnan(
        simulate.metrics(simulate.grow("ranking(1, 0.5, quality=0.1)", 60))["promotion_r"]
    )


def test_a_ranker_with_state_is_fresh_for_each_network_and_cannot_write():
    calls = []

    class Counting:
        def __init__(self):
            calls.append([])

        def __call__(self, so_far, rng):
            calls[-1].append(so_far.n)
            assert not so_far.edges.flags.writeable
            assert np.array_equal(
                so_far.indegree, np.bincount(so_far.edges[:, 1], minlength=so_far.n)
            )
            return -so_far.age

    model = models.Ranking(50, 1, links=1, ranker=Counting)
    network, _ = (simulate.grow(model, 125, rng=1) for _ in range(2))
    assert calls == [[*range(1, 101), 110, 120, 125]] * 2
    assert network.edges[[50, 110, 119], 1].tolist() == [49, 109, 109]
    with pytest.raises(TypeError, match="its class"):
        models.Ranking(1, 1, ranker=Counting())


@pytest.mark.parametrize(
    ("ranker", "message"),
    [
        (lambda s, rng: [1, 2], "must return 6 scores"),
        (lambda s, rng: s.age * np.nan, "NaN to node 0"),
    ],
)
def test_bad_scores_are_refused(ranker, message):
    with pytest.raises(ValueError, match=message):
        simulate.grow(models.Ranking(1, 1, ranker=ranker), 50)


def test_the_stationary_law():
    solution = theory.solve("ranking(0.5, 0.7)")
    reference = [0.78941, 0.63340, 0.35529, 0.16640, 0.027785, 0.002532]
    found = solution.indegree.ccdf([1, 2, 5, 10, 30, 100])
    assert [round(x, 5 + (x < 0.1)) for x in found] == reference
    assert solution.indegree.pmf(1) == pytest.approx(found[0] - found[1])
    a, b, c = theory.solve("ranking(0.8, 0.7)").indegree.local_slope([1250, 5000, 20_000])
    assert c - (c - b) ** 2 / (c - 2 * b + a) == pytest.approx(2.25, abs=0.01)  # Aitken's limit


@pytest.mark.parametrize(
    ("fields", "exponent"),
    [
        ("0.8, 0.7", 2.25),
        ("0.25, 0.7", 3),
        ("0.25, 1", 5),
        ("1, 0, quality=pareto(3)", 4),
        ("0, 1", np.inf),
    ],
)
def test_exponents_in_numbers_and_symbols(fields, exponent):
    assert (
        theory.solve(f"ranking({fields})").exponent
        == exponent
        == float(theory.derive(f"ranking({fields})").exponent)
    )


def test_the_mean_field():
    q, n, i, links = sympy.symbols("q n i l")
    assert theory.derive("ranking(1, 0, l)").mean_indegree == links * q / 2 * sympy.log(
        (n - 1) / (i - 1)
    )
    model, arrival = models.Ranking(1, 0, quality="uniform(1, 3)"), np.arange(501, 1001)
    networks = [simulate.grow(model, 10_000, rng=seed) for seed in range(30)]
    predicted = [
        theory.mean_indegree(model, 10_000, arrival, g.value("quality")[500:1000]) for g in networks
    ]
    assert np.mean([g.indegree[500:1000] for g in networks]) == pytest.approx(
        np.mean(predicted), rel=0.01
    )


def test_a_steep_random_ranking_gives_less_than_beta_of_the_links():
    model = models.Ranking(2, 0.7, ranker="random", refresh=1)
    simulated = np.mean(
        [simulate.grow(model, 50_000, rng=seed).indegree == 0 for seed in range(10)]
    )
    assert simulated == pytest.approx(theory.solve(model).never_linked, rel=0.012)
    assert simulated != pytest.approx(
        theory.solve(model.with_values(alpha=0)).never_linked, rel=0.012
    )


def test_active_nodes():
    model = models.Ranking(1, 0.7, removal=5e-4)
    active = [
        simulate.grow(model, 5000, rng=seed).nodes.removed_at.isna().sum() for seed in range(30)
    ]
    assert np.mean(active) == pytest.approx(theory.active_nodes(model, 5000), rel=0.012)
    assert validation.compare(model, rng=1).verdict == "agrees"
    assert (
        validation.compare(model, rng=1, against=model.with_values(removal=6e-4)).verdict
        == "disagrees"
    )


@pytest.mark.parametrize(
    "fields", ["1, 0.7, ranker=rescaled", "1, 0.7, ageing=1/(1 + age)", "1, 0.7, refresh=500"]
)
def test_no_theory_points_to_sweep(fields):
    with pytest.raises(theory.NoStationaryLaw, match="sweep"):
        theory.solve(f"ranking({fields})", n=10_000)


@pytest.mark.parametrize(
    "fields",
    [
        "1, 0.2",
        "1, 0.8",
        "0.5, 0.7",
        "2, 0.7",
        "0.5, 0.7, ranker=random",
        "50, 0.7",
        "4, 0.5, 1",
        "4, 0.7, 2",
    ],
)
def test_the_finite_ccdf_is_within_two_percent(fields):
    result = validation.compare(f"ranking({fields})", replicates=200, rng=1)
    rows = result.table[result.table.k <= 30]
    assert result.verdict == "agrees"
    assert "2%" in result.reason
    expected = theory.solve(f"ranking({fields})", result.n).indegree.ccdf(rows.k)
    assert ((rows.simulated / expected - 1).abs() < 0.02 + 3 * rows.error / expected).all()


@pytest.mark.parametrize(
    ("beta", "reference"),
    [
        (0.2, [(10.57, 1.213), (6.41, 1.139), (4.23, 1.077)]),
        (0.6, [(13.94, 1.086), (5.61, 1.086), (3.07, 1.045)]),
        (0.8, [(16.75, 0.897), (5.27, 0.955), (2.57, 0.930)]),
    ],
)
def test_delta_fits(beta, reference):
    result = validation.delta_fit(models.Ranking(1, beta), replicates=300, rng=1)
    rows = result.table.iloc[[0, 1, 3]]
    assert rows["first"].tolist() == [51, 551, 1551]
    errors = np.sqrt(2) * rows[["A_error", "delta_error"]].to_numpy()
    assert np.all(np.abs(rows[["A", "delta"]].to_numpy() - reference) < 4 * errors)
    assert result.verdict == "agrees"
    assert len(result.plot().lines) == 8


def test_the_delta_fit_without_a_ranking_and_against_the_wrong_theory():
    result = validation.delta_fit("ranking(1, 0)", rng=1, against="ranking(1, 0.2)")
    assert result.verdict == "disagrees"
    for row in result.table.itertuples():
        assert row.delta == pytest.approx(1, abs=0.03)
        mean_field = theory.mean_indegree(
            result.model, 10_000, np.arange(row.first, row.last + 1), 1
        )
        assert pytest.approx(mean_field.mean(), rel=0.04) == row.A
    without = validation.delta_fit("ranking(1, 0.7, ranker=rescaled)", 1000, 10, rng=1)
    assert (without.verdict, without.table.delta.notna().all()) == ("inconclusive", True)
