"""The definitions that the user has made, in order, and the file that `save` writes of them."""

import zlib
from pathlib import Path
from typing import NamedTuple

from knn_hy.errors import InputError
from knn_hy.outfiles import write_whole
from knn_hy.port.tables import Text
from knn_hy.shell.language import Form, Language, scan
from knn_hy.shell.syntax import code_tokens
from knn_hy.textfiles import FilePath, read_text

_FUNCTION_DEFINERS = ("defun", "defn", "defmacro", "defclass", "defstruct", "defreader")
_VARIABLE_DEFINERS = ("defvar", "defparameter", "defconstant")
# At the top level, these too set up what later forms need.
_SETTERS = """setv setx += -= del import require declaim setf setq psetf psetq incf decf push
pushnew pop rotatef remhash clrhash vector-push vector-push-extend vector-pop""".split()
_WRAPPERS = ("hy", "lisp", "do", "progn")
RECENT = ("*1", "*2", "*3")
_HEADER = ";;; Definitions saved by knn-hy. Checksum "


class Effects(NamedTuple):
    """What a form did when it ran, as far as Lisp can tell."""

    has_value: bool
    defined: bool
    assigned: bool  # a global variable


class Entry(NamedTuple):
    text: str  # as it was typed
    saved: str  # with its language, if the text does not settle that
    names: tuple[str, ...]
    is_only_function: bool


class Journal:
    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._recent: list[list[Entry]] = []  # what it takes to get *1, *2 and *3 again

    def record(
        self, form: Form, text: str, language: Language, decided: Language | None, effects: Effects
    ) -> None:
        """Note a top-level form that has just run."""
        names, head = tuple(_defined_names(form)), form.head.lower()
        is_plain = decided and head in (
            *_FUNCTION_DEFINERS,
            *_VARIABLE_DEFINERS,
            *_SETTERS,
            *_WRAPPERS,
        )
        saved = text if is_plain else f"({language.lower()} {text})"
        entry = Entry(text, saved, names, head in ("defun", "defn"))
        words = [token.text.lower() for token in code_tokens(text)]
        back = max((int(word[1]) for word in words if word in RECENT), default=0)
        needed = [*(each for forms in reversed(self._recent[:back]) for each in forms), entry]
        is_setter = _is_setter(form) or (effects.assigned and any(w in _SETTERS for w in words))
        if (names or is_setter or effects.defined) and "load" not in words[:2]:
            self._forget_replaced(entry)
            self._entries += needed
        if effects.has_value:
            self._recent = [needed[-100:], *self._recent[:2]]

    def _forget_replaced(self, entry: Entry) -> None:
        """An earlier version of a function goes, unless something since may have used it."""
        for index in reversed(range(len(self._entries))):
            if not (entry.is_only_function and self._entries[index].is_only_function):
                return
            if self._entries[index].names == entry.names:
                del self._entries[index]

    def source(self, name: str) -> str | None:
        return next((each.text for each in reversed(self._entries) if name in each.names), None)

    def save(self, file: FilePath, overwrite: bool) -> Text:
        if not self._entries:
            raise InputError("there are no definitions to save")
        if Path(file).expanduser().is_file() and not overwrite:
            self._check_nothing_is_lost(file)
        body = "\n" + "\n\n".join(entry.saved for entry in self._entries) + "\n"
        write_whole(file, _header(body) + body)
        count = len(self._entries)
        return Text(f"Saved {count} definition{'s' * (count > 1)} in {file}.")

    def _check_nothing_is_lost(self, file: FilePath) -> None:
        advice = "choose another name, or add :overwrite t"
        try:
            header, _, body = read_text(file).partition("\n")
        except InputError:
            header = body = ""
        if f"{header}\n" != _header(body):
            cause = "has been edited" if header.startswith(_HEADER) else "was not written by save"
            raise InputError(f"{file} {cause}: {advice}")
        whole = scan(f"({body})")
        known = {name for entry in self._entries for name in entry.names}
        if lost := [name for name in (_defined_names(whole) if whole else []) if name not in known]:
            raise InputError(f"{file} defines {lost[0]}, which would be lost: load it, {advice}")


def _header(body: str) -> str:
    return f"{_HEADER}{zlib.crc32(body.encode()):08x}\n"


def _is_setter(form: Form) -> bool:
    head = form.head.lower()
    return head in _SETTERS or (head in _WRAPPERS and any(map(_is_setter, form.items)))


def _defined_names(form: Form) -> list[str]:
    """The names of what `form` defines, at any depth but inside another definition."""
    names, waiting = [], [(form, True)]
    while waiting:
        part, is_top = waiting.pop()
        head, arguments = part.head.lower(), part.items[1:]
        if part.prefixes:
            continue
        if head in (*_FUNCTION_DEFINERS, *_VARIABLE_DEFINERS):
            named = [
                each
                for each in arguments
                if each.token.text != "[" and each.token.kind != "keyword"
            ]
            names += [
                " ".join(item.token.text for item in each.items[:2]) or each.token.text
                for each in named[:1]
            ]
        elif head in ("setv", "setf", "setq") and is_top:
            names += [each.token.text for each in arguments[::2] if not each.items]
        else:
            waiting += [
                (each, is_top and head in ("", *_WRAPPERS)) for each in reversed(part.items)
            ]
    return [name.lower().replace("_", "-") for name in names]
