"""How well `fit` finds a ranking and its parameters, and how often it claims one that is not there.

    python benchmarks/recovery.py [NETWORKS [STORE]]

With a store the run can be stopped and carried on.
"""

import sys

import pandas as pd
from studies import replicated
from timing import header, row

from netgrowth import empirical, models

SETTINGS = [
    "ranking(0.5, 0.5)",
    "ranking(1, 0.7)",
    "ranking(1.5, 0.3, quality=lognormal(0, 1))",
    "ranking(1, 0.7, ranker=rescaled)",
    "ranking(0.75, 0.3, ageing=exp(-age/1000))",
    "ranking(1.25, 0.5, ranker=rescaled, quality=lognormal(0, 1), ageing=exp(-age/2000))",
    "ranking(1, 0.1, quality=lognormal(0, 1), ageing=(100 + age)**-1.5)",
]
NULLS = [
    "ranking(1, 0)",
    "ranking(1, 0, quality=exponential(1), ageing=(100 + age)**-1.5)",
    "additive(5, links=5)",
    "additive(exponential(3), links=5)",
    "multiplicative(uniform(0, 1), links=5)",
    "preferential(k**0.7, lognormal(0, 0.5), links=5)",
]


def judged(network, **options):
    truth, fit = network.model, empirical.fit(network, rng=network.seed, **options)
    if not (isinstance(truth, models.Ranking) and truth.beta):
        return {"effect": fit.effect}
    if not isinstance(fit.model, models.Ranking):
        return {"effect": False, "ranker": False, "ageing": False}
    right = fit.effect is not False and fit.model.ranker == truth.ranker
    result = {"ranker": right, "effect": fit.effect}
    result["ageing"] = bool(fit.model.ageing) == bool(truth.ageing)
    for name in ("alpha", "beta"):
        low, high = fit.intervals.get(name, (float("nan"),) * 2)
        result[name] = getattr(fit.model, name) - getattr(truth, name)
        result[f"{name}_covered"] = low <= getattr(truth, name) <= high
    return result


def by_likelihood(network):
    return judged(network)


def by_paper(network):
    return judged(network, method="paper", replicates=2)


def report(tables, intervals):
    extra = ("right ageing", "α covered", "β covered") if intervals else ()
    header("true model", "networks", "bias in α", "bias in β", "right ranker", *extra)
    for name, table in [*tables.items(), ("pooled", pd.concat(tables.values()))]:
        biases = (f"{table[c].mean():+.3f} ± {table[c].sem():.3f}" for c in ("alpha", "beta"))
        shares = ["ranker", *(["ageing", "alpha_covered", "beta_covered"] if intervals else [])]
        row(
            name if name == "pooled" else f"`{name}`",
            len(table),
            *biases,
            *(f"{table[c].mean():.0%}" for c in shares),
        )


def main(networks=50, store=None):
    tables = replicated(by_likelihood, [*SETTINGS, *NULLS], networks, store)
    paper = replicated(by_paper, SETTINGS, networks, store)
    print("The default fit:\n")
    report({text: tables[text] for text in SETTINGS}, intervals=True)
    print()
    header("true model, with no ranking", "networks", "effect claimed")
    for text in NULLS:
        row(f"`{text}`", len(tables[text]), f"{tables[text].effect.mean():.0%}")
    print("\nThe paper's method, with 2 regrowths at each grid point:\n")
    report(paper, intervals=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
