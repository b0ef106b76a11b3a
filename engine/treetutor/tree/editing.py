"""Changing a tree's shape. The changes are made in a draft, which is then renumbered into a new tree.

A draft is a writable copy of a tree's arrays. A node keeps its place (its index) when others are cut away,
so a draft may hold nodes that the root no longer reaches.
"""

from dataclasses import replace

import numpy as np

from treetutor.data.schema import Floats, Integers, Records
from treetutor.jit.compiling import Kernel, jitable
from treetutor.tree.arrays import NONE, Record, Stop, TreeArrays
from treetutor.tree.tree import Tree


def draft_of(tree: Tree) -> TreeArrays:
    """A copy that can be edited. Were any array left read-only, numba would compile again for it."""
    return TreeArrays._make(each.copy() if isinstance(each, np.ndarray) else each for each in tree.arrays)


@jitable
def make_leaf(node: Record) -> None:
    """Remove the split of one node, or of a record array of them."""
    node.n_children, node.first_child, node.n_tests, node.first_test = 0, 0, 0, 0
    node.gain, node.stop = 0.0, Stop.PRUNED.value


@jitable
def take_split(draft: TreeArrays, place: int, source: Record) -> None:
    """Put another node's test and branches in this place. The counts below are then out of date."""
    node = draft.nodes[place]
    node.n_children, node.first_child = source.n_children, source.first_child
    node.n_tests, node.first_test = source.n_tests, source.first_test
    node.gain, node.stop, node.turn, node.origin = source.gain, source.stop, source.turn, source.origin


def places_in_use(draft: TreeArrays) -> Integers:
    """The places that the root reaches. `tree_from_draft` numbers them in this order."""
    return np.flatnonzero(_depths.sized_for(len(draft.nodes))(draft.nodes) != NONE)


def tree_from_draft(draft: TreeArrays, like: Tree) -> Tree:
    """The tree that a draft holds, with nothing left of what was cut away."""
    depths = _depths.sized_for(len(draft.nodes))(draft.nodes)
    in_use = depths != NONE
    nodes, new_numbers = draft.nodes[in_use], np.cumsum(in_use) - 1
    nodes["depth"] = depths[in_use]
    nodes["first_child"] = new_numbers[nodes["first_child"]]
    nodes["parent"][1:] = new_numbers[nodes["parent"][1:]]

    kept_tests, nodes["first_test"] = _packed(nodes["first_test"], nodes["n_tests"])
    tests = draft.tests[kept_tests]
    n_levels = np.array([len(attribute.levels) for attribute in like.schema.attributes])
    kept_levels, first_levels = _packed(tests["first_level"], n_levels[tests["attribute"]])
    tests["first_level"] = np.where(tests["first_level"] == NONE, NONE, first_levels)
    arrays = draft._replace(
        nodes=nodes,
        tallies=draft.tallies[in_use],
        tests=tests,
        level_branches=draft.level_branches[kept_levels],
    )
    return replace(like, arrays=arrays)


def _packed(starts: Integers, lengths: Integers) -> tuple[Integers, Integers]:
    """The indices of some ranges laid end to end, and where each range then starts."""
    new_starts = np.cumsum(lengths) - lengths
    return np.arange(lengths.sum()) + np.repeat(starts - new_starts, lengths), new_starts


@Kernel
def _depths(nodes: Records) -> Integers:
    depths = np.full(len(nodes), NONE, np.int32)
    depths[0] = 0
    for place in range(len(nodes)):
        if depths[place] != NONE:
            for child in children_of(nodes[place]):
                depths[child] = depths[place] + 1
    return depths


@jitable
def children_of(node: Record) -> range:
    return range(node.first_child, node.first_child + node.n_children)


def deepest_first(tree: Tree) -> Integers:
    """The nodes that have children, level by level from the bottom."""
    inner = np.flatnonzero(tree.nodes["n_children"])
    return inner[np.argsort(-tree.nodes["depth"][inner], kind="stable")]


def leaf_errors(tree: Tree) -> Floats:
    """Each node's training errors as a leaf: the weight outside its majority, or its squared error."""
    weights = tree.nodes["weight"]
    if tree.schema.is_regression:
        return np.asarray(weights * tree.nodes["impurity"])
    return np.asarray(np.maximum(weights - tree.arrays.tallies.max(axis=1), 0.0))


def sum_over_leaves(tree: Tree, amounts: Floats) -> Floats:
    """For each node, the amounts of the leaves of its subtree added up."""
    return _sum_over_leaves.sized_for(tree.n_nodes)(tree.nodes, np.array(amounts, np.float64))


def count_leaves(tree: Tree) -> Integers:
    return sum_over_leaves(tree, np.ones(tree.n_nodes)).astype(np.int64)


@Kernel
def _sum_over_leaves(nodes: Records, sums: Floats) -> Floats:
    for index in range(len(nodes) - 1, -1, -1):
        if nodes[index].n_children:
            sums[index] = 0.0
            for child in children_of(nodes[index]):
                sums[index] += sums[child]
    return sums
