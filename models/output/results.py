"""What every result shares: its provenance and a short summary."""

from abc import ABC, abstractmethod
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from .plots import COLUMN_INCHES, figure_of
from .tables import to_latex, to_markdown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEASURED_DIGITS = 5  # a simulation is good to no more


@cache
def package_version() -> str:
    """The installed version of netgrowth."""
    from importlib.metadata import version

    return version("netgrowth")


class Result(ABC):
    """A result knows its `model`, its `seed` (None if it drew nothing) and the `version`."""

    # Each subclass gives these its own, narrower types, which a declared type here would forbid.
    model: Any
    seed: Any
    _usual_digits: ClassVar[int] = MEASURED_DIGITS
    _inches: ClassVar[tuple[float, float]] = 6.4, 5.4  # the proportions of its plot

    @property
    def version(self) -> str:
        """The version of netgrowth that made this result."""
        return package_version()

    @abstractmethod
    def summary(self) -> str:
        """A few lines for a person to read."""

    def markdown(self, digits: int | None = None) -> str:
        """Its table as Markdown. See `models.to_markdown`."""
        return to_markdown(self._rows(), digits or self._usual_digits)

    def latex(self, digits: int | None = None) -> str:
        """Its table as LaTeX, for a document that loads booktabs. See `models.to_latex`."""
        return to_latex(self._rows(), digits or self._usual_digits)

    def figure(self, width: float = COLUMN_INCHES) -> "Figure":
        """Its plot for a paper, so many inches wide. `savefig` writes that as PDF or SVG."""
        result: Any = self
        if not hasattr(result, "plot"):
            raise TypeError(f"A {type(self).__name__} has no plot. Use its latex().")
        return figure_of([result.plot], self._inches, width)

    def _rows(self) -> Any:
        """What the commands print of it: by default its `row`, or else its `table`."""
        result: Any = self
        return [result.row()] if hasattr(result, "row") else result.table

    def __repr__(self) -> str:
        return self.summary()
