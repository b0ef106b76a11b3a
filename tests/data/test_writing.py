"""Tables are written as Python's own csv module and `repr` would write them."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from treetutor.data.writing import spreadsheet_csv


def by_csv_module(*rows):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue().encode("utf-8-sig")


def test_numbers_of_every_size_keep_their_shortest_form():
    random = np.random.default_rng(0)
    numbers = random.normal(size=6000) * 10.0 ** random.integers(-20, 20, 6000)
    edges = [0.0, -0.0, 1e-4, 9.9e-5, 1e10, 9999999999.5, 1e15, 1e16, 5e-324, np.inf, -np.inf]
    numbers = [*numbers.tolist(), *numbers.round(2).tolist(), *edges]
    expected = by_csv_module(["x"], *([repr(number).removesuffix(".0")] for number in numbers), [""])
    assert spreadsheet_csv(pd.DataFrame({"x": [*numbers, np.nan]})) == expected


@pytest.mark.parametrize("dtype", ["str", "category", "object"])
def test_text_is_quoted_only_where_it_must_be(dtype):
    texts = ["a,b", 'say "so"', "two\nlines", "a\rb", " 맑음 ", "", None]
    frame = pd.DataFrame({"a,": pd.Series(texts, dtype=dtype), "": range(7), "day": pd.Timestamp(2020, 1, 2)})
    rows = ([text, number, "2020-01-02"] for number, text in enumerate(texts))
    assert spreadsheet_csv(frame) == by_csv_module(["a,", "", "day"], *rows)
    assert spreadsheet_csv(frame[:0]) == by_csv_module(["a,", "", "day"])


def test_a_gap_does_not_turn_whole_labels_into_decimals():
    frame = pd.DataFrame({"doors": pd.Categorical([2, None, 4]), "n": 1})
    assert spreadsheet_csv(frame) == by_csv_module(["doors", "n"], [2, 1], ["", 1], [4, 1])
