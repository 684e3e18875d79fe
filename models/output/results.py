"""What every result shares: its provenance and a short summary."""

from abc import ABC, abstractmethod
from functools import cache
from typing import Any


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

    @property
    def version(self) -> str:
        """The version of netgrowth that made this result."""
        return package_version()

    @abstractmethod
    def summary(self) -> str:
        """A few lines for a person to read."""

    def __repr__(self) -> str:
        return self.summary()
