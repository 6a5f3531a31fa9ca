"""Run a command: results to standard output, and notes to standard error."""

import io
import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from knn_hy.errors import InputError
from knn_hy.ml import commands
from knn_hy.ml.commands.arguments import named, parser_for, split
from knn_hy.ml.reading import READING_OPTIONS
from knn_hy.terminal import printable


def main(argv: Sequence[str]) -> int:
    """`argv` starts with the name of the command."""
    command, *words = argv
    options = vars(parser_for(command).parse_intermixed_args(words))
    if command == "explain":
        _read_query(options)
    if options.get("output") == "-":
        if command == "fit":
            raise InputError("a model is not text: name a file for it, as in -o model.knn")
        del options["output"]
    if [options.get(name) for name in ("data", "test", "queries", "query")].count("-") > 1:
        raise InputError("only one file can come from standard input")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    _run(command, options)
    return 0


def _run(command: str, options: dict[str, Any]) -> None:
    from knn_hy.ml.commands.training import opened
    from knn_hy.ml.display import as_text

    wants_json = options.pop("json", False)
    reading = {name: options.pop(name) for name in READING_OPTIONS if name in options}
    data = opened(options.pop("data"), reading.pop("label", None), reading)
    said = len(data.notes)
    _say(data.notes)  # now, so that a wrong label can be seen before any long work
    result = getattr(commands, command)(data, **options)
    _say(result.notes[said:])
    if wants_json:
        print(json.dumps(result.as_dict(), default=str))
    elif command == "fit":
        _say([f"Wrote the model, with its training rows, to {options['output']}."])
    elif command != "predict":
        print(as_text(result.blocks()))
    elif "output" not in options:
        sys.stdout.write(_printable_lines(result.as_csv()))


def _printable_lines(text: str) -> str:
    is_plain = text.replace("\n", "").isprintable()
    return text if is_plain else re.sub(r"[^\t\n]+", lambda line: printable(line[0]), text)


def _say(notes: Iterable[str]) -> None:
    for note in notes:
        print(printable(note), file=sys.stderr)


def _read_query(options: dict[str, Any]) -> None:
    """The query is a file, or values with commas or spaces between, or name=value pairs."""
    words = [*options.pop("query", []), *filter(None, [options.pop("point", None)])]
    if not words:
        raise InputError("give a point to explain, as 5.1,3.5 or as name=value, or a query file")
    first = words[0]
    is_file = re.fullmatch(r"-|[^,=]*\.[a-zA-Z]\w*", first) or (
        len(first) < 255 and Path(first).exists()
    )
    if is_file and len(words) == 1:
        options["query"] = first
    else:
        items = split(first) if len(words) == 1 else [word.removesuffix(",") for word in words]
        options["query"] = named(items) if all("=" in item for item in items) else items
    options["row"] = options.get("row", 1) - 1
