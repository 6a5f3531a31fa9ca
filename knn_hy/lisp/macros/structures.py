"""`defstruct`, which defines a constructor, a predicate, a copier and an accessor for each slot."""

from typing import Any, NamedTuple

from knn_hy.lisp.conditions import absent
from knn_hy.lisp.environment import running
from knn_hy.lisp.forms import defmacro, fill, malformed, parts
from knn_hy.lisp.library.arguments import wrong_type
from knn_hy.lisp.library.text import string
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import (
    NIL,
    Cons,
    String,
    Structure,
    StructureType,
    Symbol,
    gensym,
    intern,
    keyword,
    symbol,
)
from knn_hy.lisp.words import defun, keyword_arguments, refuse_redefinition

_OPTIONS = (":conc-name", ":constructor", ":predicate", ":copier", ":include")
_SLOT_OPTIONS = (keyword("TYPE"), keyword("READ-ONLY"))


class Slot(NamedTuple):
    name: Symbol
    default: Any
    kind: Any
    is_read_only: bool


@defmacro("defstruct")
def defstruct(name: Any, *slots: Any) -> Any:
    """Define a record, with `make-NAME`, `NAME-p`, `copy-NAME` and a `NAME-SLOT` for each slot."""
    name, *given = _as_list(name)
    refuse_redefinition(name)
    options = [_as_list(option) for option in given]
    if unknown := [key for key, *_ in options if key not in _OPTIONS]:
        raise absent(f"option {brief(unknown[0])} of DEFSTRUCT")

    def option(key: str, default: Any) -> Any:
        return next(([*rest, default][0] for each, *rest in options if each == key), default)

    inherited, lineage = _included([rest for key, *rest in options if key == ":include"])
    all_slots = inherited + [_slot(each) for each in slots if type(each) is not String]
    kind = StructureType(name, tuple(slot for slot, *_ in all_slots), (name, *lineage))
    # Known from now on, so that the definitions below compile, and later ones can include it.
    running.get().structures[name] = kind, all_slots
    tag = Structure(kind, [])
    usual = intern(f"MAKE-{name.name}")
    constructors = [rest or [usual] for key, *rest in options if key == ":constructor"] or [[usual]]
    prefix = NIL if [":conc-name"] in options else option(":conc-name", String(f"{name.name}-"))
    definitions = [_constructor(tag, all_slots, *each) for each in constructors if each[0]]
    for index, slot in enumerate(all_slots):
        definitions += _accessors(name, "" if prefix is NIL else string(prefix), index, slot)
    if predicate := option(":predicate", intern(f"{name.name}-P")):
        definitions.append(fill("(defun ,f (value) (typep value ',name))", f=predicate, name=name))
    if copier := option(":copier", intern(f"COPY-{name.name}")):
        definitions.append(fill("(defun ,f (record) (%copy record ',name))", f=copier, name=name))
    return fill("(let () ,@definitions ',name)", definitions=definitions, name=name)


def _as_list(form: Any) -> list[Any]:
    return parts(form) if type(form) is Cons else [form]


def _included(includes: list[list[Any]]) -> tuple[list[Slot], tuple[Symbol, ...]]:
    match includes:
        case []:
            return [], ()
        case [[parent]] if parent in running.get().structures:
            kind, slots = running.get().structures[parent]
            return slots, kind.lineage
    raise malformed(":INCLUDE takes just the name of one structure that is defined")


def _slot(description: Any) -> Slot:
    name, *rest = _as_list(description)
    if type(name) is not Symbol:
        raise malformed(f"{brief(name)} cannot be the name of a slot")
    options = keyword_arguments(rest[1:], _SLOT_OPTIONS)
    is_read_only = options.get(":read-only", NIL) is not NIL
    return Slot(name, rest[0] if rest else NIL, options.get(":type", True), is_read_only)


def _constructor(tag: Structure, slots: list[Slot], name: Any, lambda_list: Any = None) -> Any:
    defaults = {slot.name: slot.default for slot in slots}
    if lambda_list is None:
        values = [gensym() for _ in slots]
        keys = [((keyword(s.name.name), v), s.default) for s, v in zip(slots, values, strict=True)]
        parameters = fill("(&key ,@keys)", keys=keys)
    else:
        parameters, section = [], ""
        for item in parts(lambda_list):
            section = item if type(item) is Symbol and item.startswith("&") else section
            is_bare = type(item) is Symbol and item in defaults
            takes_default = is_bare and section in ("&optional", "&key")
            parameters.append((item, defaults[item]) if takes_default else item)
        bound = [_as_list(item)[0] for item in parts(lambda_list)]
        values = [slot if slot in bound else default for slot, default in defaults.items()]
    typed = [(symbol("the"), slot.kind, value) for slot, value in zip(slots, values, strict=True)]
    template = "(defun ,name ,parameters (%record ,tag ,@values))"
    return fill(template, name=name, parameters=parameters, tag=tag, values=typed)


def _accessors(name: Symbol, prefix: str, index: int, slot: Slot) -> list[Any]:
    holes = {"accessor": intern(f"{prefix}{slot.name.name}"), "name": name, "index": index}
    reader = "(defun ,accessor (record) (%slot record ',name ,index))"
    writer = (
        "(defun (setf ,accessor) (new record) (%set-slot (the ,kind new) record ',name ,index))"
    )
    templates = [reader] if slot.is_read_only else [reader, writer]
    return [fill(template, kind=slot.kind, **holes) for template in templates]


def _checked(record: Any, name: Symbol) -> Structure:
    if type(record) is not Structure or name not in record.kind.lineage:
        raise wrong_type(record, f"a {name.name}")
    return record


@defun("%record")
def make_record(tag: Structure, *values: Any) -> Structure:
    return Structure(tag.kind, [*values])


@defun("%copy")
def copy_record(record: Any, name: Symbol) -> Structure:
    return make_record(record, *_checked(record, name).values)


@defun("%slot")
def slot_value(record: Any, name: Symbol, index: int) -> Any:
    return _checked(record, name).values[index]


@defun("%set-slot")
def set_slot_value(value: Any, record: Any, name: Symbol, index: int) -> Any:
    _checked(record, name).values[index] = value
    return value
