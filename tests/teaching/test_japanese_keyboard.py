"""Whatever takes numbers reads them as a Japanese keyboard types them, with 。 ー ・ 「 」 for . - / [ ]."""

import pandas as pd
import pytest

from treetutor.data.editing.entries import read_entry
from treetutor.data.errors import TableError
from treetutor.data.reader import read_table
from treetutor.explain.pruning import counts
from treetutor.teaching.exercises.answer_parsing import possible_values
from treetutor.teaching.impurity.input_parsing import read_counts, read_numbers, read_split


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("３・４", [3.4, 12, 0.75]),
        ("１０・４", [10.4, 40, 2.5]),
        ("０・５", [0.5]),
        ("「１＋２」／４", [0.75]),
        ("２５パーセント", [0.25]),
        ("およそ０。２５です。", [0.25]),
        ("〜０．２５ぐらいです", [0.25]),
        ("ー３・ー４", [12, 0.75]),
    ],
)
def test_an_answer(typed, values):
    assert [one.value for one in possible_values(typed)] == pytest.approx(values)


def test_the_calculators():
    assert read_split("「２１＋、５ー」「８＋、３０ー」") == ((21, 5), (8, 30))
    assert read_split("２１　５・８　３０") == ((21, 5), (8, 30))
    assert read_counts("９。５、５") == (9.5, 5)
    assert read_numbers("ー１。５、２") == (-1.5, 2)
    assert counts.read_counts("２・６、０。５・２") == [(2, 6), (0.5, 2)]


def test_a_cell_or_a_threshold(tmp_path):
    pd.DataFrame({"x": [1.5, 2.5, 4.0], "y": list("aab")}).to_csv(tmp_path / "t.csv", index=False)
    column = read_table(tmp_path / "t.csv").column("x")
    assert [read_entry(column, text) for text in ("８２．５", "８２。５", "ー１。５", "ー")] == [
        82.5,
        82.5,
        -1.5,
        None,
    ]
    with pytest.raises(TableError):
        read_entry(column, "１・２")
