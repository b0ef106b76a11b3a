"""Putting a whole subtree in the place of a leaf."""

from dataclasses import replace

import numpy as np

from treetutor.tree.arrays import NONE, TreeArrays
from treetutor.tree.tree import Tree


def grafted(tree: Tree, leaf: int, scion: TreeArrays) -> Tree:
    """The scion's root takes the leaf's place. Its other nodes go last, so the tree's keep their numbers."""
    stock, nodes, tests = tree.arrays, scion.nodes.copy(), scion.tests.copy()
    numbers = np.append(leaf, tree.n_nodes + np.arange(len(nodes) - 1))
    is_inner = nodes["n_children"] > 0
    nodes["first_child"][is_inner] = numbers[nodes["first_child"][is_inner]]
    nodes["first_test"][is_inner] += len(stock.tests)
    nodes["parent"] = np.append(tree.parent(leaf), numbers[nodes["parent"][1:]])
    nodes["depth"] += tree.nodes["depth"][leaf]
    nodes["origin"] = numbers
    nodes["turn"] += tree.nodes["turn"][leaf]
    tests["first_level"][tests["first_level"] != NONE] += len(stock.level_branches)

    all_nodes = np.concatenate([stock.nodes, nodes[1:]], dtype=stock.nodes.dtype)
    all_nodes["turn"][: tree.n_nodes][tree.nodes["turn"] > nodes["turn"][0]] += len(nodes) - 1
    all_nodes[leaf] = nodes[0]
    arrays = stock._replace(
        nodes=all_nodes,
        tallies=np.concatenate([stock.tallies, scion.tallies[1:]]),
        tests=np.concatenate([stock.tests, tests], dtype=stock.tests.dtype),
        level_branches=np.concatenate([stock.level_branches, scion.level_branches]),
    )
    return replace(tree, arrays=arrays)
