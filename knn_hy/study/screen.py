"""The study on a terminal: two columns if there is room, or else one above the other."""

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from knn_hy.lisp.printer import lisp_repr
from knn_hy.shell.syntax import COLOURS
from knn_hy.study.copy import ADDRESS, HOW_TO_LOAD
from knn_hy.study.lessons import Lesson, Line

_SIDE_BY_SIDE = 130
_PROSE_WIDTH = 100


class Screen(Console):
    """Standard output, with no markup in text, and a closed pipe left to the caller."""

    def __init__(self) -> None:
        super().__init__(markup=False, highlight=False, emoji=False)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError

    def prose(self, text: str) -> None:
        for line in Text(text).wrap(self, min(self.width, _PROSE_WIDTH)):
            self.print(line.plain.rstrip())

    def form(self, lines: list[Line]) -> None:
        """Code as it would be typed at the prompt."""
        for index, line in enumerate(lines):
            prompt = Text("     " if index else "knn> ", "bold")
            self.print(Text.assemble(prompt, _coloured(line)), soft_wrap=True)

    def value(self, value: object) -> None:
        self.print(lisp_repr(value, self.width - 1), soft_wrap=True)


def show(lessons: list[Lesson], has_copy: bool) -> None:
    screen = Screen()
    for lesson in lessons:
        screen.rule(Text(lesson.name, "bold"), align="left", style="")
        screen.print(_columns(lesson) if screen.width >= _SIDE_BY_SIDE else _stacked(lesson))
        screen.print()
        screen.prose(lesson.note)
        screen.print()
        screen.form(lesson.example)
        screen.value(lesson.result)
        screen.print()
    if not has_copy and any("article" in lesson.left_title for lesson in lessons):
        screen.prose(HOW_TO_LOAD)
        screen.print(ADDRESS, soft_wrap=True)


def _columns(lesson: Lesson) -> Table:
    table = Table(
        box=box.MINIMAL, show_edge=False, pad_edge=False, expand=True, header_style="bold"
    )
    table.add_column(lesson.left_title, ratio=1, overflow="fold")
    table.add_column("Our Hy", ratio=1, overflow="fold")
    for left, right in lesson.rows:
        table.add_row(_hanging(left), Group(*map(_hanging, right)))
    return table


def _stacked(lesson: Lesson) -> Group:
    left = [_hanging(line) for line, _ in lesson.rows if line]
    right = [_hanging(line) for _, lines in lesson.rows for line in lines]
    return Group(Text(lesson.left_title, "bold"), *left, "", Text("Our Hy", "bold"), *right)


def _hanging(line: Line) -> RenderableType:
    """`line`, wrapped if it must be, but never left of its own indentation."""
    indent = len(line[0].text) if line and line[0].kind == "space" else 0
    text = _coloured(line[1:] if indent else line)
    return Padding(text, (0, 0, 0, min(indent, 30)), expand=False)


def _coloured(line: Line) -> Text:
    styles = COLOURS | {"special": f"bold {COLOURS['special']}"}
    return Text.assemble(*((token.text, styles.get(token.kind, "")) for token in line))
