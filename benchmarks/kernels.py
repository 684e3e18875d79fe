"""How well `fit` recovers the exponent of a kernel.

python benchmarks/kernels.py [NETWORKS [STORE]]
"""

import sys

from studies import replicated
from timing import header, row

from netgrowth import empirical, models

# The exponent; the true fitness and ageing; the links; and the fitness and ageing that are fitted.
SETTINGS = [
    (1, "1", None, 5, "1", None),
    (0.7, "lognormal(0, 0.5)", None, 5, "lognormal(0, s)", None),
    (1.2, "lognormal(0, 0.2)", None, 3, "lognormal(0, s)", None),
    (1, "gamma(4, 0.25)", "exp(-age/2000)", 5, "gamma(s, 1)", "exp(-age/T)"),
    (0.5, "lognormal(0, 0.5)", "(10 + age)**-1", 5, "lognormal(0, s)", "(c + age)**-g"),
    (0.5, "lognormal(0, 0.5)", "exp(-age/50)", 10, "lognormal(0, s)", "exp(-age/T)"),
    (0.5, "{1: 0.7, 3: 0.3}", None, 5, "unknown()", None),
    (1, "uniform(0, 1)", None, 5, "unknown()", None),
    (0.7, "pareto(3)", None, 5, "unknown()", None),
    (0.8, "beta(0.5, 0.5)", None, 5, "unknown()", None),
    (0.5, "{1: 0.5, 4: 0.5}", "(10 + age)**-1", 5, "unknown()", "(c + age)**-g"),
    (0.5, "uniform(0, 1)", "exp(-age/100)", 10, "unknown()", "exp(-age/T)"),
]
BY_TRUTH = {models.Preferential(f"k**{setting[0]}", *setting[1:4]): setting for setting in SETTINGS}


def exponent(network):
    true, *_, fitness, ageing = BY_TRUTH[network.model]
    stated = models.Preferential("k**a", fitness, ageing)
    fit = empirical.fit(network, model=stated, rng=network.seed)
    low, high = fit.intervals["a"]
    return {
        "error": fit.parameters["a"] - true,
        "covered": low <= true <= high,
        "width": high - low,
    }


def main(networks=50, store=None):
    tables = replicated(exponent, list(BY_TRUTH), networks, store)
    header("exponent", "fitness", "ageing", "links", "fitted law", "bias", "interval", "covered")
    for truth, table in tables.items():
        true, fitness, ageing, links, law, _ = BY_TRUTH[truth]
        row(
            true,
            f"`{fitness}`",
            f"`{ageing}`" if ageing else "",
            links,
            f"`{law}`",
            f"{table.error.mean():+.3f} ± {table.error.sem():.3f}",
            f"± {table.width.mean() / 2:.3f}",
            f"{table.covered.mean():.0%}",
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
