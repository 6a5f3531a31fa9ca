"""The commands' arguments. Each is named as the keyword that it becomes."""

import argparse
import csv
from typing import Any, NoReturn

from knn_hy.errors import InputError

_SUMMARIES = {
    "evaluate": "Measure how well a file's rows are classified by a model that has not seen them.",
    "predict": "Write the query rows as CSV, each with its prediction and share of the vote.",
    "explain": "Show the neighbours behind one prediction, and the columns behind the distances.",
    "tune": "Choose the settings for a file, and show the error against k.",
}


class _Parser(argparse.ArgumentParser):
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
    add("data", metavar="FILE", help="labelled rows: CSV, workbook, ARFF, Prolog, or - for stdin")
    if command == "evaluate":
        add("--test", metavar="FILE", help="score this file instead of cross-validating")
        add("--folds", metavar="N", type=int, help="folds of stratified cross-validation (5)")
        add("--leave-one-out", "--loo", action="store_true", help="one fold for each row")
        add("--json", action="store_true", help="print the result as JSON")
    if command == "predict":
        add("queries", metavar="QUERIES", help="the rows to classify")
        add("-o", "--output", metavar="FILE", help="write here instead of to standard output")
    if command == "explain":
        add("query", metavar="QUERY", nargs="*", help="a file, 5.1,3.5,... or name=value ...")
        add("--point", help="the same as a QUERY that is not a file")
        add("--row", metavar="N", type=int, help="which row of the query file, from 1 (1)")
        add("--axes", metavar="COL,COL", type=split, help="the two columns to plot")
    if command != "predict":
        add("--plot", metavar="FILE", help="also draw a picture, as .png or .svg")
    add("--seed", metavar="N", type=int, help="for the folds and for tuning (0)")
    add("--jobs", metavar="N", type=int, dest="n_jobs", help="threads to use (all cores)")
    if command != "tune":
        add("--query-sheet", metavar="NAME", help="the sheet that holds the queries or test rows")
        _add_model_options(parser)
    _add_file_options(parser)
    parser.usage = f"%(prog)s FILE{_SECOND_ARGUMENT.get(command, '')} [options]"
    return parser


_SECOND_ARGUMENT = {"predict": " QUERIES", "explain": " QUERY"}


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    title = (
        "the model",
        "With none of these it tunes itself. With any, the rest are as in brackets.",
    )
    add = parser.add_argument_group(*title).add_argument
    add("-k", metavar="N", type=int, help="how many neighbours vote (5)")
    add("--metric", metavar="NAME", help="(euclidean), manhattan, chebyshev or hamming")
    add("--weights", metavar="NAME", help="(uniform), distance or inverse_square")
    add("--scale", metavar="NAME", type=_or_none, help="(standard), range, rank or none")
    add("--learn", metavar="NAME", type=_or_none, help="(none), relevance or discriminant")
    add("--ties", metavar="NAME", help="(fair), article or smallest")
    add("--column-weights", metavar="W,...", type=_weights, help="one for each feature, or name=W")


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    several: dict[str, Any] = {"type": split, "action": "extend"}
    add("--label", metavar="COL", help="the column to predict")
    add("--features", metavar="COLS", **several, help="use these columns only")
    add("--ignore", metavar="COLS", **several, help="leave these out")
    add("--keep", metavar="COLS", **several, help="use these, though they look like ids or text")
    add("--categorical", metavar="COLS", **several, help="these hold codes, not amounts")
    add("--missing", metavar="MARKS", **several, help="what marks a gap, instead of ?, NA, ...")
    add("--keep-case", action="store_true", help="keep apart categories that differ in case")
    add("--header", action=argparse.BooleanOptionalAction, help="whether columns have names")
    add("--skip", metavar="N", type=int, help="lines to skip at the top")
    add("--separator", metavar="CHAR", type=_separator, help="what separates cells; tab for a tab")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="of a text file (utf-8)")
    add("--sheet", metavar="NAME", help="of a workbook")


def split(text: str) -> list[str]:
    """At commas, as in CSV: an item that holds one goes in double quotes."""
    return [item.strip() for row in csv.reader(text.splitlines()) for item in row]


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
