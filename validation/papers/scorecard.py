"""The numbers and claims of the two papers in one table."""

import pandas as pd

from . import ergun, zhang
from .panels import Drawn
from .runs import Runs

_WORDS = {True: "yes", False: "NO", None: "unclear"}


def scorecard(runs: Runs) -> Drawn:
    """A row for each number and claim."""
    papers = {"Ergün–Rodgers": ergun.claims(runs), "Zhang et al.": zhang.claims(runs)}
    rows = [
        {"paper": paper} | claim._asdict() | {"holds": _WORDS[claim.holds]}
        for paper, claims in papers.items()
        for claim in claims
    ]
    return pd.DataFrame(rows), None
