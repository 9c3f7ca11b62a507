"""The benchmarks take too long to run here, but they must keep up with the code."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
SCRIPTS = [
    path for path in sorted(BENCHMARKS.glob("*.py")) if "__main__" in path.read_text("utf-8")
]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_every_benchmark_starts_and_explains_itself(script, monkeypatch, capsys):
    monkeypatch.syspath_prepend(BENCHMARKS)
    monkeypatch.setattr(sys, "argv", [script.name, "--help"])
    with pytest.raises(SystemExit) as ended:
        runpy.run_path(str(script), run_name="__main__")
    assert (ended.value.code, "Usage" in capsys.readouterr().out) == (0, True)


def test_the_speed_table_shows_that_ten_times_the_nodes_take_longer():
    command = [sys.executable, BENCHMARKS / "speed.py", "--cpu", "convert"]
    *_, row = subprocess.check_output(command, encoding="utf-8").splitlines()
    name, sizes, *_, growth = (cell.strip() for cell in row.strip("|").split("|"))
    assert (name, sizes) == ("`convert`", "1,000 → 10,000 nodes")
    assert 3 < float(growth.rstrip("×")) < 40
