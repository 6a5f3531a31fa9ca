"""The study's own text, which is kept in TOML files."""

import tomllib
from importlib.resources import files
from typing import Any

Entry = dict[str, Any]

_CODE = ("form", "example", "query")


def script(name: str) -> list[Entry]:
    """The entries of one file. Prose comes on one line, and code as it is laid out."""
    text = files("knn_hy.study").joinpath(f"{name}.toml").read_text(encoding="utf-8")
    return [
        {key: _tidied(key, value) for key, value in entry.items()}
        for entry in tomllib.loads(text)["entry"]
    ]


def _tidied(key: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return value.strip() if key in _CODE else " ".join(value.split())
