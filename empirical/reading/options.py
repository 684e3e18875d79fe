"""What the user has said about the files."""

from typing import NamedTuple

Column = str | int | None


class Options(NamedTuple):
    """The keywords of `read`. None leaves a matter to the reader."""

    source: Column = None
    target: Column = None
    time: Column | bool = None
    id: Column = None
    swap: bool | None = None
    dayfirst: bool | None = None
    header: bool | None = None
    comments: bool | None = None
    encoding: str | None = None
    skip_incomplete: bool = False

    @property
    def column_names(self) -> list[str]:
        """The columns that were given by name. One given by number says nothing of a header."""
        columns = (self.source, self.target, self.time, self.id)
        return [name for name in columns if isinstance(name, str) and not name.isdecimal()]
