"""The exercise of gradient boosting's first round, under squared error."""

import numpy as np

from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.settings import GradientSettings
from treetutor.explain.gradient.leaves import leaf_section
from treetutor.explain.gradient.rounds import GradientPhase, GradientRun, GradientWorking
from treetutor.explain.gradient.sections import gradient_section, start_section
from treetutor.teaching.exercises.exercise_data import NO_SPLIT, ExerciseData
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems.slips import advised, lost_sign, whole_table
from treetutor.teaching.exercises.problems.small_trees import path_to, row_numbers, rows_with
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question, Slip
from treetutor.teaching.exercises.tolerances import target_tolerance
from treetutor.text.markup import paragraph
from treetutor.text.messages import Message, rich, tr

_RATES = (0.1, 0.2, 0.3, 0.5)
_RESIDUAL_RULE = Message("A residual is the true value minus the prediction.")


def gradient_boosting(material: ExerciseData, rng: np.random.Generator) -> Problem:
    rate = float(rng.choice(_RATES))
    settings = GradientSettings(n_estimators=1, max_depth=1, learning_rate=rate, cuts="every")
    working = GradientWorking(GradientRun(fit_gradient_boosting(material.table, settings)), 0)
    if working.tree.n_nodes == 1:
        raise ExerciseError(NO_SPLIT.tr())
    condition = str(working.tree.conditions(0)[0])
    task = rich(
        "Calculate the first round of gradient boosting, with squared error as the loss and a learning rate "
        "of **{rate}**. The initial prediction F₀ is the constant with the lowest loss. The first tree is a "
        "stump with the split **{condition}**.",
        rate=rate,
        condition=condition,
    )
    tolerance = target_tolerance(float(material.table.targets.std()))
    questions = tuple(ask(working, tolerance) for ask in (_start, _residual, _leaf_value, _prediction))
    key = make_key("gradient.statement", working.schema.target, rate, condition)
    statement = paragraph(material.target_sentence, task)
    return Problem(key, material.frame, statement, questions, answer_tree=working.tree)


def _start(working: GradientWorking, tolerance: float) -> Question:
    targets, rule = working.targets, rich("The constant with the lowest squared error is the mean.")
    total = working.run.figure(targets.sum())
    return Question(
        make_key("gradient.start"),
        tr("Initial prediction F₀"),
        rich("What is the **initial prediction F₀**?"),
        float(working.model.start[0]),
        (rule, rich("The {n} target values add up to {total}.", n=len(targets), total=total)),
        start_section(working.run),
        tolerance,
        slips=advised(
            rule,
            Slip(
                "median", float(np.median(targets)), rich("That is the median, which suits absolute error.")
            ),
            Slip("zero", 0.0, rich("Some books start from 0, but this exercise does not.")),
            Slip("summed", float(targets.sum()), rich("That is the sum.")),
        ),
    )


def _residual(working: GradientWorking, tolerance: float) -> Question:
    row, rule = working.example, _RESIDUAL_RULE.rich()
    residual, target = float(working.residuals[row]), float(working.targets[row])
    value, start = map(working.run.figure, (target, working.before[row]))
    squared = Slip("squared", residual**2, rich("That is the squared error."))
    return Question(
        make_key("gradient.residual", row + 1),
        tr("Residual of row {row}", row=row + 1),
        rich("The stump is fitted to the residuals. What is the residual of **row {row}**?", row=row + 1),
        residual,
        (rule, rich("The true value is {value}, and the prediction is {start}.", value=value, start=start)),
        gradient_section(working, GradientPhase.RESIDUALS),
        tolerance,
        slips=(
            lost_sign(residual, rule),
            *advised(rule, squared, Slip("targets", target, rich("That is the true value."))),
        ),
        follows=(f"{target} - {{a}}",),
    )


def _leaf_value(working: GradientWorking, tolerance: float) -> Question:
    node, update = int(working.step.nodes[working.example]), float(working.updates[working.example])
    rows, value, path = working.rows_in(node), float(working.values[node]), path_to(working.tree, node)
    rule = rich("The leaf value is the mean of the residuals in the leaf.")
    mistakes = advised(
        rule,
        Slip("targets", float(working.targets[rows].mean()), rich("That is the mean of the true values.")),
        Slip("summed", value * len(rows), rich("That is the sum.")),
        Slip("rate", update, rich("That is already multiplied by the learning rate.")),
    )
    return Question(
        make_key("gradient.leaf", path),
        tr("Leaf value for {condition}", condition=str(path[0])),
        rich(
            "What is the **leaf value γ** for {rows}, before the learning rate is used?", rows=rows_with(path)
        ),
        value,
        (rule, rich("Rows that reach this node: {rows}.", rows=row_numbers(rows))),
        leaf_section(working, node),
        tolerance,
        slips=(lost_sign(value, _RESIDUAL_RULE.rich()), *mistakes, whole_table(0.0)),
        follows=(f"{working.targets[rows].mean()} - {{a}}",),
    )


def _prediction(working: GradientWorking, tolerance: float) -> Question:
    row, rate, figure = working.example, working.model.settings.learning_rate, working.run.figure
    before, update = float(working.before[row]), float(working.updates[row])
    value, own = float(working.values[working.step.nodes[row]]), float(working.residuals[row])
    rule = rich("Multiply the leaf value by the learning rate, and add the result to F₀.")
    return Question(
        make_key("gradient.prediction", row + 1),
        tr("F₁ of row {row}", row=row + 1),
        rich("After this round, what does the model predict for **row {row}**?", row=row + 1),
        float(working.after[row]),
        (
            rule,
            rich("F₀ is {start}, and the leaf value is {value}.", start=figure(before), value=figure(value)),
        ),
        gradient_section(working, GradientPhase.UPDATE),
        tolerance,
        slips=advised(
            rule,
            Slip("no-rate", before + value, rich("That does not use the learning rate.")),
            Slip("sign", before - update, rich("That moves the prediction in the wrong direction.")),
            Slip("no-start", update, rich("That does not include F₀.")),
            Slip(
                "own-residual", before + rate * own, rich("That uses the row's residual as the leaf value.")
            ),
        ),
        follows=(f"{{a}} + {rate} * {{c}}",),
    )
