"""The manual's two example rankers beside the built-in four."""

import runpy
import time
from pathlib import Path

import pandas as pd
from timing import header, row

from netgrowth import models, simulate

EXAMPLES = runpy.run_path(str(Path(__file__).parent.parent / "docs" / "rankers.py"))


def main():
    header("ranker", "r(k, q)", "P(k, q)", "r(s, q)", "P(s, q)", "N_eff", "ms a network")
    simulate.metrics(simulate.grow("ranking(1, 0.7, ranker=rescaled)", 100))
    for name in ("indegree", "rescaled", "promoted", "random", "pagerank", "Decayed"):
        model, start = models.Ranking(1, 0.7, ranker=EXAMPLES.get(name, name)), time.perf_counter()
        runs = pd.DataFrame(simulate.metrics(simulate.grow(model, 10_000, s)) for s in range(20))
        cells = (
            f"{mean:.3g} ± {error:.1g}" if mean < 10 else f"{mean:.0f} ± {round(error) or '<1'}"
            for mean, error in zip(runs.mean(), runs.sem(), strict=True)
        )
        row(name, *cells, f"{(time.perf_counter() - start) * 50:.0f}")


if __name__ == "__main__":
    main()
