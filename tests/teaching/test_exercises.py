"""Every exercise against a student who works it independently, both carefully and with each usual slip."""

import os
import random
import re
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from by_hand import solve
from treetutor.data.reader import read_table, table_from_frame
from treetutor.teaching.exercises import TOPICS, ExerciseError, Mark, check, make_exercise

DATASETS = Path(__file__).parents[2] / "datasets"
# Each topic has seeds of its own. Set the variable to 500 for a longer run.
SEEDS_A_TOPIC = int(os.environ.get("TREETUTOR_SEEDS", "36"))


def builtin(name):
    return read_table(DATASETS / f"{name}.csv")


def every_question(exercise):
    return [*exercise.questions, *(step for step in exercise.steps if step not in exercise.questions)]


def agree(exercise):
    for question in every_question(exercise):
        solution, about = solve(exercise, question), (exercise.topic, exercise.seed, question.label)
        if question.options:
            assert question.answer in solution.right, about
            agree_on_options(question, solution, about)
        elif question.is_numeric:
            assert question.answer == pytest.approx(solution.right[0], rel=1e-9, abs=1e-11), about
            agree_on_numbers(question, solution, about)
        else:
            assert [question.answer] == solution.right, about


def agree_on_options(question, solution, about):
    for option in question.options:
        verdict = check(question, option)
        assert (verdict.mark == Mark.RIGHT) == (option in solution.right), (about, option)
        if verdict.mark == Mark.WRONG:
            assert set(verdict.slips) == {n for n, values in solution.slips.items() if option in values}, (
                about
            )


def agree_on_numbers(question, solution, about):
    by_the_book = [] if solution.by_the_book is None else [solution.by_the_book]
    for typed in {question.answer_text, *(f"{value:.12g}" for value in solution.right + by_the_book)}:
        assert check(question, typed).mark == Mark.RIGHT, (about, typed)
    for name, values in solution.slips.items():
        for value in values:
            if value in solution.right:
                continue
            typed = f"{value:.4f}" if question.tolerance >= 0.001 else f"{value:.14g}"
            verdict, nearest = (
                check(question, typed),
                min(abs(float(typed) - right) for right in solution.right),
            )
            if question.spans and verdict.mark == Mark.RIGHT:
                assert any(low <= value < high for low, high in question.spans)
            elif nearest > question.tolerance + 1e-9:
                assert (verdict.mark, name in verdict.slips) == (Mark.WRONG, True), (about, name, typed)
    stray = question.answer + random.Random(repr(about)).uniform(-40, 40) * (question.tolerance or 0.1)
    readings = (stray, stray / 100) if question.is_share else (stray,)
    for name in check(question, f"{stray:.14g}").slips:
        misses = [abs(reading - figure) for figure in solution.slips[name] for reading in readings]
        assert min(misses) <= question.tolerance, (about, name, stray)


@pytest.mark.parametrize("topic", TOPICS)
def test_generated_exercises_agree_with_working_by_hand(topic):
    first, decisions = SEEDS_A_TOPIC * list(TOPICS).index(topic), Counter()
    for seed in range(first, first + SEEDS_A_TOPIC):
        exercise = make_exercise(topic, seed)
        agree(exercise)
        decisions.update(one.answer for one in exercise.questions if one.label == "Decision")
    assert (
        not decisions
        or min(decisions["Keep the subtree"], decisions["Prune the subtree"]) >= SEEDS_A_TOPIC / 5
    )


@pytest.mark.parametrize(
    ("name", "refused"),
    [
        ("playtennis", {"threshold", "variance", "gradient-boosting"}),
        ("watermelon-numeric", {"variance", "gradient-boosting"}),
        ("watermelon-missing", {"threshold", "variance", "gradient-boosting"}),
        ("penguins", {"variance", "adaboost", "gradient-boosting", "newton-boosting"}),
        ("votes", {"threshold", "variance", "gradient-boosting"}),
        ("diabetes", set(TOPICS) - {"variance", "bootstrap", "gradient-boosting"}),
    ],
)
def test_given_tables_agree_with_working_by_hand_or_are_refused(name, refused):
    table = builtin(name)
    for topic in TOPICS:
        if topic in refused:
            with pytest.raises(ExerciseError, match="This topic"):
                make_exercise(topic, 0, table)
            continue
        for seed in range(max(1, SEEDS_A_TOPIC // 25)):
            agree(make_exercise(topic, seed, table))


def question_about(exercise, label):
    return next(one for one in every_question(exercise) if one.label == label)


def test_mitchells_own_rounded_figures_are_right():
    exercise = make_exercise("id3", 0, builtin("playtennis"))
    published = {
        "Entropy of the whole table": ".940",
        "Gain of Outlook": "0.246",
        "Gain of Humidity": "0.151",
        "Gain of Wind": "0.048",
        "Gain of Temperature": "0.029",
        "Gain of Humidity for the rows with Outlook = Sunny": ".970",
    }
    for label, typed in published.items():
        verdict = check(question_about(exercise, label), typed)
        assert (verdict.mark, verdict.slips) == (Mark.RIGHT, ())


def test_any_tied_best_split_is_right():
    frame = pd.DataFrame(
        {"A": list("ppppqqqq"), "B": list("rrrrssss"), "C": list("tutututu"), "Y": list("aaabbbbb")}
    )
    root = question_about(make_exercise("id3", 0, table_from_frame(frame)), "Root")
    assert [check(root, name).mark for name in "ABC"] == [Mark.RIGHT, Mark.RIGHT, Mark.WRONG]

    frame = pd.DataFrame({"X": [1.5, 2.5, 3.5, 4.5, 5.5, 6.5], "Y": list("aabbaa")})
    cut = question_about(make_exercise("threshold", 0, table_from_frame(frame)), "Best threshold on X")
    right = [
        typed
        for typed in ("2", "2.5", "3", "3.5", "4", "4,5", "5", "5.5")
        if check(cut, typed).mark == Mark.RIGHT
    ]
    assert right == ["2.5", "3", "4,5", "5"]


@pytest.mark.parametrize("scale", [1e-6, 0.01, 1e6])
@pytest.mark.parametrize("topic", ["variance", "gradient-boosting"])
def test_the_tolerance_follows_the_targets_units(topic, scale):
    frame = pd.DataFrame(
        {"X": list("ppqqqrr"), "Y": [scale * y for y in (1003.5, 1001, 1008, 1012.25, 1009, 1004, 1017)]}
    )
    for question in make_exercise(topic, 0, table_from_frame(frame)).questions:
        spread = 5 * scale if topic == "gradient-boosting" else 25 * scale**2
        assert check(question, question.answer_text).mark == Mark.RIGHT
        assert check(question, f"{question.answer + spread / 10:.14g}").mark == Mark.WRONG


@pytest.mark.parametrize("topic", TOPICS)
def test_a_seed_always_gives_the_same_exercise_and_its_prompts_give_nothing_away(topic):
    first, again, other = (make_exercise(topic, seed) for seed in (7, 7, 8))
    assert (first.statement, first.steps, first.questions) == (again.statement, again.steps, again.questions)
    assert first.frame.equals(again.frame)
    assert not first.frame.equals(other.frame)
    on_paper = " ".join([first.statement.text, *(one.prompt.text for one in first.questions)])
    for question in every_question(first):
        assert question.hints
        assert not re.search(r"\btab\b|unknown\b", question.working.text + question.prompt.text)
        if isinstance(question.answer, float):
            assert question.answer_text not in on_paper


def test_on_paper_no_prompt_singles_out_the_root():
    exercise = make_exercise("id3", 0, builtin("playtennis"))
    prompts = " ".join(one.prompt.text for one in exercise.questions)
    assert {prompts.count(name) for name in exercise.frame.columns[:-1]} == {1}
    assert exercise.given_tree is None


def test_a_large_table_is_cut_down_and_says_so():
    votes = builtin("votes")
    exercise = make_exercise("gain", 3, votes)
    assert exercise.frame.shape == (14, 5)
    assert exercise.frame.notna().all(axis=None)
    assert f"uses 14 of its {len(votes.frame)} rows. Rows with missing values" in exercise.statement.text
    assert "Of the 16 attributes, the exercise uses" in exercise.statement.text


@pytest.mark.parametrize(
    ("topic", "columns", "why"),
    [
        ("entropy", {"A": list("pqp"), "Y": list("aba")}, "needs 4 rows"),
        ("id3", {"A": [1.5, 2, 3, 7], "Y": list("abab")}, "categorical attribute"),
        ("threshold", {"A": [1.5, 1.5, 3, 3], "Y": list("abab")}, "three different values"),
        ("adaboost", {"A": list("ppqq"), "Y": list("aabb")}, "One stump classifies all"),
        ("adaboost", {"A": list("ppqq"), "Y": list("aabc")}, "two classes, but “Y” has 3"),
        ("cost-complexity", {"A": list("ppqq"), "Y": list("aabb")}, "too few useful splits"),
    ],
)
def test_a_table_that_cannot_carry_a_topic_is_told_why(topic, columns, why):
    with pytest.raises(ExerciseError, match=why):
        make_exercise(topic, 0, table_from_frame(pd.DataFrame(columns)))


def test_a_column_that_is_mostly_gaps_or_has_one_value_in_the_sample_is_left_out():
    frame = builtin("playtennis").frame.drop(columns="Day")
    frame.insert(0, "Sparse", ["a", "b", "a", *[None] * 11])
    frame.insert(0, "Rare", ["x"] * 13 + ["y"])
    frame.loc[13, "Wind"] = None
    exercise = make_exercise("gain-ratio", 0, table_from_frame(frame))
    assert list(exercise.frame) == ["Outlook", "Temperature", "Humidity", "Wind", "PlayTennis"]
    assert "uses 13 of its 14 rows" in exercise.statement.text
    agree(exercise)


def test_a_users_names_stay_text():
    frame = builtin("weather-numeric").frame.rename(columns=lambda name: f"<i>{{{name}}}")
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.rename_categories(lambda label: f"<i>{{{label}}}")
    table = table_from_frame(frame)
    for topic in TOPICS.keys() - {"variance", "gradient-boosting"}:
        exercise = make_exercise(topic, 1, table)
        for one in every_question(exercise):
            said = (
                exercise.statement,
                one.prompt,
                one.working,
                *one.hints,
                *(slip.message for slip in one.slips),
            )
            assert not any("<i>" in written.html for written in said)
