"""Amounts written with 万, 億, 만 and the like."""

import random

import pytest

from data.sample_files import column_file
from treetutor.data.editing.entries import read_entry
from treetutor.data.errors import TableError
from treetutor.data.options import ReadOptions
from treetutor.data.reader import read_table


def table_of(cells, **options):
    return read_table(column_file(cells, name="x"), options=ReadOptions(**options))


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["8,000元", "1.1万元", "2万", "4.5亿"], [8000, 11_000, 20_000, 450_000_000], "元"),
        (["6.6万", "１２万", "-0.5万", "1.2万亿"], [66_000, 120_000, -5000, 1.2e12], None),
        (["1億2000万円", "3千万円", "1万2000円", "▲5百万円"], [1.2e8, 3e7, 12_000, -5e6], "円"),
        (["1억 2,500만 원", "3만5천원", "900원", "2천5백만원"], [1.25e8, 35_000, 900, 2.5e7], "원"),
        (["1.125万元", "2万元", "3.5万元", "40万元"], [1.125, 2, 3.5, 40], "万元"),
        (["8000", "9,500", "1.2万元", "2万元"], [8000, 9500, 12_000, 20_000], "元"),
        (["0.8", "3.5", "4万", "2万"], [0.8, 3.5, 4, 2], "万"),
    ],
)
def test_amounts_are_read_in_one_unit(cells, values, unit):
    table = table_of(cells)
    assert table.X["x"].tolist() == values
    assert table.column("x").unit == unit


def test_any_amount_is_the_same_however_it_is_written():
    rng = random.Random(0)
    values = [rng.randrange(1, 10**6) * 1000 for _ in range(300)]
    spellings = [
        lambda n: f"{n:,}元",
        lambda n: f"{n / 10**4}万元",
        lambda n: f"{n / 10**8:.5f}亿",
        lambda n: (
            f"{n // 10**8}亿{n // 10**4 % 10**4}万{n // 1000 % 10}千元" if n // 10**4 % 10**4 else f"{n}元"
        ),
    ]
    assert table_of([rng.choice(spellings)(n) for n in values]).X["x"].tolist() == values


def test_the_conversion_is_noted():
    notes = table_of(["8000元", "1.2万元", "900元", "无"]).notes
    assert "In “x”, amounts are converted to one unit: “1.2万元” is 12,000." in notes


@pytest.mark.parametrize("odd", [["1万以下", "3万-5万"], ["1万5", "2万5"], ["5万円", "3万원"]])
def test_ranges_shorthand_and_mixed_currencies_are_not_amounts(odd):
    assert table_of(["1万", "2万", *odd]).column("x").kind == "category"


def test_the_rules_of_0_3_read_them_as_categories():
    assert table_of(["1万", "2万", "3万", "4万"], as_in_0_3=True).column("x").kind == "category"


@pytest.mark.parametrize(
    ("learned", "typed", "value"),
    [("{}万元", "8000元", 0.8), ("{}万元", "1亿", 10_000), ("{}000元", "1.2万", 12_000), ("{}", "4万", 4)],
)
def test_a_row_to_predict_is_converted_to_the_learned_unit(learned, typed, value):
    column = table_of([learned.format(n) for n in (3, 5, 8, 9)]).column("x")
    assert read_entry(column, typed) == value


def test_another_currency_is_refused():
    with pytest.raises(TableError, match="has the unit"):
        read_entry(table_of(["3万元", "5万元", "8万元", "9万元"]).column("x"), "4万円")
