"""The steps in which growing is shown. Each node has up to six, called its phases."""

from collections.abc import Collection
from enum import IntEnum

import numpy as np

from treetutor.explain.working import STOPS_BEFORE_SEARCH
from treetutor.tree.arrays import Stop
from treetutor.tree.tree import Tree


class NodePhase(IntEnum):
    ROWS = 0
    IMPURITY = 1
    CANDIDATES = 2
    WINNER = 3
    GROUPS = 4
    SPLIT = 5
    LEAF = 6


def phases_for(stop: Stop, is_grouped: bool = False) -> tuple[NodePhase, ...]:
    """Return a node's phases. A leaf has those that the grower went through before it stopped."""
    if stop == Stop.NOT_STOPPED:
        return (
            NodePhase.ROWS,
            NodePhase.IMPURITY,
            NodePhase.CANDIDATES,
            NodePhase.WINNER,
            *[NodePhase.GROUPS] * is_grouped,
            NodePhase.SPLIT,
        )
    if stop == Stop.EMPTY:
        return (NodePhase.LEAF,)
    if stop in STOPS_BEFORE_SEARCH:
        return NodePhase.ROWS, NodePhase.LEAF
    return NodePhase.ROWS, NodePhase.IMPURITY, NodePhase.CANDIDATES, NodePhase.LEAF


class GrowthSteps:
    """Maps step numbers to nodes and phases without listing them, so it serves a tree of any size."""

    def __init__(self, tree: Tree, one_step_a_node: bool = False, grouped: Collection[int] = ()) -> None:
        """A test on one of the `grouped` attributes has an extra phase, for merging its values."""
        self._tree, self._one_step_a_node = tree, one_step_a_node
        self.order = np.argsort(tree.nodes["turn"], kind="stable")
        self._turns = np.argsort(self.order)
        self._is_grouped = tree.nodes["n_children"] > 0
        self._is_grouped[self._is_grouped.copy()] = np.isin(tree.splits["attribute"], list(grouped))
        kinds = np.array([[len(self._phases_for(stop, each)) for each in (False, True)] for stop in Stop])
        lengths = kinds[tree.nodes["stop"], self._is_grouped.astype(np.intp)]
        self._starts = np.concatenate(([0], np.cumsum(lengths[self.order])))

    def __len__(self) -> int:
        return int(self._starts[-1])

    def at(self, step: int) -> tuple[int, NodePhase]:
        turn = int(np.searchsorted(self._starts, step, side="right")) - 1
        node = int(self.order[turn])
        return node, self.phases(node)[step - int(self._starts[turn])]

    def turn(self, node: int) -> int:
        """Return the node's position in the order of growing."""
        return int(self._turns[node])

    def steps(self, node: int) -> range:
        turn = self._turns[node]
        return range(self._starts[turn], self._starts[turn + 1])

    def phases(self, node: int) -> tuple[NodePhase, ...]:
        return self._phases_for(self._tree.stop(node), bool(self._is_grouped[node]))

    def _phases_for(self, stop: Stop, is_grouped: bool) -> tuple[NodePhase, ...]:
        return phases_for(stop)[-1:] if self._one_step_a_node else phases_for(stop, is_grouped)
