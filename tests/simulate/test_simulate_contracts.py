"""The contracts of `simulate`: samplers, streams, rankers and a network's direction."""

import itertools
from dataclasses import dataclass
from typing import ClassVar

import networkx as nx
import numpy as np
import pytest

from netgrowth import models, simulate
from netgrowth.simulate import as_network, rankers, samplers
from netgrowth.simulate.replay import tied_places


@dataclass(frozen=True, eq=False, repr=False)
class Blind(models.Additive):
    """Three laws, and links that heed none of them."""

    wit: object = "uniform(0, 1)"
    charm: object = "uniform(0, 1)"

    domains: ClassVar = {**models.Additive.domains, "wit": models.Laws(), "charm": models.Laws()}


@samplers.register_sampler(Blind)
def grow_blind(model, plan):
    opening = samplers.one_node(plan)
    sources = np.arange(opening.nodes, plan.n)
    targets = plan.generator(samplers.Purpose.TARGETS).integers(sources)
    values = samplers.draw_values(model, plan)
    return opening.grown(model, plan, opening.followed_by(sources, targets), values)


def test_a_sampler_from_outside_grows_and_carries_on():
    early = simulate.grow(Blind(1), 50, rng=1)
    late = simulate.grow(Blind(1), 80, rng=1, start=early)
    assert late.edges[:, 0].tolist() == list(range(1, 80))
    assert np.array_equal(late.at(50).edges, early.edges)
    assert not late.directed


def test_a_third_law_draws_from_the_stream_of_its_name():
    model = Blind("uniform(0, 1)")
    expected = model.charm.sample(simulate.law_generator(1, "charm"), 50)
    assert np.array_equal(simulate.grow(model, 50, rng=1).value("charm"), expected)


def test_no_two_streams_of_one_model_clash():
    names = ["alpha", "beta", "eta", "zeta", "fitness", "quality", "links", "wit", "wits", "η"]
    purposes = [purpose for purpose in simulate.Purpose if purpose != simulate.Purpose.ROLES]
    others = [simulate.generator(1, purpose).random() for purpose in purposes]
    for laws in itertools.combinations(names, 3):
        draws = [simulate.law_generator(1, name, laws).random() for name in laws]
        assert len({*draws, *others}) == len(draws) + len(others), laws
        assert draws == [simulate.law_generator(1, name, laws[::-1]).random() for name in laws]


@pytest.mark.parametrize(
    ("name", "beside", "number"),
    [("quality", [], 0), ("quality", ["links"], 1), ("eta", [], 0), ("eta", ["zeta"], 1)],
)
def test_the_built_in_laws_keep_their_streams(name, beside, number):
    stream = np.random.SeedSequence(7, spawn_key=(2**32 - 1 - number,))
    expected = np.random.Generator(np.random.SFC64(stream)).random()
    assert simulate.law_generator(7, name, beside).random() == expected


def test_a_new_stream_version_closes_only_its_own_models_stores(tmp_path):
    class Revised(Blind):
        pass

    def sweep(model, replicates):
        store = tmp_path / f"{type(model).__name__}.db"
        return simulate.sweep(model, 30, replicates=replicates, rng=1, store=store)

    sweep(Revised(1), 1)
    sweep(models.Additive(1), 1)
    samplers.register_sampler(Revised, stream_version=2)(grow_blind)
    assert len(sweep(models.Additive(1), 2)) == 2
    with pytest.raises(ValueError, match="cannot be extended"):
        sweep(Revised(1), 2)


def test_an_unknown_ranker_does_not_fall_through():
    with pytest.raises(TypeError, match="gives no scores"):
        rankers.scoring_of(models.Ranker(), 10, 1)


def test_scores_alone_make_a_ranker():
    class Oldest(models.Indegree):
        pass

    class ByAge(rankers.Scoring):
        def scores(self, so_far):
            return so_far.age[so_far.active].astype(float)

    rankers.scoring_of.register(Oldest, ByAge)
    registered, plain = (
        simulate.grow(models.Ranking(1, 0.7, ranker=ranker, removal=0.01), 200, rng=1)
        for ranker in (Oldest(), lambda so_far, rng: so_far.age)
    )
    assert np.array_equal(registered.edges, plain.edges)
    np.testing.assert_array_equal(simulate.scores(registered), simulate.scores(plain))


def test_a_ranker_without_a_fast_path_is_not_replayed():
    model = models.Ranking(1, 0.7, ranker=lambda so_far, rng: so_far.age)
    with pytest.raises(ValueError, match="cannot be replayed"):
        tied_places(model, np.zeros(1, np.int32), np.array([0, 0, 1]))


def test_a_network_knows_its_direction_without_a_model():
    undirected = as_network(nx.path_graph(4), directed=False)
    assert not undirected.at(3).directed
    assert type(undirected.to_networkx()) is nx.Graph
    edges = np.array([[1, 0]])
    assert type(simulate.Network(None, 2, edges).to_networkx()) is nx.DiGraph
    assert type(simulate.Network(None, 2, edges, repeats=True).to_networkx()) is nx.MultiDiGraph
