"""A command's status and output, when it fails or when its streams do."""

import csv
import io
import os
import sys
from contextlib import ExitStack

import numpy as np
import pytest

from netgrowth.cli import main

DISAGREES = ["validate", "additive(1)", "--against", "additive(3)", "--n", "2e4", "--seed", "1"]


@pytest.mark.parametrize("streams", [["stdout"], ["stderr"], ["stdout", "stderr"]], ids=str)
@pytest.mark.parametrize("how", ["a pipe without a reader", "closed"])
@pytest.mark.parametrize(
    ("command", "status"),
    [([*DISAGREES, "--replicates", "5", "--format", "csv"], 1), (["solve", "additive(-1)"], 2)],
)
def test_the_status_does_not_depend_on_a_reader(streams, how, command, status, capsys):
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        for name in streams:
            reading, writing = os.pipe()
            os.close(reading)
            pipe = stack.enter_context(open(writing, "w", buffering=1, encoding="utf-8"))
            patch.setattr(sys, name, None if how == "closed" else pipe)
        assert main(command) == status
    results = capsys.readouterr().out
    assert "netgrowth:" not in results
    assert len({len(row) for row in csv.reader(io.StringIO(results))}) <= 1


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_results_that_cannot_be_written_are_not_done(capsys):
    with open("/dev/full", "w") as full, pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        assert main(["solve", "additive(1)"]) == 2
    assert "No space" in capsys.readouterr().err


FAULTS = {
    "a KeyError": lambda network: {}["degree"],
    "a TypeError": lambda network: network + 1,
    "a ValueError in compiled NumPy": lambda network: np.ones(2) + np.ones(3),
    "a ValueError that NumPy raises": lambda network: np.linspace(0, 1, -1),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
@pytest.mark.parametrize("command", ["grow", "sweep"])
def test_a_fault_of_ours_has_its_own_status_and_a_traceback(command, fault, monkeypatch, capsys):
    monkeypatch.setattr("netgrowth.simulate.measures.effective_nodes", lambda _: fault(None))
    assert main([command, "additive(1)", "--n", "50"]) == 70
    assert "Traceback" in capsys.readouterr().err


def test_an_operation_that_fails_in_our_code_is_our_fault(monkeypatch):
    monkeypatch.setattr("netgrowth.simulate.measures._dot", lambda a, b: "text")
    assert main(["grow", "additive(1)", "--n", "50"]) == 70


def output_in(encoding, command):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        assert main(command) == 0
    return stream.buffer.getvalue()


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_any_encoding_will_do(encoding):
    assert b"delta-fit" in output_in(encoding, ["validate", "--help"])
    for format in ("csv", "json", "markdown"):
        command = ["solve", "additive(δ)", "--vary", "δ=1", "--format", format]
        assert output_in(encoding, command) == output_in("utf-8", command)
