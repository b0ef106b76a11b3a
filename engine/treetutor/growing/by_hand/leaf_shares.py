"""Sharing a limit on leaves among the open leaves of a tree that is partly built.

A share is how many leaves an open leaf may become. Grown alone under that limit, it makes the very splits
that it would make if all grew together.
"""

import heapq
import math
from collections.abc import Callable

import numpy as np

from treetutor.data.schema import Records
from treetutor.tree.arrays import TreeArrays
from treetutor.tree.tree import Tree


def shares_in(whole: Tree, part: Tree, leaves: list[int]) -> dict[int, int] | None:
    """The shares that grow `part` into `whole`, or None if no growth at these leaves can.

    Whoever makes the algorithm's own splits, in whatever order, must end with its tree. Best-first growth
    alone would not promise that: a split made before its turn lets its children go before theirs.
    """
    shares, pairs = dict.fromkeys(leaves, 1), [(0, 0)]
    for node, twin in pairs:
        # Two thresholds on one attribute divide the rows alike if their branches weigh the same.
        if not math.isclose(part.weight(node), whole.weight(twin)):
            return None
        if node in shares:
            shares[node] = sum(map(whole.is_leaf, whole.walk(twin)))
        elif _branches(part, node) == _branches(whole, twin):
            pairs += zip(part.children(node), whole.children(twin), strict=True)
        else:
            return None
    return shares


def _branches(tree: Tree, node: int) -> list[tuple[str, tuple[str, ...]]]:
    return [] if tree.is_leaf(node) else [(one.attribute.name, one.levels) for one in tree.conditions(node)]


def shares_best_first(
    leaves: list[int], n_spare: int, grown_at: Callable[[int, int], TreeArrays]
) -> dict[int, int]:
    """The shares when the split that removes most impurity always goes next, the leftmost of equals.

    `grown_at` grows one of the leaves alone, to at most so many leaves.
    """
    shares = dict.fromkeys(leaves, 1)
    splits = {leaf: _in_turn(grown_at(leaf, 1 + n_spare)) for leaf in leaves}
    waiting: list[tuple[float, int, int]] = []

    def queue(place: int, turn: int) -> None:
        for split in splits[leaves[place]][turn : turn + 1]:
            heapq.heappush(waiting, (-float(split["gain"] * split["weight"]), place, turn))

    for place in range(len(leaves)):
        queue(place, 0)
    while waiting and n_spare:
        _, place, turn = heapq.heappop(waiting)
        leaf = leaves[place]
        n_added = int(splits[leaf][turn]["n_children"]) - 1
        if n_added <= n_spare:
            shares[leaf] += n_added
            n_spare -= n_added
            queue(place, turn + 1)
        else:
            # The grower passes over a split with too many branches, and may make narrower ones instead.
            splits[leaf] = _in_turn(grown_at(leaf, shares[leaf] + n_spare))
            queue(place, turn)
    return shares


def _in_turn(tree: TreeArrays) -> Records:
    """The nodes that were split, in the order of their splitting."""
    inner = tree.nodes[tree.nodes["n_children"] > 0]
    return inner[np.argsort(inner["first_child"])]
