"""The accuracy benchmark runs on a folder and says what it left out."""

import runpy
from pathlib import Path

from sklearn.datasets import load_iris

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "accuracy.py"


def test_a_folder_of_files(tmp_path, monkeypatch, capsys):
    load_iris(as_frame=True).frame.iloc[:, ::-1].to_csv(tmp_path / "iris.csv", index=False)
    (tmp_path / "empty.csv").touch()
    monkeypatch.setattr("sys.argv", ["accuracy.py", str(tmp_path), "--label", "iris.csv=1"])
    runpy.run_path(str(SCRIPT), run_name="__main__")
    table, notes = capsys.readouterr()
    name, plain, _, _, ours, *times = table.splitlines()[2].split()
    assert (name, plain, len(times)) == ("iris.csv", "4.7", 4)
    assert float(ours) < 6
    assert "Skipped empty.csv" in notes
