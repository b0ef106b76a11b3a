"""The exercise of one decision in reduced-error pruning."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Integers, Schema
from treetutor.explain.ensembles.boosting import row_number
from treetutor.explain.growing.captions import class_breakdown
from treetutor.explain.predicting.path import RowPath
from treetutor.explain.pruning.captions import comparison_caption
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.working import node_totals
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role
from treetutor.pruning.settings import Pruning
from treetutor.pruning.working import ValidationErrors
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems import decisions
from treetutor.teaching.exercises.problems.small_trees import ID3_TREE, node_key, row_numbers
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question, Slip
from treetutor.text import maths
from treetutor.text.markup import RichText, TableRow, lines, paragraph, table
from treetutor.text.messages import named, rich, tr
from treetutor.tree.editing import leaf_errors, sum_over_leaves

_FEWEST_REACHING = 2


def reduced_error(material: ExerciseData, rng: np.random.Generator) -> Problem:
    roles = np.where(material.trains, Role.TRAINING, Role.VALIDATION)
    learned = learn(material.table, ID3_TREE, Pruning("reduced_error"), roles)
    every = (PruningDecision(learned, number) for number in range(len(learned.steps)))
    fit = [one for one in every if _errors(one).reaching >= _FEWEST_REACHING and _has_clear_majority(one)]
    if not fit:
        raise ExerciseError(tr("This table has too few rows for both training and validation."))
    decision = decisions.draw_decision(fit, rng)
    tree, rows = decision.tree, _validation(decision, material)
    statement = paragraph(
        rich("The tree shows its {n} training rows. The table shows the validation rows.", n=tree.weight(0)),
        decisions.task(decision),
        rich("The subtree is kept only if it makes fewer validation errors than the leaf."),
    )
    key = make_key("reduced-error.statement", tree.weight(0), node_key(tree, decision.node))
    questions = (_as_subtree(decision, rows), _as_leaf(decision, rows), _outcome(decision))
    return decisions.problem_about(decision, key, material.held_out, statement, *questions)


def _has_clear_majority(decision: PruningDecision) -> bool:
    tally = decision.tree.arrays.tallies[decision.node]
    return bool(np.count_nonzero(tally == tally.max()) == 1)


def _errors(decision: PruningDecision) -> ValidationErrors:
    assert isinstance(decision.numbers, ValidationErrors)
    return decision.numbers


class _Validation(NamedTuple):
    """Each validation row's own class and the tree's, and the rows that reach the node."""

    own: Integers
    said: Integers
    here: Integers

    @property
    def hints(self) -> tuple[RichText, RichText]:
        reaching = rich("Rows that reach this node: {rows}.", rows=row_numbers(self.here))
        return rich("Use only the validation rows that reach this node."), reaching


def _validation(decision: PruningDecision, material: ExerciseData) -> _Validation:
    held_out = np.flatnonzero(~material.trains)
    paths = [RowPath(decision.tree, material.table.values[:, row]) for row in held_out]
    return _Validation(
        material.table.targets[held_out].astype(int),
        np.array([int(path.prediction) for path in paths]),
        np.flatnonzero([decision.node in path.shares for path in paths]),
    )


def _as_subtree(decision: PruningDecision, rows: _Validation) -> Question:
    tree, n_wrong = decision.tree, round(_errors(decision).as_subtree)
    on_training = float(sum_over_leaves(tree, leaf_errors(tree))[decision.node])
    return Question(
        make_key("reduced-error.subtree"),
        tr("Errors of the subtree"),
        rich("Some validation rows reach this node. How many of them does the **subtree** misclassify?"),
        n_wrong,
        rows.hints,
        lines(paragraph(rows.hints[-1]), _marked(tree.schema, rows, n_wrong)),
        0.0,
        slips=_miscounts(rows, n_wrong, on_training),
    )


def _as_leaf(decision: PruningDecision, rows: _Validation) -> Question:
    tree, node, n_wrong = decision.tree, decision.node, round(_errors(decision).as_leaf)
    prediction = int(tree.node_predictions[node])
    rows = rows._replace(said=np.full(len(rows.own), prediction))
    predicts = rich(
        "The leaf predicts {name}, the majority class of its training rows: {classes}.",
        name=named(tree.schema.classes[prediction]),
        classes=class_breakdown(tree, node_totals(tree, node)),
    )
    relabelled = Slip(
        "relabelled",
        len(rows.here) - int(np.bincount(rows.own[rows.here]).max()),
        rich("That uses the validation rows' majority class. A leaf's class comes from its training rows."),
    )
    return Question(
        make_key("reduced-error.leaf"),
        tr("Errors of one leaf"),
        rich(
            "If the subtree is replaced with **one leaf**, how many of these rows does the leaf misclassify?"
        ),
        n_wrong,
        (*rows.hints, predicts),
        lines(paragraph(predicts), _marked(tree.schema, rows, n_wrong)),
        0.0,
        slips=(*_miscounts(rows, n_wrong, float(leaf_errors(tree)[node])), relabelled),
    )


def _marked(schema: Schema, rows: _Validation, n_wrong: int) -> RichText:
    pairs = (
        (row_number(row), schema.classes[rows.own[row]], schema.classes[rows.said[row]]) for row in rows.here
    )
    body = [
        TableRow([row, own, said, tr("correct") if own == said else tr("wrong")]) for row, own, said in pairs
    ]
    total = maths.equation(maths.left_side(tr("Errors")), maths.rows(n_wrong))
    return lines(table([tr("Row"), schema.target, tr("Prediction"), ""], body), total)


def _miscounts(rows: _Validation, n_wrong: int, on_training: float) -> tuple[Slip, ...]:
    everywhere, n_right = int((rows.said != rows.own).sum()), len(rows.here) - n_wrong
    return (
        Slip(
            "training", on_training, rich("That is the number of training errors. Use the validation rows.")
        ),
        Slip("whole-table", everywhere, rich("That includes validation rows that do not reach this node.")),
        Slip("complement", n_right, rich("That is the number of correctly classified rows.")),
    )


def _outcome(decision: PruningDecision) -> Question:
    rule = rich("Compare the two numbers of errors. If they are equal, the subtree is pruned.")
    is_tie = _errors(decision).as_leaf == _errors(decision).as_subtree
    mistakes = [Slip("tie", str(decisions.KEEP), rule)] if is_tie else []
    return decisions.decision_question(decision, rule, comparison_caption(decision), "{a} - {b}", *mistakes)
