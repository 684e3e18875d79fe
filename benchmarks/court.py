"""The Supreme Court study. NETGROWTH_DATA names the folder that has its two files."""

import os
import time
from pathlib import Path

from timing import header, row

from netgrowth import empirical, simulate
from netgrowth.models.output.tables import render
from netgrowth.simulate.measures import in_top


def main():
    folder = Path(os.environ["NETGROWTH_DATA"])
    network = empirical.read(folder / "allcites.txt", folder / "judicial.csv")
    empirical.fit(simulate.grow("ranking(1, 0.7)", 300, rng=1), rng=1)
    start = time.perf_counter()
    fit = empirical.fit(network, rng=1)
    print(f"```text\n{fit}\n```\n\nThe fit took {time.perf_counter() - start:.0f} s.\n")
    print(
        render(
            fit.table.drop(columns="log_likelihood")
            .round({"behind": 0, "memory": 0})
            .round(2)
            .to_dict("records"),
            "markdown",
            6,
        ),
        end="\n\n",
    )
    table = empirical.counterfactual(network, fit, replicates=20)
    header("ranker", "effective nodes", "mean age of the top 100, in cases")
    row("observed", *(f"{value:,.0f}" for value in table.attrs["observed"].values()))
    for result in table.to_dict("records"):
        row(
            result["ranker"],
            *(
                f"{result[c]:,.0f} ± {result[c + '_error']:.0f}"
                for c in ("effective_nodes", "top_age")
            ),
        )
    print()
    landmark = (network.nodes.oxford + network.nodes.liihc > 0).to_numpy()
    header("top 1% by", f"landmark cases found, of {landmark.sum()}")
    for name, values in (("posterior quality", fit.quality), ("indegree", network.indegree)):
        row(name, f"{in_top(values, network.n // 100) @ landmark:.0f}")
    return fit


if __name__ == "__main__":
    main()
