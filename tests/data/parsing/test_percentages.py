from dataclasses import replace
from decimal import Decimal

import pytest

from data.sample_files import column_file, xlsx, xlsx_rows
from treetutor.data.editing.entries import read_entry, with_implied_sign
from treetutor.data.options import ReadOptions
from treetutor.data.reader import read_like, read_second_file, read_table
from treetutor.data.table import Column

SHARES = [Decimal(n) / 10 for n in range(1, 1_000, 7)]
RATES = [Decimal(n) / 100 for n in range(110, 900, 13)]
GROWTH = [Decimal(n) for n in range(90, 400, 9)]


def fractions(points):
    return [float(point / 100) for point in points]


def signed(points):
    return column_file([f"{point}%" for point in points])


def workbook(points):
    rows = [["uv"[n % 3 == 0], value, "pq"[n % 2]] for n, value in enumerate(fractions(points))]
    return xlsx({"Data": xlsx_rows([["other", "value", "class"], *rows])})


def values(content, columns):
    return read_like(content, columns, "class")["value"].tolist()


@pytest.mark.parametrize("points", [SHARES, RATES, GROWTH])
@pytest.mark.parametrize("first", [signed, workbook])
@pytest.mark.parametrize("second", [signed, workbook])
def test_a_percentage_is_the_same_float_in_every_format(points, first, second):
    table = read_table(first(points))
    assert table.X["value"].tolist() == values(second(points), table.columns) == fractions(points)


@pytest.mark.parametrize("first", [signed, workbook])
def test_a_typed_percentage_is_the_same_too(first):
    column = read_table(first(SHARES)).column("value")
    assert [read_entry(column, f"{point}%") for point in SHARES] == fractions(SHARES)
    assert read_entry(column, "0.77") == 0.77


def test_a_sign_is_implied_only_where_the_bare_number_would_be_far_too_large():
    column = read_table(signed(SHARES)).column("value")
    assert [with_implied_sign(column, text) for text in ("80", "0.8", "1.2", "")] == ["80%", "0.8", "1.2", ""]


@pytest.mark.parametrize("points", [SHARES, RATES, GROWTH])
def test_a_sign_that_only_one_file_has_changes_nothing(points):
    bare = read_table(column_file(points))
    assert values(signed(points), bare.columns) == list(map(float, points))
    assert read_entry(bare.column("value"), f"{points[9]}%") == float(points[9])
    second = read_second_file(
        column_file(points), read_table(signed(points)).columns, "class", "", ReadOptions()
    )
    assert second.frame["value"].tolist() == fractions(points)
    assert second.notes == ("“value” was learned as percentages, so 50 is read as 50% here.",)


@pytest.mark.parametrize("second", [signed, workbook, column_file])
def test_a_column_record_of_release_0_3_keeps_its_scale(second):
    saved = Column("value", "number", unit="%")
    assert values(second(SHARES), [saved]) == list(map(float, SHARES))
    assert values(second(RATES), [replace(saved, typical_size=5.0)]) == list(map(float, RATES))
    assert read_entry(saved, "77%") == 77
