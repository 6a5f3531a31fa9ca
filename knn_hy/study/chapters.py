"""The study's contents: one vote, each definition, the article's weak score, and exercises."""

from typing import NamedTuple

from knn_hy.errors import InputError
from knn_hy.shell.language import Language
from knn_hy.shell.toplevel import Result
from knn_hy.shell.workspace import Workspace
from knn_hy.study.copy import Copy
from knn_hy.study.exercises import exercise, exercises
from knn_hy.study.lessons import Lesson, lesson
from knn_hy.study.picture import vote_picture
from knn_hy.study.scripts import Entry, script
from knn_hy.study.steps import Step, run


class Walk(NamedTuple):
    """A chapter that is a conversation at the prompt."""

    name: str
    title: str
    steps: list[Step]


Chapter = Lesson | Walk


def chapters(name: object, copy: Copy | None) -> list[Chapter]:
    """The chapter called `name`, or all of them if it is None."""
    notes = {entry["name"]: entry for entry in script("notes")}
    names = ["vote", *notes, "why-67", "exercises"]
    if name is not None:
        wanted = str(getattr(name, "__name__", name)).lower().replace("_", "-").removeprefix("lab.")
        if wanted not in names:
            raise InputError(f"there is no study of {wanted}; choose from {', '.join(names)}")
        names = [wanted]
    workspace = Workspace()

    def chapter(name: str) -> Chapter:
        if name in notes:
            return lesson(notes[name], copy, workspace)
        return _exercises(workspace) if name == "exercises" else _walk(name)

    return [*map(chapter, names)]


def _walk(name: str) -> Walk:
    entries, workspace = script(name), Workspace()  # its own, since it may redefine the port
    return Walk(name, entries[0]["heading"], [_step(entry, workspace) for entry in entries])


def _step(entry: Entry, workspace: Workspace) -> Step:
    step = run(entry["form"], workspace, entry.get("note", ""))
    if "picture" not in entry:
        return step
    return step._replace(picture=_picture(entry["picture"], step, workspace))


def _picture(about: Entry, step: Step, workspace: Workspace) -> str:
    """The vote that the `why` of `step` has told of."""
    point, rows = workspace.evaluate(about["point"]), workspace.evaluate(about["rows"])
    return vote_picture(point, rows, step.value.nearest, about["axes"])


def _exercises(workspace: Workspace) -> Walk:
    statements = {each.number: exercise(each.number, workspace.function) for each in exercises()}
    steps = [Step(f"(exercise {n})", Result(Language.LISP, (t,))) for n, t in statements.items()]
    return Walk("exercises", "Exercises", steps)
