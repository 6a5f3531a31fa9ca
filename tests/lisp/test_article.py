"""The article's Common Lisp as typed, held to SBCL."""

from pathlib import Path

from oracles import article_forms, forms_in, knn_hy_command, sbcl, squeezed

VARIATIONS = forms_in((Path(__file__).parent / "variations.lisp").read_text())


def without_notes(text):
    return squeezed("\n".join(line for line in text.split("\n") if not line.startswith(";")))


def test_the_whole_article_piped_in_prints_what_sbcl_prints(shared, tmp_path):
    forms = article_forms(shared)
    assert len(forms) == 15
    expected = " ".join(sbcl(forms, tmp_path))
    (tmp_path / "wine.csv").unlink()
    done = knn_hy_command(input="\n".join(forms), cwd=tmp_path)
    assert (squeezed(done.stdout), done.stderr, done.returncode) == (expected, "", 0)


def test_its_examples_run_on_the_preloaded_port(shared, tmp_path, ask):
    forms = article_forms(shared)
    examples = [
        (form, printed)
        for form, printed in zip(forms, sbcl(forms, tmp_path), strict=True)
        if not form.startswith("(def")
    ]
    assert [(form, squeezed(ask(form))) for form, _ in examples] == examples


def test_pasting_it_with_another_sample_size_acts_as_a_fresh_lisp(shared, tmp_path, ask):
    forms = [form.replace("45", "30").upper() for form in article_forms(shared)]
    forms = [form.replace("WINE.CSV", "wine.csv") for form in forms]
    ask("(random 1000)")
    assert [squeezed(ask(form)) for form in forms] == sbcl(forms, tmp_path)


def test_variations_print_what_sbcl_prints(shared, tmp_path, ask):
    definitions = [form for form in article_forms(shared) if form.startswith("(def")]
    expected = sbcl(definitions + VARIATIONS, tmp_path)[len(definitions) :]
    ours = [without_notes(ask(form)) for form in VARIATIONS]
    different = [row for row in zip(VARIATIONS, ours, expected, strict=True) if row[1] != row[2]]
    assert not different, "\n".join(map(str, different))


def test_a_local_wine_file_comes_before_the_bundled_one(ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ask('(length (read-data "wine.csv"))') == "178"
    (tmp_path / "wine.csv").write_text("1,2,a\n")
    assert ask('(read-data "wine.csv")') == "#(#(1 2 a))"
