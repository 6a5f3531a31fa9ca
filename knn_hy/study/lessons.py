"""One definition of ours beside its source, with the lines that match set level."""

from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from knn_hy.shell.sources import hy_source
from knn_hy.shell.syntax import Token
from knn_hy.shell.workspace import Workspace
from knn_hy.study.copy import Copy
from knn_hy.study.scripts import Entry
from knn_hy.study.steps import Line, Step, code_lines, run

_SAME_WORD = {"defun": "defn", "lambda": "fn", "do": "do*"}
QUERY_TITLES = ("The sheet's query", "The same in Hy")


class Lesson(NamedTuple):
    name: str
    left_title: str
    rows: list[tuple[Line, list[Line]]]  # a line of the source, or our words, and our Hy for it
    note: str
    example: Step
    query: Step | None  # the lab sheet's own way to ask for the example

    @property
    def title(self) -> str:
        return self.name


def lesson(entry: Entry, copy: Copy | None, workspace: Workspace) -> Lesson:
    name: str = entry["name"]
    ours = code_lines(str(hy_source(name)))
    lisp = copy.definitions.get(entry.get("called", name)) if copy else None
    if lisp:
        title, rows = "The article's Lisp", _paired(code_lines(lisp), ours)
    else:
        title = f"The {'lab' if 'query' in entry else 'article'}, in our words"
        rows = [*_described(entry["steps"], ours)]
    query = run(entry["query"], workspace) if "query" in entry else None
    example = run(entry["example"], workspace)
    return Lesson(name, title, _grouped(rows), entry["note"], example, query)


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
