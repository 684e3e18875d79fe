"""How often `compare` is wrong: its verdicts over 100 seeds, with 20 replicates each."""

import sys
from collections import Counter

from timing import header, row

from netgrowth import validation

ORDINARY = [
    "additive(eta=1)",
    "additive(eta=3, links=3)",
    "additive(eta=exponential(2))",
    "multiplicative(zeta=uniform(0, 1))",
    "multiplicative(zeta=uniform(0, 1), eta=uniform(0, 1))",
    "multiplicative(zeta=uniform(0, 1), eta=1)",
    "multiplicative(zeta=beta(2, 2), eta=1)",
    "multiplicative(zeta=beta(2, 2))",
    "multiplicative(zeta=power(2))",
    "directed(p=0.5, alpha=1, beta=1)",
    "directed(p=0.5, alpha=uniform(0, 1), beta=power(2))",
]
REMOTE = [
    "multiplicative(zeta=beta(1, 2))",
    "multiplicative(zeta=beta(1, 3))",
    "multiplicative(zeta=beta(0.01, 1))",
    "multiplicative(zeta={0.5: 0.999, 1: 0.001}, eta=zeta/2)",
    "directed(p=0.05, alpha=uniform(0, 1), beta=1)",
]
NEAR_MISSES = [
    ("additive(eta=1)", "additive(eta=1.05)"),
    ("multiplicative(zeta=power(1))", "multiplicative(zeta=power(1.2))"),
    ("directed(p=0.5, alpha=1, beta=1)", "directed(p=0.512, alpha=1, beta=1)"),
]


def verdicts(model, n, seeds, against=None):
    counts = Counter(validation.compare(model, n, 20, s, against).verdict for s in range(seeds))
    return " / ".join(str(counts[v]) for v in ("agrees", "inconclusive", "disagrees"))


def main(seeds=100):
    print("Each cell is agrees / inconclusive / disagrees.\n")
    header("model", "against", "n = 1e4", "n = 1e5")
    pairs = [(model, None) for model in ORDINARY + REMOTE]
    for model, against in pairs + NEAR_MISSES + [pair[::-1] for pair in NEAR_MISSES]:
        cells = (verdicts(model, n, seeds, against) for n in (10**4, 10**5))
        row(f"`{model}`", f"`{against}`" if against else "itself", *cells)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
