"""What a sweep adds to the networks that it grows, and what a second core gives."""

import tempfile
from pathlib import Path

from timing import best, header, row

from netgrowth import models, simulate
from netgrowth.simulate import summary_measures


def measure(text, n, count):
    model = models.parse(text)

    def loop():
        for replicate in range(count):
            summary_measures(simulate.grow(model, n, simulate.replicate_seed(1, replicate)))

    def sweep(workers):
        with tempfile.TemporaryDirectory() as folder:
            simulate.sweep(model, n, None, count, 1, workers=workers, store=Path(folder) / "s.db")

    plain, one, two = best(loop, lambda: sweep(1), lambda: sweep(2), seconds=0, least=2)
    row(
        f"`{text}`, n = {n:.0e}",
        f"{plain / count * 1e3:.1f}",
        f"{one / plain - 1:z.0%}",
        f"{one / two:.2f}×",
    )


if __name__ == "__main__":
    header("work", "ms a network", "overhead with a store", "two cores")
    measure("ranking(1, 0.7)", 10**4, 200)
    measure("ranking(1, 0.7, ranker=rescaled)", 10**4, 30)
    measure("multiplicative(uniform(0, 1))", 10**5, 250)
