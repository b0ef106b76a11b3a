"""Writing nodes and tests into a tree's arrays while it grows."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treetutor.data.schema import Integers
from treetutor.growing.stopping import is_empty
from treetutor.jit.compiling import jitable, jitable_in_place, unsigned
from treetutor.splitting.candidates import Workspace, count_levels
from treetutor.splitting.choices import Choices, Placement, Surrogates
from treetutor.splitting.criteria import Measure
from treetutor.splitting.rows import Sample, Training
from treetutor.splitting.surrogates import (
    find_sides,
    find_surrogates,
    first_side_has_lower_mean,
    needs_surrogates,
)
from treetutor.splitting.thresholds import place_threshold
from treetutor.tree.arrays import NODE, NONE, TEST, Gaps, Record, TreeArrays, record_type

# Attributes with hundreds of values multiply empty branches; this keeps a tree under about 1 GB.
MOST_TREE_BYTES = 500_000_000
_FEW_NODES = 4000

NO_ENDS = np.empty(0, np.int64)
FILLED = record_type(nodes=np.int64, tests=np.int64, levels=np.int64, leaves=np.int64)


class TreeTooLargeError(ValueError):
    pass


class Sapling(NamedTuple):
    """A tree with room to grow. `filled[0]` says how much of each array is in use."""

    tree: TreeArrays
    filled: NDArray[Any]
    ends: Integers  # unless it is empty, the leaf that each row reaches is noted here


@jitable
def plant(training: Training, choices: Choices, ends: Integers) -> Sapling:
    tree = TreeArrays(
        nodes=np.zeros(64, NODE),
        tallies=np.zeros((64, training.n_slots)),
        tests=np.zeros(64, TEST),
        level_branches=np.zeros(64, np.int32),
        gaps=choices.gaps,
        strict=choices.placement == Placement.MIDPOINT_STRICT,
    )
    sapling = Sapling(tree, np.zeros(1, FILLED), ends)
    sapling.filled[0].nodes = sapling.filled[0].leaves = 1
    tree.nodes[0].parent = NONE
    return sapling


@jitable
def resized(array: NDArray[Any], length: int) -> NDArray[Any]:
    shape = (length,) + array.shape[1:]  # noqa: RUF005 (numba cannot unpack here)
    copy = np.zeros(shape, array.dtype) if length > len(array) else np.empty(shape, array.dtype)
    source, target = array.reshape(-1), copy.reshape(-1)
    for index in range(min(len(source), len(target))):
        target[index] = source[index]
    return copy


@jitable
def with_lengths(tree: TreeArrays, n_nodes: int, n_tests: int, n_levels: int) -> TreeArrays:
    return TreeArrays(
        resized(tree.nodes, n_nodes),
        resized(tree.tallies, n_nodes),
        resized(tree.tests, n_tests),
        resized(tree.level_branches, n_levels),
        tree.gaps,
        tree.strict,
    )


@jitable_in_place
def lengths_after_split(sapling: Sapling, training: Training, n_branches: int) -> tuple[int, int, int]:
    """At most: of the nodes, the tests and the levels."""
    filled = sapling.filled[0]
    return (
        int(filled.nodes + n_branches),
        int(filled.tests + len(training.values)),
        int(filled.levels + training.first_level[-1]),
    )


@jitable_in_place
def has_room_to_split(sapling: Sapling, training: Training, n_branches: int) -> bool:
    tree, (n_nodes, n_tests, n_levels) = sapling.tree, lengths_after_split(sapling, training, n_branches)
    return n_nodes <= len(tree.nodes) and n_tests <= len(tree.tests) and n_levels <= len(tree.level_branches)


@jitable
def with_room_to_split(sapling: Sapling, training: Training, n_branches: int) -> Sapling:
    if has_room_to_split(sapling, training, n_branches):
        return sapling
    tree, (n_nodes, n_tests, n_levels) = sapling.tree, lengths_after_split(sapling, training, n_branches)
    if n_nodes * (tree.nodes.itemsize + 8 * training.n_slots) + 4 * n_levels > MOST_TREE_BYTES:
        raise TreeTooLargeError(
            "This tree would not fit in memory. Limit its depth, or set aside attributes with many values."
        )
    times = 4 if n_nodes < _FEW_NODES else 2
    larger = with_lengths(tree, times * n_nodes, times * n_tests, times * n_levels)
    return Sapling(larger, sapling.filled, sapling.ends)


@jitable
def harvest(sapling: Sapling) -> TreeArrays:
    filled = sapling.filled[0]
    return with_lengths(sapling.tree, filled.nodes, filled.tests, filled.levels)


@jitable_in_place
def record_totals(tree: TreeArrays, index: int, choices: Choices, sample: Sample) -> None:
    kept = 0.0 if is_empty(choices, sample.weight, index == 0) else 1.0
    tree.nodes[index].weight, tree.nodes[index].impurity = kept * sample.weight, kept * sample.impurity
    for slot in range(len(sample.tally)):
        tree.tallies[index, slot] = kept * sample.tally[slot]
    if choices.measure == Measure.VARIANCE:
        tree.tallies[index, 0] = sample.mean * sample.weight


@jitable_in_place
def record_ends(sapling: Sapling, leaf: int, rows: Integers) -> None:
    for position in range(len(rows) if len(sapling.ends) else 0):
        sapling.ends[unsigned(int(rows[position]))] = leaf


@jitable_in_place
def record_split(
    sapling: Sapling,
    index: int,
    training: Training,
    choices: Choices,
    sample: Sample,
    winner: int,
    room: Workspace,
) -> None:
    node, best = sapling.tree.nodes[index], room.candidates[winner]
    node.gain = best.gain
    record_test(sapling, node, training, choices, winner, room)
    if choices.gaps == Gaps.SURROGATES and (choices.surrogates != Surrogates.NEVER or sapling.tree.strict):
        record_sides(sapling, node, training, choices, sample, room)
    record_children(sapling, index, best.n_branches)


@jitable_in_place
def record_children(sapling: Sapling, parent: int, n_children: int) -> None:
    nodes, filled = sapling.tree.nodes, sapling.filled[0]
    nodes[parent].first_child, nodes[parent].n_children = filled.nodes, n_children
    for child in range(filled.nodes, filled.nodes + n_children):
        nodes[child].parent, nodes[child].depth, nodes[child].origin = parent, nodes[parent].depth + 1, child
    filled.nodes += n_children
    filled.leaves += n_children - 1


@jitable_in_place
def record_test(
    sapling: Sapling, node: Record, training: Training, choices: Choices, attribute: int, room: Workspace
) -> None:
    """Append the attribute's candidate to the node's tests."""
    tree, filled, candidate = sapling.tree, sapling.filled[0], room.candidates[attribute]
    if node.n_tests == 0:
        node.first_test = filled.tests
    node.n_tests += 1
    test = tree.tests[filled.tests]
    filled.tests += 1
    test.attribute = attribute
    if training.order_index[attribute] != NONE:
        test.first_level, test.low, test.high = NONE, candidate.low, candidate.high
        test.threshold = place_threshold(training, choices, attribute, test.low, test.high)
        return
    test.first_level = filled.levels
    test.threshold = test.low = test.high = math.nan
    for level in range(count_levels(training, attribute)):
        tree.level_branches[filled.levels] = room.groups[training.first_level[attribute] + level]
        filled.levels += 1


@jitable
def record_sides(
    sapling: Sapling, node: Record, training: Training, choices: Choices, sample: Sample, room: Workspace
) -> None:
    """What rpart adds to a two-way split: the side with the lower mean first, and the surrogates."""
    tree, split = sapling.tree, sapling.tree.tests[node.first_test]
    wants_surrogates = needs_surrogates(training, choices, split.attribute, room)
    if not (wants_surrogates or tree.strict):
        return
    sides = find_sides(training, tree, split, sample)
    if tree.strict and split.first_level == NONE and not first_side_has_lower_mean(training, sample, sides):
        split.low_branch = 1
        sides = find_sides(training, tree, split, sample)
    known_weight = sides.weights[0] + sides.weights[1]
    split.larger_branch = int(sides.weights[1] >= sides.weights[0])
    split.agreement = sides.weights[split.larger_branch] / known_weight
    if wants_surrogates:
        for surrogate in find_surrogates(training, sample, sides, split.attribute, room):
            record_test(sapling, node, training, choices, surrogate.attribute, room)
            test = tree.tests[node.first_test + node.n_tests - 1]
            test.low_branch, test.agreement = surrogate.low_branch, surrogate.agreeing / known_weight
