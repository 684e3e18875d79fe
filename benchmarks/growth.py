"""The urn's samplers beside NetworKit and igraph, on one thread."""

import igraph
import networkit
from timing import best, header, ratio, row

from netgrowth import models, simulate

networkit.setNumberOfThreads(1)


def ours(text, n):
    model = models.parse(text)
    return lambda: simulate.grow(model, n, rng=1).edges


def networkit_ba(n, links):
    return lambda: networkit.generators.BarabasiAlbertGenerator(links, n).generate()


def compared(work, our_time, peer_name, their_time, links):
    our_ns, their_ns = (f"{seconds / links * 1e9:.0f}" for seconds in (our_time, their_time))
    row(work, our_ns, peer_name, their_ns, ratio(their_time, our_time))


def race(work, job, peer_name, peer, links):
    our_time, their_time = best(job, peer, least=2)
    compared(work, our_time, peer_name, their_time, links)


def against_networkit(name, text, n, links):
    work = f"{name}, n = {n:.0e}, ℓ = {links}"
    race(work, ours(text, n), "NetworKit", networkit_ba(n, links), n * links)


def peers():
    header("work", "ns a link", "peer", "its ns a link", "ratio")
    for n in (10**4, 10**6, 10**7):
        for links in (1, 6):
            against_networkit("Barabási–Albert", f"additive(eta={links}, links={links})", n, links)
    for eta in ("2.5", "exponential(2)"):
        race(
            f"additive, η = {eta}, n = 1e+06",
            ours(f"additive(eta={eta})", 10**6),
            "igraph, `zero_appeal`",
            lambda: igraph.Graph.Barabasi(10**6, 1, zero_appeal=2.5, directed=True),
            10**6,
        )
    for n in (10**6, 10**7):
        for name, text, links in (
            ("Bianconi–Barabási", "multiplicative(uniform(0, 1))", 1),
            ("Bianconi–Barabási", "multiplicative(uniform(0, 1), links=6)", 6),
            ("uniform ζ and η", "multiplicative(uniform(0, 1), uniform(0, 1))", 1),
            ("directed, uniform α and β", "directed(0.5, uniform(0, 1), uniform(0, 1))", 1),
        ):
            against_networkit(name, text, n, links)
    race(
        "Barabási–Albert through to an igraph object, n = 1e+06, ℓ = 6",
        lambda: simulate.grow("additive(eta=6, links=6)", 10**6, rng=1).to_igraph(),
        "igraph",
        lambda: igraph.Graph.Barabasi(10**6, 6),
        6 * 10**6,
    )


def skewed_laws():
    header("law of ζ, n = 1e6", "ℓ", "ns a link", "time against a uniform law")
    for law in ("power(0.05)", "lognormal(0, 2)", "pareto(0.5)", "exponential(1)"):
        for links in (1, 6):
            skewed, uniform = best(
                ours(f"multiplicative({law}, links={links})", 10**6),
                ours(f"multiplicative(uniform(0, 1), links={links})", 10**6),
                seconds=1,
            )
            row(f"`{law}`", links, f"{skewed / links * 1e3:.0f}", ratio(skewed, uniform))


def main():
    peers()
    print()
    skewed_laws()


if __name__ == "__main__":
    main()
