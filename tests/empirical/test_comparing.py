"""`fit` with no model: which mechanisms it finds, by nodes and by dates."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from netgrowth import empirical, models, simulate
from netgrowth.empirical.results.verdict import mechanisms_of, sentences, shows_ranking

N = 2500


@cache
def fitted(model):
    return empirical.fit(simulate.grow(model, N, rng=1), rng=1)


def needed(fit):
    return set(fit.mechanisms.mechanism[fit.mechanisms.verdict == "needed"])


@pytest.mark.parametrize(
    ("model", "mechanisms"),
    [
        ("preferential(1, links=4)", set()),
        ("additive(5, links=5)", {"attachment"}),
        ("preferential(k**0.7, lognormal(0, 0.5), links=5)", {"attachment", "fitness"}),
        ("preferential(k, ageing=exp(-age/300), links=4)", {"attachment", "ageing"}),
        ("preferential(1, recency=1 + recent, window=60, links=4)", {"recent links"}),
        ("bollobas(0.3, 0.5, 1, 0.5)", {"attachment"}),
        ("directed(0.2, lognormal(0, 0.5), 1)", {"fitness"}),
    ],
)
def test_the_true_mechanisms_are_needed_and_no_others(model, mechanisms):
    fit = fitted(model)
    assert needed(fit) == mechanisms
    assert fit.effect is False
    assert fit.resembles
    assert fit.table.behind.is_monotonic_increasing
    assert max(map(len, f"{fit}\n{fit.brief().to_string(index=False)}".splitlines())) <= 80


def test_attachment_is_measured_and_is_not_taken_for_a_ranking():
    fit = fitted("additive(5, links=5)")
    low, high = fit.intervals["exponent"]
    assert abs(fit.parameters["exponent"] - 1) < high - low < 0.06
    assert "no effect of ranking" in str(fit)


def test_a_counterfactual_says_that_its_ranking_was_not_the_best(capsys):
    fit = fitted("additive(5, links=5)")
    table = empirical.counterfactual(fit.network, fit, ["indegree", "random"], replicates=2)
    assert table.ranker.tolist() == ["observed", "indegree", "random"]
    assert table.effective_nodes[0] == pytest.approx(table.effective_nodes[1], rel=0.2)
    assert "was not the best" in capsys.readouterr().err
    assert "was not the best" in table.attrs["doubt"]
    messages = fitted("bollobas(0.3, 0.5, 1, 0.5)")
    with pytest.raises(ValueError, match="needs a ranking model"):
        empirical.counterfactual(messages.network, messages)


def table_of(*rows):
    columns = ["kernel", "prior", "ranker", "behind"]
    return pd.DataFrame(rows, columns=columns).assign(family="any", fading="none", recency="none")


@pytest.mark.parametrize(
    ("rival", "doubt"),
    [
        (("none", "lognormal", "indegree"), "attachment from a ranking"),
        (("k", "none", "none"), "whether they need fitness"),
        (("k", "pareto", "none"), "apart the laws of fitness 'lognormal' and 'pareto'"),
    ],
)
def test_a_close_choice_is_said(rival, doubt):
    best = "k", "lognormal", "none", 0
    close = " ".join(sentences(table_of(best, (*rival, 2.9))))
    assert f"cannot tell {doubt}: the choice is close, at only 2.9 behind" in close
    assert "close" not in " ".join(sentences(table_of(best, (*rival, 3.1))))


def test_evidence_is_the_lead_of_the_best_family_with_a_mechanism():
    table = table_of(("k", "gamma", "none", 0), ("k", "none", "none", 2), ("none", "gamma", "x", 7))
    found = mechanisms_of(table).set_index("mechanism")
    assert found.evidence.dropna().to_dict() == {"attachment": 7, "fitness": 2, "a ranking": -7}
    assert found.verdict.tolist() == ["needed", "unclear", "not tested", "not tested", "not needed"]


def test_an_effect_needs_a_clear_lead():
    leads = [table_of(("none", "x", "indegree", 0), ("k", "x", "none", by)) for by in (2.9, 3.1)]
    assert [shows_ranking(table) for table in leads] == [False, True]


def growing_field(n=N):
    """Papers cite one after another, by quality and a decay of 3 years. The field grows by 8%."""
    rng = np.random.default_rng(0)
    years = 1980 + np.floor(np.log1p(np.arange(n) / n * np.expm1(0.08 * 30)) / 0.08).astype(int)
    quality = rng.lognormal(0, 0.7, n)
    links = []
    for t in range(5, n):
        rates = quality[:t] * np.exp((years[:t] - years[t]) / 3)
        links += [(t, j) for j in rng.choice(t, 5, replace=False, p=rates / rates.sum())]
    return np.array(links), years


def read_renamed(links, times, seed):
    rng = np.random.default_rng(seed)
    ids = rng.permutation(len(times))
    edges = pd.DataFrame(rng.permutation(ids[links]), columns=["citing", "cited"])
    nodes = pd.DataFrame({"id": ids, "date": times, "first_name": np.arange(len(times))})
    return empirical.read(edges, nodes.sample(frac=1, random_state=seed))


def test_ageing_is_in_years_whatever_the_names_the_rows_and_the_spelling_of_dates():
    links, years = growing_field()
    fit = empirical.fit(read_renamed(links, years, 1), rng=1)
    low, high = fit.intervals["memory"]
    assert abs(fit.parameters["memory"] - 3) < high - low < 0.3
    assert (needed(fit), fit.unit, fit.resembles) == ({"fitness", "ageing"}, "years", True)
    assert "dates are coarse" in str(fit)

    other = empirical.fit(read_renamed(links, [f"{year}-01-01" for year in years], 2), rng=1)
    assert str(other) == str(fit)
    pd.testing.assert_frame_equal(other.table, fit.table)
    pd.testing.assert_frame_equal(other.resemblance, fit.resemblance)
    one, two = (each.quality[np.argsort(each.network.value("first_name"))] for each in (fit, other))
    np.testing.assert_allclose(one, two)
    assert np.corrcoef(fit.regrow(0).indegree, fit.network.indegree)[0, 1] > 0.5


def test_a_ranking_is_found_under_dates():
    model = models.parse("ranking(1, 0.5, quality=lognormal(0, 1), ageing=exp(-age/5))")
    years = 1950 + np.arange(N) // 50
    fit = empirical.fit(simulate.grow(model, N, 1, {"time": years}), rng=1)
    assert (fit.effect, fit.model.ranker) == (True, model.ranker)
    assert fit.parameters == pytest.approx({"alpha": 1, "beta": 0.5}, abs=0.05)
    assert fit.table.memory[0] == pytest.approx(5, rel=0.1)


def test_messages_are_fitted_whole_whatever_the_names_and_the_rows():
    links = simulate.grow("bollobas(0.2, 0.7, 1, 2)", 1000, rng=1).edges

    def read(seed):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.permutation(1000)[links], columns=["sender", "recipient"])
        table["time"] = np.arange(len(links)) // 10
        return empirical.read(table.sample(frac=1, random_state=seed))

    fit = empirical.fit(read(1), rng=1)
    assert (fit.model.word, fit.set_aside) == ("bollobas", {})
    assert fit.parameters["delta_in"] == pytest.approx(1, abs=0.3)
    assert str(empirical.fit(read(2), rng=1)) == str(fit)
    for arguments in ({"model": "preferential(k**a)"}, {"method": "paper"}):
        with pytest.raises(ValueError, match="did not come with a newcomer"):
            empirical.fit(read(1), **arguments)


def test_dates_that_hide_the_growth_are_refused():
    links, years = growing_field(600)
    with pytest.raises(ValueError, match="dates are too coarse"):
        empirical.fit(read_renamed(links, years // 15 * 15, 1))


def test_a_long_pause_in_the_dates_is_not_taken_for_anything():
    times = np.random.default_rng(0).exponential(1, 1500).cumsum()
    times[750:] += 3000
    model = "preferential(k + 1, lognormal(0, 0.5), exp(-age/100), links=4)"
    fit = empirical.fit(simulate.grow(model, 1500, 1, {"time": times}), rng=1)
    assert (fit.effect, fit.converged) == (False, True)
    assert fit.parameters["memory"] == pytest.approx(100, rel=0.15)


def test_messages_that_have_lost_their_order_are_refused():
    links = simulate.grow("bollobas(0.41, 0.54, 0.2, 0)", 1000, rng=1).edges
    by_source = links[np.argsort(links[:, 0], kind="stable")]
    with pytest.raises(ValueError, match="Give each link a time"):
        empirical.fit(simulate.Network(None, 1000, by_source))
