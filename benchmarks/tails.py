"""The tail fit of a million degrees, beside the powerlaw package and igraph's plfit."""

import contextlib
import io
import warnings
from functools import partial

import igraph
import powerlaw
from timing import best, header, row

from netgrowth import empirical, simulate

MODELS = "additive(eta=1, links=3)", "multiplicative(zeta=uniform(0, 1))"


def by_powerlaw(degrees):
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
        return powerlaw.Fit(degrees, discrete=True, verbose=0).power_law.alpha


def by_igraph(degrees):
    return igraph.power_law_fit(degrees, method="discrete", p_precision=0.5).alpha


def p_value(degrees):
    return empirical.tail(degrees, rng=1).p_value


header("degrees, n = 1e6", "ms", "against powerlaw", "against igraph", "p-value on two cores, s")
for model in MODELS:
    degrees = simulate.grow(model, 1_000_000, rng=1).degree
    ours, theirs, igraphs, resampling = best(
        partial(empirical.tail, degrees),
        partial(by_powerlaw, degrees),
        partial(by_igraph, degrees.tolist()),
        partial(p_value, degrees),
    )
    ratios = f"{theirs / ours:,.0f}×", f"{igraphs / ours:,.0f}×"
    row(f"`{model}`", f"{ours * 1e3:.1f}", *ratios, f"{resampling:.2f}")
