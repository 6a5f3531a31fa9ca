"""`setf` and its kin, which change a place. Each part of a place is evaluated once, in order."""

from collections.abc import Callable
from typing import Any, NamedTuple

from knn_hy.lisp.conditions import absent
from knn_hy.lisp.environment import running
from knn_hy.lisp.forms import Binding, defmacro, fill, function_symbol, is_call, malformed, parts
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Cons, Symbol, gensym, linked, symbol
from knn_hy.lisp.words import is_built_in, is_standard


class Place(NamedTuple):
    """`bindings` evaluate its parts. After them, `value` reads it and `store(variable)` writes."""

    bindings: list[Binding]
    value: Any
    store: Callable[[Any], Any]


def place_of(form: Any) -> Place:
    if type(form) is not Cons:
        return Place([], form, lambda new: fill("(setq ,name ,new)", name=form, new=new))
    head, *arguments = parts(form)
    if type(head) is not Symbol:
        raise malformed(f"{brief(form)} is not a place")
    if expand := running.get()[head].macro:
        return place_of(expand(form))
    if head == "the" and len(arguments) == 2:
        return place_of(arguments[1])
    if head == "getf" and len(arguments) in (2, 3):
        return _property_place(*arguments)
    setter = function_symbol(linked([symbol("setf"), head]))
    if is_standard(head) and not is_built_in(setter):
        raise absent(f"place ({head.name} ...)")
    names = [gensym() for _ in arguments]
    bindings = [*zip(names, arguments, strict=True)]
    return Place(bindings, linked([head, *names]), lambda new: linked([setter, new, *names]))


def _property_place(plist: Any, key: Any, default: Any = NIL) -> Place:
    inner, name, fallback = place_of(plist), gensym(), gensym()

    def store(new: Any) -> Any:
        changed = fill("(%putf ,plist ,key ,new)", plist=inner.value, key=name, new=new)
        return fill("(progn ,assignment ,new)", assignment=_update(inner, [], changed), new=new)

    value = linked([symbol("getf"), inner.value, name, fallback])
    return Place([*inner.bindings, (name, key), (fallback, default)], value, store)


def _update(place: Place, bindings: list[Binding], value: Any) -> Any:
    """After `bindings`, store `value` in `place`."""
    new = gensym()
    return fill(
        "(let* ,bindings ,store)", bindings=[*bindings, (new, value)], store=place.store(new)
    )


def _pairs(word: str, forms: tuple[Any, ...]) -> list[Binding]:
    if len(forms) % 2:
        raise malformed(f"{word} takes a value for each place")
    return [*zip(forms[::2], forms[1::2], strict=True)]


@defmacro("setf")
def setf(*pairs: Any) -> Any:
    """Give each place its new value in turn, and return the last."""
    steps = [_assignment(target, value) for target, value in _pairs("SETF", pairs)]
    return steps[0] if len(steps) == 1 else fill("(progn ,@steps)", steps=steps)


def _assignment(target: Any, value: Any) -> Any:
    if type(target) is not Cons:
        return fill("(setq ,name ,value)", name=target, value=value)
    if not is_call(target, "values"):
        place = place_of(target)
        return _update(place, place.bindings, value)
    places = [place_of(each) for each in parts(target)[1:]]
    names = [gensym() for _ in places]
    return fill(
        "(let* ,bindings (multiple-value-bind ,names ,value (values ,@stores)))",
        bindings=[binding for place in places for binding in place.bindings],
        names=names,
        value=value,
        stores=[place.store(name) for place, name in zip(places, names, strict=True)],
    )


def _all_at_once(bindings: list[Binding], places: list[Place], names: list[Symbol]) -> Any:
    stores = [place.store(name) for place, name in zip(places, names, strict=True)]
    return fill("(let* ,bindings ,@stores nil)", bindings=bindings, stores=stores)


@defmacro("psetf")
def psetf(*pairs: Any) -> Any:
    """As `setf`, but all the values are found before any is stored."""
    places, names, bindings = [], [], []
    for target, value in _pairs("PSETF", pairs):
        places.append(place_of(target))
        names.append(gensym())
        bindings += [*places[-1].bindings, (names[-1], value)]
    return _all_at_once(bindings, places, names)


@defmacro("rotatef")
def rotatef(*targets: Any) -> Any:
    """Give each place the value of the next, and the last that of the first."""
    places, names = [*map(place_of, targets)], [gensym() for _ in targets]
    bindings = [binding for place in places for binding in place.bindings]
    bindings += [(name, place.value) for name, place in zip(names, places, strict=True)]
    return _all_at_once(bindings, places, names[1:] + names[:1])


def _changed_by(operator: str, target: Any, amount: Any) -> Any:
    place, change = place_of(target), gensym()
    value = linked([symbol(operator), place.value, change])
    return _update(place, [*place.bindings, (change, amount)], value)


@defmacro("incf")
def incf(place: Any, amount: Any = 1) -> Any:
    """Add `amount` to `place`, and return the sum."""
    return _changed_by("+", place, amount)


@defmacro("decf")
def decf(place: Any, amount: Any = 1) -> Any:
    """Take `amount` from `place`, and return what is left."""
    return _changed_by("-", place, amount)


def _in_front(function: str, item: Any, target: Any, options: tuple[Any, ...]) -> Any:
    place, first = place_of(target), gensym()
    value = linked([symbol(function), first, place.value, *options])
    return _update(place, [(first, item), *place.bindings], value)


@defmacro("push")
def push(item: Any, place: Any) -> Any:
    """Put `item` at the front of the list in `place`."""
    return _in_front("cons", item, place, ())


@defmacro("pushnew")
def pushnew(item: Any, place: Any, *options: Any) -> Any:
    """As `push`, unless `item` is there already."""
    return _in_front("adjoin", item, place, options)


@defmacro("pop")
def pop(place: Any) -> Any:
    """Take the first item off the list in `place`, and return it."""
    found, old = place_of(place), gensym()
    return fill(
        "(let* ,bindings (prog1 (car ,old) ,shorten))",
        bindings=[*found.bindings, (old, found.value)],
        old=old,
        shorten=_update(found, [], fill("(cdr ,old)", old=old)),
    )
