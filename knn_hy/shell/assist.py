"""Help while typing: completions, and the arguments of the call under the cursor."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples

from knn_hy.shell.syntax import OpenForm, open_forms, unclosed
from knn_hy.shell.typed import last_start

if TYPE_CHECKING:
    from knn_hy.shell.language import Language
    from knn_hy.shell.manual import Manual, Usage
    from knn_hy.shell.workspace import Workspace

GetWorkspace = Callable[[], "Workspace"]  # waits until it is loaded

_IDLE = " Tab completes   Ctrl-R searches   (help)"
_WORD = re.compile(r"[^\s()\[\]{}\"'`~,#]*")


class NameCompleter(Completer):
    """Completes names, attributes after a dot, keywords, and paths inside a string."""

    def __init__(self, workspace: GetWorkspace) -> None:
        self._workspace = workspace

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        before = document.text_before_cursor
        if string := unclosed(before):
            path = Document(string.partition('"')[2])
            return PathCompleter(expanduser=True).get_completions(path, complete_event)
        word = _WORD.findall(before[::-1])[0][::-1]
        return self._names(word, before) if word else []

    def _names(self, word: str, before: str) -> Iterator[Completion]:
        manual = self._workspace().manual
        owner, dot, start = word.rpartition(".")
        if word.startswith(":"):
            names = _keywords(_current_call(before, manual)[1])
        elif owner:
            names = manual.attributes(owner)
        else:
            names = [] if dot else manual.words()
        for name in names:
            if name.startswith((start, start.lower())) and (start or not name.startswith("_")):
                usage = manual.usage(owner + dot + name)
                yield Completion(name, -len(start), display_meta=usage.summary if usage else "")


def toolbar(document: Document, get_workspace: GetWorkspace) -> StyleAndTextTuples:
    """The language of the form at the cursor, and the call there with its current argument."""
    before = document.text_before_cursor
    if not document.text.strip():
        return [("", _IDLE)]
    workspace, start = get_workspace(), last_start(before)
    language = workspace.language_at(document.text, start) or workspace.default
    pieces: StyleAndTextTuples = [("class:language", f" {language} ")]
    if language == "Prolog":
        return [*pieces, ("", " A full stop ends the query, and ; asks for another answer")]
    form, usage = _current_call(before[start:], workspace.manual, language)
    if form is None or usage is None:
        return [*pieces, ("", _IDLE)]
    current = _current_parameter(usage.parameters, form, between_items=before[-1:].isspace())
    pieces.append(("", f" ({form.items[0].text}"))
    for name in usage.parameters:
        pieces += [("", " "), ("class:current-argument" if name == current else "", name)]
    return [*pieces, ("", f")  {usage.summary}")]


def _current_call(
    before: str, manual: Manual, language: Language | None = None
) -> tuple[OpenForm | None, Usage | None]:
    for form in reversed(open_forms(before)):
        is_call = (
            form.bracket.text == "(" and form.items and form.items[0].kind in ("symbol", "special")
        )
        if is_call and (usage := manual.usage(form.items[0].text, language)):
            return form, usage
    return None, None


def _current_parameter(names: list[str], form: OpenForm, between_items: bool) -> str | None:
    earlier = form.items[1 : None if between_items else -1]
    if earlier and earlier[-1].kind == "keyword":
        return next((name for name in names if name.strip("[:]") == earlier[-1].text[1:]), None)
    positional = [name for name in names if not name.startswith(":")]
    if positional and positional[-1].endswith("...") and len(earlier) >= len(positional):
        return positional[-1]
    typing_name = len(form.items) == 1 and not between_items
    return None if typing_name or len(earlier) >= len(positional) else positional[len(earlier)]


def _keywords(usage: Usage | None) -> list[str]:
    names = usage.parameters if usage else []
    return [f":{name.strip('[:]')}" for name in names if name[0] in "[:"]
