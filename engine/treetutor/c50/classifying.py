"""How C5.0 classifies rows while it is still learning: for its budget, for winnowing and for boosting."""

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import Kernel
from treetutor.tree.arrays import NONE, TreeArrays
from treetutor.tree.editing import children_of
from treetutor.tree.routing import branch_at_node, descend
from treetutor.tree.tree import Tree

LEAST_FRACTION = 0.01


def classify(tree: Tree, values: Floats) -> tuple[Integers, Floats]:
    """Each row's class, the first in a tie, and that class's probability."""
    shares = _mix.sized_for(10 * values.shape[1])(
        tree.arrays, tree.fallback_branch, tree.outputs, np.require(values, requirements=("C", "W"))
    )
    classes = tree.decision_rule.without_favourite.classes_of(shares)
    return classes, shares[np.arange(len(classes)), classes]


def count_errors(tree: Tree, table: EncodedTable) -> float:
    return float(table.weights @ (classify(tree, table.values)[0] != table.targets))


@Kernel
def _mix(tree: TreeArrays, fallback_branch: Integers, outputs: Floats, values: Floats) -> Floats:
    """Each row's class shares as in prediction, but a tiny share of a row is lost at a known threshold."""
    mixed = np.zeros((values.shape[1], outputs.shape[1]))
    stack = [(0, 1.0)]
    for row in range(values.shape[1]):
        while stack:
            start, share = stack.pop()
            end = descend(tree, fallback_branch, start, values, row) if share >= LEAST_FRACTION else start
            node = tree.nodes[end]
            branch = branch_at_node(tree, node, values, row) if node.n_children else NONE
            if not node.n_children:
                for slot in range(outputs.shape[1]):
                    mixed[row, slot] += share * outputs[end, slot]
            elif branch == NONE:
                for child in children_of(node):
                    if tree.nodes[child].weight > 0:
                        stack.append((child, share * tree.nodes[child].weight / node.weight))
            elif tree.tests[node.first_test].first_level != NONE:
                stack.append((int(node.first_child) + branch, share))
        stack.append((0, 1.0))
    return mixed
