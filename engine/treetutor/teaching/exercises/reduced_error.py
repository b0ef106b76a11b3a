"""The exercise of one decision in reduced-error pruning."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Integers, Schema
from treetutor.explain.ensembles.boosting import name_rows, row_name
from treetutor.explain.growing.captions import class_breakdown
from treetutor.explain.predicting.path import RowPath
from treetutor.explain.pruning.captions import comparison_caption
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.working import Totals
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role
from treetutor.pruning.settings import Pruning
from treetutor.pruning.working import ValidationErrors
from treetutor.teaching.exercises import decisions
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question, Slip
from treetutor.teaching.exercises.slips import slip
from treetutor.teaching.exercises.small_trees import ID3_TREE, node_name
from treetutor.text import maths
from treetutor.text.markup import RichText, TableRow, lines, paragraph, say, strong, table
from treetutor.text.numbers import counted
from treetutor.tree.editing import leaf_errors, sum_over_leaves

_FEWEST_REACHING = 2


def reduced_error(material: ExerciseData, rng: np.random.Generator) -> Problem:
    roles = np.where(material.trains, Role.TRAINING, Role.VALIDATION)
    learned = learn(material.table, ID3_TREE, Pruning("reduced_error"), roles)
    every = (PruningDecision(learned, number) for number in range(len(learned.steps)))
    fit = [one for one in every if _errors(one).reaching >= _FEWEST_REACHING and _has_clear_majority(one)]
    if not fit:
        raise ExerciseError(
            "This table has too few rows to grow a tree and send enough of the others down it."
        )
    decision = decisions.draw_decision(fit, rng)
    statement = paragraph(
        "The tree's counts are of its {}. The rows listed here were kept for validation. Judge the subtree "
        "that tests {}: it is cut if a leaf does at least as well on the validation rows.",
        counted(decision.tree.weight(0), "training row"),
        strong(node_name(decision.tree, decision.node)),
    )
    rows = _validation(decision, material)
    questions = (_as_subtree(decision, rows), _as_leaf(decision, rows), _outcome(decision))
    return decisions.problem_about(decision, material.held_out, statement, questions)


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
        reaching = say("The subtree is reached by validation {}.", name_rows(self.here, len(self.here)))
        return say("Only the validation rows that reach this node count."), reaching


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
        "Errors of the subtree",
        say("Of the validation rows that reach it, how many does the {} get wrong?", strong("subtree")),
        n_wrong,
        rows.hints,
        lines(paragraph("{}", rows.hints[-1]), _marked(tree.schema, rows, "Subtree says", n_wrong)),
        0.0,
        slips=_miscounts(rows, n_wrong, on_training),
    )


def _as_leaf(decision: PruningDecision, rows: _Validation) -> Question:
    tree, node, n_wrong = decision.tree, decision.node, round(_errors(decision).as_leaf)
    rows = rows._replace(said=np.full(len(rows.own), int(tree.node_predictions[node])))
    mix = class_breakdown(
        tree, Totals(tree.weight(node), tuple(tree.arrays.tallies[node].tolist()), 0.0, 0.0)
    )
    says = say("The node's training rows are {}, so its leaf says {}.", mix, decision.leaf)
    relabelled = slip(
        "relabelled",
        len(rows.here) - int(np.bincount(rows.own[rows.here]).max()),
        "That leaf takes the validation rows' majority. A leaf's class comes from the training rows.",
    )
    return Question(
        "Errors of a leaf",
        say("How many of them would a {} in its place get wrong?", strong("leaf")),
        n_wrong,
        (*rows.hints, says),
        lines(paragraph("{}", says), _marked(tree.schema, rows, "Leaf says", n_wrong)),
        0.0,
        slips=(*_miscounts(rows, n_wrong, float(leaf_errors(tree)[node])), relabelled),
    )


def _marked(schema: Schema, rows: _Validation, heading: str, n_wrong: int) -> RichText:
    pairs = ((row, schema.classes[rows.own[row]], schema.classes[rows.said[row]]) for row in rows.here)
    body = [
        TableRow([row_name(row), own, said, "right" if own == said else "wrong"]) for row, own, said in pairs
    ]
    total = maths.equation(maths.left_side("Errors"), maths.rows(n_wrong))
    return lines(table(["Row", schema.target, heading, ""], body), total)


def _miscounts(rows: _Validation, n_wrong: int, on_training: float) -> tuple[Slip, ...]:
    everywhere = int((rows.said != rows.own).sum())
    return (
        slip("training", on_training, "That many training rows are wrong. Count the validation rows."),
        slip(
            "whole-table", everywhere, "That counts all the validation rows, not only those that come here."
        ),
        slip("complement", len(rows.here) - n_wrong, "That many are right. Count the wrong ones."),
    )


def _outcome(decision: PruningDecision) -> Question:
    errors = _errors(decision)
    tie = slip("tie", decisions.KEEP, "The errors are equal, and then the smaller tree wins.")
    return decisions.cut_question(
        decision,
        decisions.CUT_OR_KEEP,
        say("Compare the two counts. If they are equal, the smaller tree wins."),
        comparison_caption(decision),
        [tie] if errors.as_leaf == errors.as_subtree else [],
    )
