"""The pictures of an audit and of a comparison."""

from typing import TYPE_CHECKING

import numpy as np

from ..models.output import CCDF, COLOURS, MARKERS, new_axes, stacked

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_WIDTH = 6.4  # inches
COMPARISON_INCHES = _WIDTH, 6.8
_TALLY_HEIGHT = 1.25
_LEAST_EXPECTED = 5  # in a class, for its ratio to be drawn if it is not far off
_FAR_OFF = 3  # in z
_WIDE_RANGE = 30  # of a key, beyond which its axis is logarithmic


def tally_inches(table: "pd.DataFrame") -> tuple[float, float]:
    """The room that `draw_tallies` needs."""
    return _WIDTH, 1 + _TALLY_HEIGHT * max(table.groupby(["events", "key"]).ngroups, 2)


def draw_tallies(table: "pd.DataFrame", title: str, ax: "Axes | None") -> "Axes":
    """A panel for each key: observed over expected, in the band that chance allows."""
    first = ax or new_axes(tally_inches(table))
    first.set_title(title, fontsize=10, pad=20)
    groups = [rows for _, rows in table.groupby(["events", "key"], sort=False)]
    if not groups:
        first.text(0.5, 0.5, "Nothing could be counted.", ha="center")
        first.set_axis_off()
        return first
    for panel, rows in zip([first, *stacked(first, [1] * len(groups))], groups, strict=True):
        _draw_tally(panel, rows)
    first.legend(fontsize=7, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    return first


def _draw_tally(ax: "Axes", rows: "pd.DataFrame") -> None:
    events, key = rows.events.iloc[0], rows.key.iloc[0]
    is_far = rows.z.abs() > _FAR_OFF
    rows = rows[(rows.expected >= _LEAST_EXPECTED) | (is_far & (rows.expected > 0))]
    excess = 100 * (rows.observed / rows.expected - 1)
    band = 200 * rows.error / rows.expected
    ax.fill_between(rows.low, -band, band, color="0.85", lw=0, label="±2 errors")
    ax.axhline(0, color="black", lw=0.8)
    ax.plot(rows.low, excess, "o", ms=3, color=COLOURS[0], label="observed − expected")
    far = is_far[rows.index]
    ax.plot(rows.low[far], excess[far], "o", ms=5, color=COLOURS[1], label=f"|z| > {_FAR_OFF}")

    positive = rows.low[rows.low > 0]
    if len(positive) and positive.max() > _WIDE_RANGE * max(positive.min(), 1):
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
    # A departure of 1% in a common class matters as much as one of 100% in a rare one.
    ax.set_yscale("symlog", linthresh=1, linscale=0.5)
    ax.yaxis.set_major_formatter("{x:g}")
    ax.tick_params(labelsize=7)
    ax.set_xlabel(key, fontsize=9, labelpad=1)
    ax.set_ylabel(f"{events.split()[0]}, %", fontsize=9)


def draw_comparison(
    table: "pd.DataFrame", approach: "pd.DataFrame", nodes: int, title: str, ax: "Axes | None"
) -> "Axes":
    """The ccdfs, their relative difference, and the moment's approach to its limit.

    `nodes` is the number in all the networks together.
    """
    heights = [2.6, 1, 1] if len(approach) else [2.6, 1]
    above = ax or new_axes((_WIDTH, 1.55 * sum(heights)))
    below, *lowest = stacked(above, heights)
    below.sharex(above)
    laws = table.groupby("law", sort=False)
    for (name, rows), colour, marker in zip(laws, COLOURS, MARKERS, strict=False):
        _draw_law(above, below, str(name), rows, colour, marker)
        for panel in lowest:
            _draw_approach(panel, approach[approach.law == name], colour)

    below.axhline(0, color="black", lw=0.8)
    below.set(xlabel="degree $k$", ylabel="simulated −\ntheory (%)")
    below.legend(below.collections[:1], ["margin"], loc="upper left", fontsize=8)
    above.tick_params(labelbottom=False)
    above.set_ylim(0.2 / nodes, 2)  # an error bar may reach 0
    above.set(ylabel=CCDF, title=title)
    above.legend(fontsize=8)
    return above


def _draw_law(
    above: "Axes", below: "Axes", name: str, rows: "pd.DataFrame", colour: str, marker: str
) -> None:
    def draw_points(ax: "Axes", k: "pd.Series", y: "pd.Series", error: "pd.Series") -> None:
        label = f"{name}, simulated" if ax is above else None
        ax.errorbar(k, y, error, label=label, color=colour, marker=marker, ms=4, ls="", mfc="none")

    drawn = rows[(rows.simulated > 0) & (rows.k > 0)]
    above.set(xscale="log", yscale="log")
    for column, style, label in (("theory", "-", "theory at this size"), ("limit", ":", "limit")):
        if (drawn[column] > 0).any():
            above.plot(drawn.k, drawn[column], style, color=colour, label=f"{name}, {label}")
    draw_points(above, drawn.k, drawn.simulated, drawn.error)

    compared = rows[rows.compared & (rows.theory > 0) & (rows.k > 0)]
    margin = 50 * (compared.high - compared.low) / compared.theory
    below.fill_between(compared.k, -margin, margin, color=colour, alpha=0.2, lw=0)
    excess = 100 * (compared.simulated / compared.theory - 1)
    draw_points(below, compared.k, excess, 100 * compared.error / compared.theory)


def _draw_approach(ax: "Axes", rows: "pd.DataFrame", colour: str) -> None:
    excess = 100 * (rows.ratio.to_numpy() - 1)
    band = 200 * np.asarray(rows.error)
    ax.fill_between(rows.t, excess - band, excess + band, color=colour, alpha=0.2, lw=0)
    ax.plot(rows.t, excess, color=colour)
    ax.axhline(0, color="black", lw=0.8)
    ax.set(xscale="log", xlabel="nodes $t$", ylabel="moment $m$ −\nits limit (%)")
