"""The Supreme Court study. NETGROWTH_DATA names the folder that has its two files."""

import os
from pathlib import Path

import numpy as np
from timing import header, row

from netgrowth import empirical
from netgrowth.empirical.counterfactuals import best_ranking
from netgrowth.simulate.measures import in_top

FIGURE = Path(__file__).parent.parent / "docs" / "figures" / "court.png"
MANY_LINKS = 5
SIMPLER = {
    "without recent links": "preferential((k + c)**a, lognormal(0, s), (b + age)**-g)",
    "a ranking": "ranking(a, b, quality=lognormal(0, s), ageing=(c + age)**-g)",
}


def read():
    folder = Path(os.environ["NETGROWTH_DATA"])
    return empirical.read(folder / "allcites.txt", folder / "judicial.csv")


def forecasts(network):
    """Fit the first 80% of the cases, and foretell the links to them from the next 10%."""
    past = network.at(int(0.8 * network.n))
    arrivals = int(0.9 * network.n) - past.n
    links = network.at(past.n + arrivals).indegree[: past.n] - past.indegree

    def bits(expected):
        shares = (expected / expected.sum())[links > 0]
        return f"{np.average(np.log2(shares * past.n), weights=links[links > 0]):.2f}"

    groups = (
        f"covered, of cases with {MANY_LINKS} links {when}" for when in ("before", "expected")
    )
    header("forecast", "bits a link", *groups)
    row("indegree + 1", bits(past.indegree + 1.0), "", "")
    for name, model in {**SIMPLER, "the default fit": None}.items():
        table = empirical.forecast(empirical.fit(past, model=model, rng=1), arrivals)
        is_covered = (table.low <= links) & (links <= table.high)
        shares = (is_covered[by >= MANY_LINKS].mean() for by in (past.indegree, table.expected))
        row(name, bits(table.expected.to_numpy()), *(f"{share:.0%}" for share in shares))


def counterfactual(network, fit):
    ranking = best_ranking(fit)
    table = empirical.counterfactual(network, ranking, replicates=20)
    print(f"The best ranking is `{ranking.model}`.\n")
    header("ranker", "effective nodes", "mean age of the top 100, in cases")
    for result in table.fillna(0).to_dict("records"):
        cells = (
            f"{result[name]:,.0f}"
            + (f" ± {error:.0f}" if (error := result[f"{name}_error"]) else "")
            for name in ("effective_nodes", "top_age")
        )
        row(result["ranker"], *cells)


def landmarks(network, fit):
    is_landmark = (network.nodes.oxford + network.nodes.liihc > 0).to_numpy()
    header("top 1% by", f"landmark cases found, of {is_landmark.sum()}")
    for name, values in (("posterior fitness", fit.quality), ("indegree", network.indegree)):
        row(name, f"{in_top(values, network.n // 100) @ is_landmark:.0f}")


def main():
    network = read()
    fit = empirical.fit(network, rng=1)
    print(f"```text\n{fit}\n```\n\n{fit.markdown()}\n")
    fit.curves.plot().figure.savefig(FIGURE, dpi=110)
    forecasts(network)
    print()
    counterfactual(network, fit)
    print()
    landmarks(network, fit)


if __name__ == "__main__":
    main()
