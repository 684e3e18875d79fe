"""The command `reproduce`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ..options import Flag, Scheduler, Whole, Workers
from ..output import show
from ..pools import failed_points_told, pool
from ..reading import Reading, observed

_FIGURE_6_REPLICATES = 100  # as in the paper


def reproduce(
    *names: str,
    out: Path = Path("results"),
    quick: Flag = False,
    list_names: Annotated[Flag, Parameter(name="--list")] = False,
    seed: Whole = 1,
    network: Path | None = None,
    reading: Reading | None = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Write the two papers' figures and tables, with their data and a scorecard.

    Examples:

      netgrowth reproduce --quick
      netgrowth reproduce zhang-2 zhang-table-s1 --out results

    Parameters
    ----------
    names
        What to write; by default everything.
    out
        The folder. A run that is stopped carries on from what is there.
    quick
        Use a fortieth of the papers' replicates. It never replaces a full run's results.
    list_names
        Only list the names, and write nothing.
    seed
        The seed of every simulation. Full runs with different seeds need different folders.
    network
        An edge file, for which to draw zhang-6. The paper's own data are not public.
    """
    from ...validation import papers

    reading = reading or Reading()
    if reading != Reading() and not network:
        raise ValueError("Options such as --nodes say how to read --network. Give that as well.")
    if network and names and "zhang-6" not in map(str.lower, names):
        raise ValueError("--network serves only zhang-6. Add that name, or leave --network out.")
    if list_names:
        if names or network:
            raise ValueError("--list shows every name, and draws nothing. Give it alone.")
        show([{"name": name, "shows": text} for name, text in papers.captions().items()], "table")
        return
    supplied = {}
    if network:  # validation cannot import empirical, so this figure is handed to it
        from ... import empirical

        data = observed(network, reading)
        supplied["zhang-6"] = lambda runs: empirical.figure_6(
            data, empirical.fit(data, rng=seed), runs.count(_FIGURE_6_REPLICATES)
        )
    inputs = [network, *reading.files]
    with failed_points_told(), pool(workers, scheduler) as (count, executor):
        written = papers.reproduce(names, out, quick, seed, count, executor, supplied, inputs)
    print(*written, sep="\n")
