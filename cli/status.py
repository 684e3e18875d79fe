"""The exit statuses, and which errors are the user's to mend."""

import dis
import traceback

from .output import tell

DONE = 0
BAD_INPUT = 2
OUR_FAULT = 70  # EX_SOFTWARE of sysexits.h
STOPPED = 130  # what a shell gives for Ctrl-C
OF_VERDICT = {"agrees": DONE, "disagrees": 1, "inconclusive": 3}

_PACKAGE = __name__.partition(".")[0]


def _raising_module(error: BaseException) -> str:
    """The module whose `raise` statement began an error, or nothing if an operation failed."""
    innermost = error.__traceback__
    while innermost and innermost.tb_next:
        innermost = innermost.tb_next
    if innermost is None:
        return ""
    frame = innermost.tb_frame
    operation = dis.opname[frame.f_code.co_code[innermost.tb_lasti]]
    return frame.f_globals.get("__name__", "") if operation == "RAISE_VARARGS" else ""


def is_bad_input(error: BaseException) -> bool:
    """Whether an error is about what the user gave: a refusal of ours, a file, or too large a run.

    A ValueError from NumPy is none of these: we should have checked, or not have made the call.
    """
    if isinstance(error, OSError | MemoryError):
        return True
    module = _raising_module(error)
    if isinstance(error, TypeError):
        # Commands take only text, so only the reading of a model can meet the wrong kind of thing.
        return module.startswith(f"{_PACKAGE}.models.")
    return isinstance(error, ValueError | ImportError) and module.startswith(f"{_PACKAGE}.")


def report(error: BaseException) -> int:
    """Tell the user what ended a command, and give its status."""
    from cyclopts import CycloptsError

    duckdb_was_stopped = isinstance(error, RuntimeError) and str(error) == "Query interrupted"
    if isinstance(error, KeyboardInterrupt) or duckdb_was_stopped:
        tell("stopped.")
        return STOPPED
    if isinstance(error, CycloptsError) or is_bad_input(error):
        tell("out of memory. Use a smaller n." if isinstance(error, MemoryError) else error)
        return BAD_INPUT
    traceback.print_exception(error)
    tell("this is a fault in netgrowth. Please report it, with the command and the lines above.")
    return OUR_FAULT
