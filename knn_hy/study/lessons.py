"""Put together what the study shows for each definition, whatever it is shown on."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import zip_longest
from typing import Any, NamedTuple

from knn_hy.errors import InputError
from knn_hy.shell.sources import hy_source
from knn_hy.shell.syntax import Token, tokens
from knn_hy.shell.workspace import Workspace
from knn_hy.study.copy import Copy

Line = list[Token]
_SAME_WORD = {"defun": "defn", "lambda": "fn", "do": "do*"}


class Lesson(NamedTuple):
    name: str
    left_title: str
    rows: list[tuple[Line, list[Line]]]  # a line of the source, or our words, and our Hy for it
    note: str
    example: list[Line]
    result: object


def script(name: str) -> list[dict[str, Any]]:
    """The entries of one of the study's TOML files."""
    text = files("knn_hy.study").joinpath(f"{name}.toml").read_text(encoding="utf-8")
    return list(tomllib.loads(text)["entry"])


def lessons(name: object, copy: Copy | None) -> list[Lesson]:
    """The lesson for the definition called `name`, or all lessons if it is None."""
    entries = {entry["name"]: entry for entry in script("notes")}
    if name is not None:
        wanted = str(getattr(name, "__name__", name)).lower().replace("_", "-")
        wanted = wanted.removeprefix("lab.")
        if wanted not in entries:
            raise InputError(f"there is no study of {wanted}; choose from {', '.join(entries)}")
        entries = {wanted: entries[wanted]}
    image = Workspace()
    return [_lesson(entry, copy, image) for entry in entries.values()]


def code_lines(text: str) -> list[Line]:
    """The tokens on each line of `text`."""
    lines: list[Line] = [[]]
    for token in tokens(text):
        for index, piece in enumerate(token.text.split("\n")):
            if index:
                lines.append([])
            if piece:
                lines[-1].append(token._replace(text=piece))
    return lines


def _lesson(entry: dict[str, Any], copy: Copy | None, image: Workspace) -> Lesson:
    name, example = entry["name"], entry["example"].strip()
    ours = code_lines(str(hy_source(name)))
    lisp = copy.definitions.get(entry.get("called", name)) if copy else None
    if lisp:
        title, rows = "The article's Lisp", _paired(code_lines(lisp), ours)
    else:
        title = f"The {entry.get('source', 'article')}, in our words"
        rows = [*_described(entry["steps"], ours)]
    note = " ".join(entry["note"].split())
    return Lesson(name, title, _grouped(rows), note, code_lines(example), image.evaluate(example))


def _grouped(rows: list[tuple[Line, Line]]) -> list[tuple[Line, list[Line]]]:
    """Join each line of ours that has no partner to the row above, where a long line can wrap."""
    groups: list[tuple[Line, list[Line]]] = []
    for left, right in rows:
        if left or not groups:
            groups.append((left, []))
        if right:
            groups[-1][1].append(right)
    return groups


def _described(steps: list[list[str]], ours: list[Line]) -> Iterator[tuple[Line, Line]]:
    """Each step's words beside the first line of ours that holds its piece of code."""
    waiting = list(steps)
    for line in ours:
        is_next = waiting and waiting[0][0] in "".join(token.text for token in line)
        yield [Token("prose", waiting.pop(0)[1], 0)] if is_next else [], line


def _paired(theirs: list[Line], ours: list[Line]) -> list[tuple[Line, Line]]:
    """Both in order, with the lines that share most words level with each other."""

    @cache
    def best(i: int, j: int) -> tuple[float, list[tuple[Line, Line]]]:
        if i == len(theirs) or j == len(ours):
            return 0, [*zip_longest(theirs[i:], ours[j:], fillvalue=[])]
        choices: list[tuple[float, tuple[Line, Line], int, int]] = [
            (0, ([], ours[j]), i, j + 1),
            (0, (theirs[i], []), i + 1, j),
            (_likeness(theirs[i], ours[j]), (theirs[i], ours[j]), i + 1, j + 1),
        ]
        gain, row, i, j = max(choices, key=lambda choice: choice[0] + best(*choice[2:])[0])
        return gain + best(i, j)[0], [row, *best(i, j)[1]]

    return best(0, 0)[1]


def _likeness(one: Line, other: Line) -> float:
    first, second = (
        {_SAME_WORD.get(t.text, t.text) for t in line if t.kind in ("symbol", "special")}
        for line in (one, other)
    )
    # A Lisp line that we split goes beside the first piece, so that both start together.
    same_start = [t.text for t in one if t.kind == "symbol"][:1] == [
        t.text for t in other if t.kind == "symbol"
    ][:1]
    shared = len(first & second)
    return shared and shared / len(first | second) + same_start
