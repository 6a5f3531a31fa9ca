from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from knn_hy.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A working folder with `plants.csv`, whose kinds overlap, and queries in `new.csv`."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(1)
    kind = np.arange(60) % 3
    plants = {
        "id": range(1, 61),
        "height": (kind + random.normal(size=60) * 0.6).round(2),
        "mass": (100 * kind + random.normal(size=60) * 150).round(1),
        "soil": random.choice(["clay", "sand"], 60),
        "kind": np.array(["fern", "moss", "reed"])[kind],
    }
    pd.DataFrame(plants).to_csv("plants.csv", index=False)
    Path("new.csv").write_text("soil,mass,height,id\nclay,-50,-0.50,007\nSand,,2.6,008\n")
    return tmp_path


@pytest.fixture
def run(capsys):
    def run(words, *more):
        status = main([*words.split(), *map(str, more)])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
