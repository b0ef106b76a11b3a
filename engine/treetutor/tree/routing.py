"""Sending rows down a tree."""

import math

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import Kernel, compile_if_slow, jitable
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
def descend(tree: TreeArrays, fallback_branch: Integers, start: int, values: Floats, row: int) -> int:
    """Follow a row until it reaches a leaf, or a node where no single branch is its own."""
    index = start
    while tree.nodes[index].n_children:
        node = tree.nodes[index]
        branch = branch_at_node(tree, node, values, row)
        if branch == NONE:
            branch = fallback_branch[index]
        if branch == NONE:
            break
        index = node.first_child + branch
    return index


@jitable
def find_reached_nodes(
    tree: TreeArrays,
    fallback_branch: Integers,
    start: int,
    values: Floats,
    row: int,
    reached: Integers,
    shares: Floats,
) -> int:
    """Fill in the nodes where a row stops and its share at each. Returns how many there are."""
    reached[0], shares[0] = start, 1.0
    n_done, found = 0, 1
    while n_done < found:
        reached[n_done] = descend(tree, fallback_branch, reached[n_done], values, row)
        node = tree.nodes[reached[n_done]]
        if node.n_children == 0 or tree.missing_policy != MissingPolicy.FRACTIONS:
            n_done += 1
            continue
        share = shares[n_done]
        found -= 1
        reached[n_done], shares[n_done] = reached[found], shares[found]
        for child in range(node.first_child, node.first_child + node.n_children):
            if tree.nodes[child].weight > 0:
                reached[found], shares[found] = child, share * tree.nodes[child].weight / node.weight
                found += 1
    return found


@Kernel
def mix_outputs(
    tree: TreeArrays,
    fallback_branch: Integers,
    outputs: Floats,
    values: Floats,
    rows: Integers,
    nodes: Integers,
) -> Floats:
    """Send `rows` on from their entries in `nodes`, and average the outputs that they reach by share."""
    mixed = np.zeros((len(rows), outputs.shape[1]))
    reached, shares = np.empty(len(tree.nodes), np.int64), np.empty(len(tree.nodes))
    for index, row in enumerate(rows):
        compile_if_slow()
        for position in range(
            find_reached_nodes(tree, fallback_branch, nodes[row], values, row, reached, shares)
        ):
            for slot in range(outputs.shape[1]):
                mixed[index, slot] += shares[position] * outputs[reached[position], slot]
    return mixed


@Kernel
def list_reached_nodes(
    tree: TreeArrays, fallback_branch: Integers, values: Floats
) -> tuple[Integers, Integers, Floats]:
    """Every (row, node where it stops, share), as three arrays."""
    reached, shares = np.empty(len(tree.nodes), np.int64), np.empty(len(tree.nodes))
    all_rows, all_nodes, all_shares = [], [], []
    for row in range(values.shape[1]):
        compile_if_slow()
        for position in range(find_reached_nodes(tree, fallback_branch, 0, values, row, reached, shares)):
            all_rows.append(row)
            all_nodes.append(reached[position])
            all_shares.append(shares[position])
    return np.array(all_rows, np.int64), np.array(all_nodes, np.int64), np.array(all_shares, np.float64)
