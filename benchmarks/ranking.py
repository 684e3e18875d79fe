"""The ranking model's sampler, on one thread.

No library has this model. To race another implementation, set RANKING_BASELINE to a Python file
that defines grow(n, links, alpha, beta, ranker, seed).
"""

import os
import runpy

from timing import best, header, judged, row

from netgrowth import models, simulate, theory

TARGETS = {"indegree": 40, "random": 40, "rescaled": 12, "promoted": 12}


def ours(n, *fields, **options):
    model = models.Ranking(*fields, **options)
    return lambda: simulate.grow(model, n, rng=1).indegree


def beside(baseline):
    header("ranker, n = 1e4, ℓ = 6", "α", "β", "ms", "baseline's ms", "ratio", "target")
    for ranker, target in TARGETS.items():
        for alpha, beta in ((1, 0.7), (0.25, 0.1), (0.25, 1), (2, 0.9)):

            def peer(alpha=alpha, beta=beta, ranker=ranker):
                return baseline(10_000, 6, alpha, beta, ranker, 1)

            own, theirs = best(ours(10_000, alpha, beta, ranker=ranker), peer, seconds=0)
            row(
                ranker,
                alpha,
                beta,
                f"{own * 1e3:.1f}",
                f"{theirs * 1e3:.0f}",
                *judged(theirs / own, target),
            )
    print()


def main():
    if path := os.environ.get("RANKING_BASELINE"):
        beside(runpy.run_path(path)["grow"])
    header("ns a link at α = 1, β = 0.7", "n = 1e4", "1e5", "1e6", "1e7")
    for ranker in ("indegree", "random", "rescaled(100)"):
        sizes = [10**4, 10**5, 10**6, 10**7][: 3 if "rescaled" in ranker else 4]
        times = [
            best(ours(n, 1, 0.7, ranker=ranker), seconds=0.2, least=1 + (n < 10**6))[0] / n / 6
            for n in sizes
        ]
        row(ranker, *(f"{t * 1e9:.0f}" for t in times), *[""] * (4 - len(sizes)))
    print()
    header("with removal, n = 1e4", "removal", "time against none", "target")
    for ranker in TARGETS:
        for removal in (1e-4, 5e-4):
            own, plain = best(
                *(ours(10_000, 1, 0.7, ranker=ranker, removal=r) for r in (removal, 0)), seconds=0.3
            )
            row(ranker, removal, *judged(own / plain, 2, at_most=True))
    (seconds,) = best(lambda: theory.solve("ranking(1, 0.7)", n=10_000).indegree.pmf(0), seconds=0)
    print(f"\nThe finite-n equation at n = 1e4 takes {seconds:.2f} s, against a target of 1 s.")


if __name__ == "__main__":
    main()
