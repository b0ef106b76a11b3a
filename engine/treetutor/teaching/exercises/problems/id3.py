"""The exercise of growing a whole ID3 tree: node by node on screen, and all at once on paper."""

from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from treetutor.explain.growing.captions import decision_caption
from treetutor.explain.growing.full_working import full_working
from treetutor.explain.growing.phases import GrowthSteps
from treetutor.explain.working import Working
from treetutor.growing.settings import Settings
from treetutor.teaching.exercises.exercise_data import NO_SPLIT, ExerciseData
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems import node_questions as ask
from treetutor.teaching.exercises.problems.small_trees import conjunction, path_to, rows_with
from treetutor.teaching.exercises.records import Alternative, ExerciseError, Problem, Question, Slip
from treetutor.text.markup import heading, joined, lines, paragraph
from treetutor.text.messages import named, rich, tr
from treetutor.tree.arrays import Stop
from treetutor.tree.tree import Tree

_MOST_NODES = 20


def id3(material: ExerciseData, _: np.random.Generator) -> Problem:
    replay = material.replay(Settings("id3"))
    tree = replay.tree
    if tree.n_nodes == 1:
        raise ExerciseError(NO_SPLIT.tr())
    if tree.n_nodes > _MOST_NODES:
        raise ExerciseError(
            tr("The tree for these rows has over {n} nodes, too many to calculate by hand.", n=_MOST_NODES)
        )
    root, *others = (Working(replay, node) for node in GrowthSteps(tree).order.tolist())
    entropy, prompt = ask.impurity_question(root), rich("Which attribute does ID3 split on at the **root**?")
    first = replace(
        ask.best_question(root, "entropy"), key=make_key("id3.root"), label=tr("Root"), prompt=prompt
    )
    gains = [ask.gain_question(root, one.index) for one in ask.scored_attributes(root)]
    steps = [entropy, replace(first, decided=(0,)), ask.gain_question(root, root.candidates[0].index)]
    decided = [0]
    for working in others:
        decided.append(working.node)
        steps.append(replace(_node_question(working, root), decided=tuple(decided)))
        if not tree.is_leaf(working.node):
            where = path_to(tree, working.node)
            steps.append(ask.gain_question(working, working.candidates[0].index, where, root))
    task = rich(
        "Grow the ID3 tree. Split each node by information gain, until the node is pure or no attribute is "
        "left. A leaf with no rows predicts the majority class of its parent."
    )
    given_gains = tuple(f"{{{letter}}}" for letter in ascii_lowercase[1 : len(gains) + 1])
    on_paper = (
        entropy,
        *(ask.after_impurity(one, root) for one in gains),
        replace(first, working=paragraph(decision_caption(root)), follows=given_gains),
        _whole_tree(others),
    )
    key, statement = make_key("id3.statement", tree.schema.target), paragraph(material.target_sentence, task)
    return Problem(key, material.frame, statement, on_paper, tuple(steps), answer_tree=tree)


def _split_on(attribute: str) -> str:
    return tr("Split on {attribute}", attribute=attribute)


def _leaf(prediction: object) -> str:
    return tr("Leaf: {prediction}", prediction=str(prediction))


def _node_question(working: Working, root: Working) -> Question:
    tree, node = working.tree, working.node
    path, leaves = path_to(tree, node), list(map(_leaf, tree.schema.classes))
    key, label = make_key("id3.node", path), conjunction(path)
    prompt = rich("What does ID3 do at the node for {rows}?", rows=rows_with(path))
    is_empty = working.stop == Stop.EMPTY
    counts = rich("No row reaches this node.") if is_empty else ask.contents(tree, working.totals)
    finding = (ask.COUNT_CLASSES.rich(), counts)
    tested = {condition.attribute.name for condition in path}
    untested = [one for one in ask.scored_attributes(root) if one.attribute.name not in tested]
    # The same options at a leaf as at a split, or they would tell which it is.
    splits = [_split_on(one.attribute.name) for one in untested]
    if tree.is_leaf(node):
        tied = np.flatnonzero(tree.outputs[node] == tree.outputs[node].max())
        remark = rich("The classes tie, and any of the tied classes is correct.")
        needless = rich("These rows all have the same class, so no split can gain anything.")
        return Question(
            key,
            label,
            prompt,
            _leaf(tree.prediction(node)),
            finding,
            paragraph(decision_caption(working)),
            options=(*splits, *leaves),
            alternatives=tuple(Alternative(leaves[index], remark) for index in tied if len(tied) > 1),
            slips=tuple(Slip("needless", one, needless) for one in splits if working.stop == Stop.PURE),
            is_close=len(tied) > 1,
        )
    best_overall = ask.tied_for(max, untested, lambda one: one.gain)
    stale = rich("That is the best remaining attribute on the whole table. Use only the rows at this node.")
    early = rich("This node is impure, and there is still an attribute to split on.")
    mistakes = [
        *(Slip("whole-table", _split_on(one.attribute.name), stale) for one in best_overall),
        *(Slip("early", one, early) for one in leaves),
    ]
    best = ask.best_question(working, "entropy", mistakes, _split_on)
    hints = (*finding, *best.hints)
    return replace(best, key=key, label=label, prompt=prompt, hints=hints, options=(*splits, *leaves))


def _whole_tree(below_root: list[Working]) -> Question:
    """The question on paper that asks for the rest of the tree."""
    tree = below_root[0].tree
    parts = [
        lines(
            heading(conjunction(path_to(tree, one.node))),
            paragraph(decision_caption(one)) if tree.is_leaf(one.node) else full_working(one),
        )
        for one in below_root
    ]
    # With these rules only one tree is right. They are always given, or they would tell of a tie.
    prompt = rich(
        "Finish the tree and draw it. Show the gains at every node that you split. If attributes tie, choose "
        "the one furthest left in the table. If classes tie, choose the first in this order: {classes}.",
        classes=joined(map(named, tree.schema.classes), ", "),
    )
    hint = rich(
        "Treat the rows of each branch as a new table, without the attributes that are used above it."
    )
    return Question("tree", tr("Tree"), prompt, _in_one_line(tree, 0), (hint,), lines(*parts))


def _in_one_line(tree: Tree, node: int) -> str:
    if tree.is_leaf(node):
        return str(tree.prediction(node))
    branches = zip(tree.conditions(node), tree.children(node), strict=True)
    inside = "; ".join(f"{condition.answer}: {_in_one_line(tree, child)}" for condition, child in branches)
    return f"{tree.attribute(node).name} ({inside})"
