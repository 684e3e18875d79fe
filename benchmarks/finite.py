"""The theory at a finite size against simulation: its worst error, and its time."""

import time

import numpy as np
from timing import header, row

from netgrowth import models, simulate, theory

MODELS = [
    "additive(1)",
    "additive(6.38, links=23)",
    "additive(0.1, links=3)",
    "additive(exponential(2))",
    "additive(pareto(1.5))",
    "additive(1, links={1: 0.95, 50: 0.05})",
    "multiplicative(uniform(0, 1))",
    "multiplicative(uniform(0, 1), links=3)",
    "multiplicative(uniform(0, 1), uniform(0, 1))",
    "multiplicative({0.2: 0.9, 1: 0.1}, links=2)",
    "multiplicative(beta(2, 2), 1, links=poisson(3))",
    "multiplicative(beta(1, 3))",
    "multiplicative(beta(1, 3), links=4)",
    "multiplicative(exponential(1), links=2)",
    "multiplicative(lognormal(0, 0.3), links=5)",
    "directed(0.5, 1, 1)",
    "directed(0.5, power(2), uniform(0, 1))",
    "directed(0.2, power(2), 1)",
    "bollobas(0.41, 0.54, 0.2, 0)",
    "preferential(sqrt(k), lognormal(0, 0.5), links=3)",
    "preferential(1/k, pareto(3), links=2)",
    "preferential(1, links=30)",
    "preferential(k**1.1)",
    "preferential(k**1.2, links=4)",
    "preferential(k**1.5)",
    "preferential(k**2/(1 + k**2/10000))",
    "preferential(k, ageing=(1 + age)**-0.5)",
    "preferential(k, ageing=1 + age)",
    "preferential(k, ageing=1/(1 + age))",
    "preferential(k, ageing=exp(-age/300))",
    "preferential(k, uniform(0, 1), (1 + age)**-0.6)",
    "preferential(k, exponential(1), exp(-age/1000))",
    "preferential(sqrt(k), lognormal(0, 0.5), exp(-age/3000), links=2)",
]
SIZES = 2000, 50_000
NODES = 10**7  # in all the networks of one cell
COMMON = 100


def cell(model, n):
    began = time.perf_counter()
    try:
        solution = theory.solve(model, n)
    except theory.AccuracyError:
        return "refused", 0
    seconds = time.perf_counter() - began
    name, law = next(iter(solution.laws.items()))
    k = np.arange(n)
    parsed = models.parse(model)

    def measure(seed):
        degrees = getattr(simulate.grow(parsed, n, seed), name)
        return simulate.share_at_least(degrees, k), degrees.max()

    ccdfs, largest = zip(*simulate.run_all(measure, range(NODES // n), "Growing"), strict=True)
    mean = np.mean(ccdfs, axis=0)
    common = mean * n >= COMMON
    errors = law.ccdf(k[common]) / mean[common] - 1
    worst = errors[abs(errors).argmax()]
    return f"{worst:+.1%}, {law.largest / np.mean(largest) - 1:+.0%}", seconds


def main():
    theory.solve("additive(1)", 100)
    header("model", *(f"n = {n:,}" for n in SIZES), "seconds")
    for model in MODELS:
        texts, seconds = zip(*(cell(model, n) for n in SIZES), strict=True)
        row(f"`{model}`", *texts, f"{max(seconds):.2f}" if max(seconds) else "")


if __name__ == "__main__":
    main()
