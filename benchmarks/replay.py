"""The time of `audit` for each link, and of the whole command `validate` at its defaults."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from timing import best, header, row

from netgrowth import simulate, validation

MODELS = [
    "additive(eta=1)",
    "additive(eta=10, links=10)",
    "multiplicative(zeta=uniform(0, 1))",
    "multiplicative(zeta=beta(1, 3), links=4)",
    "preferential(k**2, links=3)",
    "directed(0.5, power(2), 1)",
    "ranking(1, 0.7)",
    "preferential(k, ageing=exp(-age/100))",
]
COMMAND = Path(sys.executable).with_name("netgrowth")


def main():
    header("model", "`audit` at n = 1e6, ns a link", "`netgrowth validate`, s")
    for model in MODELS:
        network = simulate.grow(model, 10**6, rng=1)
        (audit,) = best(partial(validation.audit, network))
        command = [COMMAND, "validate", model, "--seed", "1"]
        (validate,) = best(partial(subprocess.run, command, capture_output=True), least=2)
        row(f"`{model}`", f"{audit / len(network.edges) * 1e9:.0f}", f"{validate:.1f}")


if __name__ == "__main__":
    main()
