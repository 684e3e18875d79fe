"""The kernel, the ageing and the law of fitness with no formula, beside the fitted formulas."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from ...models import Model
from ...models.output import COLOURS, Result, new_axes, stacked
from ..families.rates import Lives, RateFamily
from ..families.stated import Formula, FreeCurve, FreeLaw, Prior
from ..inference import Estimate, Part, Uncertainty, Values, climb

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PRECISION = 0.3  # in ln L, before the climb is polished
_LEAST_PARTS = 3  # of the free law, which are enough for an edge or a second peak
_LEAST_POINTS = 3  # of a curve, for it to have a shape
_POINTS_SHOWN = 60
_ROUNDING = 1e-9  # a band has no width at the point where its curve is 1
_RAREST = 1e-3  # the share of the nodes beyond each end of the law's picture
_FINENESS = 20  # of a law's rule, for a smooth picture


@dataclass(frozen=True, repr=False)
class FreeCurves(Result):
    r"""A network's kernel, ageing and law of fitness, each fitted with no formula.

    The rate is :math:`q\,A(k)\,a(\text{age})`, times a recency if the fit has one. The logarithm of
    each curve is a cubic spline, and the law of q is a mixture of lognormals. All are fitted
    together, so each band allows for the others.

    Attributes
    ----------
    model : Model or None
        The fitted model whose formulas are shown beside them.
    table : DataFrame
        A row for each `curve` and point `at`: the `free` value, its 95% band from `low` to `high`,
        and the model's `formula`. A curve is 1 at a middle point, as no network shows its scale.
        The law's value is the share of nodes with at least that fitness, over its geometric mean.
    converged : bool

    Examples
    --------
    >>> from netgrowth import empirical, simulate
    >>> network = simulate.grow("preferential(k**0.7, links=5)", 1000, rng=1)
    >>> curves = empirical.fit(network, model="preferential(k**a)", rng=1).curves
    >>> curves.table.curve.unique().tolist()
    ['kernel', 'ageing', 'fitness']
    """

    model: Model | None
    table: pd.DataFrame
    converged: bool
    axis_labels: dict[str, str]
    seed: None = None

    _inches = 6.4, 9.0

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw each curve with its band and its formula, and return the top axes."""
        top: Axes = ax or new_axes(size=self._inches)
        by_curve = self.table.groupby("curve", sort=False)
        panels = [top, *stacked(top, [1] * len(by_curve))]
        for panel, (name, rows) in zip(panels, by_curve, strict=True):
            panel.fill_between(rows["at"], rows.low, rows.high, color=COLOURS[0], alpha=0.25, lw=0)
            panel.plot(rows["at"], rows.free, color=COLOURS[0], label="free, with its 95% band")
            panel.plot(rows["at"], rows.formula, "--", color=COLOURS[1], label="fitted formula")
            if rows["at"].min() > 0:
                panel.set_xscale("log")
            else:
                panel.set_xscale("symlog", linthresh=rows["at"][rows["at"] > 0].min())
                panel.set_xlim(left=0)
            panel.set(xlabel=self.axis_labels[str(name)], ylabel="share with at least")
            if name != "fitness":
                panel.set(yscale="log", ylabel=name)
        top.legend()
        return top

    def summary(self) -> str:
        rows = self.table.dropna()
        is_inside = rows.formula.between(rows.low * (1 - _ROUNDING), rows.high * (1 + _ROUNDING))
        shares = is_inside.groupby(rows.curve, sort=False).mean()
        lines = [f"Free curves, beside {self.model or 'no formula'}"]
        lines += [
            f"  {name}: the formula is in {share:.0%} of the band" for name, share in shares.items()
        ]
        return "\n".join(lines if self.converged else [*lines, "This fit did not converge."])


def free_curves(base: Estimate[RateFamily], has_formulas: bool) -> FreeCurves:
    """Set free the curves of a fitted model of rates, which must have a kernel."""
    family = base.family
    rate = family.rate
    free = {
        name: FreeCurve(name, points)
        for name, points in _points_of_links(family).items()
        if len(np.unique(points)) >= _LEAST_POINTS
    }
    formulas: dict[str, Formula | None] = {name: getattr(rate, name) for name in free}
    freed = family.with_law(_free_law(base), base.values)
    splines = {name: curve.formula for name, curve in free.items()}
    freed = freed.with_rate(freed.rate._replace(**splines))
    constants = list(freed.constants)
    start = dict(base.values)
    for name, curve in free.items():
        constants += curve.parameters
        start |= curve.start(formulas[name], base.values)
    freed = replace(freed, constants=constants, start=start)
    uncertainty = Uncertainty(climb(freed, base, _PRECISION))
    estimate = uncertainty.estimate

    tables = [
        _curve_table(name, curve, uncertainty, formulas[name], base.values)
        for name, curve in free.items()
    ]
    tables.append(_law_table(uncertainty, family.rate.prior, base.values))
    table = pd.concat(tables, ignore_index=True)
    labels = {
        "kernel": "degree $k$" if rate.counts_own_links else "links received",
        "recency": "recent links",
        "ageing": f"age, in {family.history.unit}",
        "fitness": "fitness, over its geometric mean",
    }
    if not has_formulas:
        return FreeCurves(None, table.assign(formula=np.nan), estimate.converged, labels)
    return FreeCurves(family.model(base.values), table, estimate.converged, labels)


def _points_of_links(family: RateFamily) -> dict[str, np.ndarray]:
    """For each curve, the point at which each link was made."""
    lives: Lives = family.terms()[0].lives
    points = {"kernel": lives.of_links.degree, "recency": lives.of_links.recent}
    return points | {"ageing": family.history.calendar.ages[lives.gaps]}


def _free_law(base: Estimate[RateFamily]) -> FreeLaw:
    fitted = base.family.free_law
    width = base.family.rate.prior.width(base.values)
    law = fitted.at(base.values) if fitted else FreeLaw.lognormal(width or FreeLaw.NARROW)
    while width and law.parts < _LEAST_PARTS:
        law = law.richer(law.start)
    return law


def _curve_table(
    name: str, curve: FreeCurve, uncertainty: Uncertainty, formula: Formula | None, values: Values
) -> pd.DataFrame:
    shown = np.unique(np.geomspace(1, len(curve.points), _POINTS_SHOWN).round().astype(int)) - 1
    points = curve.points[shown]
    logs = Part(curve.formula.names, partial(curve.logs, points=points))
    free, low, high = np.exp(uncertainty.band(logs))
    fitted = np.ones(len(points))
    if formula:
        fitted = formula.raw(values, points) / formula.raw(values, np.array([curve.reference]))
    columns = {"at": points, "free": free, "low": low, "high": high, "formula": fitted}
    return pd.DataFrame({"curve": name, **columns})


def _law_table(uncertainty: Uncertainty, prior: Prior, values: Values) -> pd.DataFrame:
    estimate = uncertainty.estimate
    law = estimate.family.free_law
    logs, at_least = _centred_ccdf(law, estimate.values)
    ends = np.interp([_RAREST - 1, -_RAREST], -at_least, logs)
    points = np.linspace(ends[0], ends[1], _POINTS_SHOWN)

    def probit(values: Values) -> np.ndarray:
        """On this scale the band stays between 0 and 1."""
        shares, mus, sigmas = np.transpose(law.components(values))
        above = special.ndtr((mus - shares @ mus - points[:, None]) / sigmas) @ shares
        return special.ndtri(above)

    free, low, high = special.ndtr(uncertainty.band(Part(law.names, probit)))
    # The share cannot rise, so each point's band also bounds those to one side of it.
    low = np.flip(np.maximum.accumulate(np.flip(low)))
    high = np.minimum.accumulate(high)
    logs, at_least = _centred_ccdf(prior, values)
    fitted = np.append(at_least, np.nan)[np.searchsorted(logs, points)]
    columns = {"at": np.exp(points), "free": free, "low": low, "high": high, "formula": fitted}
    return pd.DataFrame({"curve": "fitness", **columns})


def _centred_ccdf(prior: Prior, values: Values) -> tuple[np.ndarray, np.ndarray]:
    """Some rising values of ln q less its mean, and the chance of at least each."""
    ((log_weights, fitness),) = prior.rule(values, [0], _FINENESS)(values)
    order = np.argsort(fitness)
    weights = np.exp(log_weights[order])
    logs = np.log(fitness[order])
    return logs - weights @ logs, np.flip(np.flip(weights).cumsum())
