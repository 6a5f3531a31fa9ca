"""Our parsers give a result or a clear error, whatever they are fed."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

import knn_hy
from knn_hy import InputError
from knn_hy.api.facts import parse_examples
from knn_hy.shell import syntax
from knn_hy.study.copy import definitions_in
from knn_hy.study.steps import code_lines

quick = settings(derandomize=True, deadline=None, max_examples=300, database=None)


def made_of(pieces):
    piece = st.sampled_from([*pieces.split(), " ", "\n", "\r", "\0"]) | st.text(max_size=2)
    return st.lists(piece, max_size=40).map("".join)


@quick
@given(made_of("example( example(1,a,[b=c]). 1 -2.5e3 a , [ ] ) = . ' \" % /* */ :- \\ 0'"))
def test_prolog_facts(text):
    with suppress(InputError):
        assert all(fact.attributes for fact in parse_examples(text, "fuzz"))


@quick
@given(text=made_of('1 , , , .5 - e d 999 " a nan 1,2,a'))
def test_read_data(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_text(text, encoding="utf-8")
    try:
        rows = knn_hy.read_data(path)
    except InputError:
        return
    assert knn_hy.classify(rows[0], rows, 1) in [row[-1] for row in rows]


@quick
@given(made_of('(defun&nbsp;classify( ( ) ) " ; #| #\\ #[ <pre> </pre> <br < &lt; &# 9 \x1b'))
def test_the_articles_extraction(text):
    for form in definitions_in(text).values():
        assert form.lower().startswith("(defun")
        assert "\x1b" not in form


@quick
@given(made_of("( ) [ ] \" \\ ; #| |# #\\ #[ ' #' ~@ f 1.5 :k defn"))
def test_scanning_loses_no_text(text):
    assert "".join(token.text for token in syntax.tokens(text)) == text
    assert len(code_lines(text)) == text.count("\n") + 1
    assert syntax.indentation(text) >= 0
