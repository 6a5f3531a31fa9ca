"""What the types of a table's cells say is believed, and a query is read as training was."""

import datetime as dt
import json
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_equal

from knn_hy.errors import InputError
from knn_hy.ml.schema import UNSEEN, Schema, as_targets, encode_labels, match_labels

NAN = np.nan
DAYS = pd.to_datetime(["2020-01-01", "2020-01-03", None])
SECONDS = [1577836800, 1577836800 + 2 * 86400, NAN]


def learnt(cells):
    schema, rows = Schema.learn(pd.DataFrame({"x": cells}))
    return schema.fields[0].kind, rows[:, 0].tolist()


def read(training, queries):
    schema, _ = Schema.learn(pd.DataFrame({"x": training}))
    return schema.read(pd.DataFrame({"x": queries}))[:, 0].tolist()


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (pd.array([1, None, 5]), "number", [1, NAN, 5]),
        ([Decimal("1.5"), Fraction(1, 2), None], "number", [1.5, 0.5, NAN]),
        (pd.to_timedelta([1, 2, None], unit="m"), "number", [60, 120, NAN]),
        (["20", "10", None], "category", [1, 0, NAN]),
        (["Mn", "MN", "NA"], "category", [1, 0, 2]),
        ([True, False, None], "category", [1, 0, NAN]),
        (pd.Categorical([30, 10, None], [30, 20, 10]), "category", [1, 0, NAN]),
        ([1, "3+", 2], "category", [0, 2, 1]),
        (DAYS, "time", SECONDS),
        (DAYS.tz_localize("UTC").tz_convert("Asia/Tokyo"), "time", SECONDS),
        (DAYS.to_period("D"), "time", SECONDS),
        (DAYS.to_period("D").astype(object), "time", SECONDS),
        ([dt.date(2020, 1, 1), dt.date(2020, 1, 3), None], "time", SECONDS),
        (pd.Series(DAYS).astype("date32[pyarrow]"), "time", SECONDS),
        ([dt.time(0, 1), dt.time(1), None], "time", [60, 3600, NAN]),
    ],
    ids=range(15),
)
def test_a_column_is_what_its_type_says(cells, kind, values):
    assert_equal(learnt(cells), (kind, values))
    assert_equal(read(cells, cells), values)


@pytest.mark.parametrize("copies", [1, 20])
@pytest.mark.parametrize(
    ("training", "queries", "codes"),
    [
        (["False", "True"], [True, False], [1, 0]),
        ([False, True], ["TRUE", "false", "?"], [1, 0, NAN]),
        (["1", "2", "3+"], [2, 1, 4], [1, 0, UNSEEN]),
        (["1", "2", "3+"], [2.0, NAN], [1, NAN]),
        (pd.Categorical([1, 2]), ["2", "1.0"], [1, 0]),
        (["0.50", "1.50"], [1.5], [1]),
        (["1.1", "1.10"], ["1.10", 1.1], [1, 0]),
        (["MN", "Mn", "Zr"], ["Mn", "mn", " zr"], [1, UNSEEN, 2]),
        (["EU", "NA"], ["NA", "N/A"], [1, NAN]),
    ],
    ids=str,
)
def test_a_value_matches_its_category_however_it_is_typed(training, queries, codes, copies):
    assert_equal(read(training, queries * copies), codes * copies)


def test_text_is_read_as_the_numbers_or_dates_of_training():
    assert_equal(read([1.0], ["2.5", "?", "1,200.5"]), [2.5, NAN, 1200.5])
    assert_equal(read(DAYS, ["2020-01-01", "2020-01-03", "?"]), SECONDS)
    with pytest.raises(InputError, match=r"Row 1 .* holds 'soon', where a date belongs"):
        read(DAYS, ["2020-01-01", "soon"])


@pytest.mark.parametrize(
    "convert",
    [
        pl.DataFrame,
        pl.LazyFrame,
        pa.table,
        lambda columns: pd.DataFrame(columns).to_records(index=False),
        lambda columns: pd.DataFrame(columns).to_dict("records"),
    ],
)
def test_other_tables_are_taken_as_frames_are(convert):
    schema, rows = Schema.learn(convert({"age": [20, 30, 40], "town": ["b", "a", None]}))
    assert_equal(rows, [[20, 1], [30, 0], [40, NAN]])
    assert_equal(schema.read(convert({"Town": ["a"], "extra": [0], "age": [7]})), [[7, 0]])


def test_the_schema_is_plain_and_gives_the_values_back():
    frame = pd.DataFrame({"n": [1.5, NAN, 2], "c": ["b", None, "a"], "day": DAYS})
    schema, rows = Schema.learn(frame)
    plain = json.loads(json.dumps(schema.as_dict()))
    for copy in (Schema.from_dict(plain), pickle.loads(pickle.dumps(schema))):
        assert copy.fields == schema.fields
        assert_equal(copy.read(copy.frame(rows)), rows)


def test_labels_are_in_order_and_match_however_they_are_typed():
    classes, codes = encode_labels(np.array(["b", 10, 9, "b"], dtype=object))
    assert (classes.tolist(), codes.tolist()) == ([9, 10, "b"], [2, 1, 0, 2])
    assert match_labels(pd.Series(["10", 7, None]), classes).tolist() == [10, 7, None]


@pytest.mark.parametrize(("y", "message"), [(["a"], "numbers"), ([NAN], "NaN"), ([np.inf], "inf")])
def test_a_target_must_be_a_number(y, message):
    with pytest.raises(InputError, match=message):
        as_targets(pd.Series(y))
