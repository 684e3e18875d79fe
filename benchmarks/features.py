"""Every feature through Python and the command line, at a usual size and at ten times that."""

import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import matplotlib
import numpy as np
from scipy import stats
from timing import header, row

from netgrowth import models, simulate, theory, validation

matplotlib.use("agg")
COMMAND = shutil.which("netgrowth", path=Path(sys.executable).parent)
MODEL = "multiplicative(beta(2, 1.5), links=4)"


def seconds(job):
    start = time.perf_counter()
    job()
    return f"{time.perf_counter() - start:.3g}"


def growing(model):
    return lambda n: lambda: simulate.grow(model, n, rng=7).degree


def exporting(method, *arguments):
    def prepare(n):
        network = simulate.grow(MODEL, n, rng=7)
        return lambda: getattr(network, method)(*arguments)

    return prepare


def drawing(make):
    def prepare(n):
        result = make(n)
        return lambda: result.plot().figure.savefig("p.png")

    return prepare


def newest_first(so_far, rng):
    return so_far.indegree - so_far.age / 100


LAWS = {
    "a named law": "gamma(3, 2)",
    "a density": "density(x*exp(-x**2), 0, 3)",
    "a mixture": "{1: 0.3, uniform(0, 2): 0.7}",
    "an array": np.random.default_rng(7).random(10_000),
    "a SciPy law": stats.weibull_min(1.5),
}
FEATURES = [
    *((f"grow, {name}", 10**5, growing(models.Additive(law, 2))) for name, law in LAWS.items()),
    (
        "grow, a dependent density",
        10**4,
        growing("multiplicative(power(2), density(x + zeta, 0, 1))"),
    ),
    ("grow, a law of links", 10**5, growing("multiplicative(power(2), links={1: 0.5, 5: 0.5})")),
    ("grow, your own ranker", 2000, growing(models.Ranking(1, 0.5, ranker=newest_first))),
    ("write CSV", 10**5, exporting("write", "e.csv", "n.csv")),
    ("write Parquet", 10**5, exporting("write", "e.parquet", "n.parquet")),
    ("to SciPy", 10**5, exporting("to_scipy")),
    ("to igraph", 10**5, exporting("to_igraph")),
    ("to networkx", 10**4, exporting("to_networkx")),
    ("compare", 3 * 10**4, lambda n: lambda: validation.compare(MODEL, n, rng=7)),
    ("δ-fit", 3000, lambda n: lambda: validation.delta_fit("ranking(0.8, 0.6)", n, rng=7)),
    ("plot a network", 10**5, drawing(lambda n: simulate.grow(MODEL, n, rng=7))),
    ("plot a comparison", 10**4, drawing(lambda n: validation.compare(MODEL, n, rng=7))),
]
COMMANDS = [
    "--help",
    f"solve '{MODEL}'",
    f"derive '{MODEL}'",
    f"grow '{MODEL}' --n 1e6 --out e.csv",
    f"validate '{MODEL}' --plot p.png",
    "sweep 'ranking(0.8, 0.6)' --vary alpha=0.5:2:0.5 --plot p.png",
]


def main():
    header("Python", "n", "seconds", "at 10n")
    for name, n, prepare in FEATURES:
        prepare(500)()
        row(name, f"{n:,}", *(seconds(prepare(size)) for size in (n, 10 * n)))
    print()
    header("solve, with 100 values of the pmf", "seconds")
    for name, law in LAWS.items():
        row(
            name, seconds(lambda law=law: theory.solve(models.Additive(law)).degree.pmf(range(100)))
        )
    print()
    header("command", "seconds")
    for command in COMMANDS:
        arguments = [COMMAND, *shlex.split(command)]
        row(
            f"`{command}`",
            seconds(lambda a=arguments: subprocess.run(a, capture_output=True, check=True)),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main()
