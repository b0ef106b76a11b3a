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
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems import node_questions as ask
from treetutor.teaching.exercises.problems.impurity import splits_problem
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question, Slip
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, joined, lines, note, paragraph, table
from treetutor.text.messages import named, rich, tr
from treetutor.text.numbers import format_number
from treetutor.tree.conditions import write_value

_ONE_SPLIT = Settings("id3", max_depth=1)
_GAIN = ask.SCORE_NAMES["entropy"]


def threshold(material: ExerciseData, rng: np.random.Generator) -> Problem:
    working = material.working(_ONE_SPLIT)
    candidates = ask.informative_attributes(working, rng)
    asked = next((one for one in candidates if not one.attribute.is_category), None)
    if asked is None or asked.n_tried < 2:
        raise ExerciseError(tr("This topic needs a numeric attribute with at least three different values."))
    name, values = asked.attribute.name, np.unique(working.column(asked.index))
    thresholds, gains = working.cut_gains(asked.index)
    splits = [
        working.split_at(asked.index, float(cut), (low, high))
        for cut, low, high in zip(thresholds, values, values[1:], strict=False)
    ]

    def gain_at(cut: int, called: str = "") -> Question:
        split, gain = splits[cut], float(gains[cut])
        worked = lines(
            ask.impurity_working(working),
            branches_listed(working, split),
            formulas.gain_formula(working, replace(asked, gain=gain), split),
            branch_formulas(working, split),
        )
        return ask.split_question(working, split, gain, called or str(split.conditions[0]), worked)

    cuts = np.arange(len(gains))
    best = cuts[gains >= gains.max() - working.examination.stats.tolerance]
    tried, others = _instructive_cut(cuts, gains, rng), np.delete(cuts, best)
    letter = "b" if len(others) > 1 else "a"  # of the question on the threshold, on paper
    best_gain = replace(
        gain_at(int(best[0]), make_key("threshold.best-split", name)),
        label=tr("Gain of the best split on {attribute}", attribute=name),
        prompt=ask.score_prompt(_GAIN, rich("the best split on {attribute}", attribute=named(name))),
        follows=(" + ".join(f"{{{letter}[{cut}]}} * {gain}" for cut, gain in enumerate(gains)),),
    )
    about_the_best = (_best_threshold(working, asked, splits, gains.tolist(), best.tolist()), best_gain)
    steps = (gain_at(tried), *about_the_best)
    # On paper the given cut is never a best one. Nor is it the only other, which would tell just as much.
    on_paper: tuple[Question, ...] = about_the_best
    if len(others) > 1:
        on_paper = (gain_at(tried if tried in others else _instructive_cut(others, gains, rng)), *on_paper)
    task = rich(
        "Find the threshold on {attribute} with the highest information gain. The candidate thresholds are "
        "halfway between neighbouring values.",
        attribute=named(name),
    )
    key = make_key("threshold.statement", name, working.schema.target)
    return Problem(key, material.frame, paragraph(material.target_sentence, task), on_paper, steps)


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
        cells = [split.conditions[0].written, *counts, *map(format_number, (split.weighted_impurity, gain))]
        rows.append(TableRow(cells, 'class="winner"' if cut in best else ""))
    sorted_rows = rich("The sorted rows are {rows}.", rows=joined(in_order, ", "))
    worst = ask.tied_for(min, range(len(gains)), gains.__getitem__)
    too_high = rich("With ≤, a row with exactly that value goes to the low side. Choose a slightly lower t.")
    mean = rich("That is the mean of {attribute}. A threshold is chosen by its gain.", attribute=named(name))
    tie = rich("{n} thresholds tie, and any of them is correct.", n=len(best))
    return Question(
        make_key("threshold.best", name),
        tr("Best threshold on {attribute}", attribute=name),
        rich("Which threshold t gives the split **{condition}** the highest gain?", condition=f"{name} ≤ t"),
        asked.threshold,
        (
            rich("Sort the rows by {attribute}.", attribute=named(name)),
            sorted_rows,
            rich("You only need to try the thresholds where the class changes."),
        ),
        lines(
            paragraph(sorted_rows),
            table(["t", "≤ t", "> t", tr("Weighted entropy"), tr("Gain")], rows),
            note(tie) if best[1:] else NOTHING,
        ),
        0.0,
        spans=tuple((values[cut], values[cut + 1]) for cut in best),
        slips=(
            *(Slip("upper-value", values[cut + 1], too_high) for cut in best),
            *(ask.lowest_slip(splits[cut].conditions[0].threshold, _GAIN) for cut in worst),
            Slip("mean", float(column.mean()), mean),
        ),
        is_close=ask.is_close(gains),
        edges=tuple(values),
        giveaways=tuple(str(condition) for cut in best for condition in splits[cut].conditions),
    )


def variance(material: ExerciseData, rng: np.random.Generator) -> Problem:
    whole = material.working(_ONE_SPLIT)
    questions = [ask.impurity_question(whole)]
    for asked in ask.informative_attributes(whole, rng)[:2]:
        question = ask.after_impurity(ask.gain_question(whole, asked.index), whole)
        questions.append(
            replace(question, working=lines(_branch_variances(material, whole, asked), question.working))
        )
    task = rich(
        "Compare splits by their variance reduction. To calculate a variance, divide by the number of rows "
        "n, not by n − 1."
    )
    return splits_problem("statement.variance", material, task, tuple(questions))


def _branch_variances(material: ExerciseData, whole: Working, asked: Candidate) -> RichText:
    column, split = whole.column(asked.index), whole.split(asked.index)
    sides = column if asked.attribute.is_category else column > asked.threshold
    blocks = [
        lines(heading(str(condition)), ask.impurity_working(material.working(_ONE_SPLIT, sides == side)))
        for side, (condition, totals) in enumerate(zip(split.conditions, split.branches, strict=True))
        if totals.impurity
    ]
    return lines(*blocks, heading(tr("The whole table")))
