"""Writing the papers' figures and tables, each with its data."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from os import PathLike
from pathlib import Path
from typing import Any

from ..models.checks import suggest
from ..models.formats import render
from ..simulate.files import check_writable, replacing
from ..simulate.parallel import progress


def catalogue() -> dict[str, Any]:
    """What `reproduce` can write, by name."""
    from .papers.figures import FIGURES, Declared
    from .papers.scorecard import scorecard

    return FIGURES | {"scorecard": Declared("Each number and claim, against our run", scorecard)}


def reproduce(
    names: Sequence[str] = (),
    out: str | PathLike[str] = "results",
    quick: bool = False,
    rng: int = 1,
    workers: int | None = None,
    executor: Executor | None = None,
    supplied: Mapping[str, Callable[..., Any]] | None = None,
) -> list[Path]:
    """Write figures of Ergün and Rodgers and of Zhang et al. as PNG, with their data as CSV.

    Networks are kept in a store in `out`, so an interrupted run carries on, and a full run builds
    on a quick one.

    Parameters
    ----------
    names : list of str
        Such as ``"zhang-2"``. By default everything.
    out : path
    quick : bool
        Use a fortieth of the papers' replicates.
    rng : int
    workers, executor
        As for `sweep`.
    supplied : dict, optional
        What draws ``"zhang-6"``, which needs an observed network. The command supplies it.

    Examples
    --------
    >>> from netgrowth import validation
    >>> [path.name for path in validation.reproduce(["ergun-1"])]
    ['ergun-1.csv', 'ergun-1.png']
    """
    from .papers.runs import Runs

    known, folder, written = catalogue(), Path(out).expanduser(), []
    known |= {name: known[name]._replace(draw=draw) for name, draw in (supplied or {}).items()}
    chosen = [name.lower() for name in ([names] if isinstance(names, str) else names)]
    chosen = chosen or [name for name, own in known.items() if own.draw]
    for name in chosen:
        if name not in known:
            raise ValueError(f"There is no figure {name!r}. {suggest(name, known)}")
        if not known[name].draw:
            raise ValueError(f"{name} needs an observed network. Give an edge file with --network.")
    folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder / f"{chosen[0]}.csv")
    runs = Runs(folder / f"networks-seed-{rng}.db", rng, quick, executor, workers)
    for name in chosen:
        caption, draw, parameters = known[name]
        with progress(name, None):
            data, figure = draw(runs, *parameters)
        with replacing(folder / f"{name}.csv") as draft:
            draft.write_text(render(data.to_dict("records"), "csv") + "\n", encoding="utf-8")
        written.append(folder / f"{name}.csv")
        if figure is not None:
            figure.suptitle(caption + (" (quick run)" if quick else ""))
            with replacing(folder / f"{name}.png") as draft:
                figure.savefig(draft, dpi=100)
            written.append(folder / f"{name}.png")
    return written
