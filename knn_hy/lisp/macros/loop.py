"""`loop`: its clauses become bindings around one `%repeat`."""

from dataclasses import dataclass
from typing import Any

from knn_hy.lisp.forms import Binding, defmacro, fill, malformed
from knn_hy.lisp.library.arguments import wrong_type
from knn_hy.lisp.library.lists import last
from knn_hy.lisp.library.numbers import plusp
from knn_hy.lisp.library.types import is_vector
from knn_hy.lisp.macros.loop_drivers import (
    Clauses,
    Driver,
    blank_bindings,
    read_driver,
    taken_apart,
    zero_of,
)
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Cons, Symbol, gensym
from knn_hy.lisp.words import defun

# For each way to accumulate: those that it can share a variable with, and its step.
_EXTEND = """(let ((,new ,value))
               (when ,new
                 (if ,total (rplacd ,aside ,new) (setq ,total ,new))
                 (setq ,aside (%last-pair ,new))))"""
_EXTREME = "(let ((,new ,value)) (when (or ,aside (%s ,new ,total)) (setq ,total ,new ,aside nil)))"
_ACCUMULATIONS = {
    "collect": ("list", _EXTEND.replace(",value", "(cons ,value nil)")),
    "append": ("list", _EXTEND.replace(",value", "(copy-list ,value)")),
    "nconc": ("list", _EXTEND),
    "count": ("sum", "(when ,value (setq ,total (1+ ,total)))"),
    "sum": ("sum", "(setq ,total (+ ,total ,value))"),
    "maximize": ("extreme", _EXTREME % ">"),
    "minimize": ("extreme", _EXTREME % "<"),
}
_PARTICIPLES = "collecting appending nconcing counting summing maximizing minimizing".split()
_SPELLINGS = dict(zip([*_ACCUMULATIONS, *_PARTICIPLES], [*_ACCUMULATIONS] * 2, strict=True))


@dataclass
class _Accumulator:
    family: str
    total: Symbol
    aside: Symbol  # the last pair of a list; or whether no extreme has been seen yet


@defmacro("loop")
def loop(*clauses: Any) -> Any:
    """Repeat, by clauses such as `for x in list`, `while test`, `collect form` and `do form`."""
    if all(type(clause) is Cons for clause in clauses):
        return fill("(block nil (%repeat ,@body))", body=clauses)
    return _Loop(Clauses(clauses)).expansion()


class _Loop:
    def __init__(self, clauses: Clauses) -> None:
        self._clauses = clauses
        self._name = clauses.form() if clauses.word("named") else NIL
        self._is_first = gensym()
        self._groups: list[list[Binding]] = [[(self._is_first, True)]]  # one `let` for each
        self._initially: list[Any] = []
        self._head: list[Any] = []  # what steps the variables, at the start of each turn
        self._body: list[Any] = []
        self._finally: list[Any] = []
        self._accumulators: dict[Any, _Accumulator] = {}
        self._result: Any = NIL
        while clauses:
            self._read_clause()

    def expansion(self) -> Any:
        form = fill(
            "(progn ,@initially (%repeat ,@head (setq ,first nil) ,@body) ,@afterwards ,result)",
            initially=self._initially,
            head=self._head,
            first=self._is_first,
            body=self._body,
            afterwards=self._finally,
            result=self._result,
        )
        names = [name for group in self._groups for name, _ in group]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise malformed(f"the LOOP binds {brief(repeated[0])} twice")
        for group in reversed(self._groups):
            form = fill("(let ,bindings ,form)", bindings=group, form=form)
        return fill("(block ,name ,form)", name=self._name, form=form)

    def _read_clause(self) -> None:
        clauses = self._clauses
        if clauses.word("for", "as"):
            self._read_for()
        elif clauses.word("with"):
            self._read_with()
        elif clauses.word("repeat"):
            self._groups.append([(left := gensym(), fill("(ceiling ,n)", n=clauses.form()))])
            self._head.append(fill("(if (<= ,n 0) (%stop) (setq ,n (1- ,n)))", n=left))
        elif word := clauses.word("initially", "finally"):
            (self._initially if word == "initially" else self._finally).extend(
                clauses.compound_forms()
            )
        elif word := clauses.word("while", "until"):
            (self._body or self._head).append(self._stop(word))
        elif word := clauses.word("always", "never", "thereis"):
            self._body.append(self._verdict(word))
        else:
            self._body.append(self._action(None))

    def _stop(self, word: str) -> Any:
        template = "(if ,test nil (%stop))" if word == "while" else "(if ,test (%stop))"
        return fill(template, test=self._clauses.form())

    def _verdict(self, word: str) -> Any:
        if None in self._accumulators:
            raise malformed(f"{word.upper()} cannot share a LOOP with an accumulation")
        if word != "thereis":
            self._result = True
        template = {
            "always": "(unless ,test (return-from ,name nil))",
            "never": "(when ,test (return-from ,name nil))",
            "thereis": "(let ((,it ,test)) (when ,it (return-from ,name ,it)))",
        }[word]
        return fill(template, test=self._clauses.form(), name=self._name, it=gensym())

    def _read_for(self) -> None:
        if self._body:
            raise malformed("in a LOOP, FOR must come before the clauses that do something")
        driver = Driver()
        read_driver(self._clauses, driver)
        while self._clauses.word("and"):
            read_driver(self._clauses, driver)
        self._groups.append(driver.bindings)
        first, later, updates = (
            [part for pair in pairs for part in pair]
            for pairs in (driver.first_steps, driver.steps, driver.updates)
        )
        is_always_alike = len(first) == len(later) and all(map(lambda a, b: a is b, first, later))
        step = "(psetq ,@later)" if is_always_alike else "(if ,is (psetq ,@first) (psetq ,@later))"
        self._head += [fill("(if ,end (%stop))", end=end) for end in driver.ends_before]
        self._head.append(fill(step, first=first, later=later, **{"is": self._is_first}))
        self._head += [fill("(if ,end (%stop))", end=end) for end in driver.ends]
        self._head.append(fill("(setq ,@updates)", updates=updates))

    def _read_with(self) -> None:
        together, parts = [], []
        while True:
            pattern, kind = self._clauses.form(), self._clauses.declared_type()
            if not self._clauses.word("="):
                together += blank_bindings(pattern, kind)
            else:
                name = pattern if type(pattern) is Symbol else gensym()
                together.append((name, self._clauses.form()))
                parts += [] if name is pattern else taken_apart(pattern, name)
            if not self._clauses.word("and"):
                self._groups += [together, parts]
                return

    def _action(self, it: Symbol | None) -> Any:
        """A clause that can stand under a condition, whose value is `it`."""
        clauses = self._clauses
        if clauses.word("do", "doing"):
            return fill("(progn ,@forms)", forms=clauses.compound_forms())
        if clauses.word("return"):
            return fill("(return-from ,name ,value)", name=self._name, value=self._value(it))
        if word := clauses.word("if", "when", "unless"):
            return self._conditional(word)
        if word := clauses.word(*_SPELLINGS):
            return self._accumulation(_SPELLINGS[word], it)
        if word := clauses.word("while", "until"):
            return self._stop(word)
        raise clauses.refusal("")

    def _value(self, it: Symbol | None) -> Any:
        return it if it and self._clauses.word("it") else self._clauses.form()

    def _conditional(self, word: str) -> Any:
        test, it = self._clauses.form(), gensym()
        then = self._actions(it)
        otherwise = self._actions(it) if self._clauses.word("else") else []
        self._clauses.word("end")
        yes, no = (otherwise, then) if word == "unless" else (then, otherwise)
        template = "(let ((,it ,test)) (if ,it (progn ,@yes) (progn ,@no)))"
        return fill(template, it=it, test=test, yes=yes, no=no)

    def _actions(self, it: Symbol) -> list[Any]:
        actions = [self._action(it)]
        while self._clauses.word("and"):
            actions.append(self._action(None))
        return actions

    def _accumulation(self, word: str, it: Symbol | None) -> Any:
        family, template = _ACCUMULATIONS[word]
        value = self._value(it)
        name = self._clauses.form() if self._clauses.word("into") else None
        start = NIL if family == "list" else zero_of(self._clauses.declared_type())
        if name not in self._accumulators:
            self._accumulators[name] = new = _Accumulator(family, name or gensym(), gensym())
            start = 0 if family != "list" and start is NIL else start
            self._groups.append([(new.total, start), (new.aside, family == "extreme" or NIL)])
            if name is None and self._result is True:
                raise malformed("ALWAYS and NEVER cannot share a LOOP with an accumulation")
            self._result = new.total if name is None else self._result
        if (found := self._accumulators[name]).family != family:
            raise malformed(f"{word.upper()} cannot share its result with the LOOP's other clauses")
        return fill(template, value=value, total=found.total, aside=found.aside, new=gensym())


@defun("%last-pair")
def last_pair(list: Any) -> Any:
    return list if type(list) is Cons and list.cdr is NIL else last(list)


@defun("%vector")
def checked_vector(value: Any) -> Any:
    if not is_vector(value):
        raise wrong_type(value, "a vector, to loop ACROSS")
    return value


@defun("%positive")
def checked_step(value: Any) -> Any:
    if not plusp(value):
        raise wrong_type(value, "above 0, to loop BY")
    return value
