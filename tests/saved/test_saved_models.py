"""A model that is trained once answers as its training file would."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from oracles import ROOT

from knn_hy import InputError, KNNClassifier, evaluate, fit, load_model, predict, tune
from knn_hy.cli import main

MEMBER = "knn-hy-model.json"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    return lambda words: (main(words.split()), *capsys.readouterr())


@pytest.mark.parametrize(
    "options", ["", "-k 4 --learn discriminant --column-weights mass=2 --missing ?,170"]
)
def test_each_command_answers_as_from_the_training_file(run, monkeypatch, options):
    commands = [
        "predict {} basket.csv --probabilities",
        "explain {} 170,6.9,GREEN",
        "evaluate {} --test fruit.csv --json",
    ]
    expected = [run(f"{command.format('fruit.csv')} {options}") for command in commands]
    assert [status for status, *_ in expected] == [0, 0, 0]
    assert run(f"fit fruit.csv -o model {options}")[:2] == (0, "")
    monkeypatch.setattr("knn_hy.ml.commands.training.choose_settings", None)
    assert [run(command.format("model")) for command in commands] == expected


@pytest.mark.parametrize("options", [{"label": "mass"}, {"group": "colour", "time": "id"}])
def test_a_measurement_groups_and_times_are_saved_too(options):
    model = fit("fruit.csv", **options, output="a.knn")
    saved = load_model("a.knn")
    for part in ("rows", "targets", "groups", "times"):
        np.testing.assert_equal(*(getattr(each.model.examples, part) for each in (model, saved)))
    assert predict(saved, "fruit.csv").as_csv() == predict(model, "fruit.csv").as_csv()


def test_saving_again_gives_the_same_bytes():
    fit("fruit.csv", k=3).save("a.knn")
    load_model("a.knn").save("b.knn")
    assert Path("a.knn").read_bytes() == Path("b.knn").read_bytes()


def test_predict_takes_any_fitted_model():
    frame = pd.read_csv("fruit.csv", na_values="?").replace("Green", "green")
    estimator = KNNClassifier(3).fit(frame[["mass", "width", "colour"]], frame["kind"])
    estimator.save("a.knn")
    expected = predict("fruit.csv", "basket.csv", k=3)
    for model in (fit("fruit.csv", k=3), estimator, load_model("a.knn"), "a.knn"):
        assert predict(model, "basket.csv").as_csv() == expected.as_csv()
    assert load_model("a.knn").predict("basket.csv").tolist() == expected.labels
    assert evaluate(estimator, "kind", test="fruit.csv").rows == 48
    assert (
        predict(tune("fruit.csv").model, "basket.csv").shares
        == predict("fruit.csv", "basket.csv").shares
    )


def test_weights_are_saved():
    KNNClassifier(2).fit([[0], [1]], ["a", "b"], sample_weight=[0.5, 1.5]).save("a.knn")
    assert load_model("a.knn").predict_proba([[0]]).tolist() == [[0.25, 0.75]]


@pytest.mark.parametrize("labels", [[True, False], [2**60, 3], ["1", 1], [0.5, 1.5], ["é", "\0"]])
def test_labels_keep_their_type(labels):
    KNNClassifier(1).fit([[0], [1]], pd.Series(labels, dtype=object)).save("a.knn")
    assert repr(load_model("a.knn").predict([[0], [1]]).tolist()) == repr(labels)


@pytest.mark.parametrize(
    ("model", "labels", "message"),
    [
        (KNNClassifier(1, metric=np.dot), [1, 2], "no code"),
        (KNNClassifier(1), [(1,), (2,)], "labels"),
    ],
)
def test_what_a_file_cannot_hold_is_refused_and_nothing_is_written(model, labels, message):
    with pytest.raises(InputError, match=message):
        model.fit([[0], [1]], labels).save("a.knn")
    assert not [*Path().glob("*.knn"), *Path().glob(".*")]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("predict a.knn basket.csv -k 1", "to fit"),
        ("predict a.knn basket.csv --ignore mass", "give ignore to fit"),
        ("predict a.knn basket.csv --label colour", "give label to fit"),
        ("predict a.knn basket.csv -o a.knn", "is an input"),
        ("predict fruit.csv a.knn -k 1", "is a saved model"),
        ("predict absent.knn basket.csv", "No such file"),
        ("evaluate a.knn", "--test"),
        ("tune a.knn", "fitted already"),
        ("fit a.knn -o b.knn", "fitted already"),
        ("fit fruit.csv", "-o"),
        ("fit fruit.csv -o b.csv", "the output is a model"),
    ],
)
def test_misuse_is_named(run, command, message):
    fit("fruit.csv", k=3, output="a.knn")
    status, out, err = run(command)
    assert (status, out) == (1, "")
    assert message in err.splitlines()[-1]


def test_a_file_that_is_cut_short_or_altered_is_refused_or_unharmed():
    model = fit("fruit.csv", k=3, output="a.knn")
    data, expected = Path("a.knn").read_bytes(), model.predict_proba("basket.csv")
    for at in range(0, len(data), 41):
        Path("b.knn").write_bytes(data[:at])
        with pytest.raises(InputError, match="knn: it is damaged"):
            load_model("b.knn")
        Path("b.knn").write_bytes(data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :])
        try:
            altered = load_model("b.knn")
        except InputError as error:
            assert "damaged" in str(error)
        else:
            np.testing.assert_equal(altered.predict_proba("basket.csv"), expected)


def array(values):
    stream = io.BytesIO()
    np.save(stream, values, allow_pickle=True)
    return stream.getvalue()


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


@pytest.mark.parametrize(
    ("member", "content", "message"),
    [
        (MEMBER, json.dumps({"version": 2}), "format 2.*upgrade"),
        (MEMBER, "[]", "damaged"),
        ("arrays/rows.npy", array([Trap()]), "damaged"),
        ("arrays/rows.npy", array(np.full((48, 3), 7.0)), "do not fit"),
        ("arrays/targets.npy", array(np.full(48, 3)), "do not fit"),
    ],
    ids=range(5),
)
def test_a_newer_or_forged_file_is_refused_and_never_run(member, content, message):
    fit("fruit.csv", k=3, output="a.knn")
    with zipfile.ZipFile("a.knn") as old, zipfile.ZipFile("b.knn", "w") as new:
        for name in old.namelist():
            new.writestr(name, content if name == member else old.read(name))
    with pytest.raises(InputError, match=message):
        load_model("b.knn")
    assert not Path("sprung").exists()
