"""Writing nodes and tests into a tree's arrays while it grows."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treetutor.data.schema import Integers
from treetutor.growing.buffers.row_buffer import copy_into
from treetutor.growing.stopping import is_empty
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.candidates import Workspace, count_levels
from treetutor.splitting.choices import Choices, Placement, Surrogates
from treetutor.splitting.criteria import Criterion
from treetutor.splitting.rows import NodeStats, Training
from treetutor.splitting.surrogates import (
    find_sides,
    find_surrogates,
    first_side_has_lower_mean,
    needs_surrogates,
)
from treetutor.splitting.thresholds import place_threshold
from treetutor.text.messages import tr
from treetutor.tree.arrays import NODE, NONE, TEST, MissingPolicy, Record, Stop, TreeArrays, record_type

# Attributes with hundreds of values multiply empty branches; this keeps a tree under about 1 GB.
MOST_TREE_BYTES = 500_000_000
_FEW_NODES = 4000
_MOST_SLOTS_AT_FIRST = 50_000

NO_LEAF_RECORD = np.empty(0, np.int64)
FILLED = record_type(nodes=np.int64, tests=np.int64, levels=np.int64, leaves=np.int64)


class TreeTooLargeError(ValueError):
    pass


class TreeBuilder(NamedTuple):
    """A tree's arrays with spare capacity. `filled[0]` says how much of each is in use."""

    tree: TreeArrays
    filled: NDArray[Any]
    leaf_of_row: Integers  # unless it is empty, the leaf that each row reaches is noted here


def new_builder(training: Training, choices: Choices, leaf_of_row: Integers) -> TreeBuilder:
    """A builder that holds only the root. It has the capacity for most small trees."""
    likely_nodes = min(len(training.weights) // 2, 2 << min(choices.max_depth, 30))
    likely_nodes = min(likely_nodes, 2 * choices.max_leaves or likely_nodes)
    n_nodes = min(likely_nodes, _MOST_SLOTS_AT_FIRST // training.n_slots) + 16
    tree = TreeArrays(
        nodes=np.zeros(n_nodes, NODE),
        tallies=np.zeros((n_nodes, training.n_slots)),
        tests=np.zeros(n_nodes + len(training.values), TEST),
        level_branches=np.zeros(8 * training.first_level[-1], np.int32),
        missing_policy=choices.missing_policy,
        strict=choices.placement == Placement.MIDPOINT_STRICT,
    )
    builder = TreeBuilder(tree, np.zeros(1, FILLED), leaf_of_row)
    builder.filled[0].nodes = builder.filled[0].leaves = 1
    tree.nodes[0].parent = NONE
    return builder


@jitable(allocates=True)
def resized(array: NDArray[Any], length: int) -> NDArray[Any]:
    shape = (length,) + array.shape[1:]  # noqa: RUF005 (numba cannot unpack here)
    copy = np.zeros(shape, array.dtype) if length > len(array) else np.empty(shape, array.dtype)
    copy_into(copy.reshape(-1)[: array.size], array.reshape(-1))
    return copy


@jitable(allocates=True)
def with_lengths(tree: TreeArrays, n_nodes: int, n_tests: int, n_levels: int) -> TreeArrays:
    return TreeArrays(
        resized(tree.nodes, n_nodes),
        resized(tree.tallies, n_nodes),
        resized(tree.tests, n_tests),
        resized(tree.level_branches, n_levels),
        tree.missing_policy,
        tree.strict,
    )


@jitable
def lengths_after_split(builder: TreeBuilder, training: Training, n_branches: int) -> tuple[int, int, int]:
    """Upper bounds on the numbers of nodes, tests and levels after one more split."""
    filled = builder.filled[0]
    return (
        int(filled.nodes + n_branches),
        int(filled.tests + len(training.values)),
        int(filled.levels + training.first_level[-1]),
    )


@jitable
def has_capacity_to_split(builder: TreeBuilder, training: Training, n_branches: int) -> bool:
    tree, (n_nodes, n_tests, n_levels) = builder.tree, lengths_after_split(builder, training, n_branches)
    return n_nodes <= len(tree.nodes) and n_tests <= len(tree.tests) and n_levels <= len(tree.level_branches)


def with_capacity_to_split(builder: TreeBuilder, training: Training, n_branches: int) -> TreeBuilder:
    if has_capacity_to_split(builder, training, n_branches):
        return builder
    tree, (n_nodes, n_tests, n_levels) = builder.tree, lengths_after_split(builder, training, n_branches)
    if n_nodes * (tree.nodes.itemsize + 8 * training.n_slots) + 4 * n_levels > MOST_TREE_BYTES:
        raise TreeTooLargeError(
            tr("This tree would not fit in memory. Limit its depth, or leave out many-valued attributes.")
        )
    times = 4 if n_nodes < _FEW_NODES else 2
    larger = with_lengths(tree, times * n_nodes, times * n_tests, times * n_levels)
    return TreeBuilder(larger, builder.filled, builder.leaf_of_row)


@jitable(allocates=True)
def finish(builder: TreeBuilder) -> TreeArrays:
    filled = builder.filled[0]
    return with_lengths(builder.tree, filled.nodes, filled.tests, filled.levels)


@jitable
def count_leaves(builder: TreeBuilder) -> int:
    return int(builder.filled[0].leaves)


@jitable
def record_node(
    builder: TreeBuilder, index: int, choices: Choices, stats: NodeStats, stop: Stop, n_waiting: int
) -> None:
    """Write the node's totals, any reason to stop, and its turn: how many nodes were done before it."""
    node = builder.tree.nodes[index]
    node.stop, node.turn = stop.value, builder.filled[0].nodes - n_waiting
    record_totals(builder.tree, index, choices, stats)


@jitable
def record_totals(tree: TreeArrays, index: int, choices: Choices, stats: NodeStats) -> None:
    kept = 0.0 if is_empty(choices, stats.weight, index == 0) else 1.0
    tree.nodes[index].weight, tree.nodes[index].impurity = kept * stats.weight, kept * stats.impurity
    for slot in range(len(stats.tally)):
        tree.tallies[index, slot] = kept * stats.tally[slot]
    if choices.criterion == Criterion.VARIANCE:
        # Deviations from the node's own mean add up to 0, but boosting may use another centre.
        deviations = tree.tallies[index, 0] if choices.has_exact_sums else 0.0
        tree.tallies[index, 0] = stats.mean * stats.weight + deviations


@jitable(hot=True)
def record_leaf_of_rows(builder: TreeBuilder, leaf: int, rows: Integers) -> None:
    for position in range(len(rows) if len(builder.leaf_of_row) else 0):
        builder.leaf_of_row[unsigned(int(rows[position]))] = leaf


@jitable(pasted=True)
def record_split(
    builder: TreeBuilder,
    index: int,
    training: Training,
    choices: Choices,
    stats: NodeStats,
    attribute: int,
    workspace: Workspace,
) -> None:
    """Give the node the attribute's best split as its test, with any surrogates, and its children."""
    node, best = builder.tree.nodes[index], workspace.candidates[attribute]
    node.gain = best.gain
    record_test(builder, node, training, choices, attribute, workspace)
    if choices.missing_policy == MissingPolicy.SURROGATES and (
        choices.surrogates != Surrogates.NEVER or builder.tree.strict
    ):
        record_sides(builder, node, training, choices, stats, workspace)
    record_children(builder, index, best.n_branches)


@jitable
def record_children(builder: TreeBuilder, parent: int, n_children: int) -> None:
    nodes, filled = builder.tree.nodes, builder.filled[0]
    nodes[parent].first_child, nodes[parent].n_children = filled.nodes, n_children
    for child in range(filled.nodes, filled.nodes + n_children):
        nodes[child].parent, nodes[child].depth, nodes[child].origin = parent, nodes[parent].depth + 1, child
    filled.nodes += n_children
    filled.leaves += n_children - 1


@jitable
def record_test(
    builder: TreeBuilder,
    node: Record,
    training: Training,
    choices: Choices,
    attribute: int,
    workspace: Workspace,
) -> None:
    """Append the attribute's candidate to the node's tests."""
    tree, filled, candidate = builder.tree, builder.filled[0], workspace.candidates[attribute]
    if node.n_tests == 0:
        node.first_test = filled.tests
    node.n_tests += 1
    test = tree.tests[filled.tests]
    filled.tests += 1
    test.attribute, test.larger_branch = attribute, candidate.default_branch
    if training.order_index[attribute] != NONE:
        test.first_level, test.low, test.high = NONE, candidate.low, candidate.high
        test.threshold = place_threshold(training, choices, attribute, test.low, test.high)
        return
    test.first_level = filled.levels
    test.threshold = test.low = test.high = math.nan
    for level in range(count_levels(training, attribute)):
        tree.level_branches[filled.levels] = workspace.groups[training.first_level[attribute] + level]
        filled.levels += 1


@jitable(allocates=True, hot=True)
def record_sides(
    builder: TreeBuilder,
    node: Record,
    training: Training,
    choices: Choices,
    stats: NodeStats,
    workspace: Workspace,
) -> None:
    """What rpart adds to a two-way split: the side with the lower mean first, and the surrogates."""
    tree, split = builder.tree, builder.tree.tests[node.first_test]
    wants_surrogates = needs_surrogates(training, choices, split.attribute, workspace)
    if not (wants_surrogates or tree.strict):
        return
    sides = find_sides(training, tree, split, stats)
    if tree.strict and split.first_level == NONE and not first_side_has_lower_mean(training, stats, sides):
        split.low_branch = 1
        sides = find_sides(training, tree, split, stats)
    known_weight = sides.weights[0] + sides.weights[1]
    split.larger_branch = int(sides.weights[1] >= sides.weights[0])
    split.agreement = sides.weights[split.larger_branch] / known_weight
    if wants_surrogates:
        for surrogate in find_surrogates(training, stats, sides, split.attribute, workspace):
            record_test(builder, node, training, choices, surrogate.attribute, workspace)
            test = tree.tests[node.first_test + node.n_tests - 1]
            test.low_branch, test.agreement = surrogate.low_branch, surrogate.agreeing / known_weight
