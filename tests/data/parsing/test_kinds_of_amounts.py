"""Padded digits, durations, periods, intervals, record numbers and codes."""

import datetime

import numpy as np
import pandas as pd
import pytest

from data.sample_files import column_file, delimited, read_column, with_gaps
from treetutor.data.editing.entries import read_entry
from treetutor.data.errors import AmbiguousTableError
from treetutor.data.options import NO_HEADER, ReadOptions
from treetutor.data.reader import read_like, read_table

RANDOM = np.random.default_rng(0)
SECONDS = RANDOM.integers(1, 1_440, 40) * 60


def first_column(name, cells):
    rows = [[cell, "uv"[n % 3 == 0], "pq"[n % 2]] for n, cell in enumerate(cells)]
    content = delimited([[name, "other", "class"]] * bool(name) + rows).encode()
    return read_table(content, options=ReadOptions(header=1 if name else NO_HEADER)).columns[0]


@pytest.mark.parametrize("name", ["balance", "departure", "A14"])
def test_padded_digits_with_many_values_are_numbers(name):
    table = read_table(column_file([f"{n:05}" for n in SECONDS // 60], name=name))
    assert table.X[name].tolist() == (SECONDS // 60).tolist()
    assert any(f"“{name}” has many different values" in note for note in table.notes)


@pytest.mark.parametrize(
    ("name", "values"), [("shop", 6), ("zip", 30), ("ProductCode", 30), ("우편번호", 30)]
)
def test_padded_digits_with_few_values_or_the_name_of_a_code_are_categories(name, values):
    table = read_table(column_file([f"{n % values:05}" for n in range(90)], name=name))
    assert table.column(name).labels[:2] == ("00000", "00001")


@pytest.mark.parametrize(
    "spell",
    [
        lambda s: str(pd.Timedelta(seconds=s)),
        lambda s: str(datetime.timedelta(seconds=s)),
        lambda s: pd.Timedelta(seconds=s).isoformat(),
        lambda s: f"{s // 3600:02}:{s // 60 % 60:02}",
        lambda s: f"{pd.Timestamp(s, unit='s'):%I:%M %p}",
        lambda s: f"{s // 3600}h {s // 60 % 60}min",
        lambda s: f"{s // 3600}시간 {s // 60 % 60}분",
        lambda s: f"{s // 60} minutes",
    ],
)
def test_durations_and_times_of_day_are_seconds(spell):
    cells = [*map(spell, SECONDS.tolist()), "?"]
    table = read_table(column_file(cells))
    assert with_gaps(table.X["value"]) == [*SECONDS, None]
    assert read_like(column_file(cells[:1]), table.columns, "class")["value"][0] == SECONDS[0]
    assert read_entry(table.column("value"), "1:30") == 5_400


def test_a_program_s_durations_are_amounts_however_few():
    cells = ["-1 days +23:00:00", "1 day, 2:00:00.5", "0 days 00:00:01"]
    assert read_column(cells).tolist() == [-3_600, 93_600.5, 1]


@pytest.mark.parametrize(
    "cells",
    [
        ["09:00", "14:00", "22:00"],
        [f"{n}0s" for n in range(1, 9)],
        ["59:30", *(f"1:0{n}:00" for n in range(7))],
    ],
)
def test_shifts_decades_and_unclear_times_stay_categories(cells):
    assert list(read_column(cells * 3).cat.categories) == cells


def test_metres_are_not_minutes():
    assert read_column([f"{n}m" for n in range(1, 9)]).tolist() == list(range(1, 9))


@pytest.mark.parametrize(
    ("frequency", "spelling"), [("Q", None), ("M", None), ("W", None), ("Q", "Q%q %Y"), ("Q", "%Y년 %q분기")]
)
def test_periods_are_their_first_day(frequency, spelling):
    periods = pd.period_range("2021-01-01", periods=9, freq=frequency)
    cells = periods.strftime(spelling) if spelling else periods.astype(str)
    assert read_column(cells).tolist() == periods.start_time.tolist()


@pytest.mark.parametrize(
    "labels",
    [
        ["(-inf, -2.5]", "(-2.5, 0.0]", "(0.0, 5.0]", "(5.0, 10.0]", "(10.0, inf]"],
        ["(-inf--1]", "(-1-6.1]", "(6.1-inf)"],
        ["Under 5", "5-9", "10-14", "15+", "unknown"],
        ["<=30", "31...40", ">40"],
        ["$500 to $999", "$1,000 to $4,999", "$5,000 or more"],
        ["9세 이하", "10~19세", "20세 이상"],
        ["0", "1-2", "3", "4plus"],
    ],
)
def test_intervals_are_ordered(labels):
    assert list(read_column(labels[::-1] * 2).cat.categories) == labels
    assert read_table(column_file(labels)).column("value").used


@pytest.mark.parametrize(
    "labels", [["2-1", "0-3"], ["1-7", "1-5"], ["3-6 months", "1-2 years"], ["B2", "A1"]]
)
def test_what_is_no_set_of_intervals_keeps_its_order(labels):
    assert list(read_column(labels * 2).cat.categories) == labels


@pytest.mark.parametrize(
    ("name", "cells", "used"),
    [
        ("", 3_000_000 + RANDOM.integers(1, 9_000, 30).cumsum(), False),
        ("Ticket", 3_000_000 + RANDOM.integers(1, 9_000, 30).cumsum(), False),
        ("C_D", [1_000_003 + 7_919 * n if n % 10 else 61_634 + n for n in range(40)], False),
        ("Ticket", range(1_001, 1_031), False),
        ("", RANDOM.integers(10_000, 900_000, 30), True),
        ("Salary", np.sort(RANDOM.integers(30_000, 130_000, 30)), True),
        ("", range(20_000, 50_000, 1_000), True),
        ("Season", range(1_990, 2_020), True),
        ("Edad", range(18, 48), True),
    ],
)
def test_record_numbers_are_told_from_sorted_amounts(name, cells, used):
    assert first_column(name, cells).used == used


@pytest.mark.parametrize(
    ("values", "rows", "used", "noted"),
    [(549, 2_000, False, True), (549, 9_000, True, True), (40, 120, True, True), (40, 800, True, False)],
)
def test_a_code_with_few_rows_a_value_is_set_aside_or_pointed_out(values, rows, used, noted):
    table = read_table(column_file([f"N{n % values}" for n in range(rows)]))
    assert table.column("value").used == used
    assert any(f"{values} different values in {rows:,} rows" in note for note in table.notes) == noted


@pytest.mark.parametrize(
    "cells", [["1.200", "950", "13.000"], ["1.234", "870", "12.345"], ["1.200 €", "95 €"]]
)
def test_points_beside_larger_bare_numbers_are_asked_about(cells):
    with pytest.raises(AmbiguousTableError) as raised:
        read_table(column_file(cells))
    as_decimals, as_thousands = (
        read_table(column_file(cells), options=options).X["value"].tolist()
        for options in raised.value.choices.values()
    )
    digits = [cell.removesuffix(" €") for cell in cells]
    assert as_decimals == [float(cell) for cell in digits]
    assert as_thousands == [float(cell.replace(".", "")) for cell in digits]


@pytest.mark.parametrize(
    "cells",
    [
        ["1.200", "2.500", "13.000"],
        ["1.125", "2", "3.375", "40"],
        ["125.375", "130", "128.125"],
        ["1.200", "0", "13.000"],
        ["12.500", "13", "14.250"],
        ["1.200", "950", "0.125"],
        ["1.200", "950", "13.5"],
    ],
)
def test_ordinary_decimals_are_not_asked_about(cells):
    assert read_column(cells).tolist() == [float(cell) for cell in cells]


def test_a_second_file_keeps_the_points_that_were_chosen_as_thousands():
    table = read_table(column_file(["1.200", "950", "13.000"]), options=ReadOptions(decimal=","))
    assert read_like(column_file(["2.500"]), table.columns, "class")["value"][0] == 2_500
    decimals = read_table(column_file(["1,25", "3,125"], ";"))
    assert read_like(column_file(["2.500"]), decimals.columns, "class")["value"][0] == 2.5


def test_two_digit_years_end_with_this_year():
    year = datetime.date.today().year
    years = range(year - 99, year + 1)
    assert read_column([f"13/01/{one % 100:02}" for one in years]).dt.year.tolist() == list(years)
    assert read_column(["13/01/65"], last_year=2070).dt.year[0] == 2065


@pytest.mark.parametrize(
    ("name", "is_used"), [("客户姓名", False), ("Surname", False), ("product name", True)]
)
def test_peoples_names_are_set_aside_however_often_they_recur(name, is_used):
    cells = [chr(0x4E00 + n % 150) + "明" for n in range(1500)]
    assert first_column(name, cells).used == is_used
