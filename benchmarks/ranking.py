"""The ranking model's sampler, on one thread. No other library has this model."""

from timing import best, header, ratio, row

from netgrowth import models, simulate, theory

RANKERS = ("indegree", "random", "rescaled", "promoted")
SETTINGS = ((1, 0.7), (0.25, 0.1), (0.25, 1), (2, 0.9))
LINKS = 6


def ours(n, *fields, **options):
    model = models.Ranking(*fields, links=LINKS, **options)
    return lambda: simulate.grow(model, n, rng=1).indegree


def by_setting():
    header("ms at n = 1e4, ℓ = 6", *(f"α = {alpha}, β = {beta}" for alpha, beta in SETTINGS))
    for ranker in RANKERS:
        times = best(*(ours(10_000, *setting, ranker=ranker) for setting in SETTINGS), seconds=0.5)
        row(ranker, *(f"{seconds * 1e3:.1f}" for seconds in times))


def by_size():
    header("ns a link at α = 1, β = 0.7", "n = 1e4", "1e5", "1e6", "1e7")
    for ranker, largest in (("indegree", 10**7), ("random", 10**7), ("rescaled(100)", 10**6)):
        cells = []
        for n in (10**4, 10**5, 10**6, 10**7):
            if n > largest:
                cells.append("")
                continue
            runs = 2 if n < 10**6 else 1
            (seconds,) = best(ours(n, 1, 0.7, ranker=ranker), seconds=0.2, least=runs)
            cells.append(f"{seconds / n / LINKS * 1e9:.0f}")
        row(ranker, *cells)


def with_removal():
    header("time against no removal, n = 1e4", "removal = 0.0001", "0.0005")
    for ranker in RANKERS:
        jobs = (ours(10_000, 1, 0.7, ranker=ranker, removal=rate) for rate in (0, 1e-4, 5e-4))
        plain, *removing = best(*jobs, seconds=0.5)
        row(ranker, *(ratio(seconds, plain) for seconds in removing))


def main():
    for table in (by_setting, by_size, with_removal):
        table()
        print()
    (seconds,) = best(lambda: theory.solve("ranking(1, 0.7)", n=10_000).indegree.pmf(0), seconds=0)
    print(f"The finite-n equation at n = 1e4 takes {seconds:.2f} s.")


if __name__ == "__main__":
    main()
