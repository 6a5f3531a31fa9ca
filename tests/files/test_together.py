"""The ids and dates that decide how rows are held out are found, however they are written."""

import numpy as np
import pandas as pd
import pytest

from knn_hy import evaluate, load_dataset

ROWS = 60
random = np.random.default_rng(0)
PLAIN = pd.DataFrame({"x": random.normal(size=ROWS).round(3), "class": ["a", "b"] * (ROWS // 2)})
SUBJECTS = np.arange(ROWS) // 4
MONDAYS = pd.date_range("2019-12-02", periods=ROWS, freq="7D")
MOMENTS = pd.date_range("2020-01-01", periods=ROWS, freq="13h")


@pytest.fixture
def beside(load):
    def beside(name, cells, **options):
        return load(pd.DataFrame({name: cells}).join(PLAIN).to_csv(index=False), **options)

    return beside


@pytest.mark.parametrize(
    ("form", "times"),
    [
        ("%m/%d/%Y %I:%M %p", MOMENTS),
        ("%d/%m/%y %I:%M:%S%p", MOMENTS),
        ("%Y-%m-%d %I:%M %p", MOMENTS),
        ("%Y-%m-%d %H:%M:%S UTC", MOMENTS),
        ("%a, %d %b %Y %H:%M:%S GMT", MOMENTS),
        ("%a %b %d %H:%M:%S +0000 %Y", MOMENTS),
        ("%d/%b/%Y:%H:%M:%S +0000", MOMENTS),
        ("%d%b%Y:%H:%M:%S", MOMENTS),
        ("%a, %d %b %Y", MONDAYS),
        ("%A, %B %dth, %Y", MONDAYS),
        ("%d%b%Y", MONDAYS),
        ("%Y-%b-%d", MONDAYS),
        ("%G-W%V", MONDAYS),
        ("%YM%m", pd.date_range("2001", periods=ROWS, freq="MS")),
        ("Q1 %Y", pd.date_range("1960", periods=ROWS, freq="YS")),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_common_ways_to_write_a_date(beside, form, times):
    data = beside("seen", times.strftime(form), time="seen")
    assert data.date_columns["seen"].tolist() == times.tolist()


SECONDS = 1_600_000_000 + 4000 * np.arange(ROWS)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("year", range(1950, 1950 + ROWS)),
        ("week", range(1, 1 + ROWS)),
        ("day", MONDAYS.strftime("%Y%m%d")),
        ("date_key", MONDAYS.strftime("%Y%m%d")),
        ("month", MONDAYS.strftime("%Y%m")),
        ("time", SECONDS),
        ("ts", SECONDS * 1000),
        ("created_at", SECONDS + 0.5),
    ],
)
def test_numbers_that_are_dates(beside, name, cells):
    data = beside(name, cells)
    assert (data.features, data.date_columns[name].tolist()) == (["x"], [*map(float, cells)])


def groups(ids):
    return pd.factorize(ids)[0].tolist()


@pytest.mark.parametrize("name", ["pid", "PTID", "USUBJID", "RID", "eid", "mrn", "subject#"])
@pytest.mark.parametrize("form", ["{}", "01-{:03}x"])
def test_short_names_for_a_subject(beside, name, form):
    data = beside(name, list(map(form.format, SUBJECTS)))
    assert (data.features, groups(data.id_columns[name])) == (["x"], [*SUBJECTS])


def test_a_subjects_name_is_its_id(beside):
    data = beside("patient_name", [f"Ann {'abcdefghijklmno'[n]}son" for n in SUBJECTS])
    assert groups(data.id_columns["patient_name"]) == [*SUBJECTS]
    assert "Name" in beside("Name", [f"Al{chr(97 + n % 25)}" for n in range(ROWS)]).id_columns


def test_an_id_that_is_written_on_its_first_row_alone(beside):
    cells = [f"P{n}" if row % 4 == 0 else "" for row, n in enumerate(SUBJECTS)]
    data = beside("patient_id", cells)
    assert groups(data.id_columns["patient_id"]) == [*SUBJECTS]
    assert "each blank for the value above" in data.notes[-1]
    assert beside("farm", cells, group="farm").groups.tolist() == [*SUBJECTS]


def test_an_id_that_is_merely_missing_is_not_filled(beside):
    data = beside("patient_id", ["" if row % 3 == 1 else n for row, n in enumerate(SUBJECTS)])
    assert data.id_columns["patient_id"].isna().sum() == ROWS / 3


@pytest.mark.parametrize(
    ("keys", "ids", "dates"),
    [
        (["patient_id"], ["patient_id"], []),
        (["chick"], ["chick"], []),
        (["seen"], [], ["seen"]),
        (["visit", "patient_id", "seen"], ["patient_id"], ["seen"]),
    ],
)
def test_a_frames_index_is_read_like_a_column(keys, ids, dates):
    columns = {"patient_id": SUBJECTS, "chick": SUBJECTS, "visit": np.arange(ROWS) % 4}
    frame = PLAIN.assign(**columns, seen=MONDAYS.strftime("%Y-%m-%d"))
    data = load_dataset(frame.set_index(keys)[["x", "class"]])
    assert (data.features, [*data.id_columns], [*data.date_columns]) == (["x"], ids, dates)


def test_a_coin_toss_for_each_subject_in_the_index_is_not_foretold():
    subjects = np.arange(400) // 5
    rows = random.normal(size=(80, 3))[subjects] + random.normal(0, 0.01, (400, 3))
    frame = pd.DataFrame(rows, pd.Index(subjects, name="patient_id"), [*"pqr"])
    assert evaluate(frame.assign(label=random.integers(0, 2, 80)[subjects]), k=1).accuracy < 0.7
