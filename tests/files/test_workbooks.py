"""A workbook gives the table that a person sees in it."""

import struct
import zipfile

import openpyxl
import pytest

from knn_hy import InputError, load_dataset, predict

HEADER = ["width", "mass", "kind"]
ROWS = [[1.5 + row / 4, 900 + 70 * (row % 5), "ab"[row // 6]] for row in range(12)]


@pytest.fixture
def workbook(tmp_path):
    def workbook(edit=lambda book: None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        edit(book)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return workbook


@pytest.fixture
def ods(tmp_path):
    def ods(*rows):
        names = "".join(
            f' xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
            for name in ("office", "table", "text")
        )
        table = f'<table:table table:name="S">{"".join(rows)}</table:table>'
        body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
        with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml", f"<office:document-content{names}>{body}</office:document-content>"
            )
        return tmp_path / "a.ods"

    return ods


def ods_row(*cells, attributes=""):
    return f"<table:table-row{attributes}>{''.join(cells)}</table:table-row>"


def ods_cell(number, attributes=""):
    return f'<table:table-cell office:value-type="float" office:value="{number}"{attributes}/>'


def rows_of(data):
    return [[*row, label] for row, label in zip(data.X.to_numpy().tolist(), data.y, strict=True)]


def test_a_cover_sheet_a_title_a_margin_and_a_total(workbook):
    table = [[], [None, "Fruit"], *([None, *row] for row in [HEADER, *ROWS])]
    path = workbook(
        lambda book: book["fruit"].merge_cells("B2:D2"),
        cover=[["Read me"]],
        fruit=[*table, [None, "Total", 12270]],
        few=table[:11],
    )
    data = load_dataset(path)
    assert (rows_of(data), data.features, data.lines[0]) == (ROWS, HEADER[:2], 4)
    assert 'Read sheet "fruit" of cover, fruit, few.' in data.notes
    assert len(load_dataset(path, sheet="few")) == 8


def test_a_hidden_sheet_is_read_only_by_name(workbook):
    def hide(book):
        book["old"].sheet_state, book.active = "hidden", 1

    path = workbook(hide, old=[HEADER, *ROWS * 2], new=[HEADER, *ROWS])
    assert (len(load_dataset(path)), len(load_dataset(path, sheet="old"))) == (12, 24)


def test_a_number_stays_that_number_beside_text_with_decimal_commas(workbook):
    path = workbook(a=[["x", "class"], [1.065, "a"], ["2,5", "b"], ["1.065", "a"]])
    assert load_dataset(path).X["x"].tolist() == [1.065, 2.5, 1065]


def test_the_decimal_mark_of_training_does_not_touch_a_querys_number(workbook, save):
    train = save("x;class\n1,125;low\n900,5;high\n")
    assert predict(train, workbook(a=[["x"], [1.125]]), k=1, decimal=",").labels == ["low"]


def test_text_and_booleans_stay_what_they_are(workbook):
    data = load_dataset(
        workbook(a=[["zip", "x", "class"], *[["01", 1, True], ["1", 2, False]] * 2])
    )
    assert rows_of(data)[:2] == [["01", 1, True], ["1", 2, False]]
    assert data.y.dtype == bool


def test_many_amounts_stored_as_text_are_numbers_but_codes_are_not(workbook):
    rows = [[str(5 * row), str(94100 + row % 12), 1, "ab"[row % 2]] for row in range(24)]
    data = load_dataset(workbook(a=[["age", "zip", "x", "class"], *rows]))
    assert (data.X["age"][23], data.X["zip"][0]) == (115, "94100")
    assert "stored as text" in data.notes[-1]


def test_a_sheet_of_nothing_but_text_is_read_as_csv_is(workbook):
    assert rows_of(load_dataset(workbook(a=[HEADER, *([*map(str, row)] for row in ROWS)]))) == ROWS


def test_a_merged_cell_holds_for_all_its_rows(workbook, ods):
    def merge(book):
        for cells in ("C2:C7", "C8:C13", "B2:B3"):
            book["a"].merge_cells(cells)

    expected = [ROWS[0], [1.75, 900, "a"], *ROWS[2:]]
    assert rows_of(load_dataset(workbook(merge, a=[HEADER, *ROWS]))) == expected
    path = ods(
        ods_row(ods_cell(0.5), ods_cell(7, ' table:number-rows-spanned="3"')),
        ods_row(ods_cell(1.5), "<table:covered-table-cell/>"),
        ods_row(ods_cell(2.5), ods_cell(8)),
    )
    assert rows_of(load_dataset(path)) == [[0.5, 7], [1.5, 7], [2.5, 8]]


def test_an_empty_row_among_the_queries_is_answered(workbook, save):
    path = workbook(a=[["x", "z"], [1, 1], [], [9, 9]])
    assert len(predict(save("x,z,class\n1,1,a\n9,9,b\n"), path, k=1).labels) == 3


def test_a_far_cell_is_refused_before_room_is_made_for_it(workbook, ods, save):
    blank_rows = ods_row("<table:table-cell/>", attributes=' table:number-rows-repeated="999999"')
    far_row = ods_row('<table:table-cell table:number-columns-repeated="90"/>', ods_cell(1))
    number_record = struct.pack("<5Hd", 0x0203, 14, 65535, 255, 0, 1.0)
    for path in (
        workbook(lambda book: book["a"].cell(1048576, 26, "note"), a=ROWS),
        ods(ods_row(ods_cell(1)), blank_rows, far_row),
        save(b"\xd0\xcf\x11\xe0" + number_record, "a.xls"),
    ):
        with pytest.raises(InputError, match="a stray cell far from the rest"):
            load_dataset(path)


def test_a_far_cell_that_is_only_formatted_is_harmless(workbook):
    def paint(book):
        book["a"].cell(1048576, 26).number_format = "0.0"

    assert len(load_dataset(workbook(paint, a=[HEADER, *ROWS]))) == 12


def test_a_zip_that_is_no_workbook(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("a.txt", "text")
    with pytest.raises(InputError, match="not a workbook"):
        load_dataset(tmp_path / "a.xlsx")
