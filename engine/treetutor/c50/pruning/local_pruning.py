"""C5.0's first pass of pruning. As in C4.5, a node becomes a leaf, stays, or gives way to a branch.

A raised branch that takes on many new rows keeps only its top test, and is grown again below it.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treetutor.c50.pruning.estimates import ErrorEstimator, estimate_branches, estimate_leaf
from treetutor.c50.pruning.raising import (
    RaisingEstimate,
    branch_to_raise,
    estimate_raising,
    new_raising_estimate,
    try_all_rows,
    try_siblings_rows,
)
from treetutor.c50.pruning.regrowing import regrow
from treetutor.data.schema import Floats, Integers
from treetutor.growing.buffers.tree_builder import FILLED, NO_LEAF_RECORD, TreeBuilder, finish, resized
from treetutor.growing.partition import root_rows
from treetutor.jit.compiling import Kernel, give_way_if_slow, jitable
from treetutor.pruning.pessimistic.recounting import (
    Journal,
    is_called_off_at,
    new_journal,
    note_edit,
    recount,
    rows_of_children,
    with_room,
)
from treetutor.pruning.steps import Outcome, Stage, Steps
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training
from treetutor.tree.arrays import NONE, Record, TreeArrays
from treetutor.tree.deciding import majority
from treetutor.tree.editing import make_leaf, take_split

REGROW_BELOW = 0.95
_ROUNDING = 1e-9


class LocalPruner(NamedTuple):
    training: Training
    choices: Choices
    estimator: ErrorEstimator
    raises: bool
    regrows: bool
    collapse_share: float
    rows_stay_whole: bool


class Bench(NamedTuple):
    """The draft, and what is known about each of its places."""

    builder: TreeBuilder
    estimates: Floats
    is_pruned: Integers
    labels: Integers  # an empty leaf keeps the class that it had, which tidying goes by
    trial: RaisingEstimate


def prune_locally(steps: Steps, pruner: LocalPruner) -> Steps:
    draft, filled = steps.draft(), np.zeros(1, FILLED)
    filled[0] = len(draft.nodes), len(draft.tests), len(draft.level_branches), 0
    builder = TreeBuilder(
        draft._replace(tests=draft.tests.copy(), level_branches=draft.level_branches.copy()),
        filled,
        NO_LEAF_RECORD,
    )
    pruner = pruner._replace(training=pruner.training._replace(ordered=pruner.training.ordered[:0]))
    journal, last, labels = _prune.sized_for(pruner.training.values.size)(
        pruner, builder, new_journal(steps.start)
    )
    if len(last.nodes) > steps.start.n_nodes:
        last.nodes[: len(draft.nodes)] = steps.start.nodes
        last.tallies[: len(draft.nodes)] = steps.start.arrays.tallies
        steps = replace(steps, regrown_nodes=replace(steps.start, arrays=last))
    n_decisions, n_edits = journal.filled
    steps = replace(steps, labels=labels)
    return steps.then_edit(Stage.METHOD, journal.decisions[:n_decisions], journal.edits.first(n_edits))


@Kernel
def _prune(pruner: LocalPruner, given: TreeBuilder, empty: Journal) -> tuple[Journal, TreeArrays, Integers]:
    # Copies, so that a job that gives way can start again.
    builder, journal = (
        TreeBuilder(finish(given), given.filled.copy(), given.leaf_of_row),
        Journal(empty.decisions, empty.edits, empty.filled.copy()),
    )
    bench = bench_for(builder, np.zeros(0), np.zeros(0, np.int64), np.zeros(0, np.int64))
    label_new_nodes(bench, 0)
    waiting = [(0, root_rows(pruner.training), False, pruner.regrows)]
    while waiting:
        give_way_if_slow()
        place, node_rows, has_pruned_children, may_regrow = waiting.pop()
        draft = bench.builder.tree
        node = draft.nodes[place]
        if not node.n_children:
            settle(bench, place, estimate_leaf(pruner.estimator, draft.tallies[place]))
        elif not has_pruned_children:
            waiting.append((place, node_rows, True, may_regrow))
            children = rows_of_children(pruner.training, draft, place, node_rows)
            for branch in range(len(children) - 1, -1, -1):
                if not bench.is_pruned[node.first_child + branch]:
                    waiting.append((int(node.first_child) + branch, children[branch], False, may_regrow))
        elif is_called_off_at(node_rows):
            break
        else:
            journal = with_room(journal, len(draft.nodes))
            decision = journal.decisions[journal.filled[0]]
            heaviest = weigh(pruner, bench, place, node_rows, may_regrow, decision)
            if decision.outcome == Outcome.REGROWN.value:
                bench, edited = raise_and_regrow(pruner, bench, place, heaviest, node_rows)
            else:
                edited = carry_out(pruner, bench, place, heaviest, node_rows, decision)
            journal = with_room(journal, len(edited))
            journal.filled[0] += 1
            for changed in edited:
                note_edit(journal, bench.builder.tree, changed)
            if not bench.is_pruned[place]:
                waiting.append((place, node_rows, False, False))
    return journal, finish(bench.builder), bench.labels


@jitable(allocates=True)
def weigh(
    pruner: LocalPruner, bench: Bench, place: int, node_rows: NodeRows, may_regrow: bool, decision: Record
) -> int:
    """Fill in the decision. Returns the place of the branch that could be raised, or NONE."""
    draft, estimator = bench.builder.tree, pruner.estimator
    node, heaviest = draft.nodes[place], branch_to_raise(draft, place) if pruner.raises else NONE
    decision.place, decision.node = place, node.origin
    decision.as_leaf = estimate_leaf(estimator, draft.tallies[place])
    decision.as_subtree = estimate_branches(estimator, node, draft.tallies, bench.estimates)
    decision.heaviest, decision.as_raised = NONE, math.inf
    if heaviest != NONE:
        training, trial = pruner.training, bench.trial
        if pruner.rows_stay_whole:
            reached = try_siblings_rows(training, draft, bench.estimates, place, heaviest, node_rows, trial)
        else:
            reached = try_all_rows(training, pruner.choices, draft, heaviest, node_rows, trial)
        estimate_raising(estimator, draft, reached, trial)
        decision.heaviest, decision.as_raised = draft.nodes[heaviest].origin, trial.estimates[heaviest]

    slack = estimator.pessimism.slack + _ROUNDING
    if decision.as_leaf <= min(decision.as_subtree, decision.as_raised) + slack:
        decision.outcome = Outcome.CUT.value
    elif decision.as_raised <= decision.as_subtree + slack:
        takes_on_many = draft.nodes[heaviest].weight < REGROW_BELOW * node.weight - _ROUNDING
        decision.outcome = (Outcome.REGROWN if may_regrow and takes_on_many else Outcome.RAISED).value
    return heaviest


@jitable(allocates=True)
def carry_out(
    pruner: LocalPruner, bench: Bench, place: int, heaviest: int, node_rows: NodeRows, decision: Record
) -> list[int]:
    """Returns the places that were edited."""
    draft, edited = bench.builder.tree, [place]
    if decision.outcome == Outcome.KEPT.value:
        settle(bench, place, decision.as_subtree)
        edited.clear()
    elif decision.outcome == Outcome.CUT.value:
        settle(bench, place, decision.as_leaf)
        make_leaf(draft.nodes[place])
    else:
        take_split(draft, place, draft.nodes[heaviest])
        edited = recount(pruner.training, pruner.choices, draft, place, node_rows)
        for changed in edited:
            bench.is_pruned[changed] = 0
            if draft.nodes[changed].weight > 0:
                bench.labels[changed] = majority(draft.tallies[changed])
            elif draft.nodes[changed].n_children:
                make_leaf(draft.nodes[changed])
    return edited


@jitable(allocates=True)
def raise_and_regrow(
    pruner: LocalPruner, bench: Bench, place: int, heaviest: int, node_rows: NodeRows
) -> tuple[Bench, list[int]]:
    draft, first = bench.builder.tree, bench.builder.filled[0].nodes
    take_split(draft, place, draft.nodes[heaviest])
    builder = regrow(bench.builder, pruner.training, pruner.choices, pruner.collapse_share, place, node_rows)
    if len(builder.tree.nodes) == len(draft.nodes):
        bench = Bench(builder, bench.estimates, bench.is_pruned, bench.labels, bench.trial)
    else:
        bench = bench_for(builder, bench.estimates, bench.is_pruned, bench.labels)
    # New empty branches take the class that the raised branch had.
    own_label, bench.labels[place] = bench.labels[place], bench.labels[heaviest]
    label_new_nodes(bench, first)
    bench.labels[place] = own_label
    edited = [place]
    for new in range(first, builder.filled[0].nodes):
        edited.append(new)
    return bench, edited


@jitable(allocates=True)
def bench_for(builder: TreeBuilder, estimates: Floats, is_pruned: Integers, labels: Integers) -> Bench:
    size = len(builder.tree.nodes)
    return Bench(
        builder,
        resized(estimates, size),
        resized(is_pruned, size),
        resized(labels, size),
        new_raising_estimate(builder.tree),
    )


@jitable
def settle(bench: Bench, place: int, estimate: float) -> None:
    bench.estimates[place], bench.is_pruned[place] = estimate, 1


@jitable(allocates=True)
def label_new_nodes(bench: Bench, first: int) -> None:
    draft = bench.builder.tree
    for place in range(first, bench.builder.filled[0].nodes):
        if draft.nodes[place].weight > 0:
            bench.labels[place] = majority(draft.tallies[place])
        else:
            bench.labels[place] = bench.labels[draft.nodes[place].parent]
