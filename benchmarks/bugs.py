"""How often each bug of tests/planted.py is caught, over 100 seeds."""

import sys
from pathlib import Path

from timing import header, row

from netgrowth import simulate, validation

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import planted


def caught(model, generator, seeds):
    def verdicts(seed):
        one = validation.audit(generator(100_000, seed), model)
        many = validation.compare(model, rng=seed, generator=generator)
        return one.verdict, many.verdict

    runs = simulate.run_all(verdicts, range(seeds), "Seeds")
    return [column.count("disagrees") for column in zip(*runs, strict=True)]


def main(seeds=100):
    header("bug", "`audit` of one network", "`compare` at the defaults")
    for name, (model, generator) in (planted.CORRECT | planted.BUGS).items():
        row(name, *caught(model, generator, seeds))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
