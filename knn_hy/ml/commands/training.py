"""What every command starts with: the training rows, and the model that the options ask for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.commands.progress import progress
from knn_hy.ml.display import listed
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.files import Dataset, Source, load_dataset
from knn_hy.ml.files.table import find_column
from knn_hy.ml.model import Classifier, Examples, Fitted, Settings, fit_model
from knn_hy.ml.model.holdout.copies import with_copies_together
from knn_hy.ml.reading import READING_OPTIONS, ColumnName, Reading
from knn_hy.ml.saved.archive import is_saved_model
from knn_hy.ml.saved.fitted import FittedModel, load_model
from knn_hy.ml.schema import as_targets, encode_labels
from knn_hy.ml.settings import OPTIONS, is_whole
from knn_hy.ml.tuning import Choice, choose_settings

# What a command takes for its training rows. A fitted estimator serves too.
Trainer = Source | FittedModel

# These say how the queries of a saved model are written. Its schema has settled the rest.
_OPTIONS_FOR_A_SAVED_MODEL = {"encoding", "separator", "decimal"}
ROWS_AT_ONCE, SHARES_AT_ONCE = 50_000, 10_000_000


@dataclass(frozen=True)
class Training:
    """With no `settings`, each fit chooses its own from its rows. A `saved` model needs no fit."""

    data: Dataset
    settings: Settings | None
    seed: int
    n_jobs: int | None
    saved: FittedModel | None = None

    @cached_property
    def examples(self) -> Examples:
        data = self.data
        classes, targets = (None, as_targets(data.y)) if data.regress else encode_labels(data.y)
        rows = np.ascontiguousarray(data.schema.read(data.X))
        extras = data.sample_weight, data.groups, data.times
        return Examples(data.schema, rows, targets, classes, *extras)

    def fit(self, rows: Integers | None = None) -> Fitted:
        examples = self.examples if rows is None else self.examples.take(rows)
        if self.settings:
            return fit_model(examples, self.settings, self.n_jobs)
        return self.tune(examples)[0]

    def tune(self, examples: Examples) -> tuple[Fitted, Choice]:
        examples = with_copies_together(examples)
        choice = choose_settings(examples, self.seed, self.n_jobs)
        return fit_model(examples, choice.settings, self.n_jobs, choice.learnt), choice

    def fitted(self) -> FittedModel:
        """The model of all the rows."""
        if self.saved:
            return self.saved
        model = self.fit()
        chosen = (
            f"Chosen by leave-one-out on the training rows: {as_flags(model.settings.changed())}"
        )
        return FittedModel(model, self.data, self.data.notes + [chosen] * (not self.settings))


def prepare(data: Trainer, label: ColumnName | None, options: dict[str, Any]) -> Training:
    """Sort a command's keywords into those of `load_dataset` and those of `Settings`."""
    options = {
        # At the prompt a choice may be a symbol, as in 'manhattan, which equals no string.
        "n_neighbors" if name == "k" else name: str(value) if isinstance(value, str) else value
        for name, value in options.items()
    }
    seed, n_jobs = options.pop("seed", 0), options.pop("n_jobs", None)
    if not is_whole(seed) or not 0 <= seed < 2**32:
        raise InputError(f"the seed must be a whole number from 0 to {2**32 - 1}")
    if unknown := sorted(set(options) - {*READING_OPTIONS, *OPTIONS}):
        raise InputError(f"there is no option named {listed(unknown)}")
    given = {name: options.pop(name) for name in OPTIONS if name in options}

    source = opened(data, label, options)
    if isinstance(source, FittedModel):
        if given:
            raise InputError(f"a fitted model has its settings: give {listed([*given])} to fit")
        model = source.model if n_jobs is None else source.model.revised(n_jobs)
        saved = FittedModel(model, source.data, source.notes)
        return Training(saved.data, model.settings, int(seed), n_jobs, saved)
    if source.regress:
        raise InputError(f"the label, {source.label}, is a measurement, not a class")
    if source.y.nunique() < 2:
        raise InputError(f"every row has the same {source.label}, so there is nothing to learn")
    if isinstance(weights := given.get("column_weights"), dict):
        names = (find_column(source.features, name) for name in weights)
        given["column_weights"] = dict(zip(names, weights.values(), strict=True))
    return Training(source, Settings(**given) if given else None, int(seed), n_jobs)


def opened(data: Any, label: ColumnName | None, options: dict[str, Any]) -> Dataset | FittedModel:
    """The training rows, read with `options`; or the model that stands for them."""
    if is_saved_model(data):
        data = load_model(data)
    elif not isinstance(data, FittedModel) and hasattr(data, "kneighbors"):
        if not hasattr(getattr(data, "best_estimator_", data), "model_"):
            raise InputError("give training rows, or a model of knn-hy's that is fitted")
        data = FittedModel.of(data.model, None if label is None else str(label))
    if not isinstance(data, Dataset | FittedModel):
        return load_dataset(data, label, **options)

    known = data if isinstance(data, Dataset) else data.data
    if label is not None and find_column([*map(str, known.schema.roles)], label) != known.label:
        options = options | {"label": label}
    allowed = set() if isinstance(data, Dataset) else _OPTIONS_FOR_A_SAVED_MODEL
    if too_late := [name for name in options if name not in allowed]:
        earlier = "load_dataset" if isinstance(data, Dataset) else "fit"
        raise InputError(f"give {listed(too_late)} to {earlier} instead")
    if isinstance(data, Dataset) or not options:
        return data
    reading = Reading.of(known.reading.for_queries() | options)
    return FittedModel(data.model, replace(known, reading=reading), data.notes)


def as_flags(settings: dict[str, Any]) -> str:
    """What tuning has chosen, as command-line options."""
    flags = (f"--{name} {str(value).lower()}" for name, value in settings.items())
    return " ".join(flags).replace("--n_neighbors", "-k")


def votes(model: Fitted, rows: Floats) -> Iterator[tuple[NDArray[Any], Floats]]:
    """The winning labels and each class's share of the vote, for some rows at a time."""
    assert isinstance(model, Classifier)
    step = min(ROWS_AT_ONCE, SHARES_AT_ONCE // len(model.classes))
    for start in progress(range(0, len(rows), step), "Classifying"):
        shares = model.shares(rows[start : start + step])
        yield model.classes[shares.argmax(axis=1)], shares
