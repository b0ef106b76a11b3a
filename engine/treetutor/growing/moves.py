"""The choices of someone who builds a tree by hand.

They name values, not node or column numbers, so that they outlast a change of table or setting.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

from treetutor.data.translation import Translation
from treetutor.tree.arrays import NONE
from treetutor.tree.tree import Tree

MOST_MOVES = 200
LOW, HIGH = "low", "high"
HANDING_OVER = ("grow", "finish")

# The way from the root: at each test, LOW, HIGH or a category that takes the branch.
# A translated category goes by its original name, since a place does not say whose category it is.
Place = tuple[str, ...]


@dataclass(frozen=True)
class Move:
    """One choice: to split a leaf, to keep it a leaf, or to let the algorithm grow the tree from there.

    A split has a `threshold`, or `groups` of categories, or neither for a branch for each category.
    A grow hands every open leaf at or below the place to the algorithm, each with its share of any limit on
    leaves. A finish, which saved work may hold, lets them take what they can use from left to right instead.
    """

    kind: Literal["split", "leaf", "grow", "finish"]
    at: Place = ()
    attribute: str = ""
    threshold: float | None = None
    strict: bool = False  # the threshold was meant as x < t
    groups: tuple[tuple[str, ...], ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in ("split", "leaf", *HANDING_OVER):
            raise ValueError(f"A move is a split, a leaf, a grow or a finish, not {self.kind!r}.")
        if self.threshold is not None and not math.isfinite(self.threshold):
            raise ValueError("A threshold must be a finite number.")
        levels = [level for group in self.groups for level in group]
        if len(set(levels)) < len(levels):
            raise ValueError("A value can be in only one group.")

    def renamed(self, names: Translation) -> "Move":
        groups = tuple(names.all_labels(self.attribute, group) for group in self.groups)
        return replace(self, attribute=names.column(self.attribute), groups=groups)


def place_of(tree: Tree, node: int) -> Place:
    conditions, original = map(tree.condition_into, tree.path(node)[1:]), tree.schema.translation.inverse
    return tuple(
        original.label(one.attribute.name, one.levels[0])
        if one.levels
        else LOW
        if one.operator in "≤<"
        else HIGH
        for one in conditions
    )


def trail(tree: Tree, place: Place) -> list[int]:
    """The nodes on the way to a place, as far as the tree goes."""
    nodes = [0]
    for answer in place:
        branch = NONE if tree.is_leaf(nodes[-1]) else _branch(tree, nodes[-1], answer)
        if branch == NONE:
            break
        nodes.append(tree.children(nodes[-1])[branch])
    return nodes


def node_at(tree: Tree, place: Place) -> int | None:
    nodes = trail(tree, place)
    return nodes[-1] if len(nodes) > len(place) else None


def move_at(tree: Tree, moves: tuple[Move, ...], node: int) -> Move | None:
    depth = tree.nodes["depth"][node]
    return next((move for move in moves if len(move.at) == depth and node_at(tree, move.at) == node), None)


def _branch(tree: Tree, node: int, answer: str) -> int:
    test, attribute = tree.tests(node)[0], tree.attribute(node)
    levels = tree.schema.translation.inverse.all_labels(attribute.name, attribute.levels)
    if test.first_level == NONE:
        return int(test.low_branch) ^ (answer == HIGH) if answer in (LOW, HIGH) else NONE
    return (
        int(tree.arrays.level_branches[test.first_level + levels.index(answer)]) if answer in levels else NONE
    )
