"""The study on a terminal: two columns if there is room, or else one above the other."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from knn_hy.shell.syntax import COLOURS
from knn_hy.study.chapters import Chapter
from knn_hy.study.copy import ADDRESS, HOW_TO_LOAD
from knn_hy.study.lessons import QUERY_TITLES, Lesson
from knn_hy.study.steps import Line, Step
from knn_hy.terminal import paged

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

    def heading(self, title: str) -> None:
        self.rule(Text(title, "bold"), align="left", style="")

    def form(self, lines: list[Line]) -> None:
        self.print(_typed(lines), soft_wrap=True)

    def step(self, step: Step, verdict: Text | None = None) -> None:
        if step.note:
            self.prose(step.note)
            self.print()
        self.form(step.lines)
        if printed := step.printed(self.width - 1):
            self.print(printed, soft_wrap=True)
        if verdict:
            self.print(verdict)
        self.print()

    @contextmanager
    def paging(self) -> Iterator[None]:
        """Hold back what is printed, and show it through the pager if it is long."""
        with self.capture() as held:
            yield
        paged(held.get().rstrip("\n"))


def show(chapters: list[Chapter], has_copy: bool) -> None:
    screen = Screen()
    with screen.paging():
        for chapter in chapters:
            screen.heading(chapter.title)
            if isinstance(chapter, Lesson):
                _show_lesson(chapter, screen)
            else:
                for step in chapter.steps:
                    screen.step(step)
        if not has_copy and any(isinstance(each, Lesson) and not each.query for each in chapters):
            screen.prose(HOW_TO_LOAD)
            screen.print(ADDRESS, soft_wrap=True)


def _show_lesson(lesson: Lesson, screen: Screen) -> None:
    is_wide = screen.width >= _SIDE_BY_SIDE
    screen.print(_columns(lesson) if is_wide else _stacked(lesson), "")
    screen.prose(lesson.note)
    screen.print()
    steps = [step for step in (lesson.query, lesson.example) if step]
    if lesson.query and is_wide:
        table = _table(*QUERY_TITLES)
        width = screen.width // 2 - 3
        table.add_row(*(Group(_typed(step.lines), Text(step.printed(width))) for step in steps))
        screen.print(table, "")
    else:
        for step in steps:
            screen.step(step)


def _typed(lines: list[Line]) -> Text:
    """Code as it would be typed at the prompt."""
    return Text.assemble(("knn> ", "bold"), Text("\n     ").join(map(_coloured, lines)))


def _table(*titles: str) -> Table:
    table = Table(
        box=box.MINIMAL, show_edge=False, pad_edge=False, expand=True, header_style="bold"
    )
    for title in titles:
        table.add_column(title, ratio=1, overflow="fold")
    return table


def _columns(lesson: Lesson) -> Table:
    table = _table(lesson.left_title, "Our Hy")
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
