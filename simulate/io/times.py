"""The times that came with a network's nodes, as an array that can be searched."""

import numpy as np

_LONGEST_PERIOD = np.timedelta64(366, "D")  # that one date, a bare year, can stand for
_REMEDY = "Read the network with empirical.read, which parses the times and orders the nodes."


def never_falling(times: np.ndarray) -> np.ndarray:
    """Numbers or dates by node, where a date that a bare year left too early is moved up."""
    if times.dtype == object:  # as another library's attributes are
        import pandas as pd

        times = pd.Series(times).infer_objects().to_numpy()
    if times.dtype.kind not in "iufM" or not np.isfinite(times).all():
        raise ValueError(f"Each node's time must be a number or a date. {_REMEDY}")
    latest = np.maximum.accumulate(times)
    allowed = _LONGEST_PERIOD if times.dtype.kind == "M" else 0
    too_early = latest - times > allowed
    if too_early.any():
        raise ValueError(
            f"The nodes are not in order of time: node {too_early.argmax()} is earlier than one "
            f"before it. {_REMEDY} It keeps the order of a node table with the column "
            "links_before, so delete any such column."
        )
    return latest
