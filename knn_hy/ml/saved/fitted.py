"""A model together with its training rows' account of themselves: what `fit` gives."""

import struct
import zipfile
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.display import Block, Report, counted
from knn_hy.ml.files import Dataset
from knn_hy.ml.files.formats import naming, source_name
from knn_hy.ml.files.queries import load_queries
from knn_hy.ml.files.roles import FEATURE, LABEL
from knn_hy.ml.files.table import distinct_names
from knn_hy.ml.model import Classifier, Fitted
from knn_hy.ml.model.regressing import COVERAGE
from knn_hy.ml.reading import Reading
from knn_hy.ml.saved.archive import read_archive, write_archive
from knn_hy.ml.saved.state import State, is_sound, model_from, state_of
from knn_hy.ml.schema import Field, Schema
from knn_hy.outfiles import whole_file
from knn_hy.textfiles import FilePath

_DAMAGE = (zipfile.BadZipFile, struct.error, EOFError, MemoryError, RuntimeError)
_MISFIT = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


@dataclass(repr=False, eq=False)
class FittedModel(Report):
    """A model that answers with no more tuning. Give it to `predict`, or `save` it.

    `data` holds its training rows, and `notes` says how they were read and the settings chosen.
    """

    model: Fitted
    data: Dataset
    notes: list[str]

    @classmethod
    def of(cls, model: Fitted, label: str | None = None) -> Self:
        """Around the model of an estimator, which knows no file and no name for its label."""
        state = state_of(model)
        examples = model.examples
        if examples.schema.label is None:
            name = distinct_names([*map(str, examples.schema.names), label or "label"])[-1]
            classes = examples.classes
            field = (
                Field(name) if classes is None else Field(name, "category", (*classes.tolist(),))
            )
            roles = dict.fromkeys(examples.schema.names, FEATURE) | {name: LABEL}
            state["schema"] = replace(examples.schema, label=field, roles=roles).as_dict()  # type: ignore[arg-type]
        state["arrays"]["lines"] = np.arange(1, len(examples) + 1)
        return cls(model, _dataset(state | {"reading": {}, "notes": []}), [])

    @property
    def settings(self) -> dict[str, Any]:
        """Keywords that give this model again, from the same rows."""
        return self.model.settings.changed()

    @property
    def classes_(self) -> NDArray[Any] | None:
        """None where the label is a measurement."""
        return self.model.examples.classes

    @property
    def column_weights(self) -> dict[Hashable, float]:
        """What each column counts for in the distance, after scaling."""
        return self.model.column_weights

    def predict(self, queries: Any) -> NDArray[Any]:
        """The answer for each row of a file, a table or a list."""
        return self.model.predict(load_queries(queries, self.data).rows)

    def predict_proba(self, queries: Any) -> NDArray[np.float64]:
        """Each class's share of the vote, of shape (rows, classes)."""
        if not isinstance(self.model, Classifier):
            raise InputError(f"{self.data.label} is a measurement, which has no classes")
        return self.model.shares(load_queries(queries, self.data).rows)

    def predict_range(self, queries: Any, coverage: float = COVERAGE) -> NDArray[np.float64]:
        """Each row's low and high end, between which that share of new rows have their target."""
        if isinstance(self.model, Classifier):
            raise InputError(f"{self.data.label} is a class, which has no range")
        rows = load_queries(queries, self.data).rows
        return np.column_stack(self.model.estimates(rows, coverage)[1:])

    def save(self, path: FilePath) -> None:
        """Write the model, training rows included, to a file that `load_model` opens."""
        training_file = self.data.path if self.data.table else None
        self.model.calibrate()  # once, so that whoever opens it need not
        with whole_file(path, [training_file]) as stream:
            write_archive(self._state(), stream)

    def blocks(self) -> list[Block]:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return [[f"A model of {counted(len(self.data), 'row')}, with {settings}."]]

    def _state(self) -> State:
        state = state_of(self.model)
        state["arrays"]["lines"] = self.data.lines
        reading = self.data.reading.for_queries()
        reading["missing"] = None if reading["missing"] is None else list(reading["missing"])
        return state | {
            "schema": self.data.schema.as_dict(),
            "reading": reading,
            "notes": self.notes,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return fitted_from, (self._state(), self.model.n_jobs)


def fitted_from(state: State, n_jobs: int | None = None) -> FittedModel:
    """Pickles name this function, so it must stay where it is."""
    return FittedModel(model_from(state, n_jobs), _dataset(state), list(state["notes"]))


def load_model(path: FilePath, *, n_jobs: int | None = None) -> FittedModel:
    """Open a model that `fit` has saved. Nothing in the file is run, and nothing is tuned."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"expected the name of a model file, not {type(path).__name__}")
    file = Path(path).expanduser().absolute()
    file.open("rb").close()  # a file that is absent or forbidden is not a damaged one
    with naming(source_name(file)), _as_damage():
        state = read_archive(file)
        if not is_sound(state):
            raise ValueError("its parts do not fit together")
        fitted = fitted_from(state, n_jobs)
    fitted.data.path = file
    return fitted


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*_DAMAGE, *_MISFIT, OSError) as error:
        raise InputError(f"it is damaged, or is not a model that fit saved ({error})") from None


def _dataset(state: State) -> Dataset:
    schema, arrays, classes = Schema.from_dict(state["schema"]), state["arrays"], state["classes"]
    assert schema.label is not None
    labels = arrays["targets"] if classes is None else classes[arrays["targets"]]
    return Dataset(
        schema.frame(arrays["rows"]),
        pd.Series(
            labels,
            dtype=labels.dtype if labels.dtype.kind != "U" else object,
            name=schema.label.name,
        ),
        schema,
        arrays["lines"],
        list(state["notes"]),
        reading=Reading(**state["reading"]),
        sample_weight=arrays.get("weights"),
        groups=arrays.get("groups"),
        times=arrays.get("times"),
    )
