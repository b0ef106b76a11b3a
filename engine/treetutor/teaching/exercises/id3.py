"""The exercise of growing a whole ID3 tree: node by node on screen, and all at once on paper."""

from dataclasses import replace

import numpy as np

from treetutor.explain.growing.captions import class_breakdown, decision_caption
from treetutor.explain.growing.full_working import full_working
from treetutor.explain.growing.phases import GrowthSteps
from treetutor.explain.working import Candidate, Working
from treetutor.growing.settings import Settings
from treetutor.teaching.exercises import slips
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.node_questions import (
    best_question,
    gain_question,
    impurity_question,
    scored_attributes,
    tied_for,
)
from treetutor.teaching.exercises.records import Alternative, ExerciseError, Problem, Question
from treetutor.teaching.exercises.small_trees import path_to
from treetutor.text.markup import heading, joined, lines, paragraph, say, strong
from treetutor.text.numbers import counted
from treetutor.tree.arrays import Stop
from treetutor.tree.tree import Tree

_MOST_NODES = 20
_SPLIT_ON = "Split on {}"


def id3(material: ExerciseData, _: np.random.Generator) -> Problem:
    replay = material.replay(Settings("id3"))
    tree = replay.tree
    if tree.n_nodes == 1:
        raise ExerciseError("No attribute can split these rows, so there is no tree to grow.")
    if tree.n_nodes > _MOST_NODES:
        raise ExerciseError(f"These rows grow a tree of over {_MOST_NODES} nodes, too many to work by hand.")
    root, *others = (Working(replay, node) for node in GrowthSteps(tree).order.tolist())
    entropy = impurity_question(root, "the whole table")
    first = best_question(
        root, "Root", say("Which attribute does ID3 test at the {}?", strong("root")), "gain"
    )
    gains = [gain_question(root, one.index) for one in scored_attributes(root)]
    steps = [entropy, replace(first, decided=(0,)), gain_question(root, root.candidates[0].index)]
    decided = [0]
    for working in others:
        decided.append(working.node)
        steps.append(replace(_node_question(working, root), decided=tuple(decided)))
        if not tree.is_leaf(working.node):
            where = f"among the rows with {path_to(tree, working.node)}"
            steps.append(gain_question(working, working.candidates[0].index, where, root))
    statement = paragraph(
        "Grow the ID3 tree that predicts {}. Split by information gain until a node's rows agree or no "
        "attribute is left. A branch that no row takes gets its parent's majority.",
        tree.schema.target,
    )
    on_paper = (
        entropy,
        *gains,
        replace(first, working=paragraph("{}", decision_caption(root))),
        _whole_tree(others),
    )
    return Problem(material.frame, statement, on_paper, tuple(steps), answer_tree=tree)


def _split_option(candidate: Candidate) -> str:
    return _SPLIT_ON.format(candidate.attribute.name)


def _node_question(working: Working, root: Working) -> Question:
    tree, node = working.tree, working.node
    label, leaves = path_to(tree, node), [f"Leaf: {name}" for name in tree.schema.classes]
    prompt = say("What does ID3 do with the rows with {}?", strong(label))
    if working.stop == Stop.EMPTY:
        counts = say("Here there is no row at all.")
    else:
        counts = say(
            "That is {}: {}.", counted(working.totals.weight, "row"), class_breakdown(tree, working.totals)
        )
    finding = (say("Pick out these rows, and count their classes."), counts)
    tested = {tree.attribute(above).name for above in tree.path(node)[:-1]}
    untested = [one for one in scored_attributes(root) if one.attribute.name not in tested]
    # The same options at a leaf as at a split, or they would tell which it is.
    splits = list(map(_split_option, untested))
    if tree.is_leaf(node):
        tied = np.flatnonzero(tree.outputs[node] == tree.outputs[node].max())
        remark = say("The classes tie, so either will do.")
        needless = "These rows all have one class, so no split can gain anything."
        return Question(
            label,
            prompt,
            f"Leaf: {tree.prediction(node)}",
            finding,
            paragraph("{}", decision_caption(working)),
            options=(*splits, *leaves),
            alternatives=tuple(Alternative(leaves[index], remark) for index in tied if len(tied) > 1),
            slips=tuple(slips.slip("needless", one, needless) for one in splits if working.stop == Stop.PURE),
            is_close=len(tied) > 1,
        )
    best_overall = tied_for(max, untested, lambda one: one.gain)
    stale = "That is the next best on the whole table. Work the gains out again on these rows alone."
    early = "These rows are still mixed, and an attribute is left to split them."
    mistakes = [
        *(slips.slip("whole-table", _split_option(one), stale) for one in best_overall),
        *(slips.slip("early", one, early) for one in leaves),
    ]
    question = best_question(working, label, prompt, "gain", _SPLIT_ON, other_slips=mistakes)
    return replace(question, hints=(*finding, *question.hints), options=(*splits, *leaves))


def _whole_tree(below_root: list[Working]) -> Question:
    """The question on paper that asks for the rest of the tree."""
    tree = below_root[0].tree
    parts = [
        lines(
            heading(path_to(tree, one.node)),
            paragraph("{}", decision_caption(one)) if tree.is_leaf(one.node) else full_working(one),
        )
        for one in below_root
    ]
    return Question(
        "Tree",
        # With these rules only one tree is right. They are always given, or they would tell of a tie.
        say(
            "Finish the tree and draw it. Show the gains at every node that you split. If attributes tie, "
            "take the one furthest left in the table. If classes tie, take the first in this order: {}.",
            joined(tree.schema.classes, ", "),
        ),
        _in_one_line(tree, 0),
        (say("Treat each branch's rows as a new table, without the attributes already tested above it."),),
        lines(*parts),
    )


def _in_one_line(tree: Tree, node: int) -> str:
    if tree.is_leaf(node):
        return str(tree.prediction(node))
    branches = zip(tree.conditions(node), tree.children(node), strict=True)
    inside = "; ".join(f"{condition.answer}: {_in_one_line(tree, child)}" for condition, child in branches)
    return f"{tree.attribute(node).name} ({inside})"
