"""How long `fit` takes, with its intervals and its test by regrowing.

With NETGROWTH_DATA, as for court.py, the court data are timed too.
"""

import os
import resource
import time

import court
from timing import header, row

from netgrowth import empirical, simulate

KERNEL = "preferential(k**0.7, lognormal(0, 0.5), links=5)"
AGEING = "preferential(sqrt(k), lognormal(0, 0.5), 1/(10 + age), links=5)"
LARGE = "preferential(k**0.7, lognormal(0, 0.5), (100 + age)**-0.5, links=10)"
WITH_AGEING = "preferential(k**a, lognormal(0, s), (c + age)**-g)"
CASES = [
    (KERNEL, 10_000, "preferential(k**a, lognormal(0, s))"),
    (KERNEL, 10_000, "preferential(k**a, unknown())"),
    (AGEING, 10_000, WITH_AGEING),
    ("ranking(1, 0.7)", 10_000, "ranking(a, b, quality=pareto(s))"),
    ("bollobas(0.3, 0.5, 1, 0.5)", 10_000, "bollobas(a, b, c, d)"),
    (KERNEL, 10_000, None),
    (AGEING, 10_000, None),
    ("ranking(1, 0.7)", 10_000, None),
    ("ranking(1, 0.1, quality=lognormal(0, 1), ageing=(100 + age)**-1.5)", 10_000, None),
]


def timed(name, network, model):
    start = time.perf_counter()
    empirical.fit(network, model=model, rng=1)
    seconds = time.perf_counter() - start
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    fitted = f"`{model}`" if model else "all"
    row(name, f"{network.n:,}", fitted, f"{seconds:.1f}", f"{gigabytes:.1f}")


def main():
    empirical.fit(simulate.grow(AGEING, 500, rng=1), rng=1)
    header("network", "nodes", "fitted", "seconds", "peak GB so far")
    for truth, n, model in CASES:
        timed(f"`{truth}`", simulate.grow(truth, n, rng=1), model)
    if "NETGROWTH_DATA" in os.environ:
        timed("the court's cases", court.read(), None)
    timed(f"`{LARGE}`", simulate.grow(LARGE, 1_000_000, rng=1), WITH_AGEING)


if __name__ == "__main__":
    main()
