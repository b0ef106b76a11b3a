"""A spreadsheet's numbers of days. Excel shows 45000 as 15 March 2023, and 36526 as 1 January 2000."""

import io
import re
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from data.sample_files import column_file, read_column, with_gaps, xlsx, xlsx_rows
from treetutor.data.editing.entries import read_entry
from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.data.options import ReadOptions
from treetutor.data.reader import read_like, read_table

AS_DATES = ReadOptions().with_column("value", kind="date")


@pytest.mark.parametrize(
    ("separator", "cells", "dates"),
    [
        (",", ["45000", "36526", "", "N/A"], ["2023-03-15", "2000-01-01", None, None]),
        (",", ["45000.5", "45000.354166667"], ["2023-03-15 12:00", "2023-03-15 08:30"]),
        (";", ["45000,75", "36526"], ["2023-03-15 18:00", "2000-01-01"]),
        (",", ["45,000", "３６５２６"], ["2023-03-15", "2000-01-01"]),
        (",", ["45000", "45001", "2024/1/5"], ["2023-03-15", "2023-03-16", "2024-01-05"]),
        (",", ["45000"] * 4 + ["61", "0", "1e9"], ["2023-03-15"] * 4 + ["1900-03-01", None, None]),
        (",", ["2024-01-05", "2024-01-06", "45000"], ["2024-01-05", "2024-01-06", None]),
        (",", ["20240105", "20240106"], ["2024-01-05", "2024-01-06"]),
    ],
)
def test_numbers_that_are_said_to_be_dates(separator, cells, dates):
    assert with_gaps(read_column(cells, separator, kind="date")) == [
        day and pd.Timestamp(day) for day in dates
    ]


def test_any_moment_comes_back_from_a_workbook():
    seconds = np.random.default_rng(0).integers(0, 4 * 10**9, 300).tolist()
    moments = [datetime(1970, 1, 1) + timedelta(seconds=count) for count in seconds]
    rows = [[25569 + count / 86400, "pq"[count % 2]] for count in seconds]
    table = read_table(xlsx({"Days": xlsx_rows([["value", "class"], *rows])}), options=AS_DATES)
    assert table.X["value"].tolist() == moments
    assert f"from {min(moments).date()} to {max(moments).date()}" in table.notes[-1]
    assert not any("two-digit" in note for note in table.notes)


@pytest.mark.parametrize(
    "cells", [["2019", "2020", "2021"], ["050312", "041130", "060101"], ["０５０３１２", "０４１１３０"]]
)
def test_years_and_dates_in_six_digits_are_not_taken_for_days(cells):
    with pytest.raises(TableError, match="holds no dates"):
        read_column(cells, kind="date")


def test_a_workbook_that_counts_from_1904_has_its_dates_and_its_bare_numbers_right():
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    rows = xlsx_rows([["value", "shown", "class"], [43538, 43538, "p"], [43539, 43539, "q"]])
    sheets = {"Days": re.sub(r'(r="B[23]")', r'\1 s="1"', rows)}
    book = zipfile.ZipFile(io.BytesIO(xlsx(sheets))).read("xl/workbook.xml").decode()
    styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
    parts = {
        "xl/workbook.xml": book.replace("<sheets>", '<workbookPr date1904="1"/><sheets>'),
        "xl/styles.xml": f"<styleSheet {main}>{styles}</styleSheet>",
    }
    table = read_table(xlsx(sheets, parts=parts), options=AS_DATES)
    assert table.X["shown"][0] == pd.Timestamp("2023-03-15")
    assert table.X["value"][0] == pd.Timestamp("2023-03-15")
    assert any("days since 1904" in note for note in table.notes)
    as_saved = read_table(xlsx(sheets, parts=parts), options=replace(AS_DATES, as_in_0_3=True))
    assert as_saved.X["value"][0] == pd.Timestamp("2019-03-14")


@pytest.mark.parametrize(
    ("name", "has_hint"),
    [
        ("Order date", True),
        ("startDate", True),
        ("成約日", True),
        ("가입일", True),
        ("Updates", False),
        ("日給", False),
    ],
)
def test_they_stay_numbers_with_a_hint_if_the_name_says_date(name, has_hint):
    table = read_table(column_file(["45000", "36526", "45000"], name=name))
    assert table.X[name].tolist() == [45000, 36526, 45000]
    assert any("from 2000-01-01 to 2023-03-15" in note for note in table.notes) == has_hint


@pytest.mark.parametrize("learned", [["45000", "45001"], ["2023-03-15", "2023-03-16"]])
@pytest.mark.parametrize("given", ["36526", "2000-01-01"])
def test_a_second_file_and_an_entry_may_have_either_form(learned, given):
    table = read_table(column_file(learned), options=AS_DATES)
    assert read_like(column_file([given]), table.columns, "class")["value"][0] == pd.Timestamp("2000-01-01")
    assert read_entry(table.column("value"), given) == pd.Timestamp("2000-01-01")
    with pytest.raises(AmbiguousTableError):
        read_like(column_file(["2020"]), table.columns, "class")
