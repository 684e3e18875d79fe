"""What every solution and derivation promises, and how a new model gets its own."""

import dataclasses
import pickle

import pytest
import sympy

from netgrowth import models, theory

CLASSES = {
    "additive(2)": (theory.FitnessSolution, theory.FitnessDerivation),
    "multiplicative(uniform(0, 1))": (theory.FitnessSolution, theory.FitnessDerivation),
    "preferential(2*k + 1)": (theory.FitnessSolution, theory.FitnessDerivation),
    "preferential(sqrt(k))": (theory.KernelSolution, theory.KernelDerivation),
    "directed(0.8, 1, 2)": (theory.DirectedSolution, theory.DirectedDerivation),
    "bollobas(0.3, 0.4, 1, 1)": (theory.BollobasSolution, theory.TwoSidedDerivation),
    "ranking(0.5, 0.7)": (theory.RankingSolution, theory.RankingDerivation),
}


@pytest.mark.parametrize("model", CLASSES)
def test_each_model_gets_the_class_that_is_promised(model):
    solution, derivation = theory.solve(model), theory.derive(model)
    assert (type(solution), type(derivation)) == CLASSES[model]
    assert 0 < solution.indegree.pmf(0) < 1
    assert derivation.rate_equation is not None
    assert pickle.loads(pickle.dumps(solution)).row() == solution.row()


def properties(cls):
    return {name for name in dir(cls) if not name.startswith("_")}


@pytest.mark.parametrize("model", CLASSES)
def test_an_editor_is_offered_all_that_a_model_in_text_may_have(model):
    offers = (theory.AnySolution, theory.AnyDerivation)
    for offer, cls in zip(offers, CLASSES[model], strict=True):
        assert properties(cls) <= properties(offer) | offer.__annotations__.keys()


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Shifted(models.Model):
    word = "shifted"  # set here, it is not added to the words that other tests can parse
    shift: float = 3


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Geometric(models.Model):
    word = "geometric"
    links: int = 1


@theory.sides.register
def shifted_sides(model: Shifted):
    return [theory.linked_side(models.law(1), theory.OFFSET + sympy.S(model.shift), links=1)]


def test_a_linear_model_needs_only_its_sides():
    assert theory.solve(Shifted()).row() == theory.solve("additive(4)").row()
    assert list(theory.solve(Shifted()).laws) == ["degree"]
    assert theory.derive(Shifted()).exponent == 6


class GeometricSolution(theory.Solution):
    def __init__(self, model, n, digits):
        self.model = model

    @property
    def laws(self):
        return theory.solve("preferential(1)").laws


def test_any_other_model_registers_its_solution():
    with pytest.raises(TypeError, match="no theory for geometric"):
        theory.solve(Geometric())
    theory.solution_of.register(Geometric, GeometricSolution)
    solution = theory.solve(Geometric())
    assert solution.laws["degree"].pmf(2) == pytest.approx(1 / 4)
    with pytest.raises(theory.NoStationaryLaw, match="exponent"):
        _ = solution.exponent
