"""Regenerate the tables and figures in the README and the manual.

    python docs/generate.py            what takes seconds
    python docs/generate.py NAME...    those blocks, including measurements
    python docs/generate.py all        everything

A block lies between <!-- generated: NAME --> and <!-- end -->. A measurement is the output of
benchmarks/NAME.py.
"""

import re
import subprocess
import sys
from pathlib import Path

from netgrowth import theory
from netgrowth.models.formats import render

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


QUICK = {"ranker_examples": ranker_examples, "exponents": exponents, "derivation": derivation}


def locate(name):
    """The page that holds a block, its pattern, and its present content."""
    pattern = re.compile(BLOCK.format(re.escape(name)), re.S)
    for page in PAGES:
        if found := pattern.search(page.read_text(encoding="utf-8")):
            return page, pattern, found.group()
    raise SystemExit(f"No page has a block named {name}.")


def regenerate(name):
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
        names = re.findall(r"<!-- generated: ([a-z_]+) -->", text)
    for name in names:
        regenerate(name)
