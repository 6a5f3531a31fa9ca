"""The `for` clauses of `loop`: what each binds, and how it steps and ends."""

from dataclasses import dataclass, field
from typing import Any

from knn_hy.lisp.conditions import Unsupported, absent
from knn_hy.lisp.forms import Binding, fill, malformed
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Cons, Symbol, gensym, symbol

_STARTS = ("from", "upfrom", "downfrom")
_END_TESTS = {"to": ">", "upto": ">", "below": ">=", "downto": "<", "above": "<="}
_HASH_PARTS = {"hash-key": "car", "hash-keys": "car", "hash-value": "cdr", "hash-values": "cdr"}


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
    """A turn stops at any of `ends_before`, makes the `steps` together, stops at any of `ends`,
    and makes the `updates` one by one. The first turn has `first_steps` in place of `steps`.
    """

    bindings: list[Binding] = field(default_factory=list)
    ends_before: list[Any] = field(default_factory=list)
    first_steps: list[Binding] = field(default_factory=list)
    steps: list[Binding] = field(default_factory=list)
    ends: list[Any] = field(default_factory=list)
    updates: list[Binding] = field(default_factory=list)

    def temporary(self, form: Any) -> Symbol:
        self.bindings.append((name := gensym(), form))
        return name

    def step(self, pattern: Any, kind: Any, first: Any, later: Any = None) -> None:
        """Give the variables of `pattern` the parts of `first`, and on later turns of `later`."""
        self.bindings += blank_bindings(pattern, kind)
        name = pattern if type(pattern) is Symbol else self.temporary(NIL)
        self.first_steps.append((name, first))
        self.steps.append((name, first if later is None else later))
        self.updates += [] if name is pattern else taken_apart(pattern, name)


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
        _over_vector(clauses, driver, pattern, kind)
    elif word == "=":
        driver.step(pattern, kind, clauses.form(), clauses.form() if clauses.word("then") else None)
    elif word == "being":
        _over_table(clauses, driver, pattern, kind)
    elif word:
        _counting(clauses, driver, gensym() if pattern is NIL else pattern, word)
    else:
        raise clauses.refusal(", after FOR and a variable,")


def _over_list(clauses: Clauses, driver: Driver, pattern: Any, kind: Any, word: str) -> None:
    is_own_variable = word == "on" and type(pattern) is Symbol
    rest = pattern if is_own_variable else gensym()
    driver.bindings.append((rest, clauses.form()))
    if clauses.word("by"):
        step = fill("(values (funcall ,by ,rest))", by=driver.temporary(clauses.form()), rest=rest)
    else:
        step = fill("(cdr ,rest)", rest=rest)
    end = fill("(endp ,rest)" if word == "in" else "(atom ,rest)", rest=rest)
    if is_own_variable:
        driver.steps.append((rest, step))
        driver.ends.append(end)
    else:
        driver.ends_before.append(end)
        driver.step(pattern, kind, fill("(car ,rest)", rest=rest) if word == "in" else rest)
        driver.updates.append((rest, step))


def _over_vector(clauses: Clauses, driver: Driver, pattern: Any, kind: Any) -> None:
    vector = driver.temporary(fill("(%vector ,v)", v=clauses.form()))
    index, length = driver.temporary(0), driver.temporary(NIL)
    end = fill("(>= ,i (or ,n (setq ,n (length ,v))))", i=index, n=length, v=vector)
    driver.ends_before.append(end)
    driver.step(pattern, kind, fill("(aref ,v ,i)", v=vector, i=index))
    driver.updates.append((index, fill("(1+ ,i)", i=index)))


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
    driver.ends_before.append(
        fill("(not (setq ,entry (%next-entry ,all)))", entry=entry, all=entries)
    )
    wanted = [(pattern, half)]
    if clauses.word("using"):
        using = clauses.form()
        if type(using) is not Cons or len(using) != 2 or using.car not in _HASH_PARTS:
            raise malformed("USING takes (hash-key variable) or (hash-value variable)")
        wanted.append((using[1], using.car))
    for variable, part in wanted:
        driver.step(variable, kind, fill("(,f ,entry)", f=symbol(_HASH_PARTS[part]), entry=entry))
