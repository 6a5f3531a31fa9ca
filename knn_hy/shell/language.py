"""Is a top-level form Lisp or Hy? This is the only place that decides.

1. `(lisp ...)` and `(hy ...)` say so.
2. A head that only one language has decides: `defun`, or `let` with a list, against `defn`.
3. Otherwise, syntax or a function inside it that only Hy has means Hy, and likewise for Lisp.
4. What is left could be either, and the caller's default applies.
"""

import builtins
import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import hy

from knn_hy.lisp.environment import Environment
from knn_hy.lisp.words import FUNCTIONS, is_built_in, standard
from knn_hy.shell.syntax import Token, code_tokens


class Language(StrEnum):
    LISP = "Lisp"
    HY = "Hy"
    PROLOG = "Prolog"


LISP, HY = Language.LISP, Language.HY

# Both languages have these, with the bindings at this place: in parentheses, or in brackets.
_BINDINGS_AT = dict.fromkeys(["let", "do*", "dolist", "dotimes", "with-open-file"], 1)
_BINDINGS_AT["defmacro"] = 2
# Standard words that our Lisp lacks, and that Hy programs cannot do without.
_LEFT_TO_HY = ("get", "set", "open", "import", "export", "require")
_HY_STRING = re.compile(r'[bfr]{1,2}"|#\[')
_HY_ATOM = re.compile(
    r"""  True | False | None | -?Inf | NaN | \.\.\.
        | [-+]?(?: 0[xob][\da-fA-F]+ | [\d.]+j | \d+(?:[_,]\d+)+(?:\.\d*)? )""",
    re.VERBOSE,
)
_WORD = re.compile("[a-z]+")
_DOTTED_NAME = re.compile(r"(?:[^\W\d][\w-]*|\*[123e])?(?:\.[^\W\d][\w?!-]*)+")
_LISP_ATOM = re.compile(r"[-+]?\d+/\d+|[-+]?[\d.]+[dD][-+]?\d+|#.*|\w+::?[\w-]+", re.DOTALL)
_PREFIXES = {"#'": LISP, ",": LISP, ",@": LISP} | dict.fromkeys("~ ~@ #* #** #_ #^".split(), HY)


@dataclass
class Form:
    """A form as its text shows it, which need not be finished, or be valid in either language."""

    token: Token  # an atom, or the opening bracket
    prefixes: list[str]
    items: "list[Form]" = field(default_factory=list)

    @property
    def is_list(self) -> bool:
        return self.token.text == "(" or self.token.text.lower() == "nil"

    @property
    def quote(self) -> str:
        """The mark that makes this form data, or the empty string."""
        marks = [mark for mark in self.prefixes if mark in ("'", "`")]
        return marks[0] if marks else "'" if self.head == "quote" else ""

    @property
    def telling_items(self) -> "list[Form]":
        """Those that may show the language. In #(min max), a bare word is Lisp's data too."""
        if self.token.text == "#(":
            return [
                each for each in self.items if each.prefixes or not _WORD.fullmatch(each.token.text)
            ]
        return self.items[1:] if self.head else self.items

    @property
    def head(self) -> str:
        """The word that this form starts with, if it is a call."""
        first = self.items[0] if self.token.text == "(" and self.items else None
        is_word = first and first.token.kind in ("symbol", "special") and not first.prefixes
        return first.token.text if first and is_word else ""


def scan(text: str, start: int = 0) -> Form | None:
    """The first form in `text` from `start` on."""
    unclosed: list[Form] = []
    prefixes: list[str] = []
    for token in code_tokens(text, start):
        if token.kind == "prefix":
            prefixes.append(token.text)
            continue
        form, prefixes = Form(token, prefixes), []
        if token.kind == "close" and unclosed:
            form = unclosed.pop()
        elif unclosed:
            unclosed[-1].items.append(form)
        if token.kind == "open":
            unclosed.append(form)
        if not unclosed:
            return form
    return unclosed[0] if unclosed else None


class Rule:
    """Decides by what each language has at this moment, the user's definitions included."""

    def __init__(self, environment: Environment) -> None:
        self._lisp, self._names = environment, environment.host
        self._our_macros = dict(self._names["_hy_macros"])

    def language_of(self, form: Form) -> Language | None:
        """The language of a top-level `form`, or None if it could be either."""
        if form.head in ("lisp", "hy") and not form.prefixes:
            return LISP if form.head == "lisp" else HY
        signs, waiting = set(), [(form, "")]
        while waiting:
            part, quote = waiting.pop()
            quote = quote or part.quote
            if sign := self._by_syntax(part, quote) or (None if quote else self._by_name(part)):
                signs.add(sign)
            else:
                waiting += [(each, quote) for each in part.telling_items]
        return HY if HY in signs else LISP if signs else None

    def _by_syntax(self, form: Form, quote: str) -> Language | None:
        text = form.token.text
        marks = [each for each in form.prefixes if each in _PREFIXES]
        if marks and (quote != "'" or _PREFIXES[marks[0]] is LISP):  # '(~ p) is logic, not Hy
            return _PREFIXES[marks[0]]
        if text in ("[", "{", "#{") or _HY_STRING.match(text):
            return HY
        if text.startswith("#") and text[1:] in self._names["_hy_reader_macros"]:
            return HY
        return LISP if text != "#(" and _LISP_ATOM.fullmatch(text) else None

    def _by_name(self, form: Form) -> Language | None:
        spelling = form.head or form.token.text
        if not form.head and form.token.kind != "symbol":
            return None
        name, key = spelling.lower(), _mangled(spelling)
        entry = self._lisp.globals.get(name)
        if form.head and entry and entry.lambda_list is not None:  # the user's, written in Lisp
            return LISP if entry.macro else None
        if form.head and entry and entry.macro and key in self._names["_hy_macros"]:
            return None  # the shell's own, such as `doc`
        if key in self._names and self._lisp.key_for(name) not in (key, f"lisp:{name}"):
            return HY  # Hy has both X and x, which Lisp cannot tell apart
        if _DOTTED_NAME.fullmatch(spelling) or _HY_ATOM.fullmatch(spelling) or form.head == ".":
            return HY
        if form.head:
            return self._by_head(form, name, key)
        is_function = callable(self._preloaded(key)) and not is_built_in(name)
        return HY if is_function and name not in standard().functions else None

    def _preloaded(self, key: str) -> Any:
        """What Python or the prompt has under `key`, unless the user has replaced it."""
        if key not in self._names:
            return getattr(builtins, key, None)
        return self._names[key] if self._names[key] is self._lisp.preloaded.get(key) else None

    def _by_head(self, form: Form, name: str, key: str) -> Language | None:
        macro = self._names["_hy_macros"].get(key)
        is_standard = name in standard().functions or name in standard().macros
        is_users_function = callable(self._names.get(key)) and self._preloaded(key) is None
        if macro is not self._our_macros.get(key) or (is_standard and is_users_function):
            return HY
        if shape := _by_shape(form, name):
            return shape
        is_hy_macro = macro or key in vars(builtins)["_hy_macros"]
        if not is_standard or name in _LEFT_TO_HY:
            is_python_function = key not in self._names and hasattr(builtins, key)
            return HY if (is_hy_macro and not is_built_in(name)) or is_python_function else None
        return None if name in FUNCTIONS or is_hy_macro else LISP


def _by_shape(form: Form, name: str) -> Language | None:
    """For the words that both languages have, and write differently."""
    arguments = form.items[1:]
    if name in _BINDINGS_AT and len(arguments) >= _BINDINGS_AT[name]:
        bindings = arguments[_BINDINGS_AT[name] - 1]
        return HY if bindings.token.text == "[" else LISP
    if name == "do":
        return LISP if len(arguments) > 1 and _are_do_clauses(*arguments[:2]) else HY
    if name == "cond" and not all(clause.is_list for clause in arguments):
        return HY
    if name == "cond" and any(map(_is_no_hy_call, arguments)):
        return LISP
    if name == "search" and len(arguments) == 1:  # the lab's learner
        return HY
    return None


def _are_do_clauses(bindings: Form, ending: Form) -> bool:
    """Whether these two can start Lisp's `do`, and are not both calls, as in Hy's."""
    are_variables = all(each.head or each.token.kind == "symbol" for each in bindings.items)
    are_lists = bindings.is_list and ending.is_list
    return are_lists and are_variables and (_is_no_hy_call(bindings) or _is_no_hy_call(ending))


def _is_no_hy_call(form: Form) -> bool:
    """Whether `form` is empty, or starts with T, NIL or a list that is not a function."""
    if not form.items or form.head.lower() in ("t", "nil"):
        return True
    return form.items[0].is_list and form.items[0].head not in ("fn", ".", "get")


def _mangled(name: str) -> str:
    return str(hy.mangle(name)) if "." not in name else name
