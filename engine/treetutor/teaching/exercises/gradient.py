"""The exercise of gradient boosting's first round, under squared error."""

import numpy as np

from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.settings import GradientSettings
from treetutor.explain.ensembles.boosting import conditions_to, name_rows, row_name
from treetutor.explain.gradient.leaves import leaf_section
from treetutor.explain.gradient.rounds import GradientPhase, GradientRun, GradientWorking
from treetutor.explain.gradient.sections import gradient_section, start_section
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question
from treetutor.teaching.exercises.slips import lost_sign, slip
from treetutor.teaching.exercises.tolerances import target_tolerance
from treetutor.text.markup import paragraph, say, strong
from treetutor.text.numbers import format_count

_RATES = (0.1, 0.2, 0.3, 0.5)


def gradient_boosting(material: ExerciseData, rng: np.random.Generator) -> Problem:
    rate = float(rng.choice(_RATES))
    settings = GradientSettings(n_estimators=1, max_depth=1, learning_rate=rate, cuts="every")
    working = GradientWorking(GradientRun(fit_gradient_boosting(material.table, settings)), 0)
    if working.tree.n_nodes == 1:
        raise ExerciseError("No attribute can split these rows, so there is no stump to add.")
    statement = paragraph(
        "Gradient boosting predicts {} under squared error, with a learning rate of {}. It starts from "
        "the best constant, F₀. Its first tree is a stump that asks whether {}.",
        working.schema.target,
        strong(format_count(rate)),
        strong(str(working.tree.conditions(0)[0])),
    )
    tolerance = target_tolerance(float(material.table.targets.std()))
    questions = tuple(ask(working, tolerance) for ask in (_start, _residual, _leaf_value, _prediction))
    return Problem(material.frame, statement, questions, answer_tree=working.tree)


def _start(working: GradientWorking, tolerance: float) -> Question:
    targets = working.targets
    rule = "Under squared error, the best constant is the mean."
    return Question(
        "Start F₀",
        say("What is {}?", strong("F₀")),
        float(working.model.start[0]),
        (
            say(rule),
            say("The {} values add up to {}.", format_count(len(targets)), working.run.figure(targets.sum())),
        ),
        start_section(working.run),
        tolerance,
        slips=(
            slip(
                "median",
                float(np.median(targets)),
                "That is the median, which suits absolute error. {}",
                rule,
            ),
            slip(
                "zero", 0.0, "Some books start from 0, but this run starts from the best constant. {}", rule
            ),
            slip("summed", float(targets.sum()), "That is the sum. {}", rule),
        ),
    )


def _residual(working: GradientWorking, tolerance: float) -> Question:
    row, figure = working.example, working.run.figure
    residual, rule = float(working.residuals[row]), "A residual is the true value minus the prediction."
    return Question(
        f"Residual of row {row_name(row)}",
        say("What is the residual of {}, which the stump is fitted to?", strong(f"row {row_name(row)}")),
        residual,
        (
            say(rule),
            say(
                "The row has {}, and the prediction so far is {}.",
                figure(working.targets[row]),
                figure(working.before[row]),
            ),
        ),
        gradient_section(working, GradientPhase.RESIDUALS),
        tolerance,
        slips=(
            lost_sign(residual, rule),
            slip("squared", residual**2, "That is the squared error. {}", rule),
            slip("targets", float(working.targets[row]), "That is the true value itself. {}", rule),
        ),
    )


def _leaf_value(working: GradientWorking, tolerance: float) -> Question:
    node = int(working.step.nodes[working.example])
    rows, value, way = working.rows_in(node), float(working.values[node]), conditions_to(working.tree, node)
    rule = "A leaf's value is the mean of its rows' residuals."
    return Question(
        f"Leaf value for {way.text}",
        say("What is the value of the leaf for {}, before the learning rate?", strong(way)),
        value,
        (say(rule), say("The leaf holds {}.", name_rows(rows, len(rows)))),
        leaf_section(working, node),
        tolerance,
        slips=(
            lost_sign(value, "A residual is the true value minus the prediction."),
            slip(
                "targets",
                float(working.targets[rows].mean()),
                "That is the mean of the true values. {}",
                rule,
            ),
            slip("summed", value * len(rows), "That is the sum of the residuals. {}", rule),
            slip(
                "rate",
                float(working.updates[working.example]),
                "That has been multiplied by the learning rate already.",
            ),
            slip(
                "whole-table", 0.0, "That is the mean of all the residuals. Use only the rows in this leaf."
            ),
        ),
    )


def _prediction(working: GradientWorking, tolerance: float) -> Question:
    row, rate, figure = working.example, working.model.settings.learning_rate, working.run.figure
    before, update = float(working.before[row]), float(working.updates[row])
    value = float(working.values[working.step.nodes[row]])
    rule = "Add the learning rate times the leaf's value to F₀."
    return Question(
        f"F₁ of row {row_name(row)}",
        say("After this round, what does the model predict for {}?", strong(f"row {row_name(row)}")),
        float(working.after[row]),
        (say(rule), say("F₀ is {}, and the row's leaf has the value {}.", figure(before), figure(value))),
        gradient_section(working, GradientPhase.UPDATE),
        tolerance,
        slips=(
            slip("no-rate", before + value, "That adds the whole of the leaf's value. {}", rule),
            slip("sign", before - update, "That takes the step in the wrong direction. {}", rule),
            slip("no-start", update, "That is the step alone. {}", rule),
            slip(
                "own-residual",
                before + rate * float(working.residuals[row]),
                "That uses the row's own residual. {}",
                rule,
            ),
        ),
    )
