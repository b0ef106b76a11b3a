"""Where each node of a drawing goes.

Levels are packed one at a time, with each node as near its parent as its neighbours allow. Unlike
a layout that reserves room for whole subtrees, this keeps a node's children beside each other and in
view together, however much grows beneath them.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from statistics import fmean

from treetutor.tree.tree import Tree

_GAP = 14.0
_MAX_NODES_TO_CENTRE = 60


def nodes_by_level(tree: Tree, shown: set[int]) -> list[list[int]]:
    """List the shown nodes level by level, left to right. They must form one connected subtree."""
    levels, level = [], [min(shown)]
    while level:
        levels.append(level)
        level = [child for node in level for child in tree.children(node) if child in shown]
    return levels


def node_centres(
    tree: Tree, levels: Sequence[Sequence[int]], widths: Mapping[int, float]
) -> dict[int, float]:
    """Return the x coordinate of each node's centre."""
    x = {levels[0][0]: 0.0}
    for level in levels[1:]:
        x |= _pack(level, [x[tree.parent(node)] for node in level], widths)
    if len(x) <= _MAX_NODES_TO_CENTRE:
        # A small tree is seen whole, and looks right with each parent over the middle of its children.
        for level, below in reversed(list(pairwise(levels))):
            families = {
                parent: [x[child] for child in family] for parent, family in groupby(below, tree.parent)
            }
            preferred = [(families[n][0] + families[n][-1]) / 2 if n in families else x[n] for n in level]
            x |= _pack(level, preferred, widths)
    return x


def _pack(level: Sequence[int], preferred: Sequence[float], widths: Mapping[int, float]) -> dict[int, float]:
    """Return the positions nearest to `preferred`, in least squares, that keep the order without overlap."""
    steps = ((widths[left] + widths[right]) / 2 + _GAP for left, right in pairwise(level))
    offsets = list(accumulate(steps, initial=0.0))
    # Pool adjacent violators: nodes that would collide move as one block.
    blocks: list[tuple[float, int]] = []
    for position, offset in zip(preferred, offsets, strict=True):
        start, count = position - offset, 1
        while blocks and blocks[-1][0] > start:
            other_start, other_count = blocks.pop()
            start, count = fmean((start, other_start), (count, other_count)), count + other_count
        blocks.append((start, count))
    starts = [start for start, count in blocks for _ in range(count)]
    return {node: start + offset for node, start, offset in zip(level, starts, offsets, strict=True)}
