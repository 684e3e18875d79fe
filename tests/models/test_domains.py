"""What a model declares about its fields, and a user's own model."""

import math
import pickle
import subprocess
import sys

import pytest

from netgrowth import models, simulate
from netgrowth.models.text.libraries import library_name

MODELS = [
    "additive(1)",
    "multiplicative(1)",
    "directed(0.5, 1, 1)",
    "preferential(k)",
    "bollobas(0.2, 0, 1, 1)",
    "ranking(1, 0.7)",
]

# In a process of its own, as a word stays taken.
USERS_MODEL = """
import pickle
from dataclasses import dataclass
import pytest
from netgrowth import models

@dataclass(frozen=True, eq=False, repr=False)
class Coin(models.Model, word="coin"):
    p: float
    links: int = 1

    domains = {"p": models.Interval(0, 1), "links": models.LinkCounts()}

    def check(self):
        if self.links == 2 and self.p == 0.5:
            raise ValueError("not both")

coin = models.parse("coin(a)").with_values(a="1/4")
assert str(coin) == "coin(p=0.25, links=1)"
assert coin == Coin(0.25) == pickle.loads(pickle.dumps(coin))
assert coin.bounds == {"p": models.Interval(0, 1)}
for text, problem in [("coin(1)", "p must lie"), ("coin(0.5, 2)", "both"), ("coin(k)", "reserved")]:
    with pytest.raises(ValueError, match=problem):
        models.parse(text)
"""


def test_a_users_model_needs_only_public_names():
    subprocess.run([sys.executable, "-c", USERS_MODEL], check=True)


@pytest.mark.parametrize("text", MODELS)
def test_every_field_has_a_domain(text):
    model = models.parse(text)
    assert set(model.domains) == set(model.fields)
    assert pickle.loads(pickle.dumps(model)) == model


@pytest.mark.parametrize("text", ["directed(0.5, 1, 1)", "bollobas(0, 0, 1, 1)", "ranking(1, 0.7)"])
def test_bounds_are_what_a_model_accepts(text):
    model = models.parse(text)
    assert model.bounds
    for name, interval in model.bounds.items():
        closed = {interval.low: "[" in interval.ends, interval.high: "]" in interval.ends}
        for end, is_included in closed.items():
            if is_included:
                assert getattr(model.with_values(**{name: end}), name) == end
            else:
                with pytest.raises(ValueError, match=f"{name} must lie in"):
                    model.with_values(**{name: end})


def test_bounds_leave_out_laws_and_counts():
    assert list(models.Ranking(1, 0.7).bounds) == ["alpha", "beta", "removal"]
    assert models.Bollobas(0, 0, 1, 1).bounds["delta_in"] == models.Interval(0, math.inf, "[)")


def test_fields_are_checked_in_the_order_of_their_domains():
    with pytest.raises(ValueError, match="removal must lie"):
        models.Ranking(1, 0.7, links=0, removal=2)


@pytest.mark.parametrize(
    ("thing", "name"),
    [
        (models.Model, "netgrowth.models.Model"),
        (models.Preferential, "netgrowth.models.Preferential"),
        (models.Ranker, "netgrowth.models.Ranker"),
        (models.Uniform, "netgrowth.models.Uniform"),
        (simulate.metrics, "netgrowth.simulate.metrics"),
    ],
)
def test_stores_know_our_things_by_names_that_do_not_follow_the_files(thing, name):
    assert library_name(thing) == name
