"""Our Lisp prints what SBCL prints.

To record its output afresh: PYTHONPATH=tests python tests/lisp/test_against_sbcl.py
"""

import tempfile
from pathlib import Path

import pytest
import random_programs
from oracles import forms_in, sbcl, sbcl_transcript, squeezed

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.lisp"))


def lines(text):
    return [line.rstrip() for line in text.strip().split("\n") if line.strip()]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_a_program_prints_what_sbcl_printed(program, ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recorded = program.with_suffix(".out").read_text(encoding="utf-8")
    assert squeezed(ask(program.read_text(encoding="utf-8"))) == squeezed(recorded)


@pytest.mark.parametrize("seed", [1, 2])
def test_random_programs(seed, ask, tmp_path):
    forms = [*forms_in(random_programs.PRELUDE), *random_programs.programs(seed, 250)]
    # Its interpreter, since its compiler takes ten times as long over these.
    expected = sbcl(["(setf sb-ext:*evaluator-mode* :interpret)", *forms], tmp_path)[1:]
    assert len(set(expected)) > 100
    rows = zip(forms, map(squeezed, map(ask, forms)), expected, strict=True)
    assert [row for row in rows if row[1] != row[2]] == []


if __name__ == "__main__":
    for path in PROGRAMS:
        with tempfile.TemporaryDirectory() as folder:
            # The prompt's generator stands where the article's does once `train` is drawn.
            printed = sbcl_transcript(
                path.read_text(), Path(folder), "(dotimes (i 45) (random 178))"
            )
        path.with_suffix(".out").write_text("\n".join(lines(printed.replace("@@@", ""))) + "\n")
