"""SWI-Prolog's own toplevel as an oracle, and seeded queries to put to it.

Run this file to record its answers to the queries in answers.txt afresh.
"""

import os
import random
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
RECORDED = HERE / "answers.txt"

# Whole lists, and ; after every answer.
_SETUP = """set_prolog_flag(answer_write_options, [quoted(true), portray(true),
    spacing(next_argument)]), set_prolog_flag(debug_on_error, false), style_check(-singleton),
    wrap_predicate('$toplevel':get_respons(A, _), more, _, (writeln(;), A = redo))"""
_MARK = "@@@ next"
_ERRORS = re.compile(
    r"(?:Type|Domain) error: `\w+'|not sufficiently instantiated|evaluation error: `\w+'"
    r"|Unknown procedure: \S+/\d+|No permission|is not a function|Format error|Illegal argument"
)


def kind_of(error):
    """What two messages for one error must share."""
    found = _ERRORS.search(error)
    return f"error: {found[0] if found else 'syntax' if 'the query' in error else error}"


def swi_answers(queries):
    typed = "".join(f"{query}\nwriteln('{_MARK}').\n" for query in ["true.", *queries])
    done = subprocess.run(
        ["swipl", "-q", "-f", "none", "--no-tty", "-g", _SETUP, "-t", "prolog"],
        input=typed,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        cwd=HERE,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        timeout=100,
    )
    return [_tidied(text) for text in done.stdout.split(f"{_MARK}\ntrue.\n")[1:-1]]


def _tidied(text):
    printed, _, error = re.sub("Warning: .*\n", "", text).partition("ERROR: ")
    error = "the query" if error.startswith("Syntax error") else error
    return (printed.strip("\n") + "\n" + (error and kind_of(error))).strip("\n")


def recorded():
    """Each query in answers.txt, and what SWI-Prolog printed for it."""
    exchanges = re.split(r"^\?- ", RECORDED.read_text(encoding="utf-8"), flags=re.M)[1:]
    return [(text.partition("\n")[0], text.partition("\n")[2].strip("\n")) for text in exchanges]


class Generator(random.Random):
    def queries(self, size):
        makers = [self.writing, self.reading, self.arithmetic, self.ordering, self.program]
        return [make() for _ in range(size) for make in makers]

    def pick(self, words):
        return self.choice(words.split())

    def term(self, depth):
        """In functional notation, so that it reads one way only."""
        if depth == 0 or self.random() < 0.25:
            return self.pick(r"""a b 'A' 'a\nb' [] '[]' {} "s" 1 -1 0 2.5 1.0 -0.5 1e20 é (-) (mod)
                (@) (\+) (;) ! ',' '' (dynamic)""")
        one, two = self.term(depth - 1), self.term(depth - 1)
        unary = self.pick(r"- - + \+ \ f {} dynamic :- 'B'")
        binary = self.pick("- - + * ^ ** = ',' ; -> :- mod is : '|' '[|]' f / <")
        return self.choice([f"{unary}({one})", f"[{one},{two}]", *[f"{binary}({one},{two})"] * 3])

    def writing(self):
        return f"X = {self.term(3)}, writeq(X), nl, write(x), write(X), write(x), nl."

    def reading(self):
        """Tokens in any order, so that most are syntax errors and some are awkward."""
        operands, operators = "a 1 -2 f(b) (c) [d] - (e,f) mod", r"- - + * ^ = , \+ ; -> mod ** :-"
        pieces = [self.pick(operands)]
        for _ in range(self.randint(1, 3)):
            pieces += [self.pick(operators) for _ in range(self.choice([1, 1, 1, 2]))]
            pieces.append(self.pick(operands))
        return f"X = ( {' '.join(pieces)} ), X =.. L."

    def expression(self, depth):
        if depth == 0 or self.random() < 0.2:
            return self.pick("0 1 2 3 7 -1 -2 -7 0.0 0.5 2.0 -2.5 1.0 0.1 12345678901234567890 pi")
        one, two = self.expression(depth - 1), self.expression(depth - 1)
        unary = self.pick("- abs sign float integer round truncate floor ceiling sqrt log")
        binary = self.pick("+ - * / / // mod rem div min max gcd")
        power = f"{self.pick('^ **')}({one},{self.pick('0 1 2 3 -1 -2 0.5 2.0 0.0')})"
        return self.choice([f"{unary}({one})", power, *[f"{binary}({one},{two})"] * 2])

    def arithmetic(self):
        if self.random() < 0.2:
            return f"{self.expression(1)} {self.pick('< =< =:= >')} {self.expression(1)}."
        return f"X is {self.expression(2)}."

    def ordering(self):
        return f"{self.pick('sort msort')}([{', '.join(self.term(1) for _ in range(6))}], L)."

    def program(self):
        """Three predicates, each of which may call the earlier ones, with every kind of control."""
        names = [f"p{self.getrandbits(48)}" for _ in range(3)]
        clauses = [
            f"assertz(({name}({self.value()}, {self.value()}) :- {self.goal(names[:level], 2)}))"
            for level, name in enumerate(names)
            for _ in range(self.randint(1, 3))
        ]
        asked = f"G = {names[-1]}(A, B), G, (var(A) -> A = v ; true), (var(B) -> B = w ; true)"
        return f"{', '.join(clauses)}, findall(A-B, ({asked}), L)."

    def value(self):
        return self.pick("X X Y Y Z 1 2 a")

    def goal(self, names, depth):
        one, two = self.value(), self.value()
        if depth == 0:
            simple = ["!", "true", f"{one} = {two}", f"member({one}, [1,2,a])", f"{one} \\= {two}"]
            return self.choice(
                [*simple, "write(t)", *(f"{name}({one}, {two})" for name in names * 2)]
            )
        a, b, c = (self.goal(names, depth - 1) for _ in range(3))
        shapes = [f"({a}, {b})", f"({a}, {b})", f"({a} ; {b})", f"({a} ; {b})", f"({a} -> {b})"]
        return self.choice([*shapes, f"({a} -> {b} ; {c})", f"\\+ ({a})", f"call(({a}))", a])


if __name__ == "__main__":
    asked = [query for query, _ in recorded()]
    pairs = zip(asked, swi_answers(asked), strict=True)
    RECORDED.write_text("".join(f"?- {q}\n{answer}\n" for q, answer in pairs), encoding="utf-8")
