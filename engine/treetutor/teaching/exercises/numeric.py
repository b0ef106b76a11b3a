"""Exercises with numbers: where to cut an attribute, and how much a split lowers the variance."""

from dataclasses import replace

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.explain.counts import class_counts
from treetutor.explain.growing import formulas
from treetutor.explain.growing.candidates import branch_formulas, branches_listed
from treetutor.explain.working import Candidate, Split, Working
from treetutor.growing.settings import Settings
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.node_questions import (
    gain_question,
    impurity_question,
    impurity_working,
    informative_attributes,
    is_close,
    split_question,
    tied_for,
)
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question
from treetutor.teaching.exercises.slips import slip
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    joined,
    lines,
    note,
    paragraph,
    say,
    strong,
    table,
)
from treetutor.text.numbers import format_number
from treetutor.tree.conditions import write_value

_ONE_SPLIT = Settings("id3", max_depth=1)


def threshold(material: ExerciseData, rng: np.random.Generator) -> Problem:
    working = material.working(_ONE_SPLIT)
    asked = next((one for one in informative_attributes(working, rng) if not one.attribute.is_category), None)
    if asked is None or asked.n_tried < 2:
        raise ExerciseError(
            "A numeric attribute needs three different values for there to be a choice of cuts."
        )
    name, values = asked.attribute.name, np.unique(working.column(asked.index))
    thresholds, gains = working.cut_gains(asked.index)
    splits = [
        working.split_at(asked.index, float(cut), (low, high))
        for cut, low, high in zip(thresholds, values, values[1:], strict=False)
    ]

    def gain_at(cut: int, called: str = "") -> Question:
        split, gain = splits[cut], float(gains[cut])
        worked = lines(
            impurity_working(working),
            branches_listed(working, split),
            formulas.gain_formula(working, replace(asked, gain=gain), split),
            branch_formulas(working, split),
        )
        return split_question(working, split, gain, called or str(split.conditions[0]), "", worked)

    best = np.flatnonzero(gains >= gains.max() - working.examination.stats.tolerance)
    tried, others = (
        _instructive_cut(np.arange(len(gains)), gains, rng),
        np.delete(np.arange(len(gains)), best),
    )
    about_the_best = (
        _best_threshold(working, asked, splits, gains.tolist(), best.tolist()),
        gain_at(int(best[0]), f"the best threshold on {name}"),
    )
    steps = (gain_at(tried), *about_the_best)
    # On paper the given cut is never a best one. Nor is it the only other, which would tell just as much.
    if len(others) < 2:
        on_paper: tuple[Question, ...] = about_the_best
    else:
        on_paper = (
            steps if tried in others else (gain_at(_instructive_cut(others, gains, rng)), *about_the_best)
        )
    statement = paragraph(
        "Cut {} in two to predict {}. The thresholds to try lie halfway between neighbouring values, and are "
        "scored by information gain.",
        name,
        working.schema.target,
    )
    return Problem(material.frame, statement, on_paper, steps)


def _instructive_cut(cuts: Integers, gains: Floats, rng: np.random.Generator) -> int:
    """Draw one of these cuts whose gain is large enough for a slip to show."""
    return int(rng.choice(cuts[gains[cuts] >= min(0.1, np.median(gains[cuts]))]))


def _best_threshold(
    working: Working, asked: Candidate, splits: list[Split], gains: list[float], best: list[int]
) -> Question:
    name, column, targets = asked.attribute.name, working.column(asked.index), working.replay.table.targets
    values, schema = np.unique(column).tolist(), working.schema
    in_order = [
        f"{write_value(asked.attribute, column[row])} ({schema.classes[int(targets[row])]})"
        for row in np.argsort(column, kind="stable")
    ]
    rows = []
    for cut, (split, gain) in enumerate(zip(splits, gains, strict=True)):
        counts = [class_counts(schema, side.counts) for side in split.branches]
        cells = [
            split.conditions[0].written,
            *counts,
            format_number(split.weighted_impurity),
            format_number(gain),
        ]
        rows.append(TableRow(cells, 'class="winner"' if cut in best else ""))
    sorted_rows = say("In order: {}.", joined(in_order, ", "))
    worst = [
        splits[cut].conditions[0].threshold for cut in tied_for(min, range(len(gains)), gains.__getitem__)
    ]
    too_high = "With ≤, that value itself falls on the low side. Cut just below it."
    lowest = "That cut has the lowest gain: it leaves the most entropy."
    mean = "That is the mean of {}. A threshold is chosen by its gain."
    return Question(
        f"Best threshold on {name}",
        say("Which threshold t gives the split {} the highest gain?", strong(f"{name} ≤ t")),
        asked.threshold,
        (
            say("Sort the rows by {}.", name),
            sorted_rows,
            say("The best cut never lies inside a run of one class, so try where the class changes."),
        ),
        lines(
            paragraph("{}", sorted_rows),
            table(["t", "At or below", "Above", "Left over", "Gain"], rows),
            note("{} thresholds tie, and any of them is right.", str(len(best))) if best[1:] else NOTHING,
        ),
        0.0,
        spans=tuple((values[cut], values[cut + 1]) for cut in best),
        slips=(
            *(slip("upper-value", values[cut + 1], too_high) for cut in best),
            *(slip("lowest", cut, lowest) for cut in worst),
            slip("mean", float(column.mean()), mean, name),
        ),
        is_close=is_close(gains),
        giveaways=tuple(str(condition) for cut in best for condition in splits[cut].conditions),
    )


def variance(material: ExerciseData, rng: np.random.Generator) -> Problem:
    whole = material.working(_ONE_SPLIT)
    questions = [impurity_question(whole, whole.schema.target)]
    for asked in informative_attributes(whole, rng)[:2]:
        question = gain_question(whole, asked.index)
        questions.append(
            replace(question, working=lines(_branch_variances(material, whole, asked), question.working))
        )
    statement = paragraph(
        "A regression tree for {} scores a split by the variance that it removes. A variance divides by the "
        "number of rows, and a split on a category has one branch for each value.",
        whole.schema.target,
    )
    return Problem(material.frame, statement, tuple(questions))


def _branch_variances(material: ExerciseData, whole: Working, asked: Candidate) -> RichText:
    column, split = whole.column(asked.index), whole.split(asked.index)
    sides = column if asked.attribute.is_category else column > asked.threshold
    blocks = [
        lines(heading(str(condition)), impurity_working(material.working(_ONE_SPLIT, sides == side)))
        for side, (condition, totals) in enumerate(zip(split.conditions, split.branches, strict=True))
        if totals.impurity
    ]
    return lines(*blocks, heading("The whole table"))
