"""Regenerate the tables and figures in the README and the manual.

    python docs/generate.py            what takes seconds
    python docs/generate.py NAME...    those blocks, including measurements
    python docs/generate.py all        everything

A block lies between <!-- generated: NAME --> and <!-- end -->. A measurement is the output of
benchmarks/NAME.py. The names `pictures`, `gallery` and `papers` write files.
"""

import contextlib
import csv
import doctest
import inspect
import itertools
import re
import shutil
import subprocess
import sys
from pathlib import Path

from netgrowth import cli, theory, validation
from netgrowth.models.output.tables import render

DOCS = Path(__file__).resolve().parent
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
BLOCK = r"(?<=<!-- generated: {} -->\n).*?(?=<!-- end -->)"


def exponents():
    examples = {
        "Barabási–Albert": "additive(eta=1)",
        "additive fitness": "additive(eta=exponential(2))",
        "Bianconi–Barabási": "multiplicative(zeta=uniform(0, 1))",
        "two uniform fitnesses": "multiplicative(zeta=uniform(0, 1), eta=uniform(0, 1))",
        "condensation": "multiplicative(zeta=beta(1, 3))",
        "directed, incoming": "directed(p=0.2, alpha=power(2), beta=1)",
    }
    rows = []
    for name, text in examples.items():
        solution = theory.solve(text)
        values = solution.reduced_moment, solution.exponent, solution.phase
        m, gamma, phase = (v[0] for v in values) if solution.model.directed else values
        rows.append({"model": name, "text": text, "m": m, "exponent": gamma, "phase": phase})
    return render(rows, "markdown")


def derivation():
    return theory.derive("multiplicative(zeta=uniform(0, 1))").markdown()


def ranker_examples():
    return f"```python\n{(DOCS / 'rankers.py').read_text()}```"


def commands():
    """Each command's own help, so that the two cannot differ."""
    from cyclopts import App

    app, sections = App(), []
    for command in cli.commands():
        app.command(command)
        options = app[command.__name__].assemble_argument_collection(parse_docstring=True)
        rows = [
            {"argument": ", ".join(option.parameter.name), "meaning": option.parameter.help or ""}
            for option in options
            if option.parameter.name and not option.children
        ]
        about = (
            inspect.getdoc(command)
            .split("\nParameters\n")[0]
            .replace("\n  netgrowth", "\n    netgrowth")
        )
        sections.append(f"## {command.__name__}\n\n{about.strip()}\n\n{render(rows, 'markdown')}")
    return "\n\n".join(sections)


def scorecard():
    with (DOCS / "results" / "scorecard.csv").open(encoding="utf-8") as file:
        rows = [
            {name: cell.lstrip("'") for name, cell in row.items() if name not in ("seed", "quick")}
            for row in csv.DictReader(file)
        ]
    sections = []
    for paper, claims in itertools.groupby(rows, lambda row: row.pop("paper")):
        sections.append(f"## {paper}\n\n{render(list(claims), 'markdown')}")
    return "\n\n".join(sections)


def table_s1():
    with (DOCS / "results" / "zhang-table-s1.csv").open(encoding="utf-8") as file:
        rows = [
            {
                "β": row["beta"],
                "arrivals": f"{row['first']}–{row['last']}",
                "their A": f"{float(row['A_paper']):.2f}",
                "our A": f"{float(row['A']):.2f} ± {float(row['A_error']):.2f}",
                "their δ": f"{float(row['delta_paper']):.2f}",
                "our δ": f"{float(row['delta']):.3f} ± {float(row['delta_error']):.3f}",
            }
            for row in csv.DictReader(file)
        ]
    return render(rows, "markdown")


def pictures():
    """A picture for each model's page, and one of an audit."""
    import networkx

    for name, model in {
        "multiplicative": "multiplicative(zeta=uniform(0, 1))",
        "directed": "directed(p=0.5, alpha=power(2), beta=1)",
        "ranking": "ranking(alpha=0.5, beta=0.7)",
        "kernel": "preferential(kernel=sqrt(k))",
        "bollobas": "bollobas(a=0.3, b=0.4, delta_in=0.2, delta_out=2)",
    }.items():
        cli.main(
            ["validate", model, "--seed", "1", "--plot", str(DOCS / "figures" / f"{name}.png")]
        )
    graph = networkx.barabasi_albert_graph(20_000, 2, seed=1)
    audit = validation.audit(graph, "additive(eta=3, links=2)")
    audit.plot().figure.savefig(DOCS / "figures" / "audit.png", dpi=150)


def gallery():
    """The gallery's own code makes its figures."""
    source = "\n".join(
        re.findall(r"```pycon\n(.*?)```", (DOCS / "gallery.md").read_text("utf-8"), re.S)
    )
    with contextlib.chdir(DOCS / "figures"):
        exec(doctest.script_from_examples(source), {})


def papers():
    """The main-text figures, the small tables and the scorecard. Networks stay in results/."""
    kept = ["ergun-1", "ergun-examples", *(f"zhang-{i}" for i in range(1, 6))]
    for path in validation.reproduce(
        [*kept, "zhang-table-s1", "scorecard"], DOCS.parent / "results"
    ):
        shutil.copy(path, DOCS / "results")


FILES = {"pictures": pictures, "gallery": gallery, "papers": papers}
QUICK = {
    "commands": commands,
    "scorecard": scorecard,
    "table_s1": table_s1,
    "ranker_examples": ranker_examples,
    "exponents": exponents,
    "derivation": derivation,
}


def locate(name):
    """The page that holds a block, its pattern, and its present content."""
    pattern = re.compile(BLOCK.format(re.escape(name)), re.S)
    for page in PAGES:
        if found := pattern.search(page.read_text(encoding="utf-8")):
            return page, pattern, found.group()
    raise SystemExit(f"No page has a block named {name}.")


def regenerate(name):
    if name in FILES:
        FILES[name]()
        return
    page, pattern, _ = locate(name)
    if name in QUICK:
        content = QUICK[name]()
    else:
        script = DOCS.parent / "benchmarks" / f"{name}.py"
        content = subprocess.check_output([sys.executable, "-X", "utf8", script], encoding="utf-8")
    text = pattern.sub(
        lambda _: f"\n{content.strip()}\n\n", page.read_text(encoding="utf-8"), count=1
    )
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    names = sys.argv[1:] or list(QUICK)
    if names == ["all"]:
        text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
        names = [*FILES, *re.findall(r"<!-- generated: ([a-z_0-9]+) -->", text)]
    for name in names:
        regenerate(name)
