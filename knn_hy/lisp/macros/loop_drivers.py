"""The `for` clauses of `loop`: what each binds, and how it steps and ends."""

from dataclasses import dataclass, field
from typing import Any

from knn_hy.lisp.conditions import Unsupported, absent
from knn_hy.lisp.forms import fill, malformed
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Cons, Symbol, gensym, symbol

_STARTS = ("from", "upfrom", "downfrom")
_END_TESTS = {"to": ">", "upto": ">", "below": ">=", "downto": "<", "above": "<="}
_HASH_PARTS = {"hash-key": "car", "hash-keys": "car", "hash-value": "cdr", "hash-values": "cdr"}

Binding = tuple[Any, Any]


class Clauses:
    """The words and forms of a `loop`, taken one at a time."""

    def __init__(self, forms: tuple[Any, ...]) -> None:
        self._rest = [*reversed(forms)]

    def __bool__(self) -> bool:
        return bool(self._rest)

    def form(self) -> Any:
        if not self._rest:
            raise malformed("the LOOP ends in the middle of a clause")
        return self._rest.pop()

    def word(self, *choices: str) -> str:
        """Take the next word and return it, if it is one of `choices`."""
        upcoming = self._rest[-1] if self._rest else None
        is_chosen = type(upcoming) is Symbol and upcoming.name.lower() in choices
        return str(self.form().name.lower()) if is_chosen else ""

    def compound_forms(self) -> list[Any]:
        forms = [self.form()]
        if type(forms[0]) is not Cons:
            raise malformed(f"LOOP expected a form in parentheses, not {brief(forms[0])}")
        while self._rest and type(self._rest[-1]) is Cons:
            forms.append(self.form())
        return forms

    def declared_type(self) -> Any:
        if self.word("of-type") or (
            self._rest and (self._rest[-1] is True or self._rest[-1] is NIL)
        ):
            return self.form()
        return symbol(self.word("fixnum", "float") or "t")

    def refusal(self, where: str) -> Unsupported:
        return absent(f"LOOP clause {brief(self.form())}{where}")


@dataclass
class Driver:
    """A turn of the loop makes the `steps` together, stops at any of `ends`, and makes `updates`.

    The first turn has `first_steps` in place of `steps`.
    """

    bindings: list[Binding] = field(default_factory=list)
    first_steps: list[Binding] = field(default_factory=list)
    steps: list[Binding] = field(default_factory=list)
    ends: list[Any] = field(default_factory=list)
    updates: list[Binding] = field(default_factory=list)

    def temporary(self, form: Any) -> Symbol:
        self.bindings.append((name := gensym(), form))
        return name

    def holder(self, pattern: Any, kind: Any) -> Symbol:
        """The variable `pattern`, or a new one from which those in `pattern` are updated."""
        self.bindings += blank_bindings(pattern, kind)
        if type(pattern) is Symbol:
            return pattern
        name = self.temporary(NIL)
        self.updates += taken_apart(pattern, name)
        return name

    def update(self, pattern: Any, kind: Any, form: Any) -> None:
        self.bindings += blank_bindings(pattern, kind)
        name = pattern if type(pattern) is Symbol else self.temporary(NIL)
        self.updates += [(name, form), *([] if name is pattern else taken_apart(pattern, name))]


def taken_apart(pattern: Any, form: Any) -> list[Binding]:
    """Each variable in the tree `pattern`, with its part of `form`. NIL skips a part."""
    if type(pattern) is not Cons:
        return [] if pattern is NIL else [(pattern, form)]
    first, rest = fill("(car ,form)", form=form), fill("(cdr ,form)", form=form)
    return taken_apart(pattern.car, first) + taken_apart(pattern.cdr, rest)


def blank_bindings(pattern: Any, kind: Any) -> list[Binding]:
    """Each variable in `pattern`, with the value that one of its type starts with."""
    if type(pattern) is not Cons:
        return [] if pattern is NIL else [(pattern, zero_of(kind))]
    first, rest = (kind.car, kind.cdr) if type(kind) is Cons else (kind, kind)
    return blank_bindings(pattern.car, first) + blank_bindings(pattern.cdr, rest)


def zero_of(kind: Any) -> Any:
    name = str(kind.car if type(kind) is Cons else kind)
    is_exact = name in ("fixnum", "integer", "rational", "real", "number", "bit", "unsigned-byte")
    return 0.0 if name.endswith("float") else 0 if is_exact else NIL


def read_driver(clauses: Clauses, driver: Driver) -> None:
    """Add what follows one `for`, or an `and` after it, to `driver`."""
    pattern, kind = clauses.form(), clauses.declared_type()
    word = clauses.word("in", "on", "across", "=", "being", "by", *_STARTS, *_END_TESTS)
    if word in ("in", "on"):
        _over_list(clauses, driver, pattern, kind, word)
    elif word == "across":
        vector, index = (
            driver.temporary(fill("(%vector ,v)", v=clauses.form())),
            driver.temporary(0),
        )
        length = driver.temporary(0)
        driver.first_steps.append((length, fill("(length ,v)", v=vector)))
        driver.steps.append((index, fill("(1+ ,i)", i=index)))
        driver.ends.append(fill("(>= ,i ,length)", i=index, length=length))
        driver.update(pattern, kind, fill("(aref ,v ,i)", v=vector, i=index))
    elif word == "=":
        name, first = driver.holder(pattern, kind), clauses.form()
        driver.first_steps.append((name, first))
        driver.steps.append((name, clauses.form() if clauses.word("then") else first))
    elif word == "being":
        _over_table(clauses, driver, pattern, kind)
    elif word:
        _counting(clauses, driver, gensym() if pattern is NIL else pattern, word)
    else:
        raise clauses.refusal(", after FOR and a variable,")


def _over_list(clauses: Clauses, driver: Driver, pattern: Any, kind: Any, word: str) -> None:
    if word == "on" and type(pattern) is Symbol:
        driver.bindings.append((rest := pattern, clauses.form()))
    else:
        rest = driver.temporary(clauses.form())
        driver.update(pattern, kind, fill("(car ,rest)", rest=rest) if word == "in" else rest)
    if clauses.word("by"):
        step = fill("(values (funcall ,by ,rest))", by=driver.temporary(clauses.form()), rest=rest)
    else:
        step = fill("(cdr ,rest)", rest=rest)
    driver.steps.append((rest, step))
    driver.ends.append(fill("(endp ,rest)" if word == "in" else "(atom ,rest)", rest=rest))


def _counting(clauses: Clauses, driver: Driver, name: Any, word: str) -> None:
    given: dict[str, Any] = {}
    while word:
        if word in _STARTS:
            driver.bindings.append((name, clauses.form()))
        elif word == "by":
            given[word] = driver.temporary(fill("(%positive ,step)", step=clauses.form()))
        else:
            given[word] = driver.temporary(clauses.form())
        given.setdefault(word, name)
        word = clauses.word("by", *_STARTS, *_END_TESTS)
    goes_down = bool(given.keys() & {"downfrom", "downto", "above"})
    limits, has_start = given.keys() & _END_TESTS.keys(), given.keys() & set(_STARTS)
    if len(limits) > 1 or (
        goes_down and (given.keys() & {"upfrom", "upto", "below"} or not has_start)
    ):
        raise malformed(f"the LOOP does not say clearly how {brief(name)} is to count")
    if not has_start:
        driver.bindings.append((name, 0))
    sign, amount = symbol("-" if goes_down else "+"), given.get("by", 1)
    driver.steps.append((name, fill("(,sign ,name ,amount)", sign=sign, name=name, amount=amount)))
    for limit in limits:
        test = symbol("<" if goes_down and limit == "to" else _END_TESTS[limit])
        driver.ends.append(fill("(,test ,name ,limit)", test=test, name=name, limit=given[limit]))


def _over_table(clauses: Clauses, driver: Driver, pattern: Any, kind: Any) -> None:
    half = clauses.word("each", "the") and clauses.word(*_HASH_PARTS)
    if not half or not clauses.word("in", "of"):
        raise clauses.refusal(", after BEING,")
    entries = driver.temporary(fill("(%entries ,table)", table=clauses.form()))
    entry = driver.temporary(NIL)
    driver.ends.append(fill("(not (setq ,entry (%next-entry ,all)))", entry=entry, all=entries))
    wanted = [(pattern, half)]
    if clauses.word("using"):
        using = clauses.form()
        if type(using) is not Cons or len(using) != 2 or using.car not in _HASH_PARTS:
            raise malformed("USING takes (hash-key variable) or (hash-value variable)")
        wanted.append((using[1], using.car))
    for variable, part in wanted:
        driver.update(variable, kind, fill("(,f ,entry)", f=symbol(_HASH_PARTS[part]), entry=entry))
