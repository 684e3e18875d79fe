"""Results that must not change unnoticed. Run this file to pin them again, after a change meant."""

import hashlib
import json
from pathlib import Path

import numpy as np

from netgrowth import empirical, simulate, theory, validation

FILE = Path(__file__).parent / "data" / "pinned.json"
MODELS = [
    "additive(exponential(2), links=3)",
    "multiplicative(uniform(0, 1), links=3)",
    "multiplicative(beta(1, 3), uniform(0, zeta), links={1: 0.5, 4: 0.5})",
    "multiplicative(density(x*(1 - x), 0, 1), truncate(exponential(zeta), 0, 1), links=2)",
    "directed(0.3, power(2), uniform(0, alpha))",
    "bollobas(0.3, 0.4, 1, 0.5)",
    "preferential(sqrt(k), lognormal(0, 0.5), links=3)",
    "preferential(k + 1, pareto(3), exp(-age/50), links={0: 0.2, 4: 0.8})",
    "ranking(0.5, 0.7)",
    "ranking(1.5, 0.8, ranker=rescaled, quality=lognormal(0, 1), ageing=(9 + age)**-1)",
    "ranking(1, 0.7, ranker=promoted, removal=0.002)",
    "ranking(0.5, 0.5, ranker=random, links={2: 0.5, 5: 0.5})",
]


def digest(content):
    return hashlib.sha256(content).hexdigest()[:16]


def network(model):
    grown = simulate.grow(model, 2000, rng=1)
    carried = simulate.grow(model, 2500, rng=1, start=grown)
    edges = [digest(np.ascontiguousarray(g.edges, "<i4").tobytes()) for g in (grown, carried)]
    measured = simulate.sweep(model, 300, replicates=1, rng=1).iloc[0].to_dict()
    return {"edges": edges, **grown.nodes.mean().to_dict(), **measured}


def solution(model):
    solved = theory.solve(model)
    return solved.row() | {name: law.ccdf([5, 500]).tolist() for name, law in solved.laws.items()}


def derivation(model):
    return {"steps": [step.title for step in theory.derive(model).steps]}


def comparison(model):
    result = validation.compare(model, 3000, 4, rng=1)
    sums = result.table[["theory", "simulated", "low", "high"]].sum()
    checks = result.checks.verdict.tolist()
    return {"checks": checks, "z": result.tallies.z.abs().sum(), **sums.to_dict()}


def fit(model):
    found = empirical.fit(simulate.grow(model, 400, rng=1), rng=1)
    best = found.table.iloc[0]
    return best[["family", "kernel", "ranker", "prior", "log_likelihood"]].to_dict()


VERBS = {verb.__name__: verb for verb in (network, solution, derivation, comparison, fit)}
CASES = [(verb, model) for model in MODELS for verb in VERBS]


def result(verb, model):
    try:
        return VERBS[verb](model)
    except ValueError as error:
        return {"refused": type(error).__name__}


if __name__ == "__main__":
    results = {f"{verb} of {model}": result(verb, model) for verb, model in CASES}
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in results.items()]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
