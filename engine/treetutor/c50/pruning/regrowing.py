"""Growing a raised test's branches afresh, with the one grower, for the rows that they now hold."""

import numpy as np

from treetutor.data.presorting import sort_into
from treetutor.growing.buffers.tree_builder import (
    FILLED,
    TreeBuilder,
    record_children,
    with_capacity_to_split,
)
from treetutor.growing.grower import grow_on
from treetutor.jit.callbacks import in_python
from treetutor.pruning.pessimistic.collapse import useless_splits
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training
from treetutor.tree.arrays import NODE, TEST
from treetutor.tree.editing import make_leaf


@in_python(lambda builder, *_: builder)
def regrow(
    builder: TreeBuilder,
    training: Training,
    choices: Choices,
    collapse_share: float,
    place: int,
    node_rows: NodeRows,
) -> TreeBuilder:
    """Grow a node's branches afresh under its test. The new nodes go at the end of the arrays.

    This is called through Python, so that the pruner is not compiled with a second copy of the grower.
    """
    # Records that come from compiled code have no attributes.
    tree = builder.tree._replace(nodes=builder.tree.nodes.view(NODE), tests=builder.tree.tests.view(TEST))
    builder = builder._replace(tree=tree, filled=builder.filled.view(FILLED))
    first, n_branches = int(builder.filled[0].nodes), int(tree.nodes[place].n_children)
    builder = with_capacity_to_split(builder, training, n_branches)
    record_children(builder, place, n_branches)
    builder = grow_on(builder, place, _with_sorted_lists(training, node_rows), training, choices)
    _collapse_from(builder, first, collapse_share)
    return builder


def _with_sorted_lists(training: Training, node_rows: NodeRows) -> NodeRows:
    """These rows with their sorted lists, which pruning does not carry along."""
    ordered = np.empty((training.n_listed, len(node_rows.rows)), np.int64)
    for column, index in zip(training.values, training.order_index.tolist(), strict=True):
        if 0 <= index < training.n_listed:
            sort_into(ordered[index], column.take(node_rows.rows))
    return node_rows._replace(ordered=ordered)


def _collapse_from(builder: TreeBuilder, first: int, share: float) -> None:
    nodes, end = builder.tree.nodes, int(builder.filled[0].nodes)
    as_leaf = np.maximum(nodes["weight"][first:end] - builder.tree.tallies[first:end].max(axis=1), 0.0)
    for index in np.flatnonzero(useless_splits(nodes, first, share, as_leaf)[0]):
        make_leaf(nodes[first + index])
