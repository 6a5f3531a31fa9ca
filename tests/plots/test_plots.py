"""What the pictures show, read back from their Axes and files."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import load_wine
from sklearn.metrics import confusion_matrix

from knn_hy import KNNClassifier, KNNClassifierCV, plot_confusion, plot_errors, plot_regions
from knn_hy.errors import InputError

WINE, CULTIVARS = load_wine(return_X_y=True, as_frame=True)
TWO = ["alcohol", "flavanoids"]
AWKWARD = ["$5 to $10", r"$\frac{$", "_hidden", "<b>&猫"]


@pytest.fixture
def ax():
    return Figure().add_subplot()


def texts(artists):
    return [artist.get_text() for artist in artists]


def svg_texts(path):
    return {node.text for node in ElementTree.parse(path).iter() if node.tag.endswith("text")}


def marked(ax):
    """The places of the neighbours and of the query."""
    rings, star = ax.collections[-2:]
    return rings.get_offsets().tolist(), star.get_offsets().tolist()[0]


def test_confusion_is_scikit_learns_table(ax):
    true, predicted = "bbbaaccc", "babaacdc"
    assert plot_confusion([(pair, 1) for pair in zip(true, predicted, strict=True)], ax) is ax
    expected = confusion_matrix(list(true), list(predicted))
    assert {text.get_position()[::-1]: int(text.get_text()) for text in ax.texts} == {
        place: count for place, count in np.ndenumerate(expected) if count
    }
    assert np.allclose(ax.images[0].get_array()[:3], expected[:3] / [[2], [3], [3]])
    assert texts(ax.get_xticklabels()) == texts(ax.get_yticklabels()) == list("abcd")
    assert ax.get_title() == "6 of 8 correct (75.0%)"


def test_many_classes_stay_legible(ax):
    plot_confusion({(label, label): 5 for label in range(300)}, ax)
    assert not ax.texts and len(ax.get_xticklabels()) <= 40


def test_errors_mark_the_lowest_or_the_chosen_k(ax):
    curve, mark = plot_errors({3: 0.1, 1: 0.2, 5: 0.1}, ax).lines
    assert curve.get_xydata().tolist() == [[1, 0.2], [3, 0.1], [5, 0.1]]
    assert mark.get_xydata().tolist() == [[3, 0.1]]
    tuned = KNNClassifierCV().fit(WINE, CULTIVARS)
    assert plot_errors(tuned, ax).lines[-1].get_xdata() == [tuned.best_params_["n_neighbors"]]


def test_each_region_has_the_colour_of_the_class_that_wins_there(ax):
    X = pd.DataFrame({"across": [0, 10, 0], "up": [0, 0, 10]})
    plot_regions(X, ["a", "b", "c"], ["across", "up"], model=KNNClassifier(1), ax=ax)
    pixels = ax.images[0].get_array()
    (dots,) = ax.collections
    corners = -(dots.get_offsets()[:, ::-1] > 5).astype(int)
    assert np.allclose(pixels[tuple(corners.T)], 0.75 + dots.get_facecolor()[:, :3] / 4)
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.images[0].origin) == ("across", "up", "lower")


def test_no_class_is_painted_over_another(ax):
    plot_regions(WINE, CULTIVARS, TWO, ax=ax)
    (dots,) = ax.collections
    colours = [*map(tuple, dots.get_facecolor())]
    shapes = [path.vertices.tobytes() for path in dots.get_paths()]
    assert len({*colours[-20:]}) == len({*shapes}) == len({*zip(colours, shapes, strict=True)}) == 3


@pytest.mark.parametrize("query", [[13, 2], {"flavanoids": 2, "alcohol": 13}, np.array([[13, 2]])])
def test_a_query_of_two_values_has_its_neighbours_in_the_plane(query, ax):
    plot_regions(WINE, CULTIVARS, [0, "flavanoids"], query, ax=ax)
    rows = KNNClassifier().fit(WINE[TWO], CULTIVARS).kneighbors([[13, 2]])[1][0]
    assert marked(ax) == (WINE[TWO].to_numpy()[rows].tolist(), [13, 2])


@pytest.mark.parametrize("query", [WINE.iloc[[70], ::-1], WINE.iloc[70], WINE.iloc[70].tolist()])
@pytest.mark.parametrize("model", [KNNClassifier(column_weights={"hue": 3}), KNNClassifierCV()])
def test_a_whole_query_has_the_neighbours_that_explain_gives(query, model, ax):
    model.fit(WINE, CULTIVARS)
    plot_regions(WINE, CULTIVARS, TWO, query, model, ax)
    rows = [neighbor.row for neighbor in model.explain(WINE[70:71])[0].neighbors]
    assert marked(ax) == (WINE[TWO].to_numpy()[rows].tolist(), WINE[TWO].iloc[70].tolist())


def test_categories_gaps_and_an_unseen_value(ax):
    X = pd.DataFrame({"kind": pd.Categorical(["b", None, "a", "b"]), "size": [1, 2, np.nan, 6]})
    plot_regions(X, [1, 2, 1, 2], ["kind", "size"], ["c", None], ax=ax)
    assert texts(ax.get_xticklabels()) == ["(never seen)", "a", "b", "(missing)"]
    assert marked(ax)[1] == [0, 3]
    places = sorted(ax.collections[0].get_offsets().round().tolist())
    assert places == [[1, 3], [2, 1], [2, 6], [3, 2]]


@pytest.mark.filterwarnings("error::UserWarning")
def test_users_text_stays_text(tmp_path):
    file = tmp_path / "picture.svg"
    plot_confusion({(label, label): 1 for label in [*AWKWARD, "\x1b"]}, file=file)
    assert svg_texts(file) >= {*AWKWARD, r"\x1b"}
    X = pd.DataFrame({"$a$": [1, 2, 3, 4], "$b$": ["$c$", "$d$"] * 2})
    plot_regions(X, AWKWARD, [0, 1], file=file)
    assert svg_texts(file) >= {*AWKWARD, "$a$", "$b$", "$c$"}


def test_works_with_no_display(tmp_path):
    script = "import knn_hy; knn_hy.plot_errors({1: 0.5}); knn_hy.plot_errors({1: 0}, file='a.PNG')"
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("plot", "arguments", "message"),
    [
        (plot_confusion, [[]], "count above 0"),
        (plot_confusion, [[1, 2]], "list of"),
        (plot_confusion, [{(n, n): 1 for n in range(1001)}], "limit is 1,000"),
        (plot_errors, [{}], "no errors"),
        (plot_errors, [{1: "low"}], "k: error"),
        (plot_errors, [KNNClassifierCV()], "fitted"),
        (plot_regions, [WINE, CULTIVARS, ["hue", "taste"]], "no column 'taste'"),
        (plot_regions, [WINE, CULTIVARS, ["alcohol", 0]], "two different"),
        (plot_regions, [WINE, CULTIVARS, "hue"], "two different"),
        (plot_regions, [WINE, range(178), TWO], "limit is 56"),
        (plot_regions, [WINE, CULTIVARS, TWO, [1, 2, 3]], "2 or 13 values"),
        (plot_regions, [WINE, CULTIVARS, TWO, {"alcohol": 1}], "flavanoids"),
        (plot_regions, [WINE, CULTIVARS, TWO, WINE], "one row"),
        (plot_regions, [WINE, CULTIVARS, TWO, None, 5], "model must be"),
    ],
)
def test_bad_input_is_named_and_leaves_the_file_alone(plot, arguments, message, tmp_path):
    file = tmp_path / "picture.png"
    file.write_text("earlier")
    with pytest.raises(InputError, match=message):
        plot(*arguments, file=file)
    assert file.read_text() == "earlier"


def test_other_formats_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png or \.svg"):
        plot_errors({1: 0.5}, file=tmp_path / "data.csv")
    assert not list(tmp_path.iterdir())
