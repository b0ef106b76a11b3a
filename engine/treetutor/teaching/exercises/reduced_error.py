"""The exercise of one decision in reduced-error pruning."""

import numpy as np

from treetutor.data.schema import Integers
from treetutor.explain import maths
from treetutor.explain.boosting import rows_named
from treetutor.explain.captions import make_up
from treetutor.explain.numbers import counted
from treetutor.explain.path import RowPath
from treetutor.explain.pruning_captions import weighing
from treetutor.explain.pruning_step import Decision
from treetutor.explain.working import Totals
from treetutor.explain.writing import Row, Written, lines, paragraph, say, strong, table
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role
from treetutor.pruning.settings import Pruning
from treetutor.pruning.working import ValidationErrors
from treetutor.teaching.exercises import decisions
from treetutor.teaching.exercises.material import Material
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question, Slip
from treetutor.teaching.exercises.slips import slip
from treetutor.teaching.exercises.small_trees import ID3_TREE, node_name
from treetutor.tree.editing import leaf_errors, sum_over_leaves

_FEWEST_REACHING = 2


def reduced_error(material: Material, rng: np.random.Generator) -> Problem:
    roles = np.where(material.trains, Role.TRAINING, Role.VALIDATION)
    learned = learn(material.table, ID3_TREE, Pruning("reduced_error"), roles)
    every = (Decision(learned, number) for number in range(len(learned.steps)))
    fit = [one for one in every if _errors(one).reaching >= _FEWEST_REACHING and _has_clear_majority(one)]
    if not fit:
        raise ExerciseError(
            "This table has too few rows to grow a tree and send enough of the others down it."
        )
    decision = decisions.either_outcome(fit, rng)
    statement = paragraph(
        "The tree's counts are of its {}. The rows listed here were kept for validation. Judge the subtree "
        "that tests {}: it is cut if a leaf does at least as well on the validation rows.",
        counted(decision.tree.weight(0), "training row"),
        strong(node_name(decision.tree, decision.node)),
    )
    questions = _questions(decision, material)
    return Problem(
        material.held_out,
        statement,
        questions,
        (),
        decision.tree,
        decisions.tree_after(decision),
        decision.node,
    )


def _has_clear_majority(decision: Decision) -> bool:
    tally = decision.tree.arrays.tallies[decision.node]
    return bool(np.count_nonzero(tally == tally.max()) == 1)


def _errors(decision: Decision) -> ValidationErrors:
    assert isinstance(decision.numbers, ValidationErrors)
    return decision.numbers


def _questions(decision: Decision, material: Material) -> tuple[Question, ...]:
    tree, node, errors, classes = (
        decision.tree,
        decision.node,
        _errors(decision),
        decision.tree.schema.classes,
    )
    held_out = np.flatnonzero(~material.trains)
    paths = [RowPath(tree, material.table.values[:, row]) for row in held_out]
    own, said = (
        material.table.targets[held_out].astype(int),
        np.array([int(path.prediction) for path in paths]),
    )
    here = np.flatnonzero([node in path.shares for path in paths])
    reaching = say("The subtree is reached by validation {}.", rows_named(here))
    finding = (say("Only the validation rows that reach this node count."), reaching)
    leaf_class = int(tree.node_predictions[node])
    training = Totals(tree.weight(node), tuple(tree.arrays.tallies[node].tolist()), 0.0, 0.0)
    leaf_says = say(
        "The node's training rows are {}, so its leaf says {}.", make_up(tree, training), decision.leaf
    )

    def count(
        label: str, prompt: Written, n_wrong: float, answers: Integers, on_training: float, *more: Slip
    ) -> Question:
        rows = [
            Row(
                [
                    str(row + 1),
                    classes[own[row]],
                    classes[answers[row]],
                    "right" if own[row] == answers[row] else "wrong",
                ]
            )
            for row in here
        ]
        is_leaf = bool(more)
        return Question(
            label,
            prompt,
            round(n_wrong),
            (*finding, leaf_says) if is_leaf else finding,
            lines(
                paragraph("{}", leaf_says if is_leaf else reaching),
                table(["Row", tree.schema.target, "Leaf says" if is_leaf else "Subtree says", ""], rows),
                maths.equation(maths.defined("Errors"), maths.rows(n_wrong)),
            ),
            0.0,
            slips=(
                slip(
                    "training",
                    on_training,
                    "That many are wrong among the training rows. Count the validation rows.",
                ),
                slip(
                    "whole-table",
                    int((answers != own).sum()),
                    "That counts all the validation rows. Count only those that reach this node.",
                ),
                slip("complement", len(here) - n_wrong, "That many are right. Count the wrong ones."),
                *more,
            ),
        )

    relabelled = len(here) - int(np.bincount(own[here]).max())
    on_training = leaf_errors(tree)
    return (
        count(
            "Errors of the subtree",
            say("Of the validation rows that reach it, how many does the {} get wrong?", strong("subtree")),
            errors.as_subtree,
            said,
            float(sum_over_leaves(tree, on_training)[node]),
        ),
        count(
            "Errors of a leaf",
            say("How many of them would a {} in its place get wrong?", strong("leaf")),
            errors.as_leaf,
            np.full(len(own), leaf_class),
            float(on_training[node]),
            slip(
                "relabelled",
                relabelled,
                "That leaf takes the validation rows' majority. A leaf's class comes from the training rows.",
            ),
        ),
        decisions.cut_question(
            decision,
            decisions.CUT_OR_KEEP,
            say("Compare the two counts. If they are equal, the smaller tree wins."),
            weighing(decision),
            [slip("tie", decisions.KEEP, "The errors are equal, and then the smaller tree wins.")]
            if errors.as_leaf == errors.as_subtree
            else [],
        ),
    )
