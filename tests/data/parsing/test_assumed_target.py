import numpy as np
import pandas as pd
import pytest

from data.sample_files import delimited
from treetutor.data.errors import Caution
from treetutor.data.options import ReadOptions
from treetutor.data.parsing.notes import AssumedTarget
from treetutor.data.reader import read_table

N = 60
RANDOM = np.random.default_rng(0)
AMOUNTS = RANDOM.normal(50, 10, N).round(1)
BITS = RANDOM.integers(0, 2, N)
PORTS = RANDOM.choice(["S", "C", "Q"], N)
ANSWERS = RANDOM.choice(["yes", "no"], N)


def read(columns, target=None, header=True, **options):
    content = pd.DataFrame(columns).to_csv(index=False, header=header).encode()
    return read_table(content, target, options=ReadOptions(**options))


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("checked", ["ok"] * N, "only one value"),
        ("year", [2024] * N, "only one value"),
        ("follow-up", ["called", "wrote", *[""] * (N - 2)], "mostly empty"),
        ("follow-up", [1.5, 2.5, *["NA"] * (N - 2)], "mostly empty"),
        ("ticket", [f"T{n}" for n in range(N)], "identifier"),
        ("customer_id", RANDOM.permutation(N) + 500, "numbers the rows"),
        ("line", range(N), "numbers the rows"),
        ("Remarks", [f"call {n % 8}" for n in range(N)], "free text"),
        ("said", [f"would like a call on day {n % 20}" for n in range(N)], "free text"),
        ("saved", pd.date_range("2024-01-01", periods=N), "dates"),
    ],
)
def test_a_last_column_that_cannot_be_the_target_is_passed_over(name, cells, reason):
    table = read({"size": AMOUNTS, "sails": ANSWERS, name: cells})
    assert (table.target, table.target_is_assumed, len(table.frame)) == ("sails", True, N)
    assert all(part in table.notes[0] for part in ("“sails”", f"“{name}”", reason))


@pytest.mark.parametrize(
    "cells",
    [
        AMOUNTS,
        RANDOM.permutation(N) * 1_013 + 90_000,
        [*BITS[:40], *[""] * (N - 40)],
        [f"kind {n % 26}" for n in range(N)],
    ],
)
def test_any_other_last_column_stays_the_target(cells):
    assert read({"size": AMOUNTS, "sails": ANSWERS, "last": cells}).target == "last"


def test_rows_sorted_by_class_do_not_make_the_target_look_constant():
    assert read({"a": range(5_000), "b": [0, 1] * 2_500, "c": ["p"] * 4_999 + ["q"]}).target == "c"


def test_a_column_that_is_switched_off_is_not_assumed():
    content = delimited([["a", "b", "part"], *zip(AMOUNTS, ANSWERS, PORTS, strict=True)]).encode()
    assert read_table(content, options=ReadOptions().with_column("part", used=False)).target == "b"


def test_with_no_other_choice_the_last_column_stays():
    assert read({"size": AMOUNTS, "sails": ["yes"] * N}).target == "sails"


@pytest.mark.parametrize(
    ("columns", "likelier"),
    [
        ({"Id": range(N), "Survived": BITS, "Sex": ANSWERS, "Fare": AMOUNTS, "Port": PORTS}, ("Survived",)),
        ({"Id": range(N), "won": BITS, "Fare": AMOUNTS, "Port": PORTS}, ("won",)),
        ({"나이": AMOUNTS, "합격 여부": ANSWERS, "지역": PORTS}, ("합격 여부",)),
        ({"carat": AMOUNTS, "SalePrice": AMOUNTS[::-1], "cut": PORTS}, ("SalePrice",)),
        ({"cultivar": PORTS, "alcohol": AMOUNTS, "proline": AMOUNTS[::-1]}, ("cultivar",)),
        ({"letter": PORTS, "width": AMOUNTS, "edges": np.arange(N) % 7}, ("letter",)),
        ({"Gender": ANSWERS, "height": AMOUNTS, "weight": AMOUNTS[::-1]}, ()),
        ({"windy": BITS, "price": AMOUNTS, "sails": ANSWERS}, ()),
        ({"Class": PORTS, "Age": AMOUNTS, "Survived": BITS}, ()),
        ({"x": AMOUNTS, "y": AMOUNTS[::-1], "group": PORTS}, ()),
        ({"age": AMOUNTS, "married": ANSWERS, "plan": PORTS}, ()),
        ({"年龄": AMOUNTS, "是否有房": ANSWERS, "风险等级": PORTS}, ()),
    ],
)
def test_likelier_targets_are_named(columns, likelier):
    table = read(columns)
    assert (table.target, table.likelier_targets) == (list(columns)[-1], likelier)
    (note,) = (note for note in table.notes if isinstance(note, AssumedTarget))
    assert all(f"“{name}”" in note for name in (table.target, *likelier))
    assert isinstance(note, Caution) == bool(likelier)


def test_a_named_target_is_not_questioned():
    table = read({"Survived": BITS, "Fare": AMOUNTS, "Port": ["S"] * N}, "Port")
    assert (table.target, table.target_is_assumed, table.likelier_targets) == ("Port", False, ())
    assert not any(isinstance(note, AssumedTarget) for note in table.notes)


def test_lost_rows_come_before_a_title_and_a_total():
    rows = [
        [size, answer, "late" if n < 3 else "?" if n < 9 else ""]
        for n, (size, answer) in enumerate(zip(AMOUNTS, ANSWERS, strict=True))
    ]
    content = delimited([["Sailing"], [], ["size", "sails", "memo"], *rows, ["Total", 7, ""]]).encode()
    first, *others = read_table(content, "memo").notes
    assert first == (
        "57 rows are left out because they have no value for the target “memo”. This includes the rows with "
        "“?”."
    )
    assert any("above it" in note for note in others)


@pytest.mark.parametrize("question", ["???", "Yes/No ??", "？？？"])
def test_the_row_that_an_exercise_asks_about_is_no_class(question):
    table = read({"size": AMOUNTS, "sails": [*ANSWERS[1:], question]})
    assert (len(table.frame), set(table.y)) == (N - 1, {"yes", "no"})
    assert f"“{question}”" in table.notes[0]
