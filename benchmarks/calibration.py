"""How often `compare` is wrong: its verdicts at the defaults, over 100 seeds."""

import sys
from collections import Counter

from timing import header, row

from netgrowth import validation

CORRECT = {
    "regular": [
        "additive(eta=1)",
        "additive(eta=3, links=3)",
        "additive(eta=exponential(2))",
        "multiplicative(zeta=uniform(0, 1))",
        "multiplicative(zeta=uniform(0, 1), eta=uniform(0, 1))",
        "multiplicative(zeta=beta(2, 2), eta=1)",
        "directed(p=0.5, alpha=uniform(0, 1), beta=power(2))",
        "bollobas(0.41, 0.3, 1, 0.5)",
        "preferential(sqrt(k))",
        "ranking(0.5, 0.7)",
    ],
    "not monotone": [
        "multiplicative(1, links={1: 0.95, 50: 0.05})",
        "preferential(k**2/(1 + k**2/10000))",
    ],
    "critical": ["multiplicative(zeta=beta(1, 2))"],
    "condensed": ["multiplicative(zeta=beta(1, 3), links=2)"],
    "remote": [
        "multiplicative(zeta=beta(0.01, 1))",
        "multiplicative(zeta={0.5: 0.999, 1: 0.001}, eta=zeta/2)",
    ],
    "no limit law": [
        "multiplicative(zeta=exponential(1))",
        "preferential(k**1.5)",
        "preferential(k, ageing=exp(-age/100))",
        "ranking(1, 0.7, ranker=rescaled)",
        "ranking(1, 0.7, ranker=promoted, removal=0.002)",
    ],
}
WRONG = [
    ("additive(eta=1)", "additive(eta=1.015)"),
    ("additive(eta=1.015)", "additive(eta=1)"),
    ("additive(eta=1)", "additive(eta=1.01)"),
    ("preferential(k)", "preferential(k**0.995)"),
    ("ranking(1, 0.7)", "ranking(1, 0.705)"),
]


def verdicts(model, against, seeds):
    runs = (validation.compare(model, rng=seed, against=against) for seed in range(seeds))
    counts = Counter(result.verdict for result in runs)
    return [counts[verdict] for verdict in ("agrees", "inconclusive", "disagrees")]


def main(seeds=100):
    header("model", "kind", "agrees", "inconclusive", "disagrees")
    for kind, models in CORRECT.items():
        for model in models:
            row(f"`{model}`", kind, *verdicts(model, None, seeds))
    print()
    header("model", "against", "agrees", "inconclusive", "disagrees")
    for model, against in WRONG:
        row(f"`{model}`", f"`{against}`", *verdicts(model, against, seeds))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
