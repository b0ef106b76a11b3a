"""Where rows go in a tree, in the forms of scikit-learn's `apply` and `decision_path`."""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from treetutor.data.schema import Floats, Integers
from treetutor.tree.tree import Tree


def main_end_nodes(tree: Tree, values: Floats) -> Integers:
    """The node where each row ends or, if a missing value divides it, where its largest share does."""
    rows, nodes, shares = tree.reached_nodes(values)
    order = np.lexsort((nodes, -shares.round(12), rows))
    return nodes[order[np.unique(rows[order], return_index=True)[1]]]


def visited_nodes(tree: Tree, values: Floats) -> Any:
    """A sparse matrix of rows by nodes, with 1 wherever any share of the row passes."""
    rows, nodes, _ = tree.reached_nodes(values)
    levels = []
    while len(nodes):
        levels.append((rows, nodes))
        rows, nodes = rows[nodes > 0], tree.nodes["parent"][nodes[nodes > 0]]
    cells = tuple(np.concatenate(levels, axis=1))
    return csr_matrix((np.ones(len(cells[0]), np.int64), cells), (values.shape[1], tree.n_nodes)).sign()
