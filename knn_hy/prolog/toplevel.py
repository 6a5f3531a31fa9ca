"""Ask a query, and lay out its answers as SWI-Prolog's toplevel does, with every list whole."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, pairwise

from knn_hy.prolog.operators import INFIX
from knn_hy.prolog.program import Program
from knn_hy.prolog.reader import Reader
from knn_hy.prolog.terms import PrologError, Term, Var, compare, deref, variables
from knn_hy.prolog.writer import Writer, is_symbol, numbered_name

Bindings = dict[str, Var]


def answers(program: Program, text: str) -> Iterator[tuple[Bindings, bool]]:
    """The query's variables, bound to each answer in turn, and whether more may follow."""
    goal, names = _query(text)
    try:
        for may_have_more in program.prove(goal):
            yield names, may_have_more
    except RecursionError:
        raise PrologError("a term is cyclic, or nested too deeply for this Prolog") from None
    finally:
        program.output.end_line()


def converse(program: Program, text: str, wants_more: Callable[[], bool] | None = None) -> None:
    """Print the answers to a query: all of them, or for as long as the user `wants_more`."""
    output = program.output
    for names, may_have_more in answers(program, text):
        answer = _answer(names)
        output.end_line()
        if not may_have_more:
            output.put(f"{answer}{' ' * is_symbol(answer[-1])}.\n")
            return
        output.put(f"{answer} ")
        sys.stdout.flush()
        if wants_more and not wants_more():
            output.put(".\n")
            return
        output.put(";\n")
    output.put("false.\n")


def _query(text: str) -> tuple[Term, Bindings]:
    # Spaces stand in for the ?-, so that an error's column counts what was typed.
    typed = text.replace("?-", "  ", 1) if text.lstrip().startswith("?-") else text
    sentences = [*Reader(typed, "the query")]
    if len(sentences) != 1:
        raise PrologError("give one query, as in ?- test(4, C, X).")
    return sentences[0].term, sentences[0].names


def _answer(names: Bindings) -> str:
    """A line for each value. Variables with the same value share one: `X = Y, Y = 1`."""
    groups: list[tuple[Term, list[str]]] = []
    for name, variable in names.items():
        if same := next((group for value, group in groups if not compare(value, variable)), None):
            same.append(name)
        else:
            groups.append((deref(variable), [name]))
    writer = Writer(quoted=True, spaced=True, names=_variable_names(groups))
    lines = []
    for value, group in groups:
        equations = [f"{one} = {other}" for one, other in pairwise(group)]
        if type(value) is not Var:
            equations.append(f"{group[-1]} = {writer.text(value, INFIX['='].operands[1])}")
        lines.append(", ".join(equations))
    return ",\n".join(filter(None, lines)) or "true"


def _variable_names(groups: list[tuple[Term, list[str]]]) -> dict[Var, str]:
    """The user's name for a variable, or else `_` if it occurs once, or else `_A`, `_B`, ..."""
    names = {value: group[-1] for value, group in groups if type(value) is Var}
    taken = {name for _, group in groups for name in group}
    spare = (name for n in count() if (name := f"_{numbered_name(n)}") not in taken)
    occurrences = Counter(variable for value, _ in groups for variable in variables(value))
    for variable, times in occurrences.items():
        if variable not in names:
            names[variable] = "_" if times == 1 else next(spare)
    return names
