"""Putting a whole subtree in the place of a leaf."""

from dataclasses import replace

import numpy as np

from treetutor.tree.arrays import NONE, TreeArrays
from treetutor.tree.tree import Tree


def graft(tree: Tree, leaf: int, subtree: TreeArrays) -> Tree:
    """The tree with a subtree in a leaf's place. New nodes go last, so the others keep their numbers."""
    old, nodes, tests = tree.arrays, subtree.nodes.copy(), subtree.tests.copy()
    numbers = np.append(leaf, tree.n_nodes + np.arange(len(nodes) - 1))
    is_inner = nodes["n_children"] > 0
    nodes["first_child"][is_inner] = numbers[nodes["first_child"][is_inner]]
    nodes["first_test"][is_inner] += len(old.tests)
    nodes["parent"] = np.append(tree.parent(leaf), numbers[nodes["parent"][1:]])
    nodes["depth"] += tree.nodes["depth"][leaf]
    nodes["origin"] = numbers
    nodes["turn"] += tree.nodes["turn"][leaf]
    tests["first_level"][tests["first_level"] != NONE] += len(old.level_branches)

    all_nodes = np.concatenate([old.nodes, nodes[1:]], dtype=old.nodes.dtype)
    all_nodes["turn"][: tree.n_nodes][tree.nodes["turn"] > nodes["turn"][0]] += len(nodes) - 1
    all_nodes[leaf] = nodes[0]
    arrays = old._replace(
        nodes=all_nodes,
        tallies=np.concatenate([old.tallies, subtree.tallies[1:]]),
        tests=np.concatenate([old.tests, tests], dtype=old.tests.dtype),
        level_branches=np.concatenate([old.level_branches, subtree.level_branches]),
    )
    return replace(tree, arrays=arrays)
