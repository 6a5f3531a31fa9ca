"""The commands' arguments. Each is named as the keyword that it becomes."""

import argparse
import csv
import re
from dataclasses import fields
from typing import Any, NoReturn

from knn_hy.errors import InputError
from knn_hy.ml.reading import Reading
from knn_hy.ml.settings import Settings

_SUMMARIES = {
    "evaluate": "Measure how well a file's rows are predicted by a model that has not seen them.",
    "fit": "Train a model once, and save it for predict, explain and evaluate --test.",
    "predict": "Write the query rows as CSV, each with its prediction and how sure that is.",
    "explain": "Show what one prediction depends on, and the neighbours behind it.",
    "tune": "Choose the settings for a file, and show the error against k.",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # As from Python 3.14, a point such as -1.5,2 or a file such as -1.csv is not an option.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def parser_for(command: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=f"knn-hy {command}",
        description=_SUMMARIES[command],
        epilog="A column is given by name, or by position counted from 1. "
        "COLS are columns with commas between.",
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    add = parser.add_argument
    saved = "" if command in ("fit", "tune") else "a saved model, or "
    add("data", metavar="FILE", help=f"{saved}labelled rows: CSV, workbook, ARFF, ..., - for stdin")
    if command == "evaluate":
        add("--test", metavar="FILE", help="score this file instead of cross-validating")
        add("--folds", metavar="N", type=int, help="folds of cross-validation (5)")
        add("--leave-one-out", "--loo", action="store_true", help="one fold for each row")
    if command == "fit":
        add("-o", "--output", metavar="FILE", required=True, help="where to save it, as model.knn")
    if command == "predict":
        add("queries", metavar="QUERIES", help="the rows to answer for")
        add("-o", "--output", metavar="FILE", help="write here instead of to standard output")
        add("--probabilities", action="store_true", help="add a column for each class's share")
        add("--columns", metavar="COLS", **_SEVERAL, help=_COLUMNS)
    if command == "explain":
        add("query", metavar="QUERY", nargs="*", help="a file, 5.1,3.5,... or name=value ...")
        add("--point", help="the same as a QUERY that is not a file")
        add("--row", metavar="N", type=int, help="which row of the query file, from 1 (1)")
        add("--axes", metavar="COL,COL", type=split, help="the two columns to plot")
    if command not in ("fit", "predict"):
        add("--json", action="store_true", help="print the result as JSON")
        add("--plot", metavar="FILE", help="also draw a picture, as .png or .svg")
    add("--seed", metavar="N", type=int, help="for the folds and for tuning (0)")
    add(
        "--shuffle",
        action="store_true",
        help="hold rows out with no regard to ids, copies or dates",
    )
    add("--balanced", action="store_true", help="give every class an equal say, however rare")
    add("--jobs", metavar="N", type=int, dest="n_jobs", help="threads to use (all cores)")
    if command not in ("fit", "tune"):
        add("--query-sheet", metavar="NAME", help="the sheet that holds the queries or test rows")
    if command != "tune":
        _add_model_options(parser)
    _add_file_options(parser)
    parser.usage = f"%(prog)s FILE{_SECOND_ARGUMENT.get(command, '')} [options]"
    return parser


_SECOND_ARGUMENT = {"fit": " -o MODEL", "predict": " QUERIES", "explain": " QUERY"}
_COLUMNS = "the query columns to write; with the label's name among them, nothing else"


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    title = (
        "the model",
        "With none of these it tunes itself. With any, the rest are as in brackets.",
    )
    add = parser.add_argument_group(*title).add_argument
    add("-k", metavar="N", type=int, help="how many neighbours vote (5)")
    for option in fields(Settings):
        if choices := option.metadata.get("choices"):
            default, *others = (str(choice).lower() for choice in choices)
            meaning = f"{option.metadata['help']}: ({default}), {', '.join(others)}"
            add(f"--{option.name}", metavar="NAME", type=_or_none, help=meaning)
    add("--adjust", action="store_true", help="in regression, correct each neighbour by a trend")
    add("--column-weights", metavar="W,...", type=_weights, help="one for each feature, or name=W")


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    by_metavar: dict[str, dict[str, Any]] = {
        "COLS": _SEVERAL,
        "MARKS": _SEVERAL,
        "N": {"type": int},
    }
    by_name: dict[str, dict[str, Any]] = {
        "header": {"action": argparse.BooleanOptionalAction},
        "keep_case": {"action": "store_true"},
        "regress": {"action": "store_true"},
        "separator": {"type": _separator},
    }
    for option in fields(Reading):
        how = by_name.get(option.name) or by_metavar.get(option.metadata.get("metavar", ""), {})
        add(f"--{option.name.replace('_', '-')}", **option.metadata, **how)
        if option.name == "regress":
            add("--classify", dest="regress", action="store_false", help="its numbers are classes")


def split(text: str) -> list[str]:
    """At commas, as in CSV: an item that holds one goes in double quotes."""
    return [item.strip() for row in csv.reader(text.splitlines()) for item in row]


_SEVERAL: dict[str, Any] = {"type": split, "action": "extend"}


def named(items: list[str]) -> dict[str, str]:
    return {name: value for name, _, value in (item.partition("=") for item in items)}


def _or_none(text: str) -> str | None:
    return None if text.lower() == "none" else text


def _separator(text: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)


def _weights(text: str) -> list[float] | dict[str, float]:
    try:
        if "=" in text:
            return {name: float(weight) for name, weight in named(split(text)).items()}
        return [float(weight) for weight in split(text)]
    except ValueError:
        raise argparse.ArgumentTypeError("expected 1,0.5,2 or name=0.5,other=2") from None
