"""Libraries that are installed only with one of netgrowth's extras."""

import importlib
from types import ModuleType


def optional(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise ImportError(
            f"This needs {module}. Run `pip install {module}`, or install netgrowth's [{extra}] "
            "extra."
        ) from None
