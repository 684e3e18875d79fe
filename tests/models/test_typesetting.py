"""Tables, derivations and figures for a paper."""

import math
import re
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given, strategies as st

from netgrowth import empirical, models, simulate, theory, validation
from netgrowth.cli import main

DERIVED = [
    "additive(eta=eta, links=l)",
    "additive(eta=η, links=my_long_name_2)",
    "multiplicative(zeta=uniform(0, 1))",
    "multiplicative(zeta=beta(1, b))",
    "multiplicative(zeta=beta(a, b), eta=uniform(0, zeta))",
    "multiplicative(zeta=power(a), eta=pareto(s), links={1: 0.5, 3: 0.5})",
    "multiplicative(zeta={a: p, b: 1 - p})",
    "multiplicative(zeta={0.1: 0.2, 0.3: 0.2, 0.5: 0.2, 0.7: 0.2, 1: 0.2})",
    "multiplicative(zeta=unknown(), eta=unknown())",
    "multiplicative(zeta=exp(-power(2)/T))",
    "directed(p, power(a), uniform(0, 1))",
    "bollobas(a, b, delta_in, delta_out)",
    "preferential(k**a)",
    "preferential(k + sqrt(k), uniform(0, 1), links={1: 0.5, 2: 0.5})",
    "preferential(k + c, power(b), (1 + age)**-nu, l)",
    "ranking(alpha, beta)",
    "ranking(alpha, beta, ranker=random, refresh=1)",
]
HOSTILE = r"50% of $x_1 & {y} \input{z} ~^# <α|β> ★ 网络 é" + "w" * 90


def one_cell(value, error=None, digits=10):
    row = {"x": value} if error is None else {"x": value, "x_error": error}
    return models.to_markdown([row], digits).splitlines()[-1].strip("| ")


@pytest.mark.parametrize(
    ("value", "error", "shown"),
    [
        (2.24931, 0.00134, "2.2493 ± 0.0013"),
        (0.9996, 0.0996, "1.00 ± 0.10"),
        (12345.6, 321.0, "12350 ± 320"),
        (-0.001, 0.5, "0.00 ± 0.50"),
        (3.27e-7, 7.5e-9, "(3.270 ± 0.075)×10⁻⁷"),
        (1.5, 0.0, "1.5"),
        (1.5, math.nan, "1.5"),
        (math.inf, None, "∞"),
        (1.25e-12, None, "1.25×10⁻¹²"),
        (10**12, None, "1000000000000"),
        (math.nan, 1.0, ""),
    ],
)
def test_cells(value, error, shown):
    assert one_cell(value, error) == shown


@given(st.floats(-1e9, 1e9), st.floats(1e-4, 1e9))
def test_a_rounded_pair_still_says_the_same(value, error):
    pair, _, power = one_cell(value, error, 15).partition("×10")
    unit = 10.0 ** int(power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) or 0)
    shown, shown_error = (float(text) * unit for text in pair.strip("()").split(" ± "))
    assert shown == pytest.approx(value, abs=0.06 * error, rel=1e-14)
    assert shown_error == pytest.approx(error, rel=0.06, abs=1e-14 * abs(value))


def test_heads_are_symbols():
    solution = theory.solve("directed(0.5, 1, 1)")
    assert solution.markdown().startswith("| m in | m out | γ in | γ out | phase in |")
    assert r"$\gamma_\mathrm{in}$" in solution.latex()
    assert r"\toprule" in solution.latex()
    assert "2.26 " in theory.solve("multiplicative(uniform(0, 1))").markdown(digits=3)


@pytest.fixture(scope="module")
def results():
    network = simulate.grow("ranking(1, 0.7)", 400, rng=1)
    return [
        network,
        theory.solve("directed(0.2, power(2), 1)"),
        theory.solve("preferential(sqrt(k))"),
        theory.solve("multiplicative(uniform(0, 1))", digits=80),
        validation.compare("directed(0.5, 1, 1)", 3000, rng=1),
        validation.delta_fit("ranking(1, 0.7)", 1000, 10, rng=1),
        validation.audit(network),
        validation.history(network, [10]),
        empirical.fit(network, rng=1),
        empirical.tail(network, resamples=100, rng=1),
    ]


def test_no_column_or_row_is_lost_when_a_table_is_cut():
    rows = [{"key": i} | {f"c{j}": i + j / 1000 + 1e-4 for j in range(30)} for i in range(90)]
    numbers = re.findall(r"\$(\d+\.\d+)\$", models.to_latex(rows))
    assert sorted(map(float, numbers)) == pytest.approx(
        sorted(value for row in rows for name, value in row.items() if name != "key")
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_everything_compiles_and_fits_the_page(results, tmp_path):
    grid = {"ranker": ["indegree", "promoted"], "alpha": [0.5, 1]}
    sweep = simulate.sweep("ranking(1, 0.7)", 200, grid, 3, rng=1)
    tables = [
        theory.table("multiplicative(zeta=power(a))", {"a": np.linspace(0.5, 5, 50)}),
        theory.table("directed(p, power(2), 1)", {"p": [0.2, 0.5]}),
        sweep,
        simulate.summarise(sweep),
        results[4].checks,
        [{HOSTILE: HOSTILE, "[x]": "[1]", "γ": -math.inf}, {HOSTILE: "*", "γ": 1e-300}],
    ]
    parts = [result.latex() for result in results] + [models.to_latex(table) for table in tables]
    parts += [theory.derive(model).latex() for model in DERIVED]
    head = r"\documentclass{article}\usepackage{amsmath,booktabs}\begin{document}"
    text = "\n\n\\bigskip\n".join([head, *parts, r"\end{document}"])
    (tmp_path / "paper.tex").write_text(text, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.decode("latin-1")
    assert re.findall(r"^(?:!|Overfull).*", log, re.M) == []
    assert (tmp_path / "paper.pdf").exists()


def test_every_figure_can_have_a_columns_width(results, tmp_path):
    for result in results:
        figure = result.figure(width=3.4)
        assert figure.get_figwidth() == pytest.approx(3.4)
        assert not any(ax.get_title() for ax in figure.axes)
    figure.savefig(tmp_path / "figure.svg")
    assert 'width="244.8pt"' in (tmp_path / "figure.svg").read_text()


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("solve multiplicative(uniform(0,1))", "2.26"),
        ("derive multiplicative(uniform(0,1))", "m = 1.26\n"),
        ("grow additive(1) --n 7 --seed 1", "1.71"),
        ("validate additive(1) --n 2000 --seed 1 --table", " 0.333"),
        ("sweep additive(1) --n 7 --seed 1", "1.71"),
    ],
)
def test_digits_on_every_command(command, shown, capsys):
    main([*command.split(), "--digits", "3"])
    assert re.search(rf"{re.escape(shown)}(?!\d)", capsys.readouterr().out)
    assert main([*command.split(), "--digits", "0"]) == 2
