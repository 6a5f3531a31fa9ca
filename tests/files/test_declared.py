"""What ARFF, Orange or a frame declares is not guessed again."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_equal

from knn_hy import InputError, KNNClassifier, evaluate, load_dataset, predict


@pytest.fixture
def arff(load):
    def arff(kind, rows, classes="{p,q}"):
        head = f"@relation r\n@attribute x numeric\n@attribute c {kind}\n@attribute k {classes}\n"
        return load(f"{head}@data\n{rows}", "a.arff")

    return arff


def test_arff_quotes_comments_and_lines(load):
    data = load(
        "% about\n@RELATION r\n@attribute 'net weight' numeric\n@attribute grade {1,2}\n"
        "@attribute kind{'it\\'s, 5%',\"b c\"}\n@data\n% first\n"
        "1.5, 1, 'it\\'s, 5%' % aside\n?\t2\t\"b c\"\n%\n",
        "a.arff",
    )
    assert data.y.tolist() == ["it's, 5%", "b c"]
    assert data.X["grade"].tolist() == ["1", "2"]
    assert_equal(data.X["net weight"].tolist(), [1.5, np.nan])
    assert data.lines.tolist() == [8, 9]


@pytest.mark.parametrize("values", ["NA,EU", "null,alt", "'?',b", "Mn,MN", "1.1,1.10", "01,1"])
def test_each_nominal_value_stands_for_itself(arff, values):
    one, other = values.split(",")
    data = arff(f"{{{values}}}", f"1,{one},{one}\n2,{other},{other}\n3,?,{one}\n", f"{{{values}}}")
    one = one.strip("'")
    assert_equal(data.X["c"].tolist(), [one, other, np.nan])
    assert data.y.tolist() == [one, other, one]


def test_an_arff_string_is_text_and_a_date_is_a_date(arff):
    assert arff("string", "1,'10001',p\n2,94110,q\n3,10001,q\n").X["c"][0] == "10001"
    data = arff('date "yyyyMMdd"', "1,20240131,p\n2,?,q\n")
    assert data.date_columns["c"][0] == pd.Timestamp("2024-01-31")


def test_sparse_arff_rows_leave_out_zeros_and_first_values(arff):
    data = arff("{a,'b c'}", "1,a,q\n{0 3.5, 1 'b c', 2 q}\n{}\n{0 ?}\n")
    assert_equal(data.X["x"].tolist(), [1, 3.5, 0, np.nan])
    assert (data.X["c"].tolist(), data.y.tolist()) == (["a", "b c", "a", "a"], list("qqpp"))


def test_arff_weights_are_used(arff):
    data = arff("{a,b}", "1,a,p,{5}\n2,a,q {0.5}\n{0 3, 2 q}, {2}\n4,a,q\n")
    assert (data.sample_weight.tolist(), data.y.tolist()) == ([5, 0.5, 2, 1], list("pqqq"))
    assert predict(data, [2, "a"], k=4).labels == ["p"]


def test_a_last_attribute_that_is_numeric_is_a_measurement(arff):
    assert arff("{a,b}", "1,a,0.5\n2,b,1.5\n3,b,0.5\n" * 4, "real").regress


def test_a_short_arff_row_is_named(arff):
    with pytest.raises(InputError, match="line 7 has 2 values, not 3"):
        arff("{a,b}", "1,a,p\n2,q\n")


@pytest.mark.parametrize("separator", "\t,")
def test_oranges_types_and_roles(load, separator):
    text = (
        "sort|zone|span|note|w\nd|discrete|c|c|c\nclass|||meta|weight\nNA|1|2.5|7|2\nEU|2|?|8|1\n"
    )
    data = load(text.replace("|", separator), "a.tab")
    assert (data.y.tolist(), data.X["zone"].tolist()) == (["NA", "EU"], ["1", "2"])
    assert (data.features, data.lines.tolist()) == (["zone", "span"], [4, 5])
    assert data.sample_weight.tolist() == [2, 1]


def test_oranges_header_of_one_row(load, save):
    data = load("C#x,mS#name,cD#kind,D#code,z\n0.5,n0,a,0,3\n1.5,n1,b,1,2\n")
    assert (data.label, data.features, data.categorical) == ("kind", ["x", "code", "z"], {"code"})
    for header in ("x,code,z", "C#x,D#code,z"):
        assert predict(data, save(f"{header}\n1.5,1,2\n", "new.csv"), k=1).labels == ["b"]
    assert load("C#years,x,class\n1,2,a\n3,1,b\n").features == ["C#years", "x"]


def test_letters_that_are_also_oranges_types_are_data(load):
    assert len(load("a\tb\tclass\nc\td\tc\nc\tm\ti\nd\td\tc\n", "a.tab")) == 3


FRAME = pd.DataFrame(
    {
        "x": np.arange(24) / 2,
        "grade": pd.Categorical([10, 20, 30] * 8),
        "zip": ["10001", "10001", "94110", "94110"] * 6,
        "region": ["NA", "EU", "EU"] * 8,
        "class": [True, False] * 12,
    }
)


@pytest.mark.parametrize("convert", [pd.DataFrame, pa.Table.from_pandas])
def test_a_frames_types_stand(convert):
    data = load_dataset(convert(FRAME))
    assert data.categorical == {"grade", "zip", "region"}
    assert data.X.to_dict("list") == FRAME.drop(columns="class").to_dict("list")
    assert (data.y.dtype, data.y.tolist()) == (bool, FRAME["class"].tolist())


def test_amounts_that_a_question_mark_has_made_text_are_numbers():
    data = load_dataset(FRAME.assign(x=["?", *map(str, FRAME["x"][1:])]))
    assert_equal(data.X["x"].tolist(), [np.nan, *FRAME["x"][1:]])


def test_so_are_a_few_grades_but_not_codes():
    data = load_dataset(FRAME.assign(grade=["?", "1", "2"] * 8, zip=["?", "01", "02"] * 8))
    assert data.categorical == {"zip", "region"}


def test_labels_of_other_types_are_their_text():
    frame = FRAME.assign(**{"class": pd.cut(FRAME["x"], [-1, 5, 12])})
    assert set(load_dataset(frame).y) == {"(-1, 5]", "(5, 12]"}
    assert evaluate(frame, test=frame, k=1).accuracy == 1


def test_a_polars_frame_is_read_by_rows():
    frame = FRAME.drop(columns="grade")
    theirs, ours = evaluate(pl.from_pandas(frame), k=3), evaluate(frame, k=3)
    assert (theirs.rows, theirs.predictions) == (24, ours.predictions)


def test_a_model_of_a_file_reads_pandas_reading_of_it(save):
    rows = (
        f"{n % 3 == 0},{['1', '2', '3+'][n % 4 % 3]},{'ab'[n % 3 == 0 and n % 4 % 3 < 2]}\n"
        for n in range(36)
    )
    path = save("alone,doors,class\n" + "".join(rows))
    data = load_dataset(path)
    model = KNNClassifier(1).fit(data.X, data.y)
    assert model.predict(pd.read_csv(path)).tolist() == data.y.tolist()
    assert (
        model.predict([[True, 2], [True, 1]]).tolist()
        == model.predict([["True", "2"], ["True", "1"]]).tolist()
    )


def test_a_frame_of_nothing_but_text_has_its_numbers_read(save):
    rows = (
        f"{50 + 7 * n},{n % 3 * 2},{n % 4}.5,{41000 + n % 21 * 50},{n % 2}\n" for n in range(30)
    )
    path = save("hp,cyl,wt,pay,class\n" + "".join(rows))
    data = load_dataset(pd.read_csv(path, dtype=str))
    pd.testing.assert_frame_equal(data.X, load_dataset(path).X)
    assert data.y.tolist()[:2] == ["0", "1"]
    assert load_dataset(FRAME.astype(str)).categorical == {"zip", "region"}


def test_digits_are_never_free_text():
    digits = [n % 22 for n in range(24)]
    data = load_dataset(FRAME.assign(x=[*map(str, digits)], zip=[f"{n:05}" for n in digits]))
    assert (data.X["x"].tolist(), data.X["zip"][1]) == (digits, "00001")
