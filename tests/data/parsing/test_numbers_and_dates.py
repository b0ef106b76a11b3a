import numpy as np
import pandas as pd
import pytest

from data.sample_files import column_file, read_column, read_text, with_gaps
from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.data.reader import read_table


@pytest.mark.parametrize(
    ("separator", "cells", "values"),
    [
        (",", ["0.697", "1.234"], [0.697, 1.234]),
        (",", ["1.234", "5"], [1.234, 5]),
        ("\t", ["1.234", "5.678"], [1.234, 5.678]),
        (",", ["1,234", "850"], [1234, 850]),
        (";", ["1,234", "0,5"], [1.234, 0.5]),
        (";", ["1.234,5", "2.000"], [1234.5, 2000]),
        (";", ["1.234.567", "2.000"], [1234567, 2000]),
        (";", ["1 234,5", "12\u202f000"], [1234.5, 12000]),
        (",", ["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (",", ["12%", "7.5 %"], [0.12, 0.075]),
        ("\t", ["$1,200", "-$5", "($30)"], [1200, -5, -30]),
        ("\t", ["1,200원", "300 원"], [1200, 300]),
        (";", ["1,50 €", "2 €"], [1.5, 2]),
        (",", ["１２．５", "−3", "4-", "+2", "1E3", ".5"], [12.5, -3, -4, 2, 1000, 0.5]),
        (",", [f"{n} kg" for n in range(60, 68)], list(range(60, 68))),
        (",", ["1", "?", "NA", "-", "#DIV/0!", "없음", "", "2"], [1, *[None] * 6, 2]),
        (",", ["1", "inf", "-Infinity", "1e999"], [1, None, None, None]),
    ],
)
def test_spellings_of_numbers(separator, cells, values):
    column = read_column(cells, separator)
    assert column.dtype == np.float64
    assert with_gaps(column) == values


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("sign", ["", "€"])
def test_every_double_is_read_exactly(mark, sign):
    random = np.random.default_rng(0)
    values = random.normal(size=300) * 10.0 ** random.integers(-300, 300, 300)
    values = [*values.tolist(), *np.nextafter(values, np.inf).tolist()]
    assert read_column([repr(value).replace(".", mark) + sign for value in values], ";").tolist() == values


def test_a_marker_far_down_a_long_column_is_a_gap():
    assert with_gaps(read_column([*range(12_000), "NA"])) == [*range(12_000), None]


def choices_for(content):
    with pytest.raises(AmbiguousTableError, match=r"“value”.* line \d") as question:
        read_table(content)
    return [
        read_table(content, options=options).frame["value"] for options in question.value.choices.values()
    ]


@pytest.mark.parametrize(
    ("cell", "separator", "readings"), [("1.234", ";", [1.234, 1234]), ("1,234", "\t", [1234, 1.234])]
)
def test_a_doubtful_mark_is_asked_about(cell, separator, readings):
    assert [column[0] for column in choices_for(column_file([cell, "850"], separator))] == readings


@pytest.mark.parametrize("separator", ";\t,")
def test_another_column_settles_the_mark(separator):
    text = 'a|b|c\n1.234|"2,5"|p\n5.678|"3,25"|q\n'.replace("|", separator)
    assert read_text(text).frame["a"].tolist() == [1234, 5678]


def test_korean_pasted_with_thousands_marks_needs_no_question():
    assert read_text("소득\t결과\n1,234\t예\n850\t아니오\n").frame["소득"].tolist() == [1234, 850]


def test_a_slip_among_measurements_is_asked_about():
    as_gap, as_labels = choices_for(column_file(["1.5", "2.5", "3.O", "4.5", "5.5", "6.5"]))
    assert with_gaps(as_gap) == [1.5, 2.5, None, 4.5, 5.5, 6.5]
    assert as_labels[2] == "3.O"


@pytest.mark.parametrize(
    "cells",
    [
        ["2", "4", "more"],
        ["10-14", "15-19"],
        ["$5-$10", "$20+"],
        ["$5", "€5"],
        ["00501", "10001"],
        ["9007199254740992", "9007199254740993"],
        ["①", "②"],
        ["TRUE", "FALSE"],
        ["1.2.10", "1.3.11"],
        ["16:9", "4:3"],
        ["May", "June"],
    ],
)
def test_what_only_looks_like_a_number_or_date_stays_as_typed(cells):
    assert read_column(cells * 4).tolist() == cells * 4


def test_a_kind_can_be_insisted_on():
    assert list(read_column(["10", "9", "10.0"], kind="category").cat.categories) == ["9", "10"]
    assert read_column(["00501", "10001"], kind="number").tolist() == [501, 10001]
    assert read_column(["1", "?", "2"], markers_are_gaps=False).tolist() == ["1", "?", "2"]
    with pytest.raises(TableError, match="holds no numbers"):
        read_column(["red", "blue"], kind="number")


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y. %m. %d.", "%Y년 %m월 %d일", "%Y年%m月%d日", "%Y%m%d"),
        *("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%a, %d %b %Y"),
        *("%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %H:%M:%S"),
    ],
)
def test_dates_come_back_as_strftime_wrote_them(spelling):
    seconds = np.random.default_rng(1).integers(0, 50 * 365 * 86_400, 60)
    moments = pd.Timestamp("1972-01-01") + pd.to_timedelta(seconds, "s")
    expected = moments if "%S" in spelling else moments.normalize()
    assert with_gaps(read_column([*moments.strftime(spelling), "?"])) == [*expected, None]


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024. 3. 5 오후 2:07", "2024-03-05 14:07"),
        ("2024-03-05 오전 12:30:00", "2024-03-05 00:30"),
        ("2024年3月5日(火)", "2024-03-05"),
        ("令和6年3月5日", "2024-03-05"),
        ("2024-03", "2024-03-01"),
        ("2024-03-05T09:00:00+09:00", "2024-03-05"),
        ("2024-03-05T00:00:00-03:30", "2024-03-05 03:30"),
    ],
)
def test_other_spellings_of_dates(cell, moment):
    assert read_column([cell, cell])[0] == pd.Timestamp(moment)


def test_day_and_month_are_asked_about_unless_the_file_shows_them():
    readings = choices_for(column_file(["01/02/2024", "03/04/2024"]))
    assert [column[0] for column in readings] == [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-01-02")]
    table = read_text("a,b,c\n01/02/2024,25/02/2024,p\n03/04/2024,05/04/2024,q\n")
    assert table.frame["a"][0] == pd.Timestamp("2024-02-01")


def test_a_day_that_does_not_exist_is_not_rolled_over():
    with pytest.raises(AmbiguousTableError, match="2023-02-30"):
        read_column(["2023-02-27", "2023-02-28", "2023-02-30"])
