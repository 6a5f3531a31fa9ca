"""Run a source from top to bottom, and compare each result with the one that it prints."""

from typing import Any

from rich.text import Text

from knn_hy.lisp.printer import lisp_repr
from knn_hy.shell.messages import message
from knn_hy.shell.workspace import Workspace
from knn_hy.study.lessons import code_lines, script
from knn_hy.study.screen import Screen


def replay(source: str) -> bool:
    """Replay "article" or "lab", and say whether every published result came out."""
    screen, image = Screen(), Workspace()
    entries = script(source)
    passed = [_run(entry, image, screen) for entry in entries]
    checked = [ok for entry, ok in zip(entries, passed, strict=True) if "published" in entry]
    screen.print(f"\n{sum(checked)} of {len(checked)} published results reproduced.", style="bold")
    return all(passed)


def _run(entry: dict[str, Any], image: Workspace, screen: Screen) -> bool:
    if "heading" in entry:
        screen.print()
        screen.rule(Text(entry["heading"], "bold"), align="left", style="")
    if "note" in entry:
        screen.print()
        screen.prose(" ".join(entry["note"].split()))
    screen.print()
    screen.form(code_lines(entry["form"].strip()))
    try:
        value = image.evaluate(entry["form"])
    except Exception as error:
        screen.print(f"FAILED: {message(error, image)}", style="bold red")
        return False
    if value is not None:
        screen.value(value)
    if "published" not in entry:
        return True
    published = " ".join(entry["published"].split())
    same = " ".join(lisp_repr(value).split()) == published
    if same:
        screen.print(f"ok: {entry.get('verdict', 'as published')}", style="green")
    else:
        screen.print(f"DIFFERS: the published result is {published}", style="bold red")
    return same
