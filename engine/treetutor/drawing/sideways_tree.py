"""A small tree on its side, a line for each leaf, so that it can be read beneath a chart."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from treetutor.data.schema import Schema
from treetutor.drawing.palette import NEUTRAL
from treetutor.drawing.shapes import text, width_in_ems
from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.short_names import short_class, short_column, short_condition
from treetutor.text.markup import escape
from treetutor.text.messages import Message, tr
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree

MOST_LINES, LINE_HEIGHT = 8, 19
_MAX_LEVELS, _WIDEST_LEVEL, _ROOM_FOR_ENDS, _TEXT = 3, 300, 135, 15
_CLASS_EMS = 8


class _Branch(NamedTuple):
    """A node of the drawing. `split` has its drawn children, and is empty at the end of a line."""

    node: int
    depth: int
    condition: Condition | None  # none for the root, and for the rows that a test keeps
    split: list["_Branch"]
    is_folded: bool = False


class SidewaysTree:
    """A small tree drawn left to right. Rows stop at the nodes `ends`. What does not fit is folded."""

    def __init__(self, tree: Tree, ends: Collection[int], width: float, top: float, height: float) -> None:
        self._tree, self._ends = tree, ends
        self._root = _Branch(0, 0, None, [])
        self._lines, waiting = [self._root], [self._root]
        for branch in waiting:
            below = self._below(branch)
            if below and branch.depth < _MAX_LEVELS and len(self._lines) + len(below) - 1 <= MOST_LINES:
                branch.split.extend(below)
                place = self._lines.index(branch)
                self._lines[place : place + 1] = below
                waiting += [one for one in below if one.node != branch.node]
        depth = max(line.depth for line in self._lines)
        self._level = min(_WIDEST_LEVEL, (width - _ROOM_FOR_ENDS) / max(depth, 1))
        self._left = (width - _ROOM_FOR_ENDS - depth * self._level) / 2
        self._right = self._left + depth * self._level
        self._pitch = min(height / len(self._lines), 1.6 * LINE_HEIGHT)
        self._top = top + (height - self._pitch * len(self._lines)) / 2 + 0.75 * self._pitch

    def branches(self) -> str:
        paths, labels, waiting = [], [], [self._root]
        for branch in waiting:
            x = self._left + branch.depth * self._level
            for below in branch.split:
                y, end = self._y(below), x + self._level if below.split else self._right
                paths.append(f"M{x:.0f} {self._y(branch):.0f}V{y:.0f}H{end:.0f}")
                labels.append(self._label(below, x + 5, y - 4, end - x))
            waiting += branch.split
        return (
            f'<path fill="none" stroke="{NEUTRAL}" stroke-width="1.5" d="{"".join(paths)}"/>{"".join(labels)}'
        )

    def ends(self, draw: Callable[[int, float, float], str]) -> str:
        """Draw the right end of each line, by calling `draw(node, x, y)` unless the node is folded."""
        parts = []
        for line in self._lines:
            x, y = self._right + 6, self._y(line)
            if line.is_folded:
                n_leaves = sum(map(self._tree.is_leaf, self._tree.walk(line.node)))
                leaves = tr("{n} leaf", "{n} leaves", n=n_leaves)
                parts.append(text(f"… {leaves}", x, y + 5, _TEXT, faint=True))
            else:
                parts.append(draw(line.node, x, y))
        return "".join(parts)

    def _below(self, branch: _Branch) -> list[_Branch]:
        tree, node, depth = self._tree, branch.node, branch.depth + 1
        if tree.is_leaf(node):
            return []
        below = [
            _Branch(child, depth, one, [], not tree.is_leaf(child))
            for child, one in zip(tree.children(node), tree.conditions(node), strict=True)
        ]
        return [*below, _Branch(node, depth, None, [])] if node in self._ends else below

    def _y(self, branch: _Branch) -> float:
        if branch.split:
            return (self._y(branch.split[0]) + self._y(branch.split[-1])) / 2
        return self._top + self._pitch * self._lines.index(branch)

    def _label(self, branch: _Branch, x: float, y: float, room: float) -> str:
        tree, size = self._tree, _TEXT + 1 if self._level == _WIDEST_LEVEL else _TEXT - 1
        if branch.condition:
            whole = brief_condition(branch.condition)
            short = short_condition(tree.schema, branch.condition, room / size, width_in_ems, braces=False)
        else:
            name = tree.attribute(branch.node).name
            missing = Message("{attribute} is missing")
            left = room / size - width_in_ems(missing.tr(attribute=""))
            whole = missing.tr(attribute=name)
            short = missing.tr(attribute=short_column(tree.schema, name, left, width_in_ems))
        return f"<g><title>{escape(whole)}</title>{text(short, x, y, size)}</g>"


def class_label(schema: Schema, code: int, x: float, y: float) -> str:
    """Draw a class's name at the end of a line."""
    return end_label(short_class(schema, code, _CLASS_EMS, width_in_ems), x, y, bold=True)


def end_label(content: str, x: float, y: float, *, bold: bool = False) -> str:
    return text(content, x, y + 5, _TEXT, bold=bold)
