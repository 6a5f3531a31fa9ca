"""The accuracy benchmark runs on a folder and says what it left out."""

import subprocess
import sys
from pathlib import Path

from sklearn.datasets import load_iris

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "accuracy.py"


def test_a_folder_of_files(tmp_path):
    load_iris(as_frame=True).frame.iloc[:, ::-1].to_csv(tmp_path / "iris.csv", index=False)
    load_iris(as_frame=True).frame[::3].to_csv(tmp_path / "sizes.csv", index=False)
    (tmp_path / "empty.csv").touch()
    command = [sys.executable, SCRIPT, tmp_path, "--label", "iris.csv=1", "--label", "3"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    table, notes = done.stdout, done.stderr
    name, plain, _, _, ours, *times = table.splitlines()[2].split()
    assert (name, plain, len(times)) == ("iris.csv", "4.7", 4)
    assert float(ours) < 6
    assert table.splitlines()[-2].startswith("sizes.csv") and "RMSE" in table
    assert "Skipped empty.csv" in notes
