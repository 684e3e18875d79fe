"""The urn's samplers beside NetworKit and igraph, on one thread."""

import igraph
import networkit
from timing import best, header, judged, row

from netgrowth import models, simulate

networkit.setNumberOfThreads(1)


def ours(text, n):
    model = models.parse(text)
    return lambda: simulate.grow(model, n, rng=1).edges


def networkit_ba(n, links):
    return lambda: networkit.generators.BarabasiAlbertGenerator(links, n).generate()


def race(name, job, peer_name, peer, links, target):
    own, theirs = best(job, peer, least=2)
    times = f"{own / links * 1e9:.0f}", peer_name, f"{theirs / links * 1e9:.0f}"
    row(name, *times, *(judged(theirs / own, target) if target else (f"{theirs / own:.1f}×", "")))


def main():
    header("work", "ns a link", "peer", "its ns a link", "ratio", "target")
    for n, target in ((10**4, 3), (10**6, 7), (10**7, 7)):
        for links in (1, 6):
            job = ours(f"additive(eta={links}, links={links})", n)
            name = f"Barabási–Albert, n = {n:.0e}, ℓ = {links}"
            race(name, job, "NetworKit", networkit_ba(n, links), n * links, target)
    n = 10**6
    for eta in ("2.5", "exponential(2)"):
        race(
            f"additive, η = {eta}, n = {n:.0e}",
            ours(f"additive(eta={eta})", n),
            "igraph, `zero_appeal`",
            lambda: igraph.Graph.Barabasi(10**6, 1, zero_appeal=2.5, directed=True),
            n,
            20,
        )
    for n in (10**6, 10**7):
        for name, text, links, target in (
            ("Bianconi–Barabási", "multiplicative(uniform(0, 1))", 1, 5),
            ("Bianconi–Barabási", "multiplicative(uniform(0, 1), links=6)", 6, 5),
            ("uniform ζ and η", "multiplicative(uniform(0, 1), uniform(0, 1))", 1, 5),
            ("directed, uniform α and β", "directed(0.5, uniform(0, 1), uniform(0, 1))", 1, 2.5),
        ):
            name = f"{name}, n = {n:.0e}, ℓ = {links}"
            race(name, ours(text, n), "NetworKit", networkit_ba(n, links), n * links, target)
    race(
        "Barabási–Albert through to an igraph object, n = 1e+06, ℓ = 6",
        lambda: simulate.grow("additive(eta=6, links=6)", 10**6, rng=1).to_igraph(),
        "igraph",
        lambda: igraph.Graph.Barabasi(10**6, 6),
        6 * 10**6,
        None,
    )
    print()
    header("law of ζ, n = 1e6", "ℓ", "ns a link", "time against a uniform law", "target")
    for law in ("power(0.05)", "lognormal(0, 2)", "pareto(0.5)", "exponential(1)"):
        for links in (1, 6):
            jobs = (
                ours(f"multiplicative({z}, links={links})", 10**6) for z in (law, "uniform(0,1)")
            )
            own, uniform = best(*jobs, seconds=1)
            row(f"`{law}`", links, f"{own / links * 1e3:.0f}", *judged(own / uniform, 3, True))


if __name__ == "__main__":
    main()
