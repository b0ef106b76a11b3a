"""Sending rows down a tree."""

import math

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import Kernel, give_way_if_slow, jitable
from treetutor.tree.arrays import NONE, MissingPolicy, Record, TreeArrays


@jitable
def branch_by_test(tree: TreeArrays, test: Record, value: float) -> int:
    """The branch that one test gives a value, or NONE if it has no answer."""
    if test.first_level == NONE:
        return branch_by_threshold(test.threshold, tree.strict, int(test.low_branch), value)
    return NONE if math.isnan(value) else int(tree.level_branches[test.first_level + int(value)])


@jitable
def branch_by_threshold(threshold: float, is_strict: bool, low_branch: int, value: float) -> int:
    is_high = (value > threshold) | (is_strict & (value == threshold))
    return NONE if math.isnan(value) else low_branch ^ int(is_high)


@jitable
def branch_at_node(tree: TreeArrays, node: Record, values: Floats, row: int) -> int:
    """The answer of the node's split, or else of its first surrogate that has one."""
    for index in range(node.first_test, node.first_test + node.n_tests):
        test = tree.tests[index]
        branch = branch_by_test(tree, test, values[test.attribute, row])
        if branch != NONE:
            return branch
    return NONE


@jitable
def descend(tree: TreeArrays, last_resort: Integers, start: int, values: Floats, row: int) -> int:
    """Follow a row until it reaches a leaf, or a node where no single branch is its own."""
    index = start
    while tree.nodes[index].n_children:
        node = tree.nodes[index]
        branch = branch_at_node(tree, node, values, row)
        if branch == NONE:
            branch = last_resort[index]
        if branch == NONE:
            break
        index = node.first_child + branch
    return index


@jitable
def find_ends(
    tree: TreeArrays,
    last_resort: Integers,
    start: int,
    values: Floats,
    row: int,
    ends: Integers,
    shares: Floats,
) -> int:
    """Fill in the nodes where a row comes to rest and its share at each. Returns how many there are."""
    ends[0], shares[0] = start, 1.0
    settled, found = 0, 1
    while settled < found:
        ends[settled] = descend(tree, last_resort, ends[settled], values, row)
        node = tree.nodes[ends[settled]]
        if node.n_children == 0 or tree.missing_policy != MissingPolicy.FRACTIONS:
            settled += 1
            continue
        share = shares[settled]
        found -= 1
        ends[settled], shares[settled] = ends[found], shares[found]
        for child in range(node.first_child, node.first_child + node.n_children):
            if tree.nodes[child].weight > 0:
                ends[found], shares[found] = child, share * tree.nodes[child].weight / node.weight
                found += 1
    return found


@Kernel
def mix_outputs(
    tree: TreeArrays, last_resort: Integers, outputs: Floats, values: Floats, rows: Integers, nodes: Integers
) -> Floats:
    """For each of `rows`, which has come as far as its entry of `nodes`: the outputs of the nodes where it
    ends, weighted by its shares.
    """
    mixed = np.zeros((len(rows), outputs.shape[1]))
    ends, shares = np.empty(len(tree.nodes), np.int64), np.empty(len(tree.nodes))
    for index, row in enumerate(rows):
        give_way_if_slow()
        for end in range(find_ends(tree, last_resort, nodes[row], values, row, ends, shares)):
            for slot in range(outputs.shape[1]):
                mixed[index, slot] += shares[end] * outputs[ends[end], slot]
    return mixed


@Kernel
def list_ends(tree: TreeArrays, last_resort: Integers, values: Floats) -> tuple[Integers, Integers, Floats]:
    """Every (row, node where it ends, share), as three arrays."""
    ends, shares = np.empty(len(tree.nodes), np.int64), np.empty(len(tree.nodes))
    all_rows, all_ends, all_shares = [], [], []
    for row in range(values.shape[1]):
        give_way_if_slow()
        for end in range(find_ends(tree, last_resort, 0, values, row, ends, shares)):
            all_rows.append(row)
            all_ends.append(ends[end])
            all_shares.append(shares[end])
    return np.array(all_rows, np.int64), np.array(all_ends, np.int64), np.array(all_shares, np.float64)
