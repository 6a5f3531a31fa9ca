"""What the columns hold, which is the label, and which are left out."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import knn_hy
from knn_hy.errors import InputError
from knn_hy.ml.files import load_dataset

ROWS = 40
random = np.random.default_rng(0)
SIZE = random.normal(size=ROWS).round(3)


def cycle(*values):
    return [values[row % len(values)] for row in range(ROWS)]


@pytest.fixture
def table(load):
    def table(columns, has_header=True, **options):
        return load(pd.DataFrame(columns).to_csv(index=False, header=has_header), **options)

    return table


@pytest.fixture
def column(table):
    return lambda cells, **options: table({"x": cells, "class": cycle("a", "b")}, **options)


@pytest.mark.parametrize("mark", ["", "?", "NA", " n/a ", "NaN", "#DIV/0!", "-", "None"])
def test_missing_values_among_numbers(column, mark):
    data = column([mark, *SIZE[1:]])
    np.testing.assert_equal(data.X["x"].to_numpy(), [np.nan, *SIZE[1:]])
    assert len(data.notes) == 1


def test_numbers_are_the_floats_that_python_reads(column):
    texts = cycle("0.00000000000000001234", "0.1234567890123456789", "123456.78901234567")
    assert column(texts).X["x"].tolist() == list(map(float, texts))


def test_none_is_a_category(column):
    assert set(column(cycle("None", "Mild", "-")).X["x"]) == {"None", "Mild", "-"}


def test_the_marks_of_a_missing_value_can_be_replaced(column):
    assert set(column(cycle("NA", "EU"), missing=()).X["x"]) == {"NA", "EU"}
    assert column(cycle(1, -999), missing=-999).X["x"].isna().sum() == ROWS / 2


@pytest.mark.parametrize("numbers", [SIZE, cycle(0, 1)])
def test_a_stray_word_is_reported_and_the_column_stays_numeric(column, numbers):
    data = column([*numbers[:5], "ten", *numbers[6:]])
    assert data.X["x"].dtype == float
    assert '"ten" on line 7' in data.notes[-1]


def test_a_recurring_word_among_few_numbers_is_a_level(column):
    data = column(cycle("0", "1", "2", "2.0", "3+"))
    assert set(data.X["x"]) == {"0", "1", "2", "3+"}
    assert any('"3+" on line 6' in note for note in data.notes)


@pytest.mark.parametrize(
    "levels",
    [
        ["1. Never Married", "2. Married", "3. Widowed"],
        ["1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 16))],
        ["1a", "2b", "3c"],
    ],
)
def test_numbered_words_are_plain_categories(column, levels):
    data = column(cycle(*levels))
    assert (set(data.X["x"]), data.notes[1:]) == (set(levels), [])


def test_another_unit_is_not_taken_for_the_usual_one(column):
    data = column(["2 kg", *(f"{row} g" for row in range(1, ROWS))])
    assert np.isnan(data.X["x"][0])
    assert '"2 kg" on line 2' in data.notes[-1]


def test_an_ambiguous_number_stops_the_run(load):
    text = "x;class\n1.065;a\n735;b\n"
    with pytest.raises(InputError, match=r'"1.065" on line 2 could be 1.065 or 1065.*--decimal'):
        load(text)
    assert load(text, decimal=",").X["x"].tolist() == [1065, 735]
    assert load(text, decimal=".").X["x"].tolist() == [1.065, 735]


def test_spellings_are_merged_and_reported(column):
    data = column(cycle("Café", "Café", "CAFÉ ", "Cafe\u0301", "tea"))
    assert set(data.X["x"]) == {"Café", "tea"}
    assert '"CAFÉ " as "Café"' in data.notes[-1]


def test_case_that_matters(column):
    assert set(column(cycle("a", "A", "b")).X["x"]) == {"a", "A", "b"}
    assert set(column(cycle("Co", "CO"), keep_case=True).X["x"]) == {"Co", "CO"}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["1", "2.0"], [1, 2]),
        (["007", "7"], ["007", "7"]),
        (["+", "-"], ["+", "-"]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
    ],
)
def test_labels_keep_their_meaning(table, labels, expected):
    assert table({"x": SIZE, "class": cycle(*labels)}).y.tolist()[:2] == expected


def test_rows_with_no_label_are_counted_and_left_out(table):
    data = table({"x": SIZE, "kind": ["", "?", *cycle(1, 2)[2:]]})
    assert (len(data), data.lines[0], data.y.dtype) == (ROWS - 2, 4, "int64")
    assert data.notes[-1] == "Left out 2 rows with no label: line 2, 3."


TWO, THREE = cycle("p", "q"), cycle("u", "v", "w")


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"Target": TWO, "x": SIZE, "z": THREE}, "Target"),
        ({"sex": TWO, "x": SIZE, "sick": cycle(0, 0, 1)}, "sick"),
        ({"x": SIZE, "y": cycle(1, 2, 3), "z": TWO}, "z"),
        ({"x": SIZE, "z": TWO, "notes": [f"seen on day {n}" for n in range(ROWS)]}, "z"),
        ({"x": SIZE, "z": TWO, "Remarks": cycle("", "", "", "ok", "", "wet")}, "z"),
        ({"x": SIZE, "z": TWO, "Comments": cycle("")}, "z"),
        ({"x": SIZE, "kind": TWO, "status": cycle("checked")}, "kind"),
        ({"diagnosis": TWO, "x": SIZE}, "diagnosis"),
    ],
)
def test_the_label_is_named_like_one_or_last(table, columns, label):
    assert table(columns).label == label


@pytest.mark.parametrize(
    ("columns", "likely"),
    [
        ({"a": TWO, "x": SIZE}, "a"),
        ({"a": cycle(1, 2), "x": random.integers(0, 900, ROWS)}, "a"),
        ({"a": TWO, "x": SIZE, "year": cycle(2019, 2020, 2021)}, "a, year"),
        ({"x": SIZE, "churn": TWO, "port": THREE}, "churn, port"),
        ({"class": THREE, "survived": TWO, "x": SIZE}, "class, survived"),
        ({"a": TWO, "x": SIZE, "b": cycle("y", "n", "")}, "a, b"),
        ({"a": TWO, "b": THREE, "c": THREE, "d": THREE}, "a, d"),
        ({"a": TWO, "q1": cycle(1, 2, 3), "q2": cycle(1, 2)}, "a, q2"),
        ({"type": TWO, "b": THREE, "c": cycle(*"ghijk"), "place": cycle(*"mno")}, "type, place"),
        ({"a": THREE, "x": cycle(1.5, 5.5, 9.5) + SIZE / 9, "b": cycle(*"mmnno")}, "a, b"),
    ],
)
def test_a_doubtful_label_stops_the_run(table, columns, likely):
    with pytest.raises(InputError, match=f"Likely: {likely}.*--label"):
        table(columns)


@pytest.mark.parametrize(("cells", "cause"), [("?", "is empty"), ("elm", "has only one class")])
def test_a_last_column_that_cannot_be_the_label_is_not_passed_over(table, cells, cause):
    with pytest.raises(InputError, match=f"kind, {cause}.*--label"):
        table({"x": SIZE, "shade": TWO, "kind": cycle(cells)})


def test_many_numbered_classes_are_suggested_and_are_no_measurement(table):
    columns = {"a": np.repeat(range(1, 31), 4), "b": [1, 2, 3, 4] * 30, "x": np.arange(120) / 7}
    with pytest.raises(InputError, match="Likely: column1, column2"):
        table(columns, has_header=False)
    assert not table(columns, label="a").regress


@pytest.mark.parametrize(
    ("cells", "regress", "is_measured"),
    [
        (SIZE, None, True),
        (random.integers(50, 900, ROWS) * 1000, None, True),
        (cycle(3, 5, 8), None, False),
        (cycle(3, 5, 8), True, True),
        (SIZE, False, False),
    ],
)
def test_a_label_that_is_a_measurement(table, cells, regress, is_measured):
    data = table({"price": cells, "x": THREE}, label="price", regress=regress)
    assert data.regress == is_measured == (data.y.dtype == float)


@pytest.mark.parametrize(
    ("name", "cells", "is_measured", "is_in_doubt"),
    [
        ("fare", np.arange(400) % 16 * 50 + 0.99, True, False),
        ("score", np.arange(400) % 31, True, False),
        ("visits", np.random.default_rng(1).poisson(3, 400), True, False),
        ("quality", np.random.default_rng(1).binomial(5, 0.5, 400) + 3, False, True),
        ("writer", np.arange(400) % 10, False, True),
        ("class", np.random.default_rng(1).poisson(3, 400), False, False),
        ("version", ["1.1", "1.2", "2.1", "2.2"] * 100, False, False),
        ("release", ["1.1", "1.10", "1.2", "2.1"] * 100, False, False),
    ],
)
def test_amounts_that_recur_are_told_from_classes(table, name, cells, is_measured, is_in_doubt):
    data = table({"x": [*SIZE] * 10, name: cells}, label=name)
    assert (data.regress, "--regress" in data.notes[-1]) == (is_measured, is_in_doubt)


def test_many_codes_are_classes_under_a_name_that_says_so(table):
    codes = {"x": [*SIZE] * 3, "n": np.arange(3 * ROWS) % 30 * 10 + 100}
    assert table(codes, label="n").regress
    assert not table({"x": codes["x"], "class": codes["n"]}).regress


def test_the_features_can_be_changed_without_changing_their_source(table):
    frame = pd.DataFrame({"x": SIZE, "n": cycle(1, 2, 3), "class": TWO})
    for data in (table(frame), load_dataset(frame)):
        data.X.iloc[0, :] = 99
        assert data.X.iloc[0].tolist() == [99, 99]
    assert frame["x"][0] == SIZE[0]


@pytest.mark.parametrize("label", ["tree_name", "tree_label"])
def test_the_label_under_other_names_is_left_out(table, label):
    columns = {"tree_label": cycle(7, 2), "tree_name": TWO, "x": SIZE}
    data = table(columns, label=label)
    assert data.features == ["x"]
    assert "the label under other names" in data.notes[1]
    assert len(table(columns, label=label, keep=[0, 1]).features) == 2


@pytest.mark.parametrize("twin", ["log_price", "lprice"])
def test_a_measured_label_in_other_units_is_left_out(table, twin):
    price = 1000 * np.exp(SIZE)
    columns = {twin: SIZE, "area": 2 * price, "price_last_year": price[::-1], "price": price}
    assert table(columns, label="price").features == ["area", "price_last_year"]


def test_a_twin_needs_no_like_name_where_the_rows_show_it(table):
    assert table({"n": cycle(5, 1, 3), "x": SIZE, "class": THREE}).features == ["x"]
    columns = {"alive": TWO * 3, "x": [*SIZE] * 3, "class": cycle(0, 1) * 3}
    assert table(columns).features == ["x"]
    assert table(columns | {"alive": ["q", *(TWO * 3)[1:]]}).features == ["alive", "x"]


@pytest.mark.parametrize("label", ["Long Name", "long_name", 0, -3, "1"])
def test_the_label_by_name_or_position(table, label):
    assert table({"Long Name": TWO, "x": SIZE, "z": THREE}, label=label).label == "Long Name"


@pytest.mark.parametrize(("label", "message"), [("q", "among x, z"), (2, "no column")])
def test_a_label_that_cannot_be(table, label, message):
    with pytest.raises(InputError, match=message):
        table({"x": SIZE, "z": TWO}, label=label)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("patientID", cycle(*range(10))),
        ("", random.permutation(500)[:ROWS]),
        ("subject", cycle(*range(1, 9))),
        ("order_date", range(45000, 45000 + ROWS)),
        ("序号", range(1, ROWS + 1)),
        ("Nummer", range(ROWS)),
        ("userid", random.permutation(500)[:ROWS]),
        ("sample", random.permutation(ROWS) + 1),
        ("order no", random.permutation(5000)[:ROWS]),
        ("account", random.integers(10**8, 10**9, ROWS)),
        ("ticket", [f"T{n}" for n in range(ROWS)]),
        ("who", [f"Person {n % 35}" for n in range(ROWS)]),
        ("seen", [f"2024-01-{n % 15 + 1:02}" for n in range(ROWS)]),
    ],
)
def test_ids_and_free_text_are_left_out_unless_asked_for(table, name, cells):
    columns = {name: cells, "x": SIZE, "class": TWO}
    data = table(columns)
    assert data.features == ["x"]
    assert data.notes[1].startswith(f"Left out {name or 'column1'} (")
    assert len(table(columns, keep=0).features) == 2


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("income", np.sort(random.permutation(90_000)[:ROWS])),
        ("population", random.integers(10**4, 10**8, ROWS)),
        ("paid", random.permutation(90_000)[:ROWS]),
        ("lipid", random.permutation(300)[:ROWS]),
        ("age", range(20, 20 + ROWS)),
        ("hours", range(1, 1 + ROWS)),
        ("balance", [f"({n},200.50)" for n in range(1, 1 + ROWS)]),
        ("hybrid", random.permutation(300)[:ROWS]),
        ("has_id", cycle("yes", "no", "no")),
        ("id_verified", cycle(0, 1, 1)),
        ("id_type", cycle("passport", "licence", "none")),
        ("subject", cycle("art", "law", "maths")),
        ("room number", cycle(1, 2, 3)),
        *[(name, cycle(*range(12))) for name in ("acid", "valid", "AmountPaid", "thyroid", "bid")],
        ("pid", SIZE.round(1)),
        ("time", random.permutation(90_000)[:ROWS]),
        ("year", sorted(cycle(2019, 2020, 2021))),
        ("sales_month", range(190_101, 210_000, 498)),
        ("town", cycle(*"abcdefghijkl")),
    ],
)
def test_real_features_are_not_taken_for_ids(table, name, cells):
    assert table({name: cells, "x": SIZE, "class": TWO}).features == [name, "x"]


@pytest.mark.parametrize("has_header", [True, False])
def test_a_long_count_of_the_rows_is_an_id_under_any_name(table, has_header):
    columns = {"Probe": range(1, 2 * ROWS + 1), "x": [*SIZE, *SIZE], "kind": TWO * 2}
    assert len(table(columns, has_header).features) == 1


def test_serial_numbers_in_any_nameless_column_are_an_id(table):
    columns = {
        "a": cycle(1, 2, 3),
        "b": random.permutation(9**5)[:ROWS] + 700_000,
        "x": SIZE,
        "c": TWO,
    }
    assert table(columns, has_header=False).features == ["column1", "column3"]


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d-%b-%y", "%B %d, %Y"]
)
def test_dates_are_left_out_but_kept_for_the_order_in_time(table, form):
    days = pd.date_range("2023-12-20", periods=ROWS)
    columns = {"seen": days.strftime(form), "x": SIZE, "class": TWO}
    data = table(columns)
    assert (data.features, data.date_columns["seen"].tolist()) == (["x"], days.tolist())
    assert table(columns, keep="seen").X["seen"].tolist() == days.tolist()
    assert set(np.diff(table(columns, time="seen").times)) == {86400}


@pytest.mark.parametrize("form", ["%b-%y", "%B %Y", "%m/%Y", "%Y-%m", "%d %b %y", "%Y Q%q"])
def test_months_quarters_and_short_years(table, form):
    quarters = pd.period_range("1965Q3", periods=ROWS, freq="Q")
    days = quarters.to_timestamp()
    texts = (quarters if "q" in form else days).strftime(form)
    assert table({"seen": texts, "x": SIZE, "class": TWO}).date_columns["seen"].tolist() == [*days]


def test_dates_whose_day_may_be_first_or_second_are_not_guessed(table):
    columns = {"seen": cycle("01/02/2024", "03/01/2024", "02/05/2024"), "x": SIZE, "class": TWO}
    assert table(columns).features == ["x"]
    with pytest.raises(InputError, match="its day or its month first"):
        table(columns, time="seen")


def test_groups_are_no_feature_and_a_row_without_one_stands_alone(table):
    data = table(
        {"farm": ["", "", *cycle("a", "A ", "b")[2:]], "x": SIZE, "class": TWO},
        group=0,
        keep_case=False,
    )
    assert (data.features, data.group_column) == (["x"], "farm")
    assert pd.factorize(data.groups)[0][:6].tolist() == [0, 1, 2, 3, 4, 2]


def test_options_choose_the_features(table):
    columns = {"id": range(ROWS), "zip": cycle(1000, 2000), "x": SIZE, "class": TWO}
    assert table(columns, features=["id", "x"]).features == ["id", "x"]
    assert table(columns, ignore="zip").features == ["x"]
    assert set(table(columns, categorical="zip").X["zip"]) == {"1000", "2000"}


def test_repeated_names_are_told_apart(load):
    assert load("x,x,,class\n1,2,3,a\n4,5,6,b\n").features == ["x", "x_2", "column3"]


def test_rows_suit_the_articles_functions(load):
    rows = load("x,colour,class\n1,red,a\n?,blue,b\n5,blue,b\n").rows
    assert rows == [[1, 0, 1, "a"], [3, 1, 0, "b"], [5, 1, 0, "b"]]
    assert knn_hy.classify(rows[0], rows, 1) == "a"


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_scikit_learns_tables_come_back_as_they_were(table, name, has_header):
    bundle = getattr(datasets, f"load_{name}")(as_frame=True)
    data = table(bundle.frame, has_header)
    np.testing.assert_array_equal(data.X, bundle.data)
    np.testing.assert_array_equal(data.y, bundle.target)


@pytest.mark.parametrize(
    ("name", "label", "rows", "features"),
    [
        ("wine.data", 0, 178, 13),
        ("iris.data", None, 150, 4),
        ("iris-kaggle.csv", None, 150, 4),
        ("winequality-red.csv", None, 1599, 11),
        ("breast-cancer-wisconsin.data", None, 699, 9),
        ("house-votes-84.data", 0, 435, 16),
        ("car.data", None, 1728, 6),
        ("crx.data", None, 690, 15),
        ("ionosphere.data", None, 351, 34),
        ("seeds_dataset.txt", None, 210, 7),
        ("penguins.csv", "species", 344, 7),
        ("titanic-train.csv", "Survived", 891, 7),
        ("letter-recognition.data", 0, 20000, 16),
        ("optdigits.tra", None, 3823, 64),
        ("optdigits.tes", None, 1797, 64),
        ("weather.nominal.arff", None, 14, 4),
        ("labor.arff", None, 57, 16),
        ("credit-g.arff", None, 1000, 20),
        ("titanic.tab", None, 2201, 3),
        ("mushrooms.csv", "type", 8124, 22),
        ("economics.csv", None, 562, 5),
        ("ChickWeight.csv", None, 578, 3),
        ("lending-club.csv", None, 9857, 22),
    ],
)
def test_public_files(shared, name, label, rows, features):
    data = load_dataset(shared / "data" / name, label)
    assert data.X.shape == (rows, features)
    if label is None:
        assert data.label == data.table.names[-1]
    else:
        with pytest.raises(InputError, match=f"Likely: {data.label}"):
            load_dataset(shared / "data" / name)
