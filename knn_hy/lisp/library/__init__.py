"""The built-in functions, by subject. Importing this package fills `words.FUNCTIONS`."""

from knn_hy.lisp.library import (
    arrays,
    control,
    format,
    input_output,
    inspecting,
    lists,
    numbers,
    powers,
    quotients,
    searching,
    sequences,
    sets,
    sorting,
    tables,
    text,
    types,
)

__all__ = [
    "arrays",
    "control",
    "format",
    "input_output",
    "inspecting",
    "lists",
    "numbers",
    "powers",
    "quotients",
    "searching",
    "sequences",
    "sets",
    "sorting",
    "tables",
    "text",
    "types",
]
