"""What every command starts with: the training rows, and the model that the options ask for."""

from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.commands.progress import progress
from knn_hy.ml.display import listed
from knn_hy.ml.estimators import KNNClassifier
from knn_hy.ml.files import Dataset, Source, load_dataset
from knn_hy.ml.files.table import find_column
from knn_hy.ml.reading import READING_OPTIONS, ColumnName

_FILE_OPTIONS = set(READING_OPTIONS)
_MODEL_OPTIONS = [name for name in signature(KNNClassifier).parameters if name != "n_jobs"]


@dataclass(frozen=True)
class Training:
    """With no `settings`, each fit chooses its own from the rows that it is given."""

    data: Dataset
    settings: dict[str, Any]
    seed: int
    n_jobs: int | None

    def fit(self, rows: Any = slice(None)) -> KNNClassifier:
        if not self.settings:
            model: KNNClassifier = self.tune(rows).best_estimator_
            return model
        model = KNNClassifier(**self.settings, n_jobs=self.n_jobs)
        return model.fit(self.data.X.iloc[rows], self.data.y.iloc[rows])

    def tune(self, rows: Any = slice(None)) -> Any:
        from knn_hy.ml.estimators import KNNClassifierCV

        search = KNNClassifierCV(random_state=self.seed, n_jobs=self.n_jobs)
        return search.fit(self.data.X.iloc[rows], self.data.y.iloc[rows])

    def notes(self, model: KNNClassifier) -> list[str]:
        chosen = f"Chosen by leave-one-out on the training rows: {as_flags(settings_of(model))}"
        return [*self.data.notes] if self.settings else [*self.data.notes, chosen]


def prepare(data: Source, label: ColumnName | None, options: dict[str, Any]) -> Training:
    """Sort a command's keywords into those of `load_dataset` and those of `KNNClassifier`."""
    options = {
        # At the prompt a choice may be a symbol, as in 'manhattan, which equals no string.
        "n_neighbors" if name == "k" else name: str(value) if isinstance(value, str) else value
        for name, value in options.items()
    }
    seed, n_jobs = options.pop("seed", 0), options.pop("n_jobs", None)
    if not isinstance(seed, int) or not 0 <= seed < 2**32:
        raise InputError(f"the seed must be a whole number from 0 to {2**32 - 1}")
    if unknown := sorted(set(options) - _FILE_OPTIONS - set(_MODEL_OPTIONS)):
        raise InputError(f"there is no option named {listed(unknown)}")
    settings = {name: options.pop(name) for name in _MODEL_OPTIONS if name in options}

    if not isinstance(data, Dataset):
        data = load_dataset(data, label, **options)
    elif options or label not in (None, data.label):
        raise InputError(f"give {listed([*options] or ['label'])} to load_dataset instead")
    if data.regress:
        raise InputError(f"the label, {data.label}, is a measurement, not a class")
    if data.y.nunique() < 2:
        raise InputError(f"every row has the same {data.label}, so there is nothing to learn")
    if isinstance(weights := settings.get("column_weights"), dict):
        names = (find_column(data.features, name) for name in weights)
        settings["column_weights"] = dict(zip(names, weights.values(), strict=True))
    return Training(data, settings, seed, n_jobs)


def settings_of(model: KNNClassifier) -> dict[str, Any]:
    """The keywords that build this model again: k, and the others that are not the default."""
    defaults, given = KNNClassifier().get_params(), model.get_params()
    changed = (name for name in _MODEL_OPTIONS if str(given[name]) != str(defaults[name]))
    return {name: given[name] for name in ("n_neighbors", *changed)}


def as_flags(settings: dict[str, Any]) -> str:
    """What tuning has chosen, as command-line options."""
    flags = (f"--{name} {str(value).lower()}" for name, value in settings.items())
    return " ".join(flags).replace("--n_neighbors", "-k")


def vote(model: KNNClassifier, X: pd.DataFrame) -> tuple[NDArray[Any], NDArray[np.float64]]:
    """Each row's label and that label's share of the vote, a bounded number of rows at a time."""
    step = min(50_000, 10_000_000 // len(model.classes_))
    winners, shares = [], []
    for start in progress(range(0, len(X), step), "Classifying"):
        by_class = model.predict_proba(X.iloc[start : start + step])
        winners.append(by_class.argmax(axis=1))
        shares.append(by_class.max(axis=1))
    return model.classes_[np.concatenate(winners)], np.concatenate(shares)
