"""What a comparison of families shows, as tables and in sentences."""

import math
from collections.abc import Sequence

import pandas as pd

from ..families import MECHANISMS, NONE, GrowthFamily
from ..inference import Estimate, penalised

_CLOSE = 3.0  # in ln L: odds of 20 to 1
_CERTAIN = 10.0  # odds of 20,000 to 1, beyond which the families' own flaws matter more
_FAR = 100  # a family that is further behind was fitted only roughly

NEEDED, NOT_NEEDED, UNCLEAR, NOT_TESTED = "needed", "not needed", "unclear", "not tested"
_FORM_WORDS = {
    "family": "models",
    "kernel": "kernels",
    "prior": "laws of fitness",
    "fading": "forms of ageing",
    "ranker": "rankers",
}


def table_of(best_first: Sequence[Estimate[GrowthFamily]], is_comparison: bool) -> pd.DataFrame:
    """A row for each estimate, with how far it is `behind` the first in penalised ln L."""
    best = penalised(best_first[0])
    labels = pd.DataFrame([estimate.family.labels for estimate in best_first])
    if is_comparison:
        labels = labels.fillna(NONE).reindex(
            columns=["family", *MECHANISMS.values()], fill_value=NONE
        )
        labels["ageing"] = labels.fading != NONE
    numbers = pd.DataFrame([each.family.numbers(each.values) for each in best_first])
    scores = {
        "log_likelihood": [estimate.log_likelihood for estimate in best_first],
        "behind": [best - penalised(estimate) for estimate in best_first],
        "converged": [estimate.converged for estimate in best_first],
    }
    numbers = numbers.rename(columns={name: f"{name}_" for name in [*labels, *scores]})
    return pd.concat([labels, numbers], axis=1).assign(**scores)


def mechanisms_of(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each `mechanism`, with a `verdict` and its `evidence`.

    That is how far the best family with the mechanism is ahead of the best without it.
    """
    rows = []
    for mechanism, label in MECHANISMS.items():
        lacks_it = table[label] == NONE
        evidence = table.behind[lacks_it].min() - table.behind[~lacks_it].min()
        verdict = NEEDED if evidence > 0 else NOT_NEEDED
        if not abs(evidence) >= _CLOSE:
            verdict = NOT_TESTED if math.isnan(evidence) else UNCLEAR
        rows.append({"mechanism": mechanism, "verdict": verdict, "evidence": evidence})
    return pd.DataFrame(rows)


def shows_ranking(table: pd.DataFrame) -> bool:
    """Whether a ranking is clearly ahead of every family that has none."""
    return mechanisms_of(table).set_index("mechanism").verdict["a ranking"] == NEEDED


def sentences(table: pd.DataFrame) -> list[str]:
    """Which mechanisms the data need, how sure that is, and what they cannot tell apart."""
    mechanisms = mechanisms_of(table)
    needed = mechanisms[mechanisms.verdict == NEEDED]
    named = [f"{name} ({_sureness(by)})" for name, _, by in needed.itertuples(index=False)]
    lines = [
        f"The data need {_listed(named, 'and')}." if named else "No mechanism is clearly needed."
    ]
    spare = mechanisms[mechanisms.verdict == NOT_NEEDED]
    if len(spare):
        names = _listed(spare.mechanism.tolist(), "or")
        gaps = _listed(
            [f"{-by:.0f}" if -by < _FAR else f"over {_FAR}" for by in spare.evidence], "and"
        )
        each = "it" if len(spare) == 1 else "each"
        lines.append(
            f"They do not need {names}: the best model with {each} is {gaps} behind in ln L."
        )
    lines += _close_choices(table)
    untested = mechanisms.mechanism[mechanisms.verdict == NOT_TESTED].tolist()
    if untested:
        lines.append(f"The models that suit these data do not test {_listed(untested, 'or')}.")
    if not shows_ranking(table) and "a ranking" not in untested:
        lines.append("So the data show no effect of ranking.")
    return lines


def _sureness(evidence: float) -> str:
    if evidence >= _CERTAIN:
        return "surely"
    return f"at odds of {float(f'{math.exp(evidence):.1g}'):,.0f} to 1"


def _close_choices(table: pd.DataFrame) -> list[str]:
    """A sentence for each way in which a family that is nearly as good differs from the best."""
    best = table.iloc[0]
    doubts: dict[str, float] = {}
    for _, rival in table[1:][table.behind[1:] < _CLOSE].iterrows():
        lost = [name for name, key in MECHANISMS.items() if rival[key] == NONE != best[key]]
        gained = [name for name, key in MECHANISMS.items() if best[key] == NONE != rival[key]]
        if lost and gained:
            doubt = f"{_listed(lost, 'and')} from {_listed(gained, 'and')}"
        elif lost or gained:
            doubt = f"whether they need {_listed(lost or gained, 'and')}"
        elif key := next((key for key in _FORM_WORDS if rival[key] != best[key]), None):
            doubt = f"apart the {_FORM_WORDS[key]} '{best[key]}' and '{rival[key]}'"
        else:
            continue
        doubts.setdefault(doubt, rival.behind)
    return [
        f"They cannot tell {doubt}: the choice is close, at only {behind:.1f} behind in ln L."
        for doubt, behind in doubts.items()
    ]


def _listed(words: Sequence[str], conjunction: str) -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last
