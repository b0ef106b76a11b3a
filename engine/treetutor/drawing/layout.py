"""Where each node of a picture file goes. On screen, the browser arranges the nodes to fit its pane."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from treetutor.data.schema import Floats
from treetutor.tree.tree import Tree

_GAP = 12.0


def nodes_by_level(tree: Tree, shown: Collection[int]) -> list[list[int]]:
    """List the shown nodes level by level, left to right. They must form one connected subtree."""
    levels, level = [], [min(shown)]
    while level:
        levels.append(level)
        level = [child for node in level for child in tree.children(node) if child in shown]
    return levels


def node_centres(
    tree: Tree, levels: Sequence[Sequence[int]], widths: Mapping[int, float]
) -> dict[int, float]:
    """Return the x coordinate of each node's centre, by Reingold and Tilford's method.

    Subtrees stand as close as their outlines allow, and a parent is over the middle of its children.
    """
    nodes = [node for level in levels for node in level]
    outlines: dict[int, tuple[Floats, Floats]] = {}
    offsets: dict[int, float] = {}
    for node in reversed(nodes):
        children = [child for child in tree.children(node) if child in widths]
        left, right, shift = np.empty(0), np.empty(0), 0.0
        for child in children:
            start, end = outlines.pop(child)
            if shared := min(len(right), len(start)):
                shift = float((right[:shared] - start[:shared]).max()) + _GAP
            offsets[child] = shift
            left, right = (
                np.append(left, start[len(left) :] + shift),
                np.append(end + shift, right[len(end) :]),
            )
        for child in children:
            offsets[child] -= shift / 2
        half = widths[node] / 2
        outlines[node] = np.append(-half, left - shift / 2), np.append(half, right - shift / 2)
    x = {nodes[0]: 0.0}
    for node in nodes[1:]:
        x[node] = x[tree.parent(node)] + offsets[node]
    return x
