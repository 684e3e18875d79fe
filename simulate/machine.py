"""What this process may use of the machine, within the limits of a container or a batch job."""

from pathlib import Path, PurePosixPath
from typing import NamedTuple

# Linux sets limits on control groups (cgroups). They form a tree, with a folder for each.
_MEMBERSHIPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")

_ALWAYS_FREE = 2e8  # bytes. A smaller run is not worth asking the system about.


class _Layout(NamedTuple):
    """Where one version of cgroups keeps its figures for memory."""

    folder: str
    limit: str
    usage: str
    file_cache: tuple[str, ...]  # the entries of memory.stat that Linux frees on demand


_VERSION_1 = _Layout(
    folder="memory",
    limit="memory.limit_in_bytes",
    usage="memory.usage_in_bytes",
    file_cache=("total_active_file", "total_inactive_file"),
)
_VERSION_2 = _Layout(
    folder="",
    limit="memory.max",
    usage="memory.current",
    file_cache=("active_file", "inactive_file"),
)


def cores() -> int:
    """The cores that this process may use."""
    import joblib

    return joblib.cpu_count()


def free_memory() -> int:
    """The bytes that this process can still take, on the machine and in each of its cgroups."""
    import psutil

    free = [psutil.virtual_memory().available]
    for folder, layout in _memory_groups():
        limit = _text(folder / layout.limit)
        if limit.isdigit():  # no limit is spelt "max", or has no file
            free.append(int(limit) - _in_use(folder, layout))
    return max(0, int(min(free)))


def require_memory(n: int, size: float) -> None:
    """Refuse at once a run on n nodes that needs `size` bytes, if fewer are free."""
    if size <= _ALWAYS_FREE:
        return
    free = free_memory()
    if size > free:
        raise ValueError(
            f"n = {n:,} needs about {size / 1e9:,.1f} GB, but {free / 1e9:.1f} GB of memory is "
            f"free. Use n below about {n * free / size:.1e}, or fewer links."
        )


def _memory_groups() -> list[tuple[Path, _Layout]]:
    """This process's cgroups and all above them, since a limit on any of those binds it."""
    groups = []
    for line in _text(_MEMBERSHIPS).splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        layout = _VERSION_1 if controllers else _VERSION_2
        group = PurePosixPath(name.lstrip("/"))
        for level in (group, *group.parents):
            groups.append((_CGROUPS / layout.folder / level, layout))
    return groups


def _in_use(folder: Path, layout: _Layout) -> int:
    """The bytes that a cgroup holds and cannot give back."""
    usage = int(_text(folder / layout.usage) or 0)
    statistics = dict(line.split() for line in _text(folder / "memory.stat").splitlines())
    file_cache = sum(int(statistics.get(name, 0)) for name in layout.file_cache)
    return max(0, usage - file_cache)


def _text(path: Path) -> str:
    """What a file holds, or nothing on a system that lacks it."""
    try:
        return path.read_text().strip()
    except OSError:
        return ""
