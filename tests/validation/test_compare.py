"""`compare`: many networks against a rule and its theory."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import planted
import pytest

from netgrowth import models, theory, validation
from netgrowth.models.text.syntax import CALLS
from netgrowth.simulate import parallel, samplers

BIANCONI = "multiplicative(power(1))"


def verdicts(result):
    return dict(zip(result.checks.check, result.checks.verdict, strict=True))


@pytest.mark.parametrize(
    ("model", "undecided"),
    [
        ("additive(10, 10)", []),
        ("directed(0.5, 1, 1)", []),
        ("multiplicative(1, links={1: 0.95, 50: 0.05})", []),
        ("preferential(k**2/(1 + k**2/10000))", ["moment"]),
        ("multiplicative(beta(1, 3), links=2)", ["exponent"]),
        ("multiplicative({0.5: 0.999, 1: 0.001}, zeta/2)", ["exponent"]),
        ("multiplicative(exponential(1))", ["limit"]),
        ("preferential(k, ageing=exp(-age/200))", []),
        ("preferential(k**3)", ["degree law", "limit"]),
        ("ranking(1, 0.7, ranker=rescaled, links=2)", ["indegree law", "δ-fits"]),
    ],
)
def test_correct_models_agree_and_say_what_is_left(model, undecided):
    result = validation.compare(model, 10_000, rng=1)
    assert result.verdict == "agrees"
    assert [name for name, verdict in verdicts(result).items() if verdict != "agrees"] == undecided
    assert all(reason in result.reason for reason in result.checks.reason)
    assert result.plot()


@pytest.mark.parametrize(
    ("model", "against", "n"),
    [
        ("additive(1)", "additive(1.015)", 100_000),
        (BIANCONI, "multiplicative(power(1.2))", 5000),
        ("directed(0.5, 1, 1)", "directed(0.512, 1, 1)", 5000),
        ("additive(10, 10)", "additive(1, 10)", 1000),
        ("additive(1)", "additive(2, links=2)", 1000),
        ("additive(1)", "multiplicative(power(1))", 5000),
        ("ranking(2, 1, 1, removal=0.0005)", "ranking(0.1, 0, 20, removal=0.0005)", 1000),
    ],
)
def test_a_wrong_model_disagrees_and_gets_no_exponent(model, against, n):
    result = validation.compare(model, n, rng=1, against=against)
    assert result.verdict == "disagrees"
    assert np.isnan(result.exponent).all()


@pytest.mark.parametrize("name", planted.CORRECT | planted.BUGS)
def test_planted_bugs(name):
    model, generator = (planted.CORRECT | planted.BUGS)[name]
    n = 100_000 if "modulo" in name else 20_000
    result = validation.compare(model, n, rng=1, generator=generator)
    assert result.verdict == ("agrees" if name in planted.CORRECT else "disagrees")


@pytest.mark.parametrize(
    "model",
    [
        "additive(0.001, 7)",
        "additive(lognormal(0, 5), 7)",
        "additive({1e-100: 0.5, 1e100: 0.5}, 2)",
        "multiplicative({1: 0.999, 50: 0.001}, links=3)",
        "multiplicative(1, 0.001, {1: 0.99, 200: 0.01})",
        "multiplicative(lognormal(0, 5), exponential(1e-9))",
        "directed(0.1, pareto(2), beta(0.001, 1))",
        "bollobas(1, 0, 0.01, 1)",
        "preferential(exp(k/50), power(50), 1 + sin(age), 25)",
    ],
)
def test_extreme_models_agree(model):
    """Hubs that take every link, values too rare to occur, and rates at the ends of floats."""
    assert validation.compare(model, 2000, 10, rng=1).verdict == "agrees"


def shuffled(edges):
    return np.random.default_rng(1).permutation(edges.max() + 1)[edges]


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("hides_fitness", [True, False])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda edges, n: np.vstack([edges, np.column_stack([range(n), range(n)])]),
        lambda edges, n: np.vstack([edges, np.tile([1, 0], (10 * n, 1))]),
        lambda edges, n: np.vstack([edges, np.tile([n - 1, 0], (10 * n, 1))]),
    ],
    ids=["loops", "early copies", "late copies"],
)
def test_added_links_disagree_whatever_is_hidden(spoil, hides_fitness, ordered):
    def generator(n, seed):
        edges = planted.bianconi(n, seed).edges if hides_fitness else planted.barabasi(n, seed)
        return spoil(edges, n)

    model = planted.BIANCONI if hides_fitness else planted.BARABASI
    result = validation.compare(model, 2000, 3, 1, generator=generator, ordered=ordered)
    assert verdicts(result)["structure"] == "disagrees"


def test_shuffled_ages_disagree_unless_the_user_says_so():
    def generator(n, seed):
        return shuffled(planted.barabasi(n, seed))

    def compared(model=planted.BARABASI, **options):
        return validation.compare(model, 10_000, rng=1, generator=generator, **options)

    result = compared()
    assert (result.verdict, "ordered=False" in result.reason) == ("disagrees", True)
    result = compared(ordered=False)
    assert (result.verdict, verdicts(result)["rule"]) == ("agrees", "inconclusive")
    assert compared("additive(3, 2)", ordered=False).verdict == "disagrees"
    with pytest.raises(ValueError, match="generator"):
        validation.compare(BIANCONI, ordered=False)


def test_hidden_fitnesses_leave_the_degree_law():
    def generator(n, seed):
        return planted.bianconi(n, seed).edges

    result = validation.compare(planted.BIANCONI, 10_000, rng=1, generator=generator)
    assert (result.verdict, "zeta" in result.reason) == ("agrees", True)
    assert math.isnan(result.exponent)
    wrong = "multiplicative(power(3), links=2)"
    assert validation.compare(wrong, 10_000, rng=1, generator=generator).verdict == "disagrees"


def test_bianconi_and_barabasi_out_into_the_tail():
    result = validation.compare("multiplicative(uniform(0, 1), links=3)", rng=1)
    row = result.table.set_index("k").loc[150]
    assert row.compared
    assert row.error < 0.015 * row.theory
    assert row.simulated == pytest.approx(row.theory, rel=0.03)
    assert row.limit < 0.95 * row.theory
    assert result.exponent == pytest.approx(2.255, abs=0.01)
    assert 0 < result.exponent_error < 0.003

    (tail,) = result.tails
    assert tail.seen > 2.45
    assert tail.expected == pytest.approx(tail.seen, abs=4 * tail.error)
    lines = str(result).splitlines()
    assert lines[0].startswith("Verdict: agrees")
    assert len(lines) < 12
    assert "true exponent is 2.255" in " ".join(lines)


def test_the_exponent_is_measured_on_each_side_and_only_where_the_moment_sets_it():
    model = "bollobas(0.3, 0.4, 1, 0.2)"
    result = validation.compare(model, 10_000, rng=1)
    assert result.exponent == pytest.approx(theory.solve(model).exponent, abs=0.01)
    for model in ("preferential(sqrt(k))", "additive(pareto(1.5))"):
        result = validation.compare(model, 3000, rng=1)
        assert ("moment" in verdicts(result), math.isnan(result.exponent)) == (True, True)


@dataclass(frozen=True, eq=False, repr=False)
class Misderived(models.Additive):
    """The right process with a wrong theory."""


theory.sides.register(Misderived, lambda model: theory.sides(models.Additive(2 * model.eta.mean)))


def test_a_wrong_implicit_equation_disagrees():
    found = verdicts(validation.compare(Misderived(eta=2), 30_000, rng=1))
    assert (found["rule"], found["exponent"]) == ("agrees", "disagrees")


@dataclass(frozen=True, eq=False, repr=False)
class Uniform(models.Model, word="uniformly"):
    """A user's model, with a sampler and a theory but no replay. It is right at a slope of 0."""

    slope: float


del CALLS["uniformly"]  # so that the other tests' text does not know it


@samplers.register_sampler(Uniform)
def grow_uniformly(model, plan):
    opening = samplers.one_node(plan)
    sources = np.arange(1, plan.n)
    targets = plan.generator(samplers.Purpose.TARGETS).integers(sources)
    return opening.grown(model, plan, opening.followed_by(sources, targets), {})


theory.sides.register(Uniform, lambda model: theory.sides(models.Multiplicative(model.slope, 1)))


def test_a_model_with_no_replay_is_held_to_its_limit_law():
    assert validation.compare(Uniform(0), 10_000, rng=1).verdict == "agrees"
    assert validation.compare(Uniform(0.1), 10_000, rng=1).verdict == "disagrees"


@pytest.mark.parametrize("model", ["additive(1)", "directed(0.5, 1, 1)", "ranking(1, 0.7, 1)"])
@pytest.mark.parametrize(("n", "replicates"), [(2, 2), (5, 20), (100, 2)])
def test_a_small_run_is_inconclusive(model, n, replicates):
    assert validation.compare(model, n, replicates, rng=1).verdict == "inconclusive"


def test_the_result_does_not_depend_on_the_cores(monkeypatch):
    tables = []
    for cores in (1, 3):
        monkeypatch.setattr(parallel, "cores", lambda cores=cores: cores)
        tables.append(validation.compare(BIANCONI, 5000, 6, rng=1).table)
    pd.testing.assert_frame_equal(*tables)


def test_the_plot_has_the_laws_their_difference_and_the_approach():
    result = validation.compare(BIANCONI, 5000, 6, rng=1)
    ax = result.plot()
    at_this_size, limit = ax.lines[:2]
    assert at_this_size.get_ydata()[1] == result.table.theory[1]
    assert limit.get_ydata()[1] == pytest.approx(1 - 0.73544821)
    _, _, approach = ax.figure.axes
    last = 100 * ((result.exponent - 1) / 1.255001 - 1)
    assert approach.lines[0].get_ydata()[-1] == pytest.approx(last, abs=1e-3)
