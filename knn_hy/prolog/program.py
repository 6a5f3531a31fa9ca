"""A program: the predicates that a query can call, and the built-ins that change them."""

import sys
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from knn_hy.prolog.builtins import BUILTINS
from knn_hy.prolog.database import (
    Clause,
    Indicator,
    Predicate,
    as_goal,
    build,
    head_and_body,
    indicator,
    shown,
)
from knn_hy.prolog.errors import brief, natural, proper_list, wrong_type
from knn_hy.prolog.output import Output
from knn_hy.prolog.reader import Reader, Sentence
from knn_hy.prolog.solver import Builtin, Solver
from knn_hy.prolog.terms import CONS, EMPTY, Compound, PrologError, String, Term, deref
from knn_hy.prolog.writer import write
from knn_hy.textfiles import read_text

# As in SWI-Prolog, a program may have its own between/3 or append/3, but none of these.
_STANDARD = r"""
    ,/2 ;/2 ->/2 !/0 true/0 fail/0 false/0 \+/1 once/1 findall/3 halt/0 call/1 call/2 call/3
    call/4 call/5 call/6 call/7 call/8 =/2 \=/2 ==/2 \==/2 @</2 @=</2 @>/2 @>=/2 is/2 =:=/2 =\=/2
    </2 =</2 >/2 >=/2 var/1 nonvar/1 atom/1 integer/1 float/1 number/1 compound/1 atomic/1 ground/1
    =../2 copy_term/2 length/2 sort/2 keysort/2 write/1 writeq/1 nl/0 asserta/1 assertz/1 retract/1
    retractall/1 dynamic/1 discontiguous/1 initialization/1""".split()
_MODULES = ("lists", "apply")


class Program:
    """The user's predicates, over the `foreign` built-ins that a host adds, over our own."""

    def __init__(self, foreign: Mapping[Indicator, Builtin] = {}) -> None:
        self.predicates: dict[Indicator, Predicate] = {}
        self.output = Output()
        self._loading: list[Path] = []
        self._provided: dict[Indicator, Predicate | Builtin] = {
            **BUILTINS,
            **_library(),
            **self.output.builtins(),
            ("assert", 1): self._assert,
            ("assertz", 1): self._assert,
            ("asserta", 1): partial(self._assert, at_front=True),
            ("retract", 1): self._retract,
            ("retractall", 1): self._retract_all,
            ("dynamic", 1): self._declare_dynamic,
            ("discontiguous", 1): lambda names: bool(_indicators(names)),
            ("use_module", 1): _use_module,
            ("consult", 1): self._consult_all,
            (CONS, 2): lambda first, rest: self._consult_all((CONS, first, rest)),
            ("halt", 0): sys.exit,
            **foreign,
        }

    def prove(self, query: Term) -> Iterator[bool]:
        """Bind the variables of `query` to each answer in turn, and say if more may follow."""
        return Solver(self._definition).prove(query)

    def _definition(self, goal: Compound) -> Predicate | Builtin:
        name = indicator(goal)
        if found := self.predicates.get(name) or self._provided.get(name):
            return found
        known = [*self.predicates, *self._provided]
        if others := sorted({shown(other) for other in known if other[0] == name[0]}):
            raise PrologError(f"Unknown procedure: {shown(name)}; there is {', '.join(others)}")
        raise PrologError(
            f"Unknown procedure: {shown(name)} is not in your program, or in this small Prolog"
        )

    # Changing the database

    def _assert(self, clause: Term, at_front: bool = False) -> bool:
        head, body = head_and_body(clause)
        checked = Clause(head, body)
        self._dynamic(indicator(head)).add(checked, at_front)
        return True

    def _retract(self, clause: Term) -> Any:
        head, body = head_and_body(clause)
        name = indicator(head)
        if name not in self.predicates and name not in self._provided:
            return False
        return self._removals(head, body)

    def _retract_all(self, head: Term) -> Term:
        removals = self._removals(as_goal(head), body=None)
        return ";", (",", lambda: removals, "fail"), "true"

    def _removals(self, head: Compound, body: Term) -> Iterator[Term]:
        """For each clause, a goal that removes it if it has this `head`, and `body` if given."""
        predicate = self._dynamic(indicator(head))

        def removal(clause: Clause) -> Term:
            frame = [None] * clause.size
            its_head, its_body = build(clause.head, frame), build(clause.body, frame)
            wanted = (":-", head, its_body if body is None else body)
            return ",", ("=", wanted, (":-", its_head, its_body)), partial(predicate.remove, clause)

        return map(removal, predicate.candidates(head))

    def _dynamic(self, name: Indicator) -> Predicate:
        """The predicate `name`, to be changed. It is made if need be."""
        _check_definable(name)
        predicate = self.predicates.setdefault(name, Predicate(is_dynamic=True))
        if not predicate.is_dynamic:
            raise PrologError(
                f"No permission to modify static procedure `{shown(name)}'; "
                f"put `:- dynamic {shown(name)}.' at the top of its file"
            )
        return predicate

    def _declare_dynamic(self, names: Term) -> bool:
        for name in _indicators(names):
            _check_definable(name)
            predicate = self.predicates.setdefault(name, Predicate(is_dynamic=True))
            if self._loading:
                predicate.source = predicate.source or self._loading[-1]
                predicate = self._claim(name)
            predicate.is_dynamic = True
        return True

    # Consulting files

    def _consult_all(self, files: Term) -> bool:
        for file in proper_list(files) if type(files) is tuple or files is EMPTY else [files]:
            if type(file) not in (str, String):
                raise wrong_type("file name", file)
            self.consult(write(file))
        return True

    def consult(self, name: str) -> None:
        """Load the file `name`, in place of whatever it held before."""
        if (path := self.find(name)) is None:
            raise PrologError(f"there is no file {name} to consult")
        if path.resolve() in self._loading:
            raise PrologError(f"{name} consults itself")
        self.load(read_text(path), path)

    def find(self, name: str) -> Path | None:
        """The file `name`, with or without .pl: beside the file that is loading, or here."""
        folders = [*(file.parent for file in self._loading[-1:]), Path()]
        paths = (f / Path(name + ending).expanduser() for f in folders for ending in (".pl", ""))
        return next(filter(Path.is_file, paths), None)

    def load(self, text: str, path: Path) -> None:
        """Add the clauses in `text` and run its directives. A syntax error changes nothing."""
        sentences = []
        for sentence in Reader(text, str(path)):
            match sentence.term:
                case (":-", ("op", *_)):  # before the syntax error that would follow from it
                    raise PrologError(f"{path}, line {sentence.line}: this Prolog has no op/3")
            sentences.append(sentence)
        asserted = self.forget(path.resolve())
        try:
            self._enter_all([each for each in sentences if not _initialization(each.term)], path)
        finally:
            for name, clause in asserted:
                self.predicates.setdefault(name, Predicate(is_dynamic=True)).add(clause)
        self._enter_all([each for each in sentences if _initialization(each.term)], path)

    def forget(self, source: Path) -> list[tuple[Indicator, Clause]]:
        """Drop the predicates of a file, and return the clauses that were asserted into them."""
        own = {name: found for name, found in self.predicates.items() if found.source == source}
        for name in own:
            del self.predicates[name]
        return [(name, c) for name, found in own.items() for c in found.clauses if not c.source]

    def _enter_all(self, sentences: list[Sentence], path: Path) -> None:
        self._loading.append(path.resolve())
        try:
            for sentence in sentences:
                self._enter(sentence.term)
        except PrologError as error:
            raise PrologError(f"{path}, line {sentence.line}: {error}") from None
        finally:
            self._loading.pop()

    def _enter(self, term: Term) -> None:
        match term:
            case (":-" | "?-", goal):
                if next(self.prove(_initialization(term) or goal), None) is None:
                    self.output.note(f"Goal (directive) failed: {brief(goal)}")
            case ("-->" | "=>" as arrow, _, _):
                raise PrologError(f"this small Prolog has no {arrow} rules")
            case _:
                head, body = head_and_body(term)
                self._claim(indicator(head)).add(Clause(head, body, self._loading[-1]))

    def _claim(self, name: Indicator) -> Predicate:
        """The predicate `name` of the file that is loading. It replaces any other."""
        _check_definable(name)
        source, predicate = self._loading[-1], self.predicates.get(name)
        if predicate is None or predicate.source != source:
            predicate = self.predicates[name] = Predicate(is_dynamic=False, source=source)
        return predicate


@cache
def _library() -> dict[Indicator, Predicate]:
    predicates: dict[Indicator, Predicate] = {}
    for sentence in Reader(read_text(Path(__file__).with_name("library.pl")), "library.pl"):
        head, body = head_and_body(sentence.term)
        predicates.setdefault(indicator(head), Predicate(is_dynamic=False)).add(Clause(head, body))
    return predicates


def _check_definable(name: Indicator) -> None:
    if f"{name[0]}/{name[1]}" in _STANDARD:
        hint = "; is a comma standing for a full stop?" if name == (",", 2) else ""
        raise PrologError(f"No permission to modify static procedure `{shown(name)}'{hint}")
    if name == (":", 2):
        raise PrologError("this small Prolog has no modules")


def _initialization(term: Term) -> Term:
    """The goal that `term` asks to have run once its file is loaded, if any."""
    match term:
        case (":-", ("initialization", goal)):
            return goal
    return None


def _indicators(term: Term) -> list[Indicator]:
    match deref(term):
        case ("/", name, arity) if type(deref(name)) is str:
            return [(deref(name), natural(deref(arity)))]
        case (",", first, rest):
            return _indicators(first) + _indicators(rest)
        case ("[|]", _, _):
            return [name for item in proper_list(term) for name in _indicators(item)]
    raise wrong_type("predicate_indicator", term)


def _use_module(module: Term) -> bool:
    if write(module) not in (f"library({name})" for name in _MODULES):
        raise PrologError(f"this small Prolog has no module {brief(module)}")
    return True
