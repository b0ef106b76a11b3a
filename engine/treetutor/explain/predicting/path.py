"""One row's path down a tree. The tree's own routing finds it; this records the reason at each node."""

import math
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats
from treetutor.properties import cached_property
from treetutor.tree.arrays import NONE
from treetutor.tree.routing import branch_by_test
from treetutor.tree.tree import Tree


class RowRouting(Enum):
    """What becomes of the row at a node."""

    BY_TEST = auto()
    BY_SURROGATE = auto()
    TO_LARGER_SIDE = auto()
    DIVIDED = auto()
    STOPS_BETWEEN_EQUALS = auto()
    AT_LEAF = auto()


class PathVisit(NamedTuple):
    """A row at one node. `share` of it arrives. `test` is the test that answered, 0 for the split."""

    node: int
    share: float
    move: RowRouting
    children: tuple[int, ...]
    test: int | None = None


class RowPath:
    """The nodes that one row visits. A row with a missing value may end in several leaves, its `ends`.

    `values` has one encoded cell for each attribute. `unseen` maps an attribute to a label that the
    training table never had, and that was therefore encoded as missing.
    """

    def __init__(self, tree: Tree, values: Floats, unseen: Mapping[int, str] | None = None) -> None:
        self.tree, self.values, self.unseen = tree, values, dict(unseen or {})
        self._column = np.array(values, np.float64).reshape(-1, 1)
        ends = tree.reached_nodes(self._column)
        self.shares: dict[int, float] = dict(zip(ends.nodes.tolist(), ends.shares.tolist(), strict=True))
        # Largest part first. Rounding errors must not shuffle equal ones.
        self.ends = sorted(self.shares, key=lambda node: (-round(self.shares[node], 12), node))
        self._add_nodes_above()
        self.nodes = self._in_walking_order()
        self.places = {node: place for place, node in enumerate(self.nodes)}

    def _add_nodes_above(self) -> None:
        above: set[int] = set()
        for node in self.ends:
            while node and (node := self.tree.parent(node)) not in above:
                above.add(node)
        # Children are numbered after their parents.
        for node in sorted(above, reverse=True):
            self.shares[node] = math.fsum(self.shares[child] for child in self._taken(node))

    def _taken(self, node: int) -> tuple[int, ...]:
        return tuple(child for child in self.tree.children(node) if child in self.shares)

    def _in_walking_order(self) -> list[int]:
        nodes, waiting = [], [0]
        while waiting:
            nodes.append(waiting.pop())
            waiting.extend(reversed(self._taken(nodes[-1])))
        return nodes

    @cached_property
    def outputs(self) -> Floats:
        """The class probabilities, or the predicted number alone."""
        outputs: Floats = self.tree.predict_outputs(self._column)[0]
        return outputs

    @cached_property
    def prediction(self) -> float:
        """A class index or a number."""
        return float(self.tree.decide(self.outputs[None])[0])

    def visit(self, node: int) -> PathVisit:
        tree, share, children = self.tree, self.shares[node], self._taken(node)
        if not children:
            move = RowRouting.AT_LEAF if tree.is_leaf(node) else RowRouting.STOPS_BETWEEN_EQUALS
            return PathVisit(node, share, move, ())
        for index, test in enumerate(tree.tests(node)):
            if branch_by_test(tree.arrays, test, self.values[test.attribute]) != NONE:
                move = RowRouting.BY_SURROGATE if index else RowRouting.BY_TEST
                return PathVisit(node, share, move, children, index)
        move = RowRouting.DIVIDED if tree.fallback_branch[node] == NONE else RowRouting.TO_LARGER_SIDE
        return PathVisit(node, share, move, children)


def attributes_by_rows_tested(*trees: Tree) -> tuple[list[int], int]:
    """Sort the attributes by how many rows meet a test on them. Also count those that are tested."""
    rows_met = np.zeros(len(trees[0].schema.attributes))
    for tree in trees:
        inner = tree.nodes[tree.nodes["n_children"] > 0]
        np.add.at(rows_met, tree.splits["attribute"], inner["weight"])
    return np.argsort(-rows_met, kind="stable").tolist(), int(np.count_nonzero(rows_met))
