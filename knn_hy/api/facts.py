"""Read `example(Number, Class, [name=value, ...])` facts from Prolog text, without running it."""

from typing import Any, NamedTuple

from knn_hy.errors import InputError
from knn_hy.lisp.values import Word
from knn_hy.prolog.errors import brief
from knn_hy.prolog.reader import Reader, Sentence
from knn_hy.prolog.terms import EMPTY, PrologError, Term, Var, deref, split_list, variables
from knn_hy.prolog.tokens import Token, clauses
from knn_hy.prolog.writer import write

_BEFORE_A_GOAL = (",", "(", ":-", ";", "->", "\\+", "=", "-->")


class Fact(NamedTuple):
    """An example, and the line on which it starts."""

    number: Any
    label: Any
    attributes: dict[str, Any]
    line: int


def parse_examples(text: str, source_name: str, predicate: str = "example") -> list[Fact]:
    """The facts of `predicate` in `text`. Comments, directives and other clauses are skipped."""
    reader = Reader(text, source_name, is_data=True)
    facts = []
    for clause in clauses(text, is_data=True):
        if _may_hold_a_fact(clause, predicate):
            sentence = reader.sentence(clause)
            try:
                facts += _facts_in(sentence, predicate)
            except InputError as error:
                raise InputError(f"{source_name}, line {sentence.line}: {error}") from None
    if not facts:
        raise InputError(f"{source_name} has no {predicate}(Number, Class, [name=value]) facts")
    return facts


def parse_attributes(text: str) -> dict[str, Any]:
    """The instance that `text` spells, such as `[emp=yes, buy=car]`. The brackets are optional."""
    source_name = f"the instance {text!r}"
    bracketed = text if text.lstrip().startswith("[") else f"[{text}]"
    sentence, *others = Reader(f"{bracketed}\n.", source_name, is_data=True)
    try:
        if others:
            raise InputError("it has a full stop")
        return attributes_of(_with_names_as_atoms(sentence))
    except InputError as error:
        raise InputError(f"{source_name}: {error}") from None


def attributes_of(term: Term) -> dict[str, Any]:
    """The names and values in a term such as `[emp=yes, age=10-20]`."""
    items, tail = split_list(term)
    if tail is not EMPTY or not items:
        raise PrologError(f"expected a list of name=value, found {brief(term)}")
    attributes: dict[str, Any] = {}
    for item in items:
        if type(item) is not tuple or item[0] != "=" or len(item) != 3:
            raise PrologError(f"expected name=value, found {brief(item)}")
        if (name := Word(value_of(item[1]))) in attributes:
            raise PrologError(f"{str(name)!r} is given twice")
        attributes[name] = value_of(item[2])
    return attributes


def value_of(term: Term) -> Any:
    """A number as it is, and any other term as the text that `write` gives it."""
    term = deref(term)
    if type(term) in (int, float):
        return term
    if type(term) is str:
        return Word(term)
    if variables(term):
        raise PrologError("a value is unbound; a word that starts with a capital needs quotes")
    after_hyphens = []  # kept apart, or `as-is` would be written (as)-(is)
    while type(term) is tuple and term[0] == "-" and len(term) == 3 and _is_word(term[2]):
        after_hyphens.append(deref(term[2]))
        term = deref(term[1])
    return Word("-".join([write(term), *reversed(after_hyphens)]))


def _is_word(term: Term) -> bool:
    return type(deref(term)) is str


def _may_hold_a_fact(clause: list[Token], predicate: str) -> bool:
    """Whether `predicate(` stands where no goal could, as it does after a missing full stop.

    Other clauses are not read, since they may use operators of their own.
    """
    texts = ["", *(token.text for token in clause)]
    return clause[-1].kind == "unclosed" or any(
        name.strip("'") == predicate and after == "(" and before not in _BEFORE_A_GOAL
        for before, name, after in zip(texts, texts[1:], texts[2:], strict=False)
    )


def _facts_in(sentence: Sentence, predicate: str) -> list[Fact]:
    match _with_names_as_atoms(sentence):
        case (":-" | "-->", *_):
            return []
        case (name, number, label, attributes) if name == predicate:
            return [
                Fact(value_of(number), value_of(label), attributes_of(attributes), sentence.line)
            ]
        case (",", _, _):
            raise InputError("expected a full stop after the fact, found a comma")
    raise InputError(f"expected {predicate}(Number, Class, [name=value, ...])")


def _with_names_as_atoms(sentence: Sentence) -> Term:
    """In data, `sex=F` can only mean the word F."""
    for name, variable in sentence.names.items():
        variable.value = name
    for anonymous in variables(sentence.term):
        anonymous.value = "_"
    return "" if type(sentence.term) is Var else sentence.term
