"""Reading ten million links among two million nodes, in each form, beside pandas and igraph."""

import csv
import gzip
import os
import tempfile
import time
from pathlib import Path

import igraph
import pandas as pd

from netgrowth import empirical, simulate
from netgrowth.models.output.tables import render


def seconds(work):
    start = time.perf_counter()
    work()
    return round(time.perf_counter() - start, 1)


def by_pandas():
    """Only the text ids, numbered: no check, and no order of arrival."""
    frame = pd.read_csv("plain.csv", dtype=object)
    pd.factorize(frame.to_numpy().ravel())


def main():
    network = simulate.grow("ranking(1, 0.5, links=5)", 2_000_000, rng=1)
    network.write("plain.csv")
    network.write("links.parquet")
    frame = pd.DataFrame(network.edges, columns=["citing", "cited"])
    frame.to_csv("blanks.txt", sep=" ", header=False, index=False)
    ("W" + frame.astype(str)).to_csv("quoted.csv", index=False, quoting=csv.QUOTE_ALL)
    frame.assign(time=frame.citing * 60 + 10**9).to_csv("timed.csv", index=False)
    nodes = pd.DataFrame({"id": range(network.n)})
    nodes.assign(year=1950 + nodes.id // 30_000).to_csv("nodes.csv", index=False)
    Path("plain.csv.gz").write_bytes(gzip.compress(Path("plain.csv").read_bytes(), 1))
    cases = {
        "CSV": lambda: empirical.read("plain.csv"),
        "blank-separated, no header": lambda: empirical.read("blanks.txt"),
        "CSV in gzip": lambda: empirical.read("plain.csv.gz"),
        "CSV with a timestamp on each link": lambda: empirical.read("timed.csv"),
        "CSV with a table of years": lambda: empirical.read("plain.csv", "nodes.csv"),
        "CSV with text ids in quotes": lambda: empirical.read("quoted.csv"),
        "Parquet": lambda: empirical.read("links.parquet"),
        "DataFrame": lambda: empirical.read(frame),
        "CSV, by pandas' read_csv and factorize": by_pandas,
        "blank-separated, by igraph's Read_Ncol": lambda: igraph.Graph.Read_Ncol("blanks.txt"),
    }
    print(render([{"input": n, "seconds": seconds(work)} for n, work in cases.items()], "markdown"))


if __name__ == "__main__":
    home = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            main()
        finally:
            os.chdir(home)
