"""Answers as people type them, and what is said about each."""

import math
import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from treetutor.data.reader import read_table
from treetutor.teaching.exercises import Mark, check, make_exercise
from treetutor.teaching.exercises.answer_parsing import possible_values

PLAYTENNIS = read_table(Path(__file__).parents[2] / "datasets" / "playtennis.csv")
ENTROPY = make_exercise("entropy", 0, PLAYTENNIS).questions[0]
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
        assert [reading.value for reading in possible_values(typed)] == [value], typed


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("2·3", [2.3, 6]),
        ("２・３", [2.3, 6, 2 / 3]),
        ("-2·3", [-2.3, -6]),
        ("(2·3)", [2.3, 6]),
        ("2·5%", [0.025, 0.1]),
        ("1·234", [1.234, 234]),
        ("2·3 + 1", [7, 3.3]),
        ("2 · 3", [6]),
        ("2·3·4", [24]),
        ("2·0.5", [1]),
        ("2·05", [2.05]),
        ("·5", [0.5]),
    ],
)
def test_a_raised_dot_is_a_decimal_point_or_a_product(typed, values):
    assert [reading.value for reading in possible_values(typed)] == pytest.approx(values)
    for value in values:
        assert check(replace(ENTROPY, answer=float(value)), typed).mark == Mark.RIGHT


CALCULATIONS = {
    math.log(3): [
        *("ln(9)/2", "½ ln 9", "1/2 ln(9)", "0.5*LN(0.9/0.1)", "0,5 × ln(0,9/0,1)", "(1/2)ln9", "ln √9"),
        *(
            "½·ln[(1−0.1)/0.1]",
            "α = ln(9) ÷ 2 =",
            "ｌｎ（９）／２",
            "log_e(3)",
            "logₑ3",
            "0.5xln(9)",
            "ln 9^0.5",
        ),
    ],
    -9 / 14 * math.log2(9 / 14) - 5 / 14 * math.log2(5 / 14): [
        "-(9/14)*log2(9/14)-(5/14)*log2(5/14)",
        "−9/14 log₂(9/14) − 5/14 log₂(5/14) bits",
        "=-9/14*LOG(9/14,2)-5/14*LOG(5/14; 2)",
        "log_2 14 - (9 log_{2}(9) + 5 log2 5)/14",
        "(9lb(14/9) + 5ld(14/5))/14",
        "(9 log10(14/9) + 5 log₁₀(2.8)) / (14 log10 2)",
    ],
    1 - (13 / 14) ** 14: ["1-(13/14)^14", "1 − (1 − 1/14)¹⁴", "1-(13/14)**14", "1-POWER(13/14,14)"],
    0.1 * math.exp(-0.5): ["0.1exp(-0.5)", "0.1e^-0.5", "0.1 e^{−½}", "0.1/√e", "10% * sqrt(e⁻¹)", "0·1/e^½"],
    1: [
        *("-½ log2 ½ - ½ log2 ½", "−½log2½ − ½log2½", "-LOG_2 ½", "-½ log₂ ½ - ½ log₂½", "-ｌｏｇ２ ½"),
        *("log10 ½ / log10 ½", "2½ - 1 ½", "2x1½ - 2"),
    ],
    0: ["-4/4*log2(4/4) - 0/4*log2(0/4)", "0 log₂ 0"],
    -4: ["-2^2", "-2²", "1-2-3", "-16/2/2", "2*-2", "-∛64", "-2^3^2/128", "-(1+1)(3-1)", "-log3(9)^2"],
}


@pytest.mark.parametrize("value", CALCULATIONS)
def test_a_calculation_is_worked_out_in_each_of_its_spellings(value):
    for typed in CALCULATIONS[value]:
        assert [reading.value for reading in possible_values(typed)] == [pytest.approx(value)], typed


def random_calculation(rng, depth):
    if not depth:
        return f"{rng.randint(1, 99) / 10}"
    form = rng.choice(
        ["{}+{}", "{}-{}", "{}*{}", "{}/{}", "({})", "-{}", "({})**2", "log2({})", "sqrt({})", "exp({})"]
    )
    return form.format(*(random_calculation(rng, rng.randrange(depth)) for _ in range(2)))


def test_random_calculations_come_to_what_python_makes_of_them():
    rng, n_compared = random.Random(0), 0
    for _ in range(400):
        typed = random_calculation(rng, 6)
        with suppress(ArithmeticError, ValueError):
            expected, n_compared = eval(typed, vars(math).copy()), n_compared + 1
            assert check(replace(ENTROPY, answer=expected, tolerance=1e-9), typed).mark == Mark.RIGHT, typed
    assert n_compared > 300


@pytest.mark.slow
def test_any_jumble_of_signs_gets_a_verdict():
    rng, pieces = random.Random(0), [*"0129.,·+-*/^()²₂½√%e_; ", "ln", "log", "pow", "exp", "1e308"]
    marks = {check(ENTROPY, "".join(rng.choices(pieces, k=rng.randint(1, 7)))).mark for _ in range(1500)}
    assert marks >= {Mark.WRONG, Mark.UNREADABLE}


UNREADABLE = {
    "Type a number": ["", " ", "abc", "nan", "inf", "5%%", "\ud800", "1 - p", "__import__('os')"],
    "different bases": ["log(9)/2", "log 9", "log9", "log2", "log28", "lg(8)", "log(0,5)"],
    "brackets after a logarithm": ["ln 9/2", "log₂ 9/14"],
    "divides by 0": ["1/0", "0^-1"],
    "is missing before": ["0.2 0.3", "1..2"],
    "missing at the end": ["1+", "ln"],
    "not closed": ["ln(9/2"],
    "never opened": ["9/2)"],
    "too large": ["1e999", "9^9^9^9", "exp(1000)"],
    "logarithm of 0": ["log2(0)", "1/ln(0)"],
    "negative number": ["ln(-1)", "√-1", "(-8)^0.5"],
    "base": ["log_1(5)", "log_(1.2.3)(5)"],
    "too many brackets": ["(" * 140 + "1+1" + ")" * 140, "-" * 299 + "1", "√" * 299 + "1", "1^" * 149 + "1"],
    "300 characters": ["9" * 301],
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_what_has_no_value_is_not_guessed_at_and_is_told_why(cause):
    for typed in UNREADABLE[cause]:
        verdict = check(ENTROPY, typed)
        assert (verdict.mark, cause in verdict.message.text) == (Mark.UNREADABLE, True), typed


def test_a_wrong_calculation_is_told_its_value_and_its_slip():
    verdict = check(ENTROPY, "-9/14 ln(9/14) - 5/14 ln(5/14)")
    assert verdict.message.text.startswith("Your calculation gives 0.652. Not correct.")
    assert verdict.slips == ("ln",)


def test_a_figure_that_reads_two_ways_is_tried_both_ways():
    assert {reading.value for reading in possible_values("1,577")} == {1.577, 1577}
    assert {reading.value for reading in possible_values("1,500 - 1")} == {0.5, 1499}


@pytest.mark.parametrize(
    ("typed", "mark", "slips", "said"),
    [
        ("0.247", Mark.RIGHT, (), "Correct. The answer is 0.247."),
        ("0.25", Mark.RIGHT, (), "Correct. The answer is 0.247."),
        ("0.171", Mark.WRONG, ("ln",), "natural logarithm"),
        ("0.17", Mark.WRONG, ("ln",), "natural logarithm"),
        ("0,074", Mark.WRONG, ("log10",), "log₁₀"),
        ("−0.247", Mark.WRONG, ("sign",), "sign is wrong"),
        ("0.694", Mark.WRONG, ("left-over",), "weighted entropy after the split"),
        ("0.293", Mark.WRONG, ("averaged",), "share of the rows"),
        ("0.116", Mark.WRONG, ("gini",), "Gini impurity"),
        ("0.256", Mark.WRONG, (), "Almost correct."),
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
