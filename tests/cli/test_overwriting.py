"""No output replaces an input, a store, or another output."""

import os
import shlex
import shutil
from pathlib import Path

import pytest

from netgrowth import simulate
from netgrowth.cli import main
from netgrowth.simulate.io import exports
from netgrowth.simulate.io.files import replacing

STORE = Path(__file__).parents[1] / "data" / "store-v1.db"


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    network = simulate.grow("ranking(1, 0.7)", 120, rng=1)
    network.write("edges.csv", nodes="nodes.csv")
    for name in ("store.csv", "store.png", "ergun-1.png"):
        shutil.copy(STORE, name)
    shutil.copy("edges.csv", "zhang-6.csv")
    os.symlink("store.csv", "to-store.csv")
    os.symlink("edges.csv", "to-edges.png")
    os.symlink("new.csv", "to-new.png")
    os.link("nodes.csv", "hard.csv")


@pytest.mark.parametrize(
    "command",
    [
        "grow additive(1) --out store.csv",
        "grow additive(1) --out to-store.csv",
        "grow additive(1) --out new.csv --nodes store.csv",
        "grow additive(1) --plot store.png",
        "grow additive(1) --out new.csv --plot to-new.png",
        "validate additive(1) --n 100 --plot store.png",
        "sweep additive(1) --n 50 --vary eta=1,2 --store new.png --plot new.png",
        "fit edges.csv --quality store.csv",
        "fit edges.csv --plot to-edges.png",
        "fit edges.csv --nodes nodes.csv --quality hard.csv",
        "reproduce ergun-1 --out .",
        "reproduce zhang-6 --network zhang-6.csv --out .",
    ],
)
def test_a_command_refuses_before_it_writes_anything(command, capsys):
    before = contents()
    assert main(shlex.split(command)) == 2
    assert capsys.readouterr().err.endswith(("Name another file.\n", "Give two names.\n"))
    assert contents() == before


def test_write_replaces_an_ordinary_file_but_not_a_store():
    network = simulate.grow("additive(1)", 3, rng=1)
    network.write("edges.csv")
    assert len(Path("edges.csv").read_text().splitlines()) == 3
    Path("store.csv").write_bytes(STORE.read_bytes()[:5000])  # a damaged one may yet be rescued
    with pytest.raises(ValueError, match="store"):
        network.write("store.csv")


def test_write_spares_the_files_that_it_is_told_were_read():
    with pytest.raises(ValueError, match="would overwrite the input"):
        exports.write(simulate.grow("additive(1)", 3, rng=1), "hard.csv", None, ["nodes.csv"])


def test_a_store_that_appears_during_the_writing_is_kept():
    with pytest.raises(ValueError, match="store"), replacing("new.csv"):
        shutil.copy(STORE, "new.csv")
    assert Path("new.csv").read_bytes() == STORE.read_bytes()
