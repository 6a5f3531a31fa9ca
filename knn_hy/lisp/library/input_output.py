"""Printing, reading, and files."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from knn_hy.lisp.conditions import LispError, Unsupported, absent
from knn_hy.lisp.environment import running
from knn_hy.lisp.library.arguments import as_text, span, wrong_type
from knn_hy.lisp.printer import RIGHT_MARGIN, Printer, brief
from knn_hy.lisp.reader import Reader
from knn_hy.lisp.streams import TERMINAL, Input, Output, Stream
from knn_hy.lisp.values import NIL, String, Values, is_nil
from knn_hy.lisp.words import STANDARD_OUTPUT, Function, defun, many_values
from knn_hy.outfiles import check_destination, write_whole
from knn_hy.textfiles import locate, read_text


def as_output(designator: Any) -> Output:
    stream = running.get()[STANDARD_OUTPUT].value() if is_nil(designator) else designator
    if stream is not True and not isinstance(stream, Output):
        raise wrong_type(stream, "a stream to write to")
    return TERMINAL if stream is True else stream


def write_value(value: Any, output: Output, escape: bool) -> Any:
    output.write(Printer(escape).text(value, RIGHT_MARGIN, output.column))
    return value


@defun("prin1")
def prin1(value: Any, stream: Any = NIL) -> Any:
    """Print `value` so that it could be read back, and return it."""
    return write_value(value, as_output(stream), escape=True)


@defun("princ")
def princ(value: Any, stream: Any = NIL) -> Any:
    """Print `value` for people, so a string has no quotes, and return it."""
    return write_value(value, as_output(stream), escape=False)


@defun("print")
def print_(value: Any, stream: Any = NIL) -> Any:
    """As `prin1`, on a new line and followed by a space."""
    terpri(stream)
    prin1(value, stream)
    as_output(stream).write(" ")
    return value


@defun("terpri")
def terpri(stream: Any = NIL) -> Any:
    """Start a new line."""
    as_output(stream).write("\n")
    return NIL


@defun("fresh-line", predicate=True)
def fresh_line(stream: Any = NIL) -> bool:
    """Start a new line, unless at the start of one."""
    return as_output(stream).fresh_line()


@defun("write-string")
def write_string(string: Any, stream: Any = NIL, *, start: Any = 0, end: Any = NIL) -> Any:
    """Print `string` as it is."""
    indices = span(len(text := as_text(string)), start, end)
    as_output(stream).write(text[indices.start : indices.stop])
    return string


@defun("write-line", "start end")
def write_line(string: Any, stream: Any = NIL, **where: Any) -> Any:
    """Print `string` as it is, and start a new line."""
    write_string(string, stream, **where)
    terpri(stream)
    return string


@defun("prin1-to-string")
def prin1_to_string(value: Any) -> String:
    """What `prin1` would print."""
    return String(Printer(escape=True).text(value, RIGHT_MARGIN))


@defun("princ-to-string")
def princ_to_string(value: Any) -> String:
    """What `princ` would print."""
    return String(Printer(escape=False).text(value, RIGHT_MARGIN))


# Reading


_TYPED = Input("")  # what is left of the lines that have been read from standard input


def _as_input(designator: Any) -> Input:
    if is_nil(designator) or designator is True:
        return _TYPED
    if not isinstance(designator, Input) or not designator.is_open:
        raise wrong_type(designator, "an open stream to read from")
    return designator


def _gets_more(stream: Input, start: int) -> bool:
    """Wait for another line, if `stream` is the terminal, and go back to `start`."""
    if stream is not _TYPED:
        return False
    sys.stdout.flush()
    line = sys.stdin.readline()
    stream.reader = Reader(stream.reader.text[start:] + line)
    return bool(line)


def _at_end(is_error: Any, value: Any) -> Any:
    if not is_nil(is_error):
        raise LispError("there is nothing left to read", "end-of-file")
    return value


@defun("read-line")
@many_values
def read_line(stream: Any = NIL, error_at_end: Any = True, end_value: Any = NIL) -> Values:
    """The next line of `stream`. After the last, an error, or `end-value` if that is asked for."""
    source = _as_input(stream)
    if source.reader.position >= len(source.reader.text):
        _gets_more(source, source.reader.position)
    reader = source.reader
    start, end = reader.position, reader.text.find("\n", reader.position)
    if start >= len(reader.text):
        return Values((_at_end(error_at_end, end_value), True))
    reader.position = len(reader.text) if end < 0 else end + 1
    return Values((String(reader.text[start : None if end < 0 else end]), end < 0 or NIL))


@defun("read")
def read(stream: Any = NIL, error_at_end: Any = True, end_value: Any = NIL) -> Any:
    """The next form in `stream`, not evaluated. Unlike SBCL's, it can never run code."""
    source = _as_input(stream)
    reader, start = source.reader, source.reader.position
    if reader.at_end():
        more = _gets_more(source, reader.position)
        return read(stream, error_at_end, end_value) if more else _at_end(error_at_end, end_value)
    try:
        form = reader.read()
    except LispError as error:
        if error.kind != "end-of-file" or not _gets_more(source, start):
            raise
        return read(stream, error_at_end, end_value)
    reader.position += reader.text[reader.position : reader.position + 1].isspace()
    return form


@defun("read-from-string")
@many_values
def read_from_string(
    string: Any, error_at_end: Any = True, end_value: Any = NIL, *, start: Any = 0, end: Any = NIL
) -> Values:
    """The first form in `string`, not evaluated, and the index after it."""
    indices = span(len(text := as_text(string)), start, end)
    stream = Input(text[: indices.stop], indices.start)
    return Values((read(stream, error_at_end, end_value), stream.reader.position))


# Files


@defun("%open")
def open_file(
    file: Any,
    *,
    direction: Any = ":input",
    if_exists: Any = ":error",
    if_does_not_exist: Any = None,
    external_format: Any = ":utf-8",
) -> Any:
    if external_format not in (":utf-8", ":utf8", ":default"):
        raise absent(f"external format {brief(external_format)}")
    if hasattr(file, "read"):
        return Input(file.read())
    if direction not in (":input", ":output"):
        raise absent(f"direction {brief(direction)}")
    name = file if isinstance(file, Path) else as_text(file)
    if direction == ":output":
        return _open_output(Path(name).expanduser(), if_exists, if_does_not_exist)
    return NIL if if_does_not_exist is NIL and not locate(name).exists() else Input(read_text(name))


def _open_output(path: Path, if_exists: Any, if_does_not_exist: Any) -> Any:
    if if_exists not in (":error", ":supersede", ":append", NIL):
        raise absent(f":IF-EXISTS {brief(if_exists)}")
    if if_does_not_exist is None:
        if_does_not_exist = ":error" if if_exists == ":append" else ":create"
    action = if_exists if path.exists() else if_does_not_exist
    if action == ":error":
        advice = "exists; give :if-exists :supersede" if path.exists() else "does not exist"
        raise LispError(f"{path} {advice}", "file-error")
    if action is NIL:
        return NIL
    check_destination(path)
    keep: Callable[[str], object] = partial(_append if action == ":append" else write_whole, path)
    return Output(keep)


def _append(path: Path, text: str) -> None:
    write_whole(path, path.read_bytes() + text.encode())


@defun("%call-with-stream")
@many_values
def call_with_stream(stream: Any, body: Function) -> Any:
    """A file is written whole once `body` returns, and is left as it was if `body` does not."""
    aborted = True
    try:
        result, aborted = body(stream), False
        return result
    finally:
        if isinstance(stream, Stream):
            stream.close(aborted)


@defun("%string-output")
def string_output() -> Output:
    return Output()


@defun("%output-text")
def output_text(stream: Output) -> String:
    return String(stream.text)


@defun("load")
def load(file: Any) -> bool:
    """Run the Lisp or Hy in `file`, as if it were typed."""
    if not (loader := running.get().load):
        raise Unsupported("LOAD needs the shell")
    loader(as_text(file))
    return True
