import csv
import io
import subprocess
import sys
import tracemalloc
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from python_calamine import CalamineWorkbook

from analysis.errors import Refusal
from analysis.spreadsheets import (
    FORMULA_STARTS,
    Sheet,
    maybe_number,
    unescape,
    write_csv,
    write_frame,
    write_xlsx,
)

AWKWARD = ["=1+1", "'=1", "''-", "'tis", "'", "\t@", "\r\n", " a ", "_x000B_", "\x0b", '<&">', "😀", "007"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(min_size=1), min_size=1, max_size=3).map("".join)


def csv_rows(columns, rows):
    file = io.BytesIO()
    write_csv(file, columns, rows)
    return list(csv.reader(io.StringIO(file.getvalue().decode(), newline="")))


def workbook(*sheets):
    file = io.BytesIO()
    write_xlsx(file, sheets)
    file.seek(0)
    return file


def xlsx_rows(columns, rows):
    book = CalamineWorkbook.from_filelike(workbook(Sheet("Codes", columns, rows)))
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts)
def test_csv_text_is_never_a_formula_and_comes_back_unchanged(text):
    for [cell] in csv_rows([text], [[text]]):
        assert not cell.startswith(FORMULA_STARTS)
        assert unescape(cell) == text


@pytest.mark.parametrize("text", AWKWARD)
def test_workbook_text_comes_back_unchanged(text):
    assert xlsx_rows([text, "n"], [[text, 1]]) == [[text, "n"], [text, 1]]


def test_ordinary_apostrophes_are_left_alone():
    assert csv_rows(["text"], [["'tis"]])[1] == ["'tis"]


def test_numbers_stay_numbers_and_missing_values_are_empty():
    row = [-1, np.float64(-0.25), np.int64(3), np.float32(0.5), None, np.nan, pd.NA, pd.NaT, "end"]
    columns = list("abcdefghi")
    assert csv_rows(columns, [row])[1] == ["-1", "-0.25", "3", "0.5", "", "", "", "", "end"]
    assert xlsx_rows(columns, [row])[1] == [-1, -0.25, 3, 0.5, "", "", "", "", "end"]


def test_a_workbook_is_well_formed_and_holds_no_formula():
    archive = ZipFile(workbook(Sheet('<a & "b">', ["=A1"], [["=1+1"], ["\x00\uffff"], [float("inf")]])))
    for name in archive.namelist():
        assert etree.fromstring(archive.read(name)).find(".//{*}f") is None


def test_sheet_names_are_made_legal_and_unique():
    names = ["a/b", "A:B", "x" * 40, "x" * 41, ""]
    book = CalamineWorkbook.from_filelike(workbook(*(Sheet(name, ["n"], []) for name in names)))
    assert book.sheet_names == ["a b", "A B 2", "x" * 31, "x" * 29 + " 2", "Sheet"]


def test_a_frame_is_written_as_its_file_name_says(tmp_path):
    frame = pd.DataFrame({"l1": ["日本語"], "n": [2]}, index=[7])
    write_frame(tmp_path / "out.csv", frame)
    write_frame(tmp_path / "out.XLSX", frame)
    assert (tmp_path / "out.csv").read_bytes() == "l1,n\r\n日本語,2\r\n".encode()
    pd.testing.assert_frame_equal(
        pd.read_excel(tmp_path / "out.XLSX", engine="calamine"), frame.reset_index(drop=True)
    )


def test_text_too_long_for_excel_is_refused_and_the_last_export_stays(tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_bytes(b"last export")
    with pytest.raises(Refusal, match="32,767 characters"):
        write_xlsx(path, [Sheet("Essays", ["text"], [["x" * 32_768]])])
    assert path.read_bytes() == b"last export"


def test_rows_are_not_kept_in_memory(tmp_path):
    def ten_megabytes():
        return ([f"{number:01000}"] for number in range(10_000))

    tracemalloc.start()
    write_csv(tmp_path / "out.csv", ["text"], ten_megabytes())
    write_xlsx(tmp_path / "out.xlsx", [Sheet("Codes", ["text"], ten_megabytes())])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


def test_importing_the_writers_does_not_load_pandas():
    script = "import sys, analysis.spreadsheets; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_workbook_keeps_repeated_headings_and_those_of_an_empty_table():
    assert xlsx_rows(["a", "a"], [[1, 2]]) == [["a", "a "], [1, 2]]
    assert xlsx_rows(["a", "b"], []) == [["a", "b"]]


def test_a_column_may_change_its_type_from_row_to_row():
    cells = [1, 2.5, "3", None, 2**40, "x"]
    assert [row[0] for row in xlsx_rows(["a", "b"], [[cell, 0] for cell in cells])[1:]] == [
        *(1, 2.5, "3", "", 2**40, "x")
    ]


def test_a_negative_measurement_reads_as_a_number():
    cells = [maybe_number(cell) for cell in ("-0.50", "-1+2", None)]
    assert csv_rows("abc", [cells])[1] == ["-0.50", "'-1+2", ""]
    assert xlsx_rows("abc", [cells])[1] == ["-0.50", "-1+2", ""]


def test_only_columns_of_text_are_formatted_as_text():
    archive = ZipFile(workbook(Sheet("Codes", ["id", "n"], [["007", 1], ["=1+1", 2]])))
    styles = etree.fromstring(archive.read("xl/styles.xml")).find("{*}cellXfs")
    cells = etree.fromstring(archive.read("xl/worksheets/sheet1.xml")).findall("{*}sheetData/{*}row")[2]
    assert [styles[int(cell.get("s", 0))].get("numFmtId") for cell in cells] == ["49", "0"]


def test_a_file_is_never_written_under_another_formats_name(tmp_path):
    frame = pd.DataFrame({"a": ["x"], "b": [2]})
    write_frame(tmp_path / "out.tsv", frame)
    assert (tmp_path / "out.tsv").read_bytes() == b"a\tb\r\nx\t2\r\n"
    with pytest.raises(Refusal, match="end the name in"):
        write_frame(tmp_path / "out.ods", frame)
