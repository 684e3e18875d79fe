"""Kernels, ageing and Bollobás' model beside igraph and networkx, on one thread.

Only igraph's R package offers its generator with ageing, so this needs `Rscript` with that package.
"""

import subprocess

import igraph
import networkx
from growth import ours, race
from timing import best, header, judged, row

N = 10**6


def igraph_ageing(bins):
    """The seconds that R's call takes, by R's own clock."""
    call = f"sample_pa_age({N}, pa.exp = 1, aging.exp = -1, m = 1, aging.bin = {bins})"
    script = f"library(igraph); cat(min(replicate(2, system.time({call})[['elapsed']])))"
    return float(subprocess.run(["Rscript", "-e", script], capture_output=True, check=True).stdout)


def main():
    header("work, n = 1e6", "ns a link", "peer", "its ns a link", "ratio", "target")
    for power in (0.5, 2):

        def peer(power=power):
            return igraph.Graph.Barabasi(
                N, 1, power=power, directed=True, implementation="psumtree"
            )

        race(
            f"kernel k^{power}",
            ours(f"preferential(k**{power})", N),
            "igraph `psumtree`",
            peer,
            N,
            3,
        )
    aged = "preferential(k, ageing=1/(1 + age))"
    own = best(ours(aged, N), least=2, seconds=0)[0]
    for bins, target in ((300, 1), (10, None)):
        theirs = igraph_ageing(bins)
        ratio = judged(theirs / own, target) if target else (f"{theirs / own:.1f}×", "")
        name = f"igraph, {bins} age bins"
        row("ageing 1/(1 + age)", f"{own / N * 1e9:.0f}", name, f"{theirs / N * 1e9:.0f}", *ratio)
    own, theirs = best(
        ours("bollobas(0.41, 0.54, 0.2, 0)", N),
        lambda: networkx.scale_free_graph(N // 10, seed=1),
        least=2,
        seconds=0,
    )
    each = 0.46e9 / N
    row(
        "Bollobás",
        f"{own * each:.0f}",
        "networkx at n = 1e5",
        f"{theirs * each * 10:.0f}",
        *judged(10 * theirs / own, 100),
    )
    print()
    header("ns a link", "n = 1e5", "1e6", "1e7")
    for text in (
        "preferential(k**0.5)",
        "preferential(k**2, links=3)",
        aged,
        "preferential(k, ageing=exp(-age/100))",
    ):
        links = 3 if "links" in text else 1
        row(
            f"`{text}`",
            *(
                f"{best(ours(text, n), seconds=0, least=1)[0] / n / links * 1e9:.0f}"
                for n in (N // 10, N, 10 * N)
            ),
        )


if __name__ == "__main__":
    main()
