"""Parse the control string of `format`, whole, so that an absent directive is refused at once."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from knn_hy.lisp.conditions import LispError, absent

_PARAMETER = r"(?:[-+]?\d+|'.|[vV#])"
_DIRECTIVE = re.compile(rf"~((?:{_PARAMETER}?,)*{_PARAMETER}?)([:@]*)(\n[ \t]*|.?)", re.DOTALL)
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
# For each directive: the modifiers that it takes, and its most parameters.
_SHAPES = {
    **dict.fromkeys("asdbox$", (":@", 4)),
    **dict.fromkeys("%&~", ("", 1)),
    **dict.fromkeys("{[*", (":@", 1)),
    **dict.fromkeys("p(\nc", (":@", 0)),
    **dict.fromkeys("}])^", ("", 0)),
    "r": (":@", 5),
    "f": ("@", 5),
    "e": ("@", 3),
    "t": ("@", 2),
    ";": (":", 0),
}


@dataclass
class Directive:
    letter: str
    parameters: list[str]
    colon: bool
    at: bool
    clauses: "list[Control]" = field(default_factory=list)  # of ~{, ~[ and ~(
    has_default: bool = False


Control = list[str | Directive]


@lru_cache(maxsize=500)
def parse_control(text: str) -> Control:
    whole = Directive("", [], False, False, [[]])
    unclosed, position = [whole], 0
    for match in _DIRECTIVE.finditer(text):
        directive, inner = _directive(match), unclosed[-1]
        inner.clauses[-1].append(text[position : match.start()])
        position = match.end()
        if directive.letter == "\n":
            inner.clauses[-1].append("\n" * directive.at + match[3][1:] * directive.colon)
        elif directive.letter == ";" and inner.letter == "[":
            inner.clauses.append([])
            inner.has_default = directive.colon
        elif directive.letter == _CLOSERS.get(inner.letter):
            unclosed.pop()
        elif directive.letter in ";}])":
            raise LispError(f"{match[0]} is out of place in the control string")
        else:
            inner.clauses[-1].append(directive)
            if directive.letter in _CLOSERS:
                directive.clauses.append([])
                unclosed.append(directive)
    if unclosed[-1] is not whole:
        raise LispError(f"~{unclosed[-1].letter} is not closed in the control string")
    if "~{~}" in text:
        raise absent("format directive ~{~}")
    return [*whole.clauses[0], text[position:]]


def _directive(match: re.Match[str]) -> Directive:
    letter = match[3][:1].lower()
    parameters = re.findall(rf"({_PARAMETER}?),", f"{match[1]},", re.DOTALL) if match[1] else []
    modifiers, most = _SHAPES.get(letter, ("", -1))
    needed = {"r": 0, "e": 1}.get(letter)  # the radix, and the number of decimals
    lacks_parameter = needed is not None and not any(parameters[needed : needed + 1])
    is_scaled = letter == "f" and any(parameters[2:3])
    if len(parameters) > most or set(match[2]) - set(modifiers) or lacks_parameter or is_scaled:
        raise absent(f"format directive {match[0].upper()}")
    return Directive(letter, parameters, ":" in match[2], "@" in match[2])
