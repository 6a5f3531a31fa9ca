"""`format`: what each directive prints."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from knn_hy.lisp.conditions import LispError, Unsupported, absent
from knn_hy.lisp.equality import eql
from knn_hy.lisp.library import format_numbers as digits
from knn_hy.lisp.library.arguments import (
    as_character,
    as_integer,
    as_radix,
    as_size,
    as_text,
    list_items,
)
from knn_hy.lisp.library.format_control import Control, Directive, parse_control
from knn_hy.lisp.library.input_output import as_output, write_value
from knn_hy.lisp.library.numbers import is_number
from knn_hy.lisp.printer import Printer, lisp_repr
from knn_hy.lisp.streams import Output
from knn_hy.lisp.values import NIL, Char, String, character, is_nil
from knn_hy.lisp.words import defun

_RADIXES = {"d": 10, "b": 2, "o": 8, "x": 16}


class _UpAndOut(Exception):
    """Raised by ~^ when no arguments are left."""


class _Formatter:
    """Works through a list of arguments, and writes to one stream."""

    def __init__(self, output: Output, arguments: Sequence[Any], position: int = 0) -> None:
        self.output, self.arguments, self.position = output, arguments, position

    def run(self, control: Control) -> None:
        for piece in control:
            if isinstance(piece, str):
                self.output.write(piece)
                continue
            given = dict(enumerate(map(self._parameter, piece.parameters)))
            method = _METHODS[piece.letter]
            names = method.__code__.co_varnames[2:]
            options = {names[index]: value for index, value in given.items() if value is not NIL}
            for name in options.keys() & {"pad", "comma", "overflow"}:
                as_character(options[name])
            self.output.write(method(self, piece, **options) or "")

    def run_to_the_end(self, control: Control) -> bool:
        """Run `control`, and say whether no ~^ cut it short."""
        try:
            self.run(control)
        except _UpAndOut:
            return False
        return True

    @property
    def left(self) -> int:
        return len(self.arguments) - self.position

    def take(self) -> Any:
        if not 0 <= self.position < len(self.arguments):
            raise LispError("there are too few arguments for the control string")
        self.position += 1
        return self.arguments[self.position - 1]

    def _parameter(self, text: str) -> Any:
        if text.startswith("'"):
            return character(text[1])
        if text in ("", "#"):
            return self.left if text else NIL
        value = self.take() if text in ("v", "V") else int(text)
        if value is not NIL and type(value) is not Char:
            as_size(abs(as_integer(value)))
        return value

    def value(
        self, d: Directive, width: int = 0, step: int = 1, least: int = 0, pad: str = " "
    ) -> str:
        value, escape = self.take(), d.letter == "s"
        if not d.parameters and not (d.colon and value is NIL):
            write_value(value, self.output, escape)
            return ""
        text = "()" if d.colon and value is NIL else Printer(escape).text(value)
        least = max(least, 0)
        padding = pad * (least + max(-((len(text) + least - width) // max(step, 1)), 0) * step)
        return padding + text if d.at else text + padding

    def radix(
        self,
        d: Directive,
        base: int,
        width: int = 0,
        pad: str = " ",
        comma: str = ",",
        size: int = 3,
    ) -> str:
        value = self.take()
        if type(value) is not int:
            if not is_number(value) or value % 1 or isinstance(value, float):
                return self._not_an_integer(value, base)
            value = int(value)
        text = digits.in_radix(abs(value), as_radix(base))
        text = digits.grouped(text, comma, size) if d.colon else text
        return (digits.sign(value, d.at) + text).rjust(width, pad)

    def _not_an_integer(self, value: Any, base: int) -> str:
        if base != 10 and not isinstance(value, str | float):
            raise absent("printing of anything but an integer in another base")
        return Printer(escape=False).text(value)

    def integer(
        self, d: Directive, width: int = 0, pad: str = " ", comma: str = ",", size: int = 3
    ) -> str:
        return self.radix(d, _RADIXES[d.letter], width, pad, comma, size)

    def fixed(
        self,
        d: Directive,
        width: int | None = None,
        decimals: int | None = None,
        scale: None = None,
        overflow: str = "",
        pad: str = " ",
    ) -> str:
        if not is_number(value := self.take()):
            return Printer(escape=False).text(value).ljust(width or 0)
        if abs(value) > 1e100 or (width is None and decimals is None and 0 < abs(value) < 1e-100):
            raise absent("~F of a number so far from 1")
        text = digits.fixed(float(value), width, decimals, d.at)
        return (
            overflow * width
            if overflow and width and len(text) > width
            else text.rjust(width or 0, pad)
        )

    def exponential(self, d: Directive, width: int = 0, decimals: int = 0, places: int = 1) -> str:
        if not is_number(value := self.take()):
            return Printer(escape=False).text(value).ljust(width)
        text = digits.exponential(float(value), decimals, places, d.at)
        is_narrow_zero = not value and d.parameters[0] and len(text) > width
        return text.replace("0.", ".") if is_narrow_zero else text.rjust(width)

    def money(
        self, d: Directive, decimals: int = 2, least: int = 1, width: int = 0, pad: str = " "
    ) -> str:
        if not is_number(value := self.take()):
            return Printer(escape=False).text(value).rjust(width)
        whole, fraction = digits.split_at_point(float(value), decimals)
        sign, text = digits.sign(value, d.at), f"{whole.zfill(least)}.{fraction}"
        return (
            sign + text.rjust(width - len(sign), pad)
            if d.colon
            else (sign + text).rjust(width, pad)
        )

    def character(self, d: Directive) -> str:
        char = as_character(self.take())
        if d.colon and (char == " " or not char.isprintable()):
            return "Space" if char == " " else lisp_repr(char)[2:]
        return lisp_repr(char) if d.at and not d.colon else char

    def plural(self, d: Directive) -> str:
        self.position -= d.colon
        one, several = ("y", "ies") if d.at else ("", "s")
        return one if eql(self.take(), 1) else several

    def repeated(self, d: Directive, count: int = 1) -> str:
        if d.letter == "&" and count > 0:
            self.output.fresh_line()
        return ("~" if d.letter == "~" else "\n") * (count - (d.letter == "&"))

    def tabulate(self, d: Directive, column: int = 1, step: int = 1) -> str:
        here = self.output.column
        if d.at:
            return " " * (column + (-(here + column) % step if step else 0))
        return " " * (column - here if here < column else step and step - (here - column) % step)

    def skip(self, d: Directive, count: int | None = None) -> None:
        if d.at:
            self.position = count or 0
        else:
            self.position += (1 if count is None else count) * (-1 if d.colon else 1)
        if not 0 <= self.position <= len(self.arguments):
            raise LispError("~* goes beyond the arguments")

    def up_and_out(self, d: Directive) -> None:
        if not self.left:
            raise _UpAndOut

    def iterate(self, d: Directive, most: int = -1) -> None:
        source = self if d.at else _Formatter(self.output, list_items(self.take()))
        while source.left and most:
            before, most = source.position, most - 1
            if d.colon:
                _Formatter(self.output, list_items(source.take())).run_to_the_end(d.clauses[0])
            elif source.run_to_the_end(d.clauses[0]) and source.position == before and most < 0:
                raise LispError("~{ would never end, since it takes no argument")

    def choose(self, d: Directive, index: int | None = None) -> None:
        if d.at:
            index = None if is_nil(self.take()) else 0
            self.position -= index == 0
        elif d.colon:
            index = int(not is_nil(self.take()))
        elif index is None:
            index = as_integer(self.take())
        if index is not None and 0 <= index < len(d.clauses):
            self.run(d.clauses[index])
        elif d.has_default:
            self.run(d.clauses[-1])

    def change_case(self, d: Directive) -> None:
        output, self.output = self.output, Output(column=self.output.column)
        try:
            self.run(d.clauses[0])
        finally:
            text, self.output = self.output.text, output
            if d.colon != d.at:
                capitals = re.compile(r"[^\W_]+")
                text = capitals.sub(lambda word: word[0].capitalize(), text.lower(), count=d.at)
            else:
                text = text.upper() if d.colon else text.lower()
            output.write(text)


_METHODS: dict[str, Callable[..., str | None]] = {
    **dict.fromkeys("as", _Formatter.value),
    **dict.fromkeys(_RADIXES, _Formatter.integer),
    **dict.fromkeys("%&~", _Formatter.repeated),
    "r": _Formatter.radix,
    "f": _Formatter.fixed,
    "e": _Formatter.exponential,
    "$": _Formatter.money,
    "c": _Formatter.character,
    "p": _Formatter.plural,
    "t": _Formatter.tabulate,
    "*": _Formatter.skip,
    "^": _Formatter.up_and_out,
    "{": _Formatter.iterate,
    "[": _Formatter.choose,
    "(": _Formatter.change_case,
}


def formatted(control: str, arguments: Sequence[Any]) -> str:
    _Formatter(output := Output(), arguments).run_to_the_end(parse_control(control))
    return output.text


@defun("format")
def format_(destination: Any, control: Any, *arguments: Any) -> Any:
    """Print `arguments` as `control` directs: to T, to a stream or, for NIL, to a new string."""
    if is_nil(destination):
        return String(formatted(as_text(control), arguments))
    if type(destination) is String:
        raise Unsupported("FORMAT takes T, NIL or a stream first, and then the control string")
    output = as_output(NIL if destination is True else destination)
    _Formatter(output, arguments).run_to_the_end(parse_control(as_text(control)))
    return NIL
