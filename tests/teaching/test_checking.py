"""Answers as people type them, and what is said about each."""

from dataclasses import replace
from pathlib import Path

import pytest

from treetutor.data.reader import read_table
from treetutor.teaching.exercises import Mark, check, make_exercise
from treetutor.teaching.exercises.typed import readings_of

PLAYTENNIS = read_table(Path(__file__).parents[2] / "datasets" / "playtennis.csv")
SPELLINGS = {
    0.25: [
        "0.25",
        "0,25",
        ".25",
        ",25",
        " +0.250 ",
        "1/4",
        "1 / 4",
        "¼",
        "0,5/2",
        "25%",
        "25 %",
        "２５％",
        "０．２５",
        "０。２５",
        "１／４",
        "0·25",
        "٠٫٢٥",
        "2.5e-1",
        "H = 0.25 bits",
        "≈0.25",
        "약 0.25개",
        "约0.25",
        "Charge ≤ 0.25",
        "0.25.",
        "(1/4)",
        "\xa00.25\u3000",
    ],
    -1.5: [
        "-1.5",
        "−1,5",
        "–1.5",
        "－１．５",
        "ー１。５",
        "- 1.5",
        "−3/2",
        "3/-2",
        "-1 1/2",
        "-1½",
        "(-1.5)",
    ],
    12345.5: ["12,345.5", "12.345,5", "12 345,5"],
}


@pytest.mark.parametrize("value", SPELLINGS)
def test_every_spelling_of_a_number_reads_the_same(value):
    for typed in SPELLINGS[value]:
        assert [reading.value for reading in readings_of(typed)] == [value], typed


@pytest.mark.parametrize(
    "typed",
    [
        "",
        " ",
        "abc",
        "1/0",
        "1/2/3",
        "0.2 0.3",
        "1..2",
        "nan",
        "inf",
        "1e999",
        "3²",
        "5%%",
        "1-0.2",
        "9" * 61,
        "\ud800",
    ],
)
def test_what_is_no_number_is_not_guessed_at(typed):
    assert readings_of(typed) == []
    assert check(make_exercise("entropy", 0, PLAYTENNIS).questions[0], typed).mark == Mark.UNREADABLE


def test_a_figure_that_reads_two_ways_is_tried_both_ways():
    assert {reading.value for reading in readings_of("1,577")} == {1.577, 1577}


@pytest.mark.parametrize(
    ("typed", "mark", "slips", "said"),
    [
        ("0.247", Mark.RIGHT, (), "Right. The answer is 0.247."),
        ("0.25", Mark.RIGHT, (), "Right. The answer is 0.247."),
        ("0.171", Mark.WRONG, ("ln",), "natural logarithm"),
        ("0.17", Mark.WRONG, ("ln",), "natural logarithm"),
        ("0,074", Mark.WRONG, ("log10",), "log₁₀"),
        ("−0.247", Mark.WRONG, ("sign",), "sign is wrong"),
        ("0.694", Mark.WRONG, ("left-over",), "remains after the split"),
        ("0.293", Mark.WRONG, ("averaged",), "share of the rows"),
        ("0.116", Mark.WRONG, ("gini",), "Gini impurity"),
        ("0.256", Mark.WRONG, (), "Close."),
        ("0.175", Mark.WRONG, (), "Try again"),
        ("0.2", Mark.WRONG, (), "Try again"),
    ],
)
def test_what_is_said_about_the_gain_of_outlook(typed, mark, slips, said):
    verdict = check(make_exercise("id3", 0, PLAYTENNIS).questions[1], typed)
    assert (verdict.mark, verdict.slips) == (mark, slips)
    assert said in verdict.message.text


def test_a_slip_smaller_than_the_tolerance_counts_but_is_pointed_out():
    # The branches of Wind hold 8 and 6 rows. Counted equally, they give 0.940 − (0.811 + 1)/2 = 0.035.
    wind = make_exercise("id3", 0, PLAYTENNIS).questions[4]
    assert check(wind, "0.035").mark == Mark.WRONG
    lenient = replace(wind, tolerance=0.02)
    assert check(lenient, "0.035")[::2] == (Mark.RIGHT, ("averaged",))
    assert check(lenient, "0.048").slips == ()


def test_rounding_each_step_to_two_decimals_is_right():
    # 0.94 − (7/14 × 0.99 + 7/14 × 0.59) = 0.15
    humidity = replace(make_exercise("id3", 0, PLAYTENNIS).questions[3], tolerance=0.001)
    assert "two decimals" in check(humidity, "0.15").message.text
    assert [check(humidity, typed).mark for typed in ("0.15", "0.149")] == [Mark.RIGHT, Mark.WRONG]


def test_a_share_may_be_a_percentage_without_its_sign():
    expected = make_exercise("bootstrap", 0, PLAYTENNIS).questions[-1]
    assert check(expected, "64.6").mark == Mark.RIGHT
    assert check(expected, "63.2").slips == ("limit",)
