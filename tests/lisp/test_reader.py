"""The reader gives a form or a clear error, whatever it is fed, in little time and memory."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knn_hy.lisp.equality import equalp
from knn_hy.lisp.printer import lisp_repr
from knn_hy.lisp.reader import Reader
from knn_hy.lisp.values import String, Vector, intern, keyword, linked

FUZZER = r"""
import random, resource, sys
from knn_hy import InputError
from knn_hy.lisp.printer import lisp_repr
from knn_hy.lisp.reader import Reader
from knn_hy.shell.language import scan

sys.setrecursionlimit(5000)  # the prompt allows far more
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
pieces = r'''( ( ) ) . ' ` , ,@ " \ | ; #| |# #\ #( #' #: #2A #9999A #x #36r #1r #. # : a b: 1 -
    + / e d .5 1e999 0/0 nil é ٣'''.split() + [" ", " ", "\n", "\0", "\ud800"]
chance, forms = random.Random(1), 0
texts = ["".join(chance.choices(pieces, k=chance.randint(1, 12))) for _ in range(20_000)]
for text in texts + [start + piece * 60_000 for piece in pieces for start in ("", '("')]:
    scan(text[:2000])
    try:
        lisp_repr(Reader(text).read())
        forms += 1
    except InputError:
        pass
print(forms)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs limits on memory")
def test_fuzzed_text():
    assert 2000 < int(subprocess.check_output([sys.executable, "-c", FUZZER])) < 18_000


names = st.text(max_size=4).filter(lambda name: not set(name) & set("[]{}%"))
atoms = st.one_of(
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.fractions().filter(lambda ratio: ratio.denominator > 1),
    st.text().map(String),
    names.map(intern),
    names.map(keyword),
)
forms = st.recursive(atoms, lambda inner: st.lists(inner).map(linked) | st.lists(inner).map(Vector))


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(forms, st.integers(10, 80))
def test_what_is_printed_reads_back(form, width):
    again = Reader(lisp_repr(form, width)).read()
    assert equalp(again, form)
    assert lisp_repr(again) == lisp_repr(form)
