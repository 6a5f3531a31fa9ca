"""Whatever our Prolog accepts, it prints what SWI-Prolog's toplevel prints."""

import re
import shutil

import pytest
from prolog.swi import HERE, Generator, kind_of, recorded, swi_answers

needs_swi = pytest.mark.skipif(not shutil.which("swipl"), reason="needs SWI-Prolog")


def differences(ask, exchanges):
    def ours(query):
        return re.sub("^error: .*", lambda error: kind_of(error[0]), ask(query), flags=re.M)

    return [(query, got, theirs) for query, theirs in exchanges if (got := ours(query)) != theirs]


def test_the_recorded_answers(ask, monkeypatch):
    monkeypatch.chdir(HERE)
    assert len(recorded()) > 150
    assert differences(ask, recorded()) == []


@needs_swi
def test_seeded_terms_sums_and_programs(ask):
    queries = Generator(1).queries(150)
    assert differences(ask, zip(queries, swi_answers(queries), strict=True)) == []
