"""Backquote, which turns a template into the calls of `list` and `append` that build it."""

from typing import Any

from knn_hy.lisp.forms import defmacro, fill, is_call, malformed
from knn_hy.lisp.reader import BACKQUOTE, COMMA, COMMA_AT, QUOTE
from knn_hy.lisp.values import NIL, Cons, Vector, linked, symbol


@defmacro("%backquote")
def backquote(template: Any) -> Any:
    if type(template) is Vector:
        return fill("(coerce ,items 'vector)", items=backquote(linked(template)))
    if type(template) is not Cons:
        return linked([QUOTE, template])
    if is_call(template, BACKQUOTE):  # the inner one first, as the standard has it
        return backquote(backquote(template[1]))
    if is_call(template, COMMA):
        return template[1]
    if is_call(template, COMMA_AT):
        raise malformed(",@ belongs among the items of a list")
    pieces = []
    while type(template) is Cons and not _is_marked(template):
        item, template = template.car, template.cdr
        is_spliced = is_call(item, COMMA_AT)
        pieces.append(item[1] if is_spliced else linked([symbol("list"), backquote(item)]))
    tail = [backquote(template)] if template is not NIL else []
    return linked([symbol("append"), *pieces, *tail])


def _is_marked(template: Cons) -> bool:
    return any(is_call(template, mark) for mark in (BACKQUOTE, COMMA, COMMA_AT))
