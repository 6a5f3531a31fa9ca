"""Print the error and time of the self-tuning models beside their peers, on a folder of data files.

Every method gets the same five folds, with subjects and copies held together, and does all its
tuning inside the training part, where they are held together too.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_hy import Dataset, KNNClassifierCV, KNNRegressorCV, load_dataset
from knn_hy.errors import InputError
from knn_hy.ml.commands.training import prepare
from knn_hy.ml.model import Examples
from knn_hy.ml.model.holdout.folds import shuffled_splits
from knn_hy.terminal import aligned, printable

OURS = "knn-hy"
METHODS = ("k-NN", "grid search", "forest", OURS)
FOLDS = 5

Results = dict[str, list[tuple[float, float]]]


def fitted(method: str, X: Any, known: Examples) -> Any:
    regress = known.classes is None
    if method == OURS:
        tuned = KNNRegressorCV() if regress else KNNClassifierCV()
        return tuned.fit(X, known.targets, groups=known.groups)
    steps = [KNeighborsRegressor() if regress else KNeighborsClassifier()]
    if method == "forest":
        steps = [(RandomForestRegressor if regress else RandomForestClassifier)(random_state=0)]
    elif method == "grid search":
        inner = list(shuffled_splits(known, FOLDS, 0))
        ks = range(1, min(30, 1 + min(len(split.known) for split in inner)), 2)
        steps = [
            make_column_transformer((StandardScaler(), not_indicators), remainder="passthrough"),
            GridSearchCV(steps[0], {"n_neighbors": ks}, cv=inner),
        ]
    return make_pipeline(SimpleImputer(), *steps).fit(X, known.targets)


def measure(method: str, data: Dataset, examples: Examples, seeds: int) -> tuple[float, float]:
    """The error, and the seconds that five folds take to fit and predict.

    The error is in percent, or for numbers the RMSE over the standard deviation.
    """
    X, y = data.X if method == OURS else one_hot(data.X), examples.targets
    errors, answers, start = [], np.empty_like(y), time.perf_counter()
    for seed in range(seeds):
        for known, held_out in shuffled_splits(examples, FOLDS, seed):
            model = fitted(method, X.take(known, axis=0), examples.take(known))
            answers[held_out] = model.predict(X.take(held_out, axis=0))
        rmse = np.sqrt(np.mean(np.square(answers - y)))
        errors.append(rmse / y.std() if data.regress else 100 * np.mean(answers != y))
    return float(np.mean(errors)), (time.perf_counter() - start) / seeds


def one_hot(X: pd.DataFrame) -> Any:
    """The peers take only numbers. A missing category gets a column of its own."""
    coded = pd.get_dummies(X, dummy_na=True, dtype=float)
    return coded.loc[:, coded.any()].to_numpy()


def not_indicators(X: Any) -> Any:
    """The columns to z-score. Doing so to indicators too would cost the grid search accuracy."""
    return ~np.isin(X, (0, 1)).all(axis=0)


def datasets(
    paths: list[Path], labels: dict[str, str], default: str | None
) -> Iterator[tuple[str, Dataset]]:
    for path in paths:
        for file in sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]:
            try:
                yield file.name, load_dataset(file, labels.get(file.name, default))
            except (InputError, OSError) as error:
                print(printable(f"Skipped {file.name}: {error}"), file=sys.stderr)


def report(results: Results, unit: str, digits: int) -> str:
    """A row for each file, then the mean errors and the total times."""
    errors, seconds = np.array(list(results.values())).transpose(2, 0, 1)
    names = [*results, "mean error, total time"]
    errors, seconds = np.vstack([errors, errors.mean(0)]), np.vstack([seconds, seconds.sum(0)])
    rows = [
        [name, *(f"{error:.{digits}f}" for error in row), *(f"{second:.2f}" for second in times)]
        for name, row, times in zip(names, errors, seconds, strict=True)
    ]
    units = ["", *[unit] * len(METHODS), *["seconds"] * len(METHODS)]
    return aligned([["", *METHODS, *METHODS], units, *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="folders or data files")
    parser.add_argument(
        "--label",
        action="append",
        default=[],
        metavar="[FILE=]COLUMN",
        help="the label of one file or of all the others, by name or counted from 1",
    )
    parser.add_argument("--seeds", type=int, default=1, help="average over this many shuffles")
    parser.add_argument("--shuffle", action="store_true", help="split subjects and copies too")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds needs 1 or more")
    labels = dict(label.rpartition("=")[::2] for label in options.label)
    of_classes: Results = {}
    of_numbers: Results = {}
    for name, data in datasets(options.paths, labels, labels.get("")):
        print(printable(f"{name}: {len(data):,} rows, label {data.label}"), file=sys.stderr)
        try:
            examples = prepare(data, None, {"shuffle": options.shuffle}).together
            scores = [measure(method, data, examples, options.seeds) for method in METHODS]
            (of_numbers if data.regress else of_classes)[name] = scores
        except ValueError as error:  # too few rows for five folds, or for a peer's k
            print(printable(f"Skipped {name}: {error}"), file=sys.stderr)
    if not of_classes and not of_numbers:
        sys.exit("No file could be used.")
    tables = (of_classes, "% wrong", 1), (of_numbers, "RMSE / sd", 3)
    print("\n\n".join(report(*table) for table in tables if table[0]))


if __name__ == "__main__":
    main()
