"""The names that say what a column holds. Case, blanks and punctuation do not count."""

import re

_THING = "(node|vertex|paper|work|article|publication|patent|case|opinion|document|doc|user)"
_LABEL = "(id|doi|pmid|number|num|no|name|key)"
_PERIOD = "(year|yr|date|time|timestamp|datetime|unixtime)"
_ARRIVAL = (
    "(when|of|at|on|utc|pub|published|publication|created|creation|arrival|issue|issued|decided"
    "|decision|grant|sent|joined|citing|source)"
)
_ROLES = {
    "source": f"{_THING}?(citing|citer|citedby|source|src|from|sender){_THING}?{_LABEL}?",
    "target": (
        f"{_THING}?(cited|target|dst|dest|to|reference|ref|recipient|receiver){_THING}?{_LABEL}?"
    ),
    "references": (
        "(cited|outgoing)?(references|refs|referenceids|referencedois|referencedworks)"
        "|referencelist|cites|outcitations"
    ),
    "time": (
        f"{_ARRIVAL}*{_PERIOD}+{_ARRIVAL}*|py|(published|created|creation|issued|arrival)(at|on|utc)?"
    ),
    "id": f"{_THING}?{_LABEL}|{_THING}|lensid|eid|ut|label",
}
_SOME_TIME = re.compile(r"\b(year|date|time)|(year|time|(?<![in])date)\b")  # not in "candidate"


def key(name: object) -> str:
    """A name in the form in which names are compared."""
    return re.sub(r"[\W_]", "", str(name).lower())


def means(name: str, role: str) -> bool:
    """Whether a name surely stands for a role."""
    return re.fullmatch(_ROLES[role], key(name)) is not None


def is_known(name: str, chosen: list[str]) -> bool:
    """Whether a name stands for any role, or is one that the user has chosen."""
    return any(means(name, role) for role in _ROLES) or key(name) in map(key, chosen)


def suggests_time(name: str) -> bool:
    """Whether a name is about some time, which may not be that of a node's arrival."""
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return _SOME_TIME.search(words) is not None
