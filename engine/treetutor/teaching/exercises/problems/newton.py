"""The exercise of Newton boosting's first round, under log loss."""

import numpy as np

from treetutor.ensembles.newton import fit_newton_boosting
from treetutor.ensembles.settings import NewtonSettings
from treetutor.explain.ensembles.boosting import format_short
from treetutor.explain.gradient.rounds import GradientRun
from treetutor.explain.newton.node_text import split_section, sums_section, value_formula
from treetutor.explain.newton.nodes import GradientSums
from treetutor.explain.newton.rounds import NewtonRoundWorking, gradients_section
from treetutor.teaching.exercises.exercise_data import NO_SPLIT, ExerciseData
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems.slips import advised, lost_sign
from treetutor.teaching.exercises.problems.small_trees import path_to, row_numbers, rows_with
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question, Slip
from treetutor.text.markup import RichText, lines, paragraph
from treetutor.text.messages import Message, rich, tr

# Not 0.5, at which several slips give the right answer.
_PROBABILITIES = (0.2, 0.3, 0.4, 0.6, 0.7, 0.8)
_LAMBDAS = (0.5, 1.0, 2.0)
_NO_LAMBDA = Message("That leaves out λ.")
_COUNTED_ROWS = Message("That uses the number of rows as H. H is the sum of the Hessians.")


def newton_boosting(material: ExerciseData, rng: np.random.Generator) -> Problem:
    settings = NewtonSettings(
        n_estimators=1,
        max_depth=1,
        reg_lambda=float(rng.choice(_LAMBDAS)),
        min_child_weight=0.0,
        base_score=float(rng.choice(_PROBABILITIES)),
        cuts="every",
    )
    working = NewtonRoundWorking(GradientRun(fit_newton_boosting(material.table, settings)), 0)
    if working.tree.n_nodes == 1:
        raise ExerciseError(NO_SPLIT.tr())
    condition, start = str(working.tree.conditions(0)[0]), format_short(working.estimates[0])
    task = rich(
        "Calculate the first round of Newton boosting, with the log loss and **λ = {value}**. Let y be 1 for "
        "{name}, and otherwise 0. Every row starts with the probability **p = {start}** of {name}. The first "
        "tree is a stump with the split **{condition}**.",
        value=settings.reg_lambda,
        name=working.scored_class,
        start=start,
        condition=condition,
    )
    questions = tuple(ask(working) for ask in (_gradient, _hessian, _gain, _leaf_value))
    key = make_key("newton.statement", working.schema.target, settings.reg_lambda, start, condition)
    statement = paragraph(material.target_sentence, task)
    return Problem(key, material.frame, statement, questions, answer_tree=working.tree)


def _row_hint(working: NewtonRoundWorking) -> RichText:
    row = working.example
    p, y = format_short(working.estimates[row]), format_short(working.targets[row])
    return rich("This row has p = {p} and y = {y}.", p=p, y=y)


def _sums_hint(sums: GradientSums, rows: RichText) -> RichText:
    g, h = format_short(sums.gradient), format_short(sums.hessian)
    return rich("For {rows}, G = {g} and H = {h}.", rows=rows, g=g, h=h)


def _gradient(working: NewtonRoundWorking) -> Question:
    row, rule = working.example, rich("For the log loss, the gradient is g = p − y.")
    gradient = float(working.gradients[row])
    other_class = Slip("other-class", gradient - np.sign(gradient), rich("That uses the other class's y."))
    return Question(
        make_key("newton.gradient", row + 1),
        tr("Gradient of row {row}", row=row + 1),
        rich("What is the **gradient g** of row {row}?", row=row + 1),
        gradient,
        (rule, _row_hint(working)),
        gradients_section(working),
        slips=(lost_sign(gradient, rule), *advised(rule, other_class)),
    )


def _hessian(working: NewtonRoundWorking) -> Question:
    row, rule = working.example, rich("For the log loss, the Hessian is h = p(1 − p).")
    return Question(
        make_key("newton.hessian", row + 1),
        tr("Hessian of row {row}", row=row + 1),
        rich("What is the **Hessian h** of row {row}?", row=row + 1),
        float(working.hessians[row]),
        (rule, _row_hint(working)),
        gradients_section(working),
        slips=advised(
            rule,
            Slip("one", 1.0, rich("That is the Hessian of the squared error.")),
            Slip("squared", float(working.gradients[row]) ** 2, rich("That is the square of the gradient.")),
        ),
    )


def _gain(working: NewtonRoundWorking) -> Question:
    root, reg_lambda = working.at(0), working.settings.reg_lambda
    split, hessian = root.splits[0], float(working.hessians[0])
    sides = split.chosen.left, split.chosen.right
    rule = rich("The gain is the sum of the leaves' scores minus the root's score. A score is G²/(H + λ).")

    def gain_with(hessian_scale: float, added: float) -> float:
        left, right, whole = (
            one.gradient**2 / (hessian_scale * one.hessian + added) for one in (*sides, root.sums)
        )
        return left + right - whole

    n_right = int(split.is_right.sum())
    counts = len(root.rows) - n_right, n_right, len(root.rows)
    scores = [
        f"({one.gradient})^2 / ({count} * {{b}} + {reg_lambda})"
        for one, count in zip((*sides, root.sums), counts, strict=True)
    ]
    half = rich("That has the factor ½. XGBoost's paper has it, but its program does not.")
    return Question(
        make_key("newton.gain"),
        tr("Gain of the split"),
        rich("What is the **gain** of the split? As in XGBoost's program, do not multiply it by ½."),
        split.gain,
        (rule, *(_sums_hint(one, rows_with(path_to(working.tree, at))) for at, one in enumerate(sides, 1))),
        lines(sums_section(root), split_section(root, split)),
        follows=("{} + {} - {}".format(*scores),),
        slips=advised(
            rule,
            Slip("no-lambda", gain_with(1, 0), _NO_LAMBDA.rich()),
            Slip("half", split.gain / 2, half),
            Slip("no-root", split.gain + root.sums.score, rich("That does not subtract the root's score.")),
            Slip("counted", gain_with(1 / hessian, reg_lambda), _COUNTED_ROWS.rich()),
        ),
    )


def _leaf_value(working: NewtonRoundWorking) -> Question:
    node = max(working.leaves, key=lambda leaf: abs(working.values[leaf]))
    leaf, path, value = working.at(node), path_to(working.tree, node), float(working.values[node])
    (gradient, hessian, score), rule = leaf.sums, rich("The leaf value is w = −G/(H + λ).")
    mistakes = advised(
        rule,
        Slip("no-lambda", -gradient / hessian, _NO_LAMBDA.rich()),
        Slip("counted", -gradient / (len(leaf.rows) + working.settings.reg_lambda), _COUNTED_ROWS.rich()),
        Slip("score", score, rich("That is the leaf's score.")),
    )
    return Question(
        make_key("newton.leaf", path),
        tr("Leaf value for {condition}", condition=str(path[0])),
        rich(
            "What is the **leaf value w** for {rows}, before the learning rate is used?", rows=rows_with(path)
        ),
        value,
        (
            rule,
            rich("Rows that reach this node: {rows}.", rows=row_numbers(leaf.rows)),
            _sums_hint(leaf.sums, rows_with(path)),
        ),
        lines(sums_section(leaf), value_formula(working.tree, node)),
        follows=(f"{-gradient} / ({len(leaf.rows)} * {{b}} + {working.settings.reg_lambda})",),
        slips=(lost_sign(value, rule), *mistakes),
    )
