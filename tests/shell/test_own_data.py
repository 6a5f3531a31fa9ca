"""The [ml] features at the prompt."""

import pytest


@pytest.mark.parametrize(("rows", "file"), [("data", "wine.csv"), ("loans", "loandata.pl")])
def test_preloaded_rows_score_as_their_files_do(ask, rows, file):
    def score(source):
        return ask(f"(. (evaluate {source} :k 3 :metric 'manhattan) confusion)")

    assert score(rows) == score(f'"{file}"')
    assert "error" not in score(rows)


def test_the_labs_vote_through_the_classifier(ask):
    options = ':k 11 :metric "hamming" :weights "inverse_square"'
    printed = ask(f"(explain (without [4] loans) (get loans 3) {options})")
    assert "Votes: 2.361 for reject, 2.222 for approve" in printed


def test_the_articles_distance_as_a_metric_keeps_every_feature(ask):
    def correct(metric):
        return int(ask(f"(. (evaluate iris :k 1 :metric {metric}) correct)"))

    assert correct("distance") == correct('"euclidean"')


def test_a_data_set_gives_rows_for_the_port(ask):
    assert (
        ask('(setv d (load-dataset "iris.csv")) (classify (get d.rows 0) d.rows 3)') == '"setosa"'
    )


def test_nil_is_no_file_and_no_as_well(ask, tmp_path):
    (tmp_path / "sizes.csv").write_text("x,size\n" + "".join(f"{i % 7},{i}\n" for i in range(40)))
    call = f'(evaluate "{tmp_path}/sizes.csv" "size" :k 1 :plot nil'
    assert "RMSE" in ask(f"{call})")
    assert "Accuracy" in ask(f"{call} :regress nil)")
