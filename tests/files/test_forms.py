"""One table, saved in the ways that people save it, gives one result."""

import bz2
import csv
import gzip
import io
import lzma
import re
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knn_hy.errors import InputError
from knn_hy.ml.files import load_dataset

HEADER = ["width", "mass", "colour", "kind"]
ROWS = [
    [f"{1.5 + row / 4}", f"{900 + 70 * (row % 5)}", ["red", "blue"][row % 2], "ab"[row // 6] * 3]
    for row in range(12)
]


def written(rows, separator=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def assert_is_the_table(data):
    columns = [data.X.iloc[:, position].tolist() for position in range(data.X.shape[1])]
    assert [list(row) for row in zip(*columns, data.y, strict=True)] == [
        [float(width), float(mass), colour, kind] for width, mass, colour, kind in ROWS
    ]


FORMS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "doubled tabs": lambda text: text.replace(",", "\t").replace("0\t", "0\t\t", 3),
    "bars": lambda text: text.replace(",", " | "),
    "spaces": lambda text: " " + text.replace(",", "   ").replace("\n", " \n "),
    "space after comma": lambda text: text.replace(",", ", "),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": lambda text: text.replace(",", " ").replace(".", ","),
    "quoted decimal commas": lambda text: re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', text),
    "thousands": lambda text: re.sub(r",1(\d{3}),", r',"1,\1",', text),
    "continental": lambda text: re.sub(
        r";1(\d{3});", r";1.\1;", text.replace(",", ";").replace(".", ",")
    ),
    "units": lambda text: re.sub(r"(\d\.\d+),(\d+)", r"\1 cm,$\2", text),
    "all quoted": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "doubled returns": lambda text: text.replace("\n", "\r\r\n"),
    "some returns": lambda text: text.replace("aaa\n", "aaa\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "title": lambda text: "Fruit survey,,,\n,,,\n" + text,
    "long title": lambda text: "All the fruit that we weighed\n" + text.replace(",", " "),
    "details": lambda text: "Exported:,2024-01-05\nRows:,12\n\n" + text,
    "comments": lambda text: "# weighed, dry\n" + text.replace("\n2.5", "\n# checked\n2.5"),
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "code fence": lambda text: f"```csv\n{text}```\n",
    "empty rows": lambda text: "\n" + text.replace("aaa\n", "aaa\n\n,,,\n  \n", 2) + ",,,\n\n",
    "trailing separators": lambda text: text.replace("\n", ",\n"),
    "some trailing separators": lambda text: text.replace("aaa\n", "aaa,\n", 2),
    "trailing separators on rows": lambda text: re.sub("(aaa|bbb)\n", r"\1,\n", text),
    "totals": lambda text: text + "Total,12270,,\n",
    "source": lambda text: text + ",,,\nSource: our scales,,,\n",
    "stray case and spaces": lambda text: text.replace("red,bbb", " RED ,Bbb.", 1),
}


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(load, form, has_header):
    data = load(FORMS[form](written([HEADER] * has_header + ROWS)))
    assert_is_the_table(data)
    assert data.features == (HEADER[:3] if has_header else ["column1", "column2", "column3"])


@pytest.mark.parametrize(
    "text",
    [
        written([HEADER, ["cm", "g", "", ""], *ROWS]),
        written([["Size", "Size", "Looks", "Looks"], HEADER, *ROWS]),
        written([["Size", "", "Looks", ""], HEADER, *ROWS]),
        written([HEADER, *ROWS[:5], HEADER, *ROWS[5:]]),
        "# " + written([HEADER, *ROWS]),
        "# " + written([HEADER, *ROWS], " "),
        written([HEADER, *([number, *row] for number, row in enumerate(ROWS, 1))], " "),
        written([["", *row, ""] for row in [HEADER, ["---"] * 4, *ROWS]], "|"),
    ],
    ids=["units", "groups", "merged", "joined", "commented", "numpy", "R", "markdown"],
)
def test_the_header_is_found(load, text):
    data = load(text)
    assert_is_the_table(data)
    assert [*data.features, data.label] == HEADER


@pytest.mark.parametrize("header", ["0,1,2,3", "400,410,420,kind", "1999,2004,2020,class"])
def test_numbers_can_be_names(load, header):
    data = load(header + "\n" + "".join(f"1.{n},7.5,{n % 3}.5,{n % 2}\n" for n in range(9)))
    assert (len(data), data.features) == (9, header.split(",")[:3])


@pytest.mark.parametrize("first", ["?,?,?,aaa", ",,,aaa", "about 1,900,red,aaa", "1,2,green,odd"])
def test_an_unusual_first_row_is_not_lost(load, first):
    assert len(load(first + "\n" + written(ROWS))) == 13


@pytest.mark.parametrize("has_header", [True, False])
def test_a_table_of_words(load, has_header):
    data = load("sky,wind,play\n" * has_header + "sun,low,yes\nrain,low,no\nsun,high,no\n" * 2)
    assert (len(data), data.table.has_header) == (6, has_header)


def test_a_first_row_that_repeats_itself_is_not_a_header(load):
    assert len(load("Y,Y,N,Y,a\n" + "y,n,n,y,a\nn,y,y,n,b\n" * 5)) == 11


def test_lines_count_titles_blank_rows_and_breaks_in_cells(load):
    data = load('Title\n\nx,note,class\n1,"two\nlines",a\n\n2,one,b\n3,one,a\n')
    assert data.lines.tolist() == [4, 7, 8]
    assert 'Skipped line 1 ("Title"): not part of the table.' in data.notes


@pytest.mark.parametrize("is_large", [False, True])
def test_faults_beyond_the_first_lines(load, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr("knn_hy.ml.files.contents.MAPPED_FROM", 1)
    rows = [f"{n}.5,{n % 7},{'ab'[n % 2]}" for n in range(9000)]
    rows[8000] = "oops,NA,a"
    data = load("\n".join(["x,z,class", *rows]))
    assert data.X.isna().sum().tolist() == [1, 1]
    assert data.X["x"].iloc[-1] == 8999.5
    assert '"oops" on line 8002' in data.notes[-1]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2.5,red,aaa", "line 4 has 3 cells, not 4"),
        ("2,5,900,red,aaa", "line 4 has 5 cells, not 4"),
        ("2,5,900,red,aaa\n2.5,red,aaa", "line 4 has 5 cells, not 4"),
        ('2.5,"red,blue",aaa', "line 4 has 3 cells, not 4"),
        ('2.5,900,"red,aaa', "quotation mark"),
        ('2.5,900,"red,aaa\n2.5,900,"red",aaa', "line 4 has a quotation mark"),
        ("-inf,900,red,aaa", "width is infinite on line 4"),
        ("1e999,900,red,aaa", "width is infinite on line 4"),
    ],
)
def test_a_broken_row_is_named(load, row, message):
    with pytest.raises(InputError, match=message):
        load(written([HEADER, *ROWS[:2]]) + row + "\n" + written(ROWS[2:]))


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "no data"),
        ("x,class\n", "a.csv", "no rows below the header"),
        ("x,class\n1,é\n".encode("cp1252"), "a.csv", "--encoding"),
        ("x,class\n1,a\n".encode("utf-16"), "a.csv", "--encoding"),
        ("x,class\n1,a\n".encode("utf-16-le"), "a.csv", "--encoding"),
        ("x,class\n1,a\n", "a.xlsx", "not a workbook"),
        ("[]", "a.json", "JSON files are not read"),
        ('[{"x": 1}]', "a.txt", "JSON files are not read"),
        ("<html><table>", "a.xls", "HTML files are not read"),
        ("+1 1:3 2:-0.2\n-1 1:1 3:1\n", "a.txt", "libsvm files are not read"),
        (b"\x1f\x8b\x08", "a.csv", "compressed"),
        ("x,class\n1,a\n", "a.csv.gz", "cannot be unpacked"),
        ("x,class\n1,a\n", "a.parquet", "not a Parquet file"),
        (b"x,class\n" + b"1,a\n" * 20_000 + b"1,\xe9\n", "a.csv", "--encoding"),
        (("1," * 2000 + "1\n") * 50 + "x\n" * 9000, "a.csv", "nearly all blank"),
        (("1," * 2000 + "1\n") * 2 + "\n" * 9000 + "1", "a.csv", "nearly all blank"),
        ("@relation r\n@attribute x real\n@data\n{7 1}\n", "a.arff", 'line 4 has "7 1"'),
        ("1," * 30_000, "a.csv", "over the limit of 20,000"),
        ("1," * 2000 + "1" + "\n" * 200_000 + "1", "a.csv", "200,000,000 cells"),
        ("1," * 3_000_000, "a.csv", "line of over 3 MB"),
    ],
    ids=range(20),
)
def test_what_cannot_be_read_is_refused(load, content, name, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        load(content, name)


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compressed_files_within_the_limit(load, monkeypatch, module):
    name = "a.csv." + {gzip: "gz", bz2: "bz2", lzma: "xz"}[module]
    packed = module.compress(written([HEADER, *ROWS]).encode())
    monkeypatch.setattr("knn_hy.ml.files.contents.UNPACKED_AT_ONCE", 50)
    assert_is_the_table(load(packed, name))
    monkeypatch.setattr("knn_hy.ml.files.contents.MAX_BYTES", 1000)
    with pytest.raises(InputError, match="unpacked, it is over the limit"):
        load(module.compress(b"1,a\n" * 300), name)


def test_a_zip_archive_of_one_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("fruit/a.csv", written(ROWS))
        archive.writestr("__MACOSX/fruit/._a.csv", "")
    assert_is_the_table(load_dataset(tmp_path / "a.zip"))
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("b.csv", "")
    with pytest.raises(InputError, match="one file, but holds fruit/a"):
        load_dataset(tmp_path / "a.zip")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**31)
    with pytest.raises(InputError, match="1 GiB"):
        load_dataset(tmp_path / "huge.csv")


def test_options_override_the_layout(load):
    text = "1:2:3:4\n" + written(ROWS, ":").replace("red", "réd")
    data = load(text.encode("cp1252"), skip=1, separator=":", encoding="cp1252")
    assert (len(data), data.X.iloc[0, 2]) == (12, "réd")
    assert len(load(written(ROWS), header=True)) == 11
    assert len(load("u,v\nw,x\ny,z\n", header=False)) == 3


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(written(ROWS).encode())))
    assert_is_the_table(load_dataset("-"))


def test_prolog_facts(load):
    data = load("% two\nexample(1, yes, [a=x, n=2]).\nexample(2, no, [n=3.5]).\n", "a.pl")
    assert (data.y.tolist(), data.lines.tolist()) == (["yes", "no"], [2, 3])
    assert data.X["n"].tolist() == [2, 3.5]
    assert pd.isna(data.X["a"][1])


PIECES = [*',,,;\t "\n\n\n#\x00é', "1", "2.5", "1,065", "a", "class", "NA", "Total", "1e999", "'"]


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(
        ["", "x,z,class\n1,2,a\n", "@relation r\n@attribute x real\n@attribute c {a}\n@data\n"]
    ),
    st.lists(st.sampled_from(PIECES), max_size=30),
)
def test_any_text_gives_a_table_or_one_clear_line(tmp_path_factory, start, pieces):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes((start + "".join(pieces)).encode())
    try:
        data = load_dataset(path)
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert len(data.X) == len(data.y) == len(set(data.lines)) > 0


@pytest.mark.parametrize("form", FORMS)
def test_the_size_of_the_pieces_changes_nothing(load, monkeypatch, form):
    text = FORMS[form](written([HEADER, *ROWS]))
    whole = load(text)
    monkeypatch.setattr("knn_hy.ml.files.body.PIECE_BYTES", 1)
    monkeypatch.setattr("knn_hy.ml.files.contents.MAPPED_FROM", 1)
    monkeypatch.setattr("knn_hy.ml.files.training.ROWS_FOR_THREADS", 1)
    pieces = load(text)
    assert_is_the_table(pieces)
    assert (pieces.lines.tolist(), pieces.notes) == (whole.lines.tolist(), whole.notes)


def test_a_piece_does_not_end_inside_a_cell(load, monkeypatch):
    monkeypatch.setattr("knn_hy.ml.files.body.PIECE_BYTES", 1)
    assert load('x,note,class\n1,"a\nb\nc",p\n2,d,q\n').lines.tolist() == [2, 5]
