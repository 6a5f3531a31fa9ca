import re
from math import inf, nan

import pytest

import knn_hy
from knn_hy import InputError, textfiles

TRAIN = [[0, 0, "a"], [0, 9, "b"]]
CLEAN = [[1.5, 0.28, "red wine"], [-2, 300.0, "white"]]


def test_a_point_without_a_label_keeps_its_last_feature():
    assert knn_hy.classify([0, 8], TRAIN, 1) == "b"
    assert knn_hy.distance([3, 4], TRAIN[0]) == knn_hy.distance(TRAIN[0], [3, 4]) == 5


@pytest.mark.parametrize(
    ("x", "train", "k", "problem"),
    [
        ([0], TRAIN, 1, "has 1 entries; it needs 2, or 3"),
        ([0, 0, 0, 0], TRAIN, 1, "has 4 entries"),
        ([0, 0], TRAIN, 0, "at least 1, not 0"),
        ([0, 0], TRAIN, 1.5, "whole number, not 1.5"),
        ([0, 0], TRAIN, nan, "whole number, not nan"),
        ([0, 0], TRAIN, "1", "whole number, not '1'"),
        ([0, 0], TRAIN, True, "whole number, not True"),
        ([0, 0], TRAIN, 3, "k is 3, but there are only 2"),
        ([0, 0], [], 1, "no training rows"),
        ([0, nan], TRAIN, 1, "entry 1 of the point: nan is not a finite"),
        ([0, "a"], TRAIN, 1, "'a' is not a number"),
        ([0, 0], [*TRAIN, [-inf, 0, "c"]], 1, "entry 0 of training row 2: -inf"),
        ([0, 0], [*TRAIN, [1e200, 0, "c"]], 1, "1e+200 is beyond the limit"),
        ([0, 0], [*TRAIN, [10**400, 0, "c"]], 1, "is beyond the limit"),
        ([0, 0], [*TRAIN, [None, 0, "c"]], 1, "None is not a number"),
        ([0, 0], [*TRAIN, [0, 0, nan]], 1, "label of training row 2 is nan"),
        ([0, 0], [*TRAIN, [0, "c"]], 1, "row 2 has 2 entries, but row 0 has 3"),
        ([0, 0], [1, 2], 1, "a row is a sequence of numbers, not 1"),
        ("00", TRAIN, 1, "not '00'"),
    ],
)
def test_classify_names_the_bad_value(x, train, k, problem):
    with pytest.raises(InputError, match=re.escape(problem)):
        knn_hy.classify(x, train, k)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content, **options):
        (tmp_path / "f.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return knn_hy.read_data("f.csv", **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "1.5,.28,red wine\n-2,3e2,white",
        "\ufeff1.5,.28,red wine\r\n-2,300.,white\r\n\r\n",
        "\n 1.5 , 0.28 ,\tred wine \r  \r-2,+300.0,white\r",
        '"1.5",.28,"red wine",\n,,,\n-2,3E+2,"white", \n',
        "1.5;0.28;red wine\n-2;300;white",
        "sep=;\nx;y;kind\n1,5;0,28;red wine\n-2;300,000;white",
        "Wines, 2024\n\nx\ty\tkind\n1.5\t.28\tred wine\n-2\t300\twhite",
        "Wines,,\nsize,weight,kind\ncm,g,\n1.5,.28,red wine\n-2,300,white",
        "2023,2024,class\n1.5,.28,red wine\n-2,300,white",
        "Id,x,y,kind\n1,1.5,.28,red wine\n2,-2,300,white",
        ",x,y,kind\n0,1.5,.28,red wine\n1,-2,300,white",
        '"x" "y" "kind"\n"1"  1.5 .28 "red wine"\n"2" -2 300 "white"',
    ],
)
def test_files_as_people_save_them(read, text):
    assert read(text) == CLEAN


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("1,2,a\n\n1,a\n1,2,b", "f.csv, line 3, column 3: this row has 2 entries, but most have 3"),
        ("1,2,a\n1,x,b", "f.csv, line 2, column 2: 'x' is not a number"),
        ("1,2,a\n1,,b", "line 2, column 2: '' is not a number"),
        ("1,2,a\nnan,2,b", "line 2, column 1: 'nan' is not a number"),
        ("1,2,a\n1e999,2,b", "line 2, column 1: inf is not a finite"),
        ("1_000,2,a", "'1_000' is not a number"),
        ("#.(exit),2,a", "'#.(exit)' is not a number"),
        ("Title\nx;y;class\n1;2;a\n1;?;b", "line 4, column 2: '?' is not a number; load-dataset"),
        ("NA,NA,a\n1,2,b", "line 1, column 1: 'NA' is not a number"),
        ("1,a\n1,2,b\n1,2,b", "line 1, column 3: this row has 2 entries"),
        ("red,big,a\nblue,small,b", "line 1, column 1: 'red' is not a number"),
        ("1|2|a", "line 1, column 1: expected numbers and a label, between commas"),
        ("1,065;2;a", "line 1, column 1: the comma in 1,065 may mark decimals or thousands"),
        ("1.065;2,5;a", "line 1, column 2: the comma in 2,5"),
        ("x,y,class\n1,2,\n3,4,", "ends in class, but no row has that column"),
        ("x,class,y\n1,2,3", ":label 1"),
        ("a,1,2\nb,3,4", ":label 0"),
        ("\n \n", "f.csv has no rows"),
        (b"1,a\n2,caf\xe9", "line 2: not UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_line_and_column(read, content, problem):
    with pytest.raises(InputError, match=re.escape(problem)):
        read(content)


@pytest.mark.parametrize("rows", [slice(None), slice(10), slice(None, None, 9)])
def test_a_label_in_front_is_noticed_and_can_be_read(read, rows):
    wine = knn_hy.wine()[rows]
    text = "\n".join(",".join(map(str, [row[-1], *row[:-1]])) for row in wine)
    with pytest.raises(InputError, match="label seems to be in the first column"):
        read(text)
    assert read(text, label=0) == wine
    assert read(text, label=-1)[0][-1] == 1065


def test_a_label_may_hold_a_comma(read):
    assert (
        read('1,"red, dry"\n2,white')
        == read("1;red, dry\n2;white")
        == [[1, "red, dry"], [2, "white"]]
    )


def test_ucis_own_files(shared):
    assert knn_hy.read_data(shared / "data" / "wine.data", label=0) == knn_hy.wine()
    assert len(knn_hy.read_data(shared / "data" / "iris.data")) == 150
    assert len(knn_hy.read_data(shared / "data" / "ionosphere.data")) == 351
    assert len(knn_hy.read_data(shared / "data" / "optdigits.tes")) == 1797
    for name, shape in [
        ("iris-kaggle.csv", (150, 5)),
        ("winequality-red.csv", (1599, 12)),
        ("seeds_dataset.txt", (210, 8)),
    ]:
        rows = knn_hy.read_data(shared / "data" / name)
        assert (len(rows), len(rows[0])) == shape


def test_a_file_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(textfiles, "MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        read("1,a\n" * 300_000)
