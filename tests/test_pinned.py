import json

import numpy as np
import pinned
import pytest

PINS = json.loads(pinned.FILE.read_text())
# A fit stops near its maximum, at a point that depends on the processor's rounding.
TOLERANCES = {"fit": {"rel": 1e-3, "abs": 0.01}}
# A z near 0 is the root of a rounding error, and a kernel's law on a clock is good to 1e-8.
TOLERANCES["comparison"] = {"rel": 1e-5, "abs": 0}


@pytest.mark.parametrize(("verb", "model"), pinned.CASES)
def test_results_are_as_pinned(model, verb):
    """If a network has changed, stores need a new stream version too."""
    found, expected = pinned.result(verb, model), PINS[f"{verb} of {model}"]
    assert found.keys() == expected.keys()
    tolerance = TOLERANCES.get(verb, {"rel": 1e-9, "abs": 0})
    for name, value in expected.items():
        is_text = np.asarray(value).dtype.kind == "U"
        assert found[name] == (value if is_text else pytest.approx(value, nan_ok=True, **tolerance))
