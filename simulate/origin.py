"""How an observed network was read."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Account:
    """What became of one input.

    Attributes
    ----------
    name : str
    format : str
    rows : dict
        How many of its rows were of each kind, such as ``"link"`` or ``"comment"``. For text they
        add up to its lines.
    path : Path or None
    """

    name: str
    format: str
    rows: dict[str, int]
    path: Path | None = None

    def __str__(self) -> str:
        counts = ", ".join(f"{kind} {count:,}" for kind, count in self.rows.items() if count)
        return f"{self.name}: {self.format}. Rows: {counts}."


@dataclass(frozen=True)
class Origin:
    """Everything that `empirical.read` decided.

    Attributes
    ----------
    inputs : tuple of Account
        The edges first.
    direction : str
        Which columns were the ends, and which way the links run.
    time : str or None
        Where the nodes' times came from.
    order : str
        What put the nodes in order of arrival.
    left_out : dict
        How many references, nodes and links are not in the network, by the reason.
    link_time : str or None
        Where the links' own times came from.
    first_links_as_arrivals : bool
        Whether the network's `timing` takes a node to arrive with its first link, for lack of any
        record of when it came.
    """

    inputs: tuple[Account, ...]
    direction: str
    time: str | None
    order: str
    left_out: dict[str, int]
    link_time: str | None = None
    first_links_as_arrivals: bool = False

    @property
    def format(self) -> str:
        """The format of the edges."""
        return self.inputs[0].format

    @property
    def paths(self) -> list[Path]:
        """The files that were read."""
        return [account.path for account in self.inputs if account.path]

    def __str__(self) -> str:
        lines = [str(account) for account in self.inputs]
        lines.append(f"Direction: {self.direction}.")
        lines.append(f"Time: {self.time or 'none'}. Order of arrival: {self.order}.")
        if self.link_time:
            lines.append(f"Links: in order of their own times, {self.link_time}.")
        for what, count in self.left_out.items():
            if count:
                lines.append(f"Left out: {count:,} {what}.")
        return "\n".join(lines)
