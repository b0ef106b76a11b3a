"""The rows that shape each node's value in a tree of gradient boosting."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from treetutor.data.schema import Flags, Floats, Integers, Records
from treetutor.jit.compiling import Kernel, unsigned
from treetutor.properties import cached_property
from treetutor.tree.arrays import NONE
from treetutor.tree.tree import Tree

# Rows take turns among this many sums for each node, so that none waits for the row before it.
_LANES = 4


@dataclass(frozen=True, eq=False)
class LeafRows:
    """The rows that each node's value is computed from.

    A row with a missing value stays at a node whose sides are equally large, so such a node also needs a
    value, from every row that reaches it. Other inner nodes have sums of 0.
    """

    tree: Tree
    node_of_row: Integers
    weights: Floats

    @property
    def residual_sums(self) -> Floats:
        return np.where(self._has_value, self.tree.arrays.tallies[:, 0], 0.0)

    @property
    def weight_sums(self) -> Floats:
        return np.where(self._has_value, self.tree.nodes["weight"], 0.0)

    @cached_property
    def pairs(self) -> tuple[Integers | slice, Integers]:
        """Rows that the tree learned from, and beside each a node whose value it shapes."""
        keeps_rows, in_sample = self._has_value & (self.tree.nodes["n_children"] > 0), self.weights > 0
        if in_sample.all() and not keeps_rows.any():
            return slice(None), self.node_of_row
        rows, nodes = np.flatnonzero(in_sample), self.node_of_row[in_sample]
        pairs = [(rows, nodes)]
        while keeps_rows.any() and len(rows):
            rows, nodes = rows[nodes > 0], self.tree.nodes["parent"][nodes[nodes > 0]]
            pairs.append((rows[keeps_rows[nodes]], nodes[keeps_rows[nodes]]))
        all_rows, all_nodes = map(np.concatenate, zip(*pairs, strict=True))
        return all_rows, all_nodes

    def sums(self, amounts: Floats) -> Floats:
        """For each node, the weighted sum of an amount that each row of the table has."""
        add_up, lanes = _add_up_by_node.sized_for(len(amounts)), np.zeros((_LANES, self.tree.n_nodes))
        add_up(self.tree.nodes, self.node_of_row, self.weights, np.ascontiguousarray(amounts), lanes)
        return np.where(self._has_value, lanes[0], 0.0)

    def by_node(self) -> Iterator[tuple[int, Integers]]:
        """Each node with its places among the `pairs`."""
        order = np.argsort(self.pairs[1], kind="stable")
        nodes, starts = np.unique(self.pairs[1][order], return_index=True)
        return zip(nodes.tolist(), np.split(order, starts[1:]), strict=True)

    @cached_property
    def _has_value(self) -> Flags:
        return np.asarray(self.tree.fallback_branch == NONE)


@Kernel
def _add_up_by_node(
    nodes: Records, node_of_row: Integers, weights: Floats, amounts: Floats, lanes: Floats
) -> None:
    """Leave in `lanes[0]` the sum over the rows that reach each node.

    It adds to `lanes`, so it must not reach `compile_if_slow`, which would start it again from the top.
    """
    for row in range(len(node_of_row)):
        lanes[row & (_LANES - 1), unsigned(node_of_row[row])] += weights[row] * amounts[row]
    for node in range(len(nodes) - 1, -1, -1):
        for lane in range(1, _LANES):
            lanes[0, node] += lanes[lane, node]
        if node:
            lanes[0, nodes[node].parent] += lanes[0, node]
