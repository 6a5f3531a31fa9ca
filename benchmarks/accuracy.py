"""Print the error and time of KNNClassifierCV beside its peers, on a folder of data files.

Every method gets the same five stratified folds and does all its tuning inside the training part.
"""

import argparse
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_hy import Dataset, KNNClassifierCV, load_dataset
from knn_hy.errors import InputError
from knn_hy.terminal import aligned, printable

OURS = "knn-hy"
METHODS: dict[str, Callable[[], Any]] = {
    "k-NN": lambda: make_pipeline(SimpleImputer(), KNeighborsClassifier()),
    "grid search": lambda: make_pipeline(
        SimpleImputer(),
        make_column_transformer((StandardScaler(), not_indicators), remainder="passthrough"),
        GridSearchCV(KNeighborsClassifier(), {"n_neighbors": range(1, 30, 2)}, cv=folds(0)),
    ),
    "forest": lambda: make_pipeline(SimpleImputer(), RandomForestClassifier(random_state=0)),
    OURS: KNNClassifierCV,
}


def folds(seed: int) -> StratifiedKFold:
    return StratifiedKFold(5, shuffle=True, random_state=seed)


def measure(method: str, data: Dataset, seeds: int) -> tuple[float, float]:
    """The error in percent, and the seconds that five folds take to fit and predict."""
    X = data.X if method == OURS else one_hot(data.X)
    y = data.y.to_numpy()
    errors, start = [], time.perf_counter()
    for seed in range(seeds):
        for train, test in folds(seed).split(X, y):
            model = METHODS[method]().fit(X.take(train, axis=0), y[train])
            errors.append(np.mean(model.predict(X.take(test, axis=0)) != y[test]))
    return 100 * float(np.mean(errors)), (time.perf_counter() - start) / seeds


def one_hot(X: pd.DataFrame) -> Any:
    """The peers take only numbers. A gap among categories gets a column of its own."""
    coded = pd.get_dummies(X, dummy_na=True, dtype=float)
    return coded.loc[:, coded.any()].to_numpy()


def not_indicators(X: Any) -> Any:
    """The columns to z-score. Doing so to indicators too would cost the grid search accuracy."""
    return ~np.isin(X, (0, 1)).all(axis=0)


def datasets(paths: list[Path], labels: dict[str, str]) -> Iterator[tuple[str, Dataset]]:
    for path in paths:
        for file in sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]:
            try:
                yield file.name, load_dataset(file, labels.get(file.name))
            except (InputError, OSError) as error:
                print(printable(f"Skipped {file.name}: {error}"), file=sys.stderr)


def report(results: dict[str, list[tuple[float, float]]]) -> str:
    """A row for each file, then the mean errors and the total times."""
    errors, seconds = np.array(list(results.values())).transpose(2, 0, 1)
    names = [*results, "mean error, total time"]
    errors, seconds = np.vstack([errors, errors.mean(0)]), np.vstack([seconds, seconds.sum(0)])
    rows = [
        [name, *(f"{error:.1f}" for error in row), *(f"{second:.2f}" for second in times)]
        for name, row, times in zip(names, errors, seconds, strict=True)
    ]
    units = ["", *["% wrong"] * len(METHODS), *["seconds"] * len(METHODS)]
    return aligned([["", *METHODS, *METHODS], units, *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="folders or data files")
    parser.add_argument(
        "--label",
        action="append",
        default=[],
        metavar="FILE=COLUMN",
        help="a file's label, by name or counted from 1, where the loader cannot tell",
    )
    parser.add_argument("--seeds", type=int, default=1, help="average over this many shuffles")
    options = parser.parse_args()
    if options.seeds < 1 or not all("=" in label for label in options.label):
        parser.error("--seeds needs 1 or more, and --label needs FILE=COLUMN")
    warnings.simplefilter("ignore", UserWarning)  # scikit-learn's, on classes of under five rows
    results = {}
    for name, data in datasets(options.paths, dict(pair.split("=", 1) for pair in options.label)):
        print(printable(f"{name}: {len(data):,} rows, label {data.label}"), file=sys.stderr)
        try:
            results[name] = [measure(method, data, options.seeds) for method in METHODS]
        except ValueError as error:  # too few rows for five folds, or for a peer's k
            print(printable(f"Skipped {name}: {error}"), file=sys.stderr)
    if not results:
        sys.exit("No file could be used.")
    print(report(results))


if __name__ == "__main__":
    main()
