"""A model's state as a file: a zip archive of one JSON text and some numpy arrays."""

import json
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from knn_hy.errors import InputError
from knn_hy.ml.files.contents import MODEL_MEMBER, is_model
from knn_hy.ml.saved.state import State, check_version
from knn_hy.ml.schema.labels import as_classes
from knn_hy.ml.schema.spellings import text_of
from knn_hy.textfiles import FilePath

SUFFIX = ".knn"
FOLDERS = ("arrays", "learnt")

_SCALARS = str | int | float | None


def is_saved_model(path: object) -> bool:
    """By its extension, or else by how it starts. A pipe is left unread."""
    if not isinstance(path, str | PathLike):
        return False
    file = Path(path).expanduser()
    with suppress(OSError):
        if file.suffix.lower() != SUFFIX and file.is_file():
            with file.open("rb") as stream:
                return is_model(stream.read(100))
    return file.suffix.lower() == SUFFIX


def write_archive(state: State, stream: IO[bytes]) -> None:
    """The same state always gives the same bytes, as no member is dated."""
    text = json.dumps(_as_json(state), allow_nan=False)
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MODEL_MEMBER), text)
        for folder in FOLDERS:
            for name, array in state[folder].items():
                entry = zipfile.ZipInfo(f"{folder}/{name}.npy")
                wide = np.asarray(array, "<f8" if array.dtype.kind == "f" else "<i8")
                with archive.open(entry, "w", force_zip64=True) as member:
                    npy.write_array(member, wide, allow_pickle=False)


def read_archive(path: FilePath) -> State:
    """Raises whatever damage brings about. Each member is checked against its checksum."""
    with zipfile.ZipFile(Path(path).expanduser()) as archive:
        parts = archive.infolist()
        if any(part.compress_type != zipfile.ZIP_STORED for part in parts):
            raise ValueError("its members are compressed")  # and so could unpack to any size
        state: State = json.loads(archive.read(MODEL_MEMBER))
        check_version(state["version"])
        for folder in FOLDERS:
            state[folder] = {
                name: _array(archive, f"{folder}/{name}.npy") for name in state[folder]
            }
    if state["classes"] is not None:
        state["classes"] = as_classes(np.fromiter(state["classes"], dtype=object))
    for name, value in state["settings"].items():
        if isinstance(value, dict):
            state["settings"][name] = dict(zip(value["keys"], value["values"], strict=True))
    return state


def _array(archive: zipfile.ZipFile, name: str) -> Any:
    with archive.open(name) as member:
        array = npy.read_array(member, allow_pickle=False)
        if member.read(1) or array.dtype.kind not in "fi":
            raise ValueError(f"{name} is not one array of numbers")
        return array


def _as_json(state: State) -> Any:
    settings, classes = dict(state["settings"]), state["classes"]
    if callable(settings["metric"]):
        raise InputError("a model file holds no code, so its metric cannot be a function")
    if classes is not None and (
        classes.dtype.kind in "mM" or not all(isinstance(_item(each), _SCALARS) for each in classes)
    ):
        raise InputError("a model file holds labels that are text, numbers or booleans, no others")
    for name, value in settings.items():
        if hasattr(value, "keys"):  # JSON's own keys can only be text
            by_key = dict(value)
            settings[name] = {"keys": list(by_key), "values": list(by_key.values())}
        elif not isinstance(_item(value), _SCALARS):
            settings[name] = list(map(float, value))
    names = {folder: list(state[folder]) for folder in FOLDERS}
    return _plain(state | names | {"settings": settings, "classes": classes})


def _item(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _plain(value: Any) -> Any:
    """A name or category of another type is kept as its text, by which a query still finds it."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | np.ndarray):
        return list(map(_plain, value))
    return _item(value) if isinstance(_item(value), _SCALARS) else text_of(value)
