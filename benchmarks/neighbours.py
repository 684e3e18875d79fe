"""Kernels, ageing and Bollobás' model beside igraph and networkx, on one thread.

Only igraph's R package offers its generator with ageing, so this needs `Rscript` with that package.
"""

import subprocess
from functools import partial

import igraph
import networkx
from growth import compared, ours, race
from timing import best, header, row

N = 10**6
AGED = "preferential(k, ageing=1/(1 + age))"


def igraph_ageing(bins):
    """The seconds that R's call takes, by R's own clock."""
    call = f"sample_pa_age({N}, pa.exp = 1, aging.exp = -1, m = 1, aging.bin = {bins})"
    script = f"library(igraph); cat(min(replicate(2, system.time({call})[['elapsed']])))"
    return float(subprocess.run(["Rscript", "-e", script], capture_output=True, check=True).stdout)


def peers():
    header("work, n = 1e6", "ns a link", "peer", "its ns a link", "ratio")
    for power in (0.5, 2):
        options = {"power": power, "directed": True, "implementation": "psumtree"}
        peer = partial(igraph.Graph.Barabasi, N, 1, **options)
        job = ours(f"preferential(k**{power})", N)
        race(f"kernel k^{power}", job, "igraph `psumtree`", peer, N)
    (aged,) = best(ours(AGED, N), least=2, seconds=0)
    for bins in (300, 10):
        compared("ageing 1/(1 + age)", aged, f"igraph, {bins} age bins", igraph_ageing(bins), N)
    our_time, their_time = best(
        ours("bollobas(0.41, 0.54, 0.2, 0)", N),
        lambda: networkx.scale_free_graph(N // 10, seed=1),
        least=2,
        seconds=0,
    )
    compared("Bollobás", our_time, "networkx at n = 1e5", 10 * their_time, N / (1 - 0.54))


def by_size():
    header("ns a link", "n = 1e5", "1e6", "1e7")
    for text, links in (
        ("preferential(k**0.5)", 1),
        ("preferential(k**2, links=3)", 3),
        (AGED, 1),
        ("preferential(k, ageing=exp(-age/100))", 1),
    ):
        cells = []
        for n in (N // 10, N, 10 * N):
            (seconds,) = best(ours(text, n), seconds=0, least=1)
            cells.append(f"{seconds / n / links * 1e9:.0f}")
        row(f"`{text}`", *cells)


def main():
    peers()
    print()
    by_size()


if __name__ == "__main__":
    main()
