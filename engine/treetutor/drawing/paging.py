"""Cutting a large tree into pieces, for formats whose indents or pages cannot grow without end."""

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree


class TreePart(NamedTuple):
    """Part of a tree. `shown` maps a node to its drawn children; an inner node that it lacks is folded."""

    root: int
    shown: dict[int, range]


class PartNode(NamedTuple):
    """A node of a piece. `depth` counts from the piece's root, which alone has no condition."""

    node: int
    depth: int
    condition: Condition | None
    is_last_child: bool
    is_folded: bool


def top_part(tree: Tree, root: int, children: range, max_depth: float, max_nodes: float) -> TreePart:
    """Take these children of `root`, then level by level as many whole splits as fit."""
    shown, n_nodes = {root: children}, 1 + len(children)
    waiting = deque((child, 1) for child in children)
    while waiting:
        node, depth = waiting.popleft()
        below = tree.children(node)
        if below and depth < max_depth and n_nodes + len(below) <= max_nodes:
            shown[node] = below
            n_nodes += len(below)
            waiting.extend((child, depth + 1) for child in below)
    return TreePart(root, shown)


def top_nodes(tree: Tree, max_nodes: float, root: int = 0) -> list[PartNode]:
    """List in preorder the top of a subtree: level by level, as many whole splits as fit."""
    return walk_part(tree, top_part(tree, root, tree.children(root), math.inf, max_nodes))


def split_into_parts(tree: Tree, max_depth: int, max_nodes: int | None = None) -> Iterator[list[PartNode]]:
    """Cut the whole tree into pieces. Each folded node is the root of one or more later pieces."""
    roots = deque([0])
    while roots:
        root = roots.popleft()
        children = tree.children(root)
        max_children = (max_nodes or tree.n_nodes + 1) - 1
        for start in range(0, max(len(children), 1), max_children):
            some = children[start : start + max_children]
            visits = walk_part(tree, top_part(tree, root, some, max_depth, max_nodes or math.inf))
            roots.extend(visit.node for visit in visits if visit.is_folded)
            yield visits


def walk_part(tree: Tree, piece: TreePart) -> list[PartNode]:
    """List a piece's nodes in preorder."""
    visits = []
    waiting = [PartNode(piece.root, 0, None, True, False)]
    while waiting:
        visit = waiting.pop()
        visits.append(visit)
        if children := piece.shown.get(visit.node):
            conditions, first = tree.conditions(visit.node), tree.children(visit.node).start
            for child in reversed(children):
                is_folded = not tree.is_leaf(child) and child not in piece.shown
                condition = conditions[child - first]
                waiting.append(PartNode(child, visit.depth + 1, condition, child == children[-1], is_folded))
    return visits
