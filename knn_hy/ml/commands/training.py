"""What every command starts with: the training rows, and the model that the options ask for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.commands.holding import Holding, dates_of, holding_of
from knn_hy.ml.display import listed
from knn_hy.ml.files import Dataset, Source, load_dataset
from knn_hy.ml.files.table import find_column
from knn_hy.ml.model import Examples, Fitted, Settings, fit_model
from knn_hy.ml.model.holdout.copies import with_copies_together
from knn_hy.ml.model.holdout.giveaways import giveaways
from knn_hy.ml.model.holdout.subjects import could_name_subjects
from knn_hy.ml.reading import READING_OPTIONS, YES_NO_OR_GUESS, ColumnName, Reading
from knn_hy.ml.saved.archive import is_saved_model
from knn_hy.ml.saved.fitted import FittedModel, load_model
from knn_hy.ml.schema import as_targets, encode_labels
from knn_hy.ml.settings import OPTIONS, is_whole, plain
from knn_hy.ml.tuning import Choice, choose_settings

# What a command takes for its training rows. A fitted estimator serves too.
Trainer = Source | FittedModel

# These say how the queries of a saved model are written. Its schema has settled the rest.
_OPTIONS_FOR_A_SAVED_MODEL = {"encoding", "separator", "decimal"}
_FLAGS = {"n_neighbors": "-k {1}", "adjust": "--adjust", "class_weight": "--balanced"}


@dataclass(frozen=True)
class Training:
    """With no `settings`, each fit chooses its own from its rows. A `saved` model needs no fit."""

    data: Dataset
    settings: Settings | None
    seed: int
    n_jobs: int | None
    saved: FittedModel | None = None
    class_weight: Any = None
    groups: Any = None
    shuffle: bool = False

    @cached_property
    def _independent(self) -> Examples:
        data = self.data
        classes, targets = (None, as_targets(data.y)) if data.regress else encode_labels(data.y)
        rows = np.ascontiguousarray(data.schema.read(data.X))
        return Examples(data.schema, rows, targets, classes, data.sample_weight)

    @cached_property
    def holding(self) -> Holding:
        return holding_of(self.data, self._independent, self.groups, self.shuffle)

    @cached_property
    def examples(self) -> Examples:
        return replace(self._independent, groups=self.holding.groups, times=self.holding.times)

    @cached_property
    def together(self) -> Examples:
        """The examples with copies grouped too, which matters only where rows are held out."""
        if self.shuffle:
            return self.examples
        return with_copies_together(self.examples, dates_of(self.data))

    def rules(self) -> list[str]:
        """How rows are held out, in words."""
        return self.holding.counting_copies(self.together).rules()

    def choose(self, examples: Examples) -> Choice:
        return choose_settings(examples, self.seed, self.n_jobs, class_weight=self.class_weight)

    def fit(self, examples: Examples) -> Fitted:
        return fit_model(examples, self.settings or self.choose(examples).settings, self.n_jobs)

    def fitted(self) -> FittedModel:
        """The model of all the rows."""
        if self.saved:
            return self.saved
        notes = self.data.notes + self.warnings()
        if self.settings:
            return FittedModel(self.fit(self.examples), self.data, notes)
        choice = self.choose(self.together)
        how = ", ".join([f"{choice.method} on the training rows", *self.rules()])
        notes.append(f"Chosen by {how}: {as_flags(choice.settings.changed())}")
        return FittedModel(fit_model(self.together, choice.settings, self.n_jobs), self.data, notes)

    def warnings(self) -> list[str]:
        names = giveaways(self.examples)
        if not names:
            return []
        verb = "alone settles" if len(names) == 1 else "each settle"
        is_code = could_name_subjects(self.examples, self.data.schema.names.index(names[0]))
        return [
            f"{listed(names, 3)} {verb} {self.data.label}. If new rows will not know it, use "
            f"--ignore {names[0]}." + f" If it names a subject, use --group {names[0]}." * is_code
        ]


def prepare(data: Trainer, label: ColumnName | None, options: dict[str, Any]) -> Training:
    """Sort a command's keywords into those of `load_dataset` and those of `Settings`."""
    options = {
        "n_neighbors" if name == "k" else name: value if name in YES_NO_OR_GUESS else plain(value)
        for name, value in options.items()
    }
    seed, n_jobs = options.pop("seed", 0), options.pop("n_jobs", None)
    if not is_whole(seed) or not 0 <= seed < 2**32:
        raise InputError(f"the seed must be a whole number from 0 to {2**32 - 1}")
    if options.pop("balanced", False):
        options["class_weight"] = "balanced"
    holding = {name: options.pop(name) for name in ("groups", "shuffle") if name in options}
    if unknown := sorted(set(options) - {*READING_OPTIONS, *OPTIONS}):
        raise InputError(f"there is no option named {listed(unknown)}")
    given = {name: options.pop(name) for name in OPTIONS if name in options}

    source = opened(data, label, options)
    if isinstance(source, FittedModel):
        if too_late := [*given, *holding]:
            raise InputError(f"a fitted model has its settings: give {listed(too_late)} to fit")
        model = source.model if n_jobs is None else source.model.revised(n_jobs)
        saved = FittedModel(model, source.data, source.notes)
        return Training(saved.data, model.settings, int(seed), n_jobs, saved)
    if source.y.nunique() < 2:
        raise InputError(f"every row has the same {source.label}, so there is nothing to learn")
    if isinstance(weights := given.get("column_weights"), dict):
        names = (find_column(source.features, name) for name in weights)
        given["column_weights"] = dict(zip(names, weights.values(), strict=True))
    settings = Settings(**given)
    is_tuned = not given.keys() - {"class_weight"}
    return Training(
        source,
        None if is_tuned else settings,
        int(seed),
        n_jobs,
        None,
        settings.class_weight,
        **holding,
    )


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
    settings = {name: value for name, value in settings.items() if not isinstance(value, dict)}
    flags = (_FLAGS.get(name, "--{} {}").format(name, value) for name, value in settings.items())
    return " ".join(flags).lower()
