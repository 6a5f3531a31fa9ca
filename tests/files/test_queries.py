"""A query file is read with the training file's columns, types and spellings."""

import numpy as np
import pandas as pd
import pytest

from knn_hy.errors import InputError
from knn_hy.ml.files.queries import load_queries

TRAIN = "id,Leaf Width,doors,colour,kind\n" + "".join(
    f"{n},{n}.5,{['2', '4', 'more'][n % 3]},{['Red', 'Blue'][n % 2]},{['oak', 'elm'][n % 2]}\n"
    for n in range(12)
)


@pytest.fixture
def ask(load, save):
    def ask(source, train=TRAIN, **options):
        source = save(source, "new.csv") if isinstance(source, str) else source
        return load_queries(source, load(train, **options))

    return ask


@pytest.mark.parametrize(
    "source",
    [
        "Leaf Width,doors,colour\n2.5,4,Red\n",
        "colour,extra,DOORS,leaf_width\nRED,x,4.0,2.5\n",
        "New trees\n\nLeaf Width;doors;colour\n2,5;4; red\n",
        "Leaf Width,doors,colour,kind\n2.5,4,Red\n",
        "Leaf Width,doors,colour,kind\n2.5,4,Red,\n",
        "Leaf Width,doors,colour\n(cm),,\n2.5,4,Red\n",
        "2.5,4,Red",
        "2.5 4 Red",
        "99,2.5,4,Red",
        "2.5,4,Red,oak",
        "99,2.5,4,Red,oak",
        [2.5, 4, "red"],
        [(2.5, 4, "Red")],
        {"colour": "Red", "doors": 4, "leaf width": "2.5"},
        pd.DataFrame({"doors": [4], "colour": ["Red"], "Leaf Width": [2.5]}, index=[7]),
    ],
    ids=str,
)
def test_each_form_gives_the_same_row(ask, source):
    assert ask(source).X.to_dict("records") == [{"Leaf Width": 2.5, "doors": "4", "colour": "Red"}]


@pytest.mark.parametrize("first", ["?,?,?", "1.5,,", ",,Green", "wide,9,Red"])
def test_no_query_is_lost_for_being_unusual(ask, first):
    assert len(ask(f"{first}\n" + "2.5,4,Red\n" * 3 + ",,Green\n").X) == 5


@pytest.mark.parametrize("header", ["", "Leaf Width,doors,colour\n"])
@pytest.mark.parametrize(
    ("rows", "widths"),
    [
        ("1,4,Red\n,,\n2,4,Red\n\n\n", "1 nan 2"),
        (",,\n1,4,Red\n,,\n", "nan 1 nan"),
        ("-,-,\n1,4,Red\n", "nan 1"),
        ("1,4,Red\n\n,,Blue\n", "1 nan"),
        ("1,4,Red\n2,4,Red\n3,,Total\n", "1 2 3"),
    ],
)
def test_every_query_row_is_kept_in_order(ask, header, rows, widths):
    np.testing.assert_equal(
        ask(header + rows).X["Leaf Width"].tolist(), [*map(float, widths.split())]
    )


def test_a_file_to_score_has_its_totals_set_aside(load, save):
    queries = load_queries(save(TRAIN + ",,,,\nTotal,72,,,\n", "b.csv"), load(TRAIN), to_score=True)
    assert len(queries.X) == 12


def test_unseen_words_with_no_header_are_a_query(ask):
    assert len(ask("fog,none\n", "sky,wind,play\n" + "sun,low,yes\nrain,high,no\n" * 3).X) == 1


def test_a_header_over_queries_when_training_has_none(ask):
    assert ask("a,b\n1.5,2\n", "1,2,p\n3,4,q\n").X.to_numpy().tolist() == [[1.5, 2]]


def test_lisps_nil_is_a_missing_value(ask):
    for source in ([(), 4, ()], [[(), 4, ()]]):
        assert ask(source).X.isna().to_numpy().tolist() == [[True, False, True]]


def test_a_query_may_write_the_unit_that_a_name_states_and_no_other(ask):
    queries = ask("length (mm)\n3 mm\n4 cm\n", "length (mm),class\n1,a\n2,b\n")
    np.testing.assert_equal(queries.X["length (mm)"].tolist(), [3, np.nan])


def test_a_single_column(ask):
    queries = ask('x\n1.5\n\n-2\n""\n\n', "x,class\n1,a\n2,b\n")
    np.testing.assert_equal(queries.X["x"].tolist(), [1.5, np.nan, -2, np.nan])


def test_gaps_strays_and_unseen_categories_are_kept_and_reported(ask):
    queries = ask("Leaf Width,doors,colour\n,4,Pink\nwide,,Red\n1,2,Red\n")
    np.testing.assert_equal(queries.X["Leaf Width"].tolist(), [np.nan, np.nan, 1])
    assert '"wide" on line 3' in queries.notes[0]
    assert 'training never saw "Pink"' in queries.notes[1]


def test_labels_take_trainings_type_and_spelling(ask):
    assert ask("1,ELM.\n2,\n3,ash\n", "x,class\n1,oak\n2,elm\n").y.tolist() == ["elm", None, "ash"]
    assert ask("1,2.0\n2,1.00e+00\n", "x,class\n1,1\n2,2\n").y.tolist() == [2, 1]
    assert ask("1,2\n2,7\n", "x,class\n1,1\n2,2\n").y.tolist() == [2, 7]


def test_trainings_decimal_mark_settles_an_ambiguous_number(ask):
    assert ask("x;z\n1,065;2\n", "x;z;class\n1,5;1;a\n2,5;2;b\n").X["x"][0] == 1.065


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Leaf Width,colour\n2.5,Red\n", "no column named doors"),
        ("a,b,c\n2.5,4,Red\n", "no column named Leaf Width, doors, colour"),
        ("2.5,4\n", "2 columns and no names for them, but there should be 3"),
        ("Red,4,2.5\n", 'Leaf Width should hold numbers, but has "Red"'),
        ("Leaf Width,doors,colour\ninf,4,Red\n", "Leaf Width is infinite on line 2"),
        ([[1, 2, 3], [1, 2]], "differ in length"),
        ([], "no rows"),
        (5, "expected"),
    ],
    ids=str,
)
def test_what_cannot_be_matched_is_named(ask, source, message):
    with pytest.raises(InputError, match=message):
        ask(source)


def test_a_row_that_fits_two_ways_is_refused(ask):
    with pytest.raises(InputError, match="not clear whether it holds class"):
        ask("1,1\n", "id,x,class\n1,1,1\n2,2,2\n")


def test_a_column_that_never_varies_is_not_needed(ask):
    queries = ask("x\n3\n", "x,site,class\n1,north,a\n2,north,b\n")
    assert queries.X.to_dict("records") == [{"x": 3, "site": "north"}]


def test_a_last_query_is_not_taken_for_a_total(ask):
    train = "grade,x,class\naverage,1,a\ngood,2,b\n"
    assert len(ask("grade,x,class\ngood,1,\naverage,2,\n", train).X) == 2


def test_numbers_that_are_also_names_are_a_query(ask):
    assert len(ask("1,2,2\n0,1,1\n", "0,1,2,3\n1.5,2.5,3.5,0\n2.5,3.5,1.5,1\n").X) == 2


@pytest.mark.parametrize("first", ["bob,unknown,unknown", "al,xx,xx", ",(none),(none)", ",tbd,"])
def test_a_first_query_of_words_is_no_second_header(ask, first):
    queries = ask(f"name,x,z\n{first}\nann,1,2\nal,3,1\n", "x,z,class\n1,2,a\n3,4,b\n")
    np.testing.assert_equal(queries.X["x"].tolist(), [np.nan, 1, 3])


def test_nor_is_it_a_header_where_training_has_none(ask):
    assert len(ask("unknown,unknown\n1.5,2\n", "1,2,p\n3,4,q\n").X) == 2
