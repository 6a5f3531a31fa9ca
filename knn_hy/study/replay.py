"""Run a source from top to bottom, and compare each result with the one that it prints."""

import re
from contextlib import chdir
from tempfile import TemporaryDirectory

from rich.text import Text

from knn_hy.shell.language import Language
from knn_hy.shell.messages import message
from knn_hy.shell.workspace import Workspace
from knn_hy.study.screen import Screen
from knn_hy.study.scripts import Entry, script
from knn_hy.study.steps import code_lines, run

_SCRIPTS = {"article": ["article", "why-67"], "lab": ["lab"]}


def replay(source: str) -> bool:
    """Replay "article" or "lab", and say whether every published result came out."""
    screen = Screen()
    outcomes: list[tuple[Entry, bool]] = []
    with screen.paging():
        # In an empty folder, or the lab would consult the user's own loandata.pl.
        with TemporaryDirectory() as empty, chdir(empty):
            for name in _SCRIPTS[source]:
                workspace = Workspace()
                outcomes += [(entry, _play(entry, workspace, screen)) for entry in script(name)]
        checked = [ok for entry, ok in outcomes if "published" in entry]
        screen.print(
            f"{sum(checked)} of {len(checked)} published results reproduced.", style="bold"
        )
    return all(ok for _, ok in outcomes)


def in_the_sheets_style(answer: str) -> str:
    """A Prolog answer on one line, as the sheet's Prolog of 2004 put it.

    That printed six digits, eight items of a long list, and each variable with its own value.
    """
    answer = re.sub(r"\d\.\d{6,}", lambda number: f"{float(number[0]):g}", answer)
    answer = re.sub(r"(\[(?:\S+, ){8})\S+, .*\]", r"\1... -...|...]", answer)
    answer = answer.removesuffix("false.").removesuffix(".").replace(",\n", "\n")
    answer = re.sub(r"(\w+) = (\w+), \2 = (.*)((?s:.*))", r"\1 = \3\4 \2 = \3", answer)
    return " ".join(answer.split())


def _play(entry: Entry, workspace: Workspace, screen: Screen) -> bool:
    if "heading" in entry:
        screen.heading(entry["heading"])
        screen.print()
    try:
        step = run(entry["form"], workspace, entry.get("note", ""))
    except Exception as error:
        screen.form(code_lines(entry["form"]))
        screen.print(f"FAILED: {message(error, workspace)}\n", style="bold red")
        return False
    if "published" not in entry:
        screen.step(step)
        return True
    if step.result.language is Language.PROLOG:
        same = f" {in_the_sheets_style(step.printed())}".endswith(f" {entry['published']}")
    else:
        same = " ".join(step.printed().split()) == entry["published"]
    if same:
        screen.step(step, Text(f"ok: {entry.get('verdict', 'as published')}", "green"))
    else:
        screen.step(
            step, Text(f"DIFFERS: the published result is {entry['published']}", "bold red")
        )
    return same
