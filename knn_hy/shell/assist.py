"""Help while typing: completions, and the arguments of the call under the cursor."""

import inspect
import re
from collections.abc import Iterable, Iterator
from typing import Any

import hy
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples

from knn_hy.image.manual import Manual, parameters
from knn_hy.shell.syntax import OpenForm, open_forms, unclosed

_IDLE = " Tab completes   Ctrl-R searches   (help)"
_WORD = re.compile(r"[^\s()\[\]{}\"'`~#]*")


class NameCompleter(Completer):
    """Completes names, attributes after a dot, keywords, and paths inside a string."""

    def __init__(self, manual: Manual) -> None:
        self._manual = manual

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
        owner, dot, start = word.rpartition(".")
        if word.startswith(":"):
            names = _keywords(_current_call(before, self._manual)[1])
        elif owner:
            value = self._manual.find(owner)
            names = [] if value is None else [hy.unmangle(name) for name in dir(value)]
        else:
            names = [] if dot else self._manual.words()
        for name in names:
            if name.startswith(start) and (start or not name.startswith("_")):
                summary = _summary(self._manual.find(owner + dot + name))
                yield Completion(name, -len(start), display_meta=summary)


def toolbar(document: Document, manual: Manual) -> StyleAndTextTuples:
    """The call that the cursor is in, with the argument being typed marked."""
    before = document.text_before_cursor
    form, function = _current_call(before, manual)
    if form is None:
        return [("", _IDLE)]
    names = parameters(function) or []
    current = _current_parameter(names, form, between_items=before[-1:].isspace())
    pieces: StyleAndTextTuples = [("", f" ({form.items[0].text}")]
    for name in names:
        pieces += [("", " "), ("class:current-argument" if name == current else "", name)]
    return [*pieces, ("", f")  {_summary(function)}")]


def _current_call(before: str, manual: Manual) -> tuple[OpenForm | None, Any]:
    for form in reversed(open_forms(before)):
        if form.bracket.text == "(" and form.items and form.items[0].kind in ("symbol", "special"):
            name = form.items[0].text
            for function in filter(callable, map(manual.find, (name, name.lower()))):
                return form, function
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


def _keywords(function: Any) -> list[str]:
    return [f":{name.strip('[:]')}" for name in parameters(function) or [] if name[0] in "[:"]


def _summary(value: Any) -> str:
    documented = inspect.isroutine(value) or inspect.isclass(value)
    return (inspect.getdoc(value) or "").partition("\n")[0].replace("`", "") if documented else ""
