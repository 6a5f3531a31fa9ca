"""Reduce a lambda list to plain parameters, and the `let*` bindings that do the rest."""

from dataclasses import dataclass, field
from typing import Any

from knn_hy.lisp.conditions import absent
from knn_hy.lisp.forms import Binding, fill, malformed, parts
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Cons, Symbol, gensym, is_keyword, keyword, linked
from knn_hy.lisp.words import defun, keyword_arguments

MISSING: Any = object()  # what an argument is when it is not given
_SECTIONS = ["", "&optional", "&rest", "&key", "&allow-other-keys", "&aux"]


@dataclass
class Parameters:
    """Fresh names for the arguments, and the `bindings` of the user's variables to them."""

    required: list[Symbol] = field(default_factory=list)
    optional: list[Symbol] = field(default_factory=list)
    rest: Symbol | None = None
    bindings: list[Binding] = field(default_factory=list)


def parameters_of(lambda_list: Any, *, destructuring: bool = False) -> Parameters:
    sections, found = _sections(lambda_list, destructuring), Parameters()

    def bind(pattern: Any, form: Any) -> None:
        is_nested = destructuring and (type(pattern) is Cons or pattern is NIL)
        found.bindings += destructured(pattern, form) if is_nested else [(pattern, form)]

    def bind_or_default(argument: Symbol, pattern: Any, default: Any = NIL, *given: Any) -> None:
        bind(pattern, fill("(if (%given ,name) ,name ,default)", name=argument, default=default))
        found.bindings += [(flag, fill("(%given ,name)", name=argument)) for flag in given]

    for pattern in sections[""]:
        found.required.append(gensym())
        bind(pattern, found.required[-1])
    for item in sections.get("&optional", []):
        found.optional.append(gensym())
        bind_or_default(found.optional[-1], *_specification(item))
    if "&rest" in sections or "&key" in sections:
        found.rest = gensym()
    for pattern in sections.get("&rest", []):
        bind(pattern, found.rest)
    if "&key" in sections:
        keys = [_key_specification(item) for item in sections["&key"]]
        known = True if "&allow-other-keys" in sections else [key for key, *_ in keys]
        table = gensym()
        bind(table, fill("(%keys ,rest ',known)", rest=found.rest, known=known))
        for key, *specification in keys:
            bind(argument := gensym(), fill("(%key ,table ',key)", table=table, key=key))
            bind_or_default(argument, *specification)
    for item in sections.get("&aux", []):
        bind(*[*_specification(item), NIL][:2])
    return found


def destructured(pattern: Any, form: Any) -> list[Binding]:
    """Bindings of the variables in `pattern` to the parts of the list that `form` gives."""
    found, pieces = parameters_of(pattern, destructuring=True), gensym()
    names = [*found.required, *found.optional, *filter(None, [found.rest])]
    spread = fill(
        "(%spread ,form ,least ,most ,more ',pattern)",
        form=form,
        least=len(found.required),
        most=len(found.required) + len(found.optional),
        more=bool(found.rest) or NIL,
        pattern=pattern,
    )
    taken = [(name, fill("(%key ,all ,at)", all=pieces, at=at)) for at, name in enumerate(names)]
    return [(pieces, spread), *taken, *found.bindings]


def _sections(lambda_list: Any, destructuring: bool) -> dict[str, list[Any]]:
    """The items after each `&` word."""
    if destructuring and type(lambda_list) is Cons and lambda_list.split()[1] is not NIL:
        *items, tail = lambda_list
        items += [*fill("(&rest ,tail)", tail=tail)]
    else:
        items = parts(lambda_list)
    sections: dict[str, list[Any]] = {"": []}
    section = ""
    for item in items:
        word = "&rest" if destructuring and item == "&body" else item
        if type(item) is not Symbol or word not in [*_SECTIONS, "&whole", "&environment", "&body"]:
            sections[section].append(item)
        elif word not in _SECTIONS:
            raise absent(f"{item.name}, in this place,")
        elif _SECTIONS.index(word) <= _SECTIONS.index(section):
            raise malformed(f"{item.name} is out of order in {brief(lambda_list)}")
        else:
            sections[section := word] = []
    if len(sections.get("&rest", [NIL])) != 1 or sections.get("&allow-other-keys"):
        raise malformed(f"{brief(lambda_list)} is not a list of parameters")
    names = [item for item in sections[""] if type(item) is Symbol]
    if len(set(names)) < len(names):
        raise malformed(f"a parameter stands twice in {brief(lambda_list)}")
    return sections


def _specification(item: Any) -> list[Any]:
    """The variable, and any default and flag, of `x`, `(x 1)` or `(x 1 x-given)`."""
    found = parts(item) if type(item) is Cons else [item]
    if len(found) > 3:
        raise malformed(f"{brief(item)} is not a parameter")
    return found


def _key_specification(item: Any) -> list[Any]:
    name, *rest = _specification(item)
    if type(name) is Cons and len(name) == 2:
        return [*name, *rest]
    if type(name) is not Symbol or is_keyword(name):
        raise malformed(f"{brief(name)} cannot be a variable")
    return [keyword(name.name), name, *rest]


@defun("%given", predicate=True)
def _given(argument: Any) -> bool:
    return argument is not MISSING


@defun("%keys")
def _keys(plist: Any, known: Any) -> dict[Any, Any]:
    return keyword_arguments(parts(plist), None if known is True else [*known])


@defun("%key")
def _key(table: dict[Any, Any], key: Any) -> Any:
    return table.get(key, MISSING)


@defun("%spread")
def _spread(items: Any, least: int, most: int, more: Any, pattern: Any) -> dict[int, Any]:
    """The first `most` of `items` by position, and then what is left."""
    rest = (
        linked(items) if isinstance(items, list | tuple) and not hasattr(items, "spare") else items
    )
    pieces: dict[int, Any] = {}
    while type(rest) is Cons and len(pieces) < most:
        pieces[len(pieces)], rest = rest.car, rest.cdr
    if len(pieces) < least or (rest is not NIL and (more is NIL or len(pieces) < most)):
        raise malformed(f"{brief(items)} does not fit {brief(pattern)}")
    return pieces | {most: rest}
