"""Growing a raised test's branches afresh, with the one grower, for the rows that they now hold."""

import math

import numpy as np

from treetutor.data.presorting import MISSING_RANK, entry_of
from treetutor.growing.buffers.tree_builder import (
    FILLED,
    TreeBuilder,
    record_children,
    with_capacity_to_split,
)
from treetutor.growing.grower import grow_on
from treetutor.jit.callbacks import in_python
from treetutor.jit.compiling import jitable
from treetutor.pruning.pessimistic.collapse import find_useless
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training
from treetutor.tree.arrays import NODE, NONE, TEST
from treetutor.tree.editing import make_leaf


@jitable(allocates=True)
def regrow(
    builder: TreeBuilder,
    training: Training,
    choices: Choices,
    collapse_share: float,
    place: int,
    node_rows: NodeRows,
) -> TreeBuilder:
    """Grow a node's branches afresh under its test. The new nodes go at the end of the arrays."""
    first = builder.filled[0].nodes
    builder = grow_branches(builder, training, choices, place, in_order(training, node_rows))
    collapse_from(builder, first, collapse_share)
    return builder


@in_python(lambda builder, *_: builder)
def grow_branches(
    builder: TreeBuilder, training: Training, choices: Choices, place: int, node_rows: NodeRows
) -> TreeBuilder:
    """Call the grower through Python, so that the pruner is not compiled with a second copy of it."""
    # Records that come from compiled code have no attributes.
    tree = builder.tree._replace(nodes=builder.tree.nodes.view(NODE), tests=builder.tree.tests.view(TEST))
    builder = builder._replace(tree=tree, filled=builder.filled.view(FILLED))
    n_branches = int(tree.nodes[place].n_children)
    builder = with_capacity_to_split(builder, training, n_branches)
    record_children(builder, place, n_branches)
    return grow_on(builder, place, node_rows, training, choices)


@jitable(allocates=True, hot=True)
def in_order(training: Training, node_rows: NodeRows) -> NodeRows:
    """These rows with their sorted lists, which pruning does not carry along."""
    n_numeric = 0
    for index in training.order_index:
        n_numeric += int(index != NONE)
    ordered, column = np.empty((n_numeric, len(node_rows.rows)), np.int64), np.empty(len(node_rows.rows))
    for attribute, index in enumerate(training.order_index):
        if index == NONE:
            continue
        for position, row in enumerate(node_rows.rows):
            value = training.values[attribute, row]
            column[position] = math.inf if math.isnan(value) else value
        rank, previous = 0, -math.inf
        for place, position in enumerate(np.argsort(column, kind="mergesort")):
            rank, previous = rank + int(column[position] != previous), column[position]
            ordered[index, place] = entry_of(MISSING_RANK if previous == math.inf else rank, int(position))
    return NodeRows(node_rows.rows, node_rows.fractions, ordered, node_rows.used)


@jitable(allocates=True)
def collapse_from(builder: TreeBuilder, first: int, share: float) -> None:
    nodes, count = builder.tree.nodes, builder.filled[0].nodes - first
    as_leaf, is_useless = np.empty(count), np.zeros(count, np.bool_)
    for index in range(count):
        as_leaf[index] = max(nodes[first + index].weight - builder.tree.tallies[first + index].max(), 0.0)
    find_useless(nodes, first, share, as_leaf, np.zeros(count), is_useless)
    for index in range(count):
        if is_useless[index]:
            make_leaf(nodes[first + index])
