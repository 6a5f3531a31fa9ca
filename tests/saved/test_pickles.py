"""A pickle holds plain state, and those of 0.1.0 give the answers that they gave."""

import gzip
import json
import pickle
import pickletools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import knn_hy
from knn_hy import InputError, KNNClassifier, KNNClassifierCV, fit

STORED = Path(__file__).parent / "stored"
OLD = pickle.loads(gzip.decompress((STORED / "0.1.0.pickle.gz").read_bytes()))
X = pd.DataFrame({"size": [1.0, 2, None, 8, 9, 7], "colour": ["red", "red", None, *"bbb"]})
y = [1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize("name", OLD)
def test_a_pickle_of_0_1_0_gives_the_same_answers(name):
    case = OLD[name]
    migrated, queries = pickle.loads(case["pickle"]), case["queries"]
    for model in (migrated, pickle.loads(pickle.dumps(migrated))):
        assert model.predict(queries).tolist() == case["labels"]
        np.testing.assert_allclose(model.predict_proba(queries), case["shares"], atol=1e-9)
        np.testing.assert_allclose(model.kneighbors(queries)[0], case["distances"], atol=1e-9)
    assert clone(migrated).get_params() == migrated.get_params()


@pytest.mark.parametrize("name", ["classifier", "regressor"])
def test_what_was_stored_in_format_1_gives_the_same_answers(name, tmp_path):
    case = pickle.loads(gzip.decompress((STORED / "format-1.pickle.gz").read_bytes()))[name]
    (tmp_path / "a.knn").write_bytes(case["file"])
    for model in (knn_hy.load_model(tmp_path / "a.knn"), *map(pickle.loads, case["pickles"])):
        assert model.predict(case["queries"]).tolist() == pytest.approx(case["answers"])


def test_its_rows_come_back_unscaled_and_with_their_missing_values():
    rows = pickle.loads(OLD["defaults"]["pickle"]).model.examples.rows
    alcohol = [np.nan if at % 7 == 0 else row[0] for at, row in enumerate(knn_hy.wine())]
    np.testing.assert_equal(rows[:, 0], alcohol[::3])


@pytest.mark.parametrize("name", ["plain", "learnt", "tuned"])
def test_the_stored_samples(shared, name):
    folder = shared / "stored"
    model = pickle.loads((folder / f"{name}.pickle").read_bytes())
    queries, answers = (
        pd.read_csv(folder / "queries.csv"),
        json.loads((folder / "answers.json").read_text())[name],
    )
    assert model.predict(queries).tolist() == answers["labels"]
    np.testing.assert_allclose(model.predict_proba(queries), answers["shares"], atol=1e-6)


@pytest.mark.parametrize(
    "train",
    [
        KNNClassifier(3, learn="discriminant").fit,
        KNNClassifierCV().fit,
        lambda X, y: fit(X.assign(label=y), k=3),
    ],
)
def test_a_pickle_names_none_of_the_models_insides(train):
    model = train(X, y)
    data = pickle.dumps(model, protocol=2)
    names = {name for code, name, _ in pickletools.genops(data) if code.name == "GLOBAL"}
    assert {name for name in names if name.startswith("knn_hy")} <= {
        "knn_hy.ml.estimators.classifier KNNClassifier",
        "knn_hy.ml.estimators.tuned KNNClassifierCV",
        "knn_hy.ml.saved.fitted fitted_from",
        "knn_hy.ml.saved.state model_from",
    }
    np.testing.assert_equal(pickle.loads(data).predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("model", [KNNClassifier(3), KNNClassifierCV()])
def test_a_refit_that_fails_changes_nothing(model):
    before = model.fit(X, y).predict(X).tolist()
    with pytest.raises(InputError, match="infinity"):
        model.fit(X.assign(size=np.inf), list("abcdef"))
    assert model.predict(X).tolist() == before
