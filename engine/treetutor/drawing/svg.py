"""A tree as SVG, for the player, exports, notebooks and printed solutions."""

from collections.abc import Collection
from typing import NamedTuple

from treetutor.data.schema import Schema
from treetutor.drawing import insets
from treetutor.drawing.layout import node_centres, nodes_by_level
from treetutor.drawing.palette import NUMBER_COLOUR, class_styles
from treetutor.drawing.shapes import (
    FONTS,
    INK,
    LINE,
    PAPER,
    box,
    markers,
    text,
    text_width_px,
    width_in_ems,
    wrap,
)
from treetutor.explain.counts import class_counts, format_size, format_target
from treetutor.explain.growing.reasons import prediction_text
from treetutor.explain.short_names import short_answer, short_column, short_condition
from treetutor.growing.replay import Replay
from treetutor.text.markup import escape
from treetutor.text.numbers import MEASURE_SYMBOLS, counted, format_number
from treetutor.text.shortening import shorten
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree

_TITLE_SIZE, _TEXT_SIZE, _LINE_HEIGHT = 21, 16, 20
_COMPACT_FACT_SIZE = 20
_NARROWEST, _WIDEST, _PADDING = 104, 250, 10
_MAX_LEAVES_FOR_WIDE_NODES, _MAX_ROWS_GIVEN_ROOM = 5, 20
_EDGE_HEIGHT, _COMPACT_EDGE_HEIGHT, _CHART_WIDTH, _MARGIN = 40, 14, 140, 16
_FOLD_MARK_HEIGHT = 12
# About two lines of a title, and four of a branch's label.
_TITLE_EMS, _LABEL_EMS = 19, 50


class NodeBox(NamedTuple):
    """Where a node is drawn: `x` is its centre, `y` its top, and `top` the top of its branch label."""

    x: float
    y: float
    top: float
    width: float
    height: float


class _NodeText(NamedTuple):
    """The wrapped lines of text that a node shows, and the width that they need."""

    test: list[str]
    answer: list[str]
    facts: list[str]
    label: list[str]
    tooltip: str
    width: float


class TreeDrawing:
    """Some or all of a tree, laid out.

    With `faces`, each node carries every look that the player can give it: undecided, a test, a leaf.
    With `detail`, nodes show histograms of the rows that this replay gives them.
    With `compact`, nodes have their counts alone, in larger type, and levels lie closer: a deep tree is
    then drawn larger.
    """

    def __init__(
        self,
        tree: Tree,
        shown: Collection[int] | None = None,
        *,
        faces: bool = False,
        detail: Replay | None = None,
        compact: bool = False,
    ) -> None:
        self._tree, self._faces, self._detail, self._is_compact = tree, faces, detail, compact
        # Width is what a tree runs out of, so only a tree of few nodes spends it on one-line facts.
        self._has_one_line_of_facts = (
            tree.n_leaves <= _MAX_LEAVES_FOR_WIDE_NODES and len(tree.schema.classes) == 2
        )
        self._styles = class_styles(tree.schema)
        self._has_strips = bool(self._styles) and not compact
        self._fact_size = _COMPACT_FACT_SIZE if compact else _TEXT_SIZE
        self._fact_height = _LINE_HEIGHT + self._fact_size - _TEXT_SIZE
        self._colours = {style.code: style.colour for style in self._styles}
        levels = nodes_by_level(tree, set(range(tree.n_nodes) if shown is None else shown))
        self._top = levels[0][0]
        drawn = [node for level in levels for node in level]
        conditions = {self._top: tree.condition_into(self._top)} if self._top else {}
        for node in {tree.parent(node) for node in drawn[1:]}:
            conditions.update(zip(tree.children(node), tree.conditions(node), strict=True))
        self._cards = {node: self._card(node, conditions.get(node)) for node in drawn}
        self.boxes = self._place(levels)

    def body(self) -> str:
        # In the grower's order, so that a replay steps from each node to the next.
        nodes = sorted(self.boxes, key=lambda node: self._tree.nodes["turn"][node])
        edges = "".join(self._edge(node) for node in nodes if node != self._top)
        return (
            f'<g class="edges" fill="none" stroke="{LINE}">{edges}</g>'
            f'<g class="nodes" fill="{INK}" text-anchor="middle" font-family="{FONTS}" xml:space="preserve">'
            f"{''.join(map(self._node, nodes))}</g>"
        )

    def _card(self, node: int, condition: Condition | None) -> _NodeText:
        tree, schema, room = self._tree, self._tree.schema, _WIDEST - 2 * _PADDING
        name, prediction = (
            "" if tree.is_leaf(node) else tree.attribute(node).name,
            prediction_text(tree, node),
        )
        short_name = short_column(schema, name, _TITLE_EMS, width_in_ems)
        short_prediction = shorten(prediction, schema.classes, _TITLE_EMS, width_in_ems)
        label, short_label = self._labels(node, condition) if condition else ("", "")
        test = wrap(short_name, _TITLE_SIZE, room) if name else []
        answer = wrap(short_prediction, _TITLE_SIZE, room) if self._faces or not name else []
        facts = self._facts(node, room)
        label_lines = wrap(short_label, _TEXT_SIZE, room) if label else []
        widest = max(
            _CHART_WIDTH if self._has_chart(node) else 0,
            *(text_width_px(line, _TITLE_SIZE) for line in test + answer),
            *(text_width_px(line, self._fact_size) for line in facts),
            *(text_width_px(line, _TEXT_SIZE) for line in label_lines),
        )
        if self._has_strips and tree.weight(node) <= _MAX_ROWS_GIVEN_ROOM:
            widest = max(widest, 8 * tree.weight(node))
        is_cut_short = (short_label, short_name or short_prediction) != (label, name or prediction)
        tooltip = "\n".join(filter(None, (label, name or prediction))) if is_cut_short else ""
        return _NodeText(test, answer, facts, label_lines, tooltip, max(_NARROWEST, widest + 2 * _PADDING))

    def _labels(self, node: int, condition: Condition) -> tuple[str, str]:
        """Return a branch's label, whole and shortened. At the top node it also names the attribute."""
        if node == self._top:
            return str(condition), short_condition(self._tree.schema, condition, _LABEL_EMS, width_in_ems)
        return condition.answer, short_answer(condition, _LABEL_EMS, width_in_ems)

    def _facts(self, node: int, room: float) -> list[str]:
        tree, rows = self._tree, format_size(self._tree, self._tree.weight(node))
        if tree.weight(node) == 0:
            return ["no rows"]
        impurity = f"{MEASURE_SYMBOLS[tree.measure]} {format_number(tree.impurity(node))}"
        if tree.schema.is_regression:
            facts = [rows, f"mean {format_target(tree, float(tree.outputs[node, 0]))}"]
            return facts if self._is_compact else [*facts, impurity]
        counts = class_counts(tree.schema, tree.arrays.tallies[node])
        if text_width_px(counts, self._fact_size) > room:
            counts = rows
        if self._is_compact:
            return [counts]
        return [f"{counts} · {impurity}"] if self._has_one_line_of_facts else [counts, impurity]

    def _title_height(self, node: int) -> float:
        card = self._cards[node]
        return 6 + 23 * max(len(card.test), len(card.answer))

    def _has_chart(self, node: int) -> bool:
        return self._detail is not None and insets.has_chart(self._tree, node)

    def _height(self, node: int) -> float:
        strip = insets.STRIP_HEIGHT + 4 if self._has_strips else 0
        chart = insets.CHART_HEIGHT + 6 if self._has_chart(node) else 0
        return self._title_height(node) + self._fact_height * len(self._cards[node].facts) + strip + chart + 9

    def _place(self, levels: list[list[int]]) -> dict[int, NodeBox]:
        x = node_centres(self._tree, levels, {node: card.width for node, card in self._cards.items()})
        boxes, floor = {}, 0.0
        edge_height = _COMPACT_EDGE_HEIGHT if self._is_compact else _EDGE_HEIGHT
        for level in levels:
            label_heights = {node: self._label_height(node) for node in level}
            # Edges that travel far sideways need more height to be told apart.
            reach = max(abs(x[node] - x.get(self._tree.parent(node), x[node])) for node in level)
            y = floor + max(label_heights.values()) + edge_height + min(reach / 25, 50)
            for node in level:
                top = y - label_heights[node]
                boxes[node] = NodeBox(x[node], y, top, self._cards[node].width, self._height(node))
            floor = y + max(boxes[node].height for node in level)
            if self._is_compact and any(c not in x for node in level for c in self._tree.children(node)):
                floor += _FOLD_MARK_HEIGHT
        return boxes

    def _label_height(self, node: int) -> float:
        n_lines = len(self._cards[node].label)
        return _LINE_HEIGHT * n_lines + 10 if n_lines else 0

    def _edge(self, node: int) -> str:
        tree, start, end = self._tree, self.boxes[self._tree.parent(node)], self.boxes[node]
        from_y = start.y + start.height
        middle = (from_y + end.top) / 2
        thickness = 1.5 + 12 * tree.weight(node) / tree.weight(0)
        curve = f"C{start.x:.0f} {middle:.0f} {end.x:.0f} {middle:.0f} {end.x:.0f} {end.top + 2:.0f}"
        dashes = "" if tree.weight(node) else ' stroke-dasharray="4 4"'
        return (
            f'<path data-edge="{node}" stroke-width="{thickness:.1f}"{dashes} d="M{start.x:.0f} {from_y:.0f}'
            f'{curve}M{end.x:.0f} {end.y - 6:.0f}v6"/>'
        )

    def _node(self, node: int) -> str:
        card, place = self._cards[node], self.boxes[node]
        left, inner = -place.width / 2, place.width - 2 * _PADDING
        parts = [
            f"<title>{escape(card.tooltip)}</title>" if card.tooltip else "",
            self._label(node),
            box(left, 0, place.width, place.height, f'class="card" rx="10" fill="{PAPER}" stroke="{LINE}"'),
            self._titles(node),
        ]
        y = self._title_height(node)
        for line in card.facts:
            parts.append(text(line, 0, y + self._fact_size, self._fact_size, faint=not self._is_compact))
            y += self._fact_height
        if self._has_strips and (strip := insets.class_strip(self._tree, node, self._styles, inner)):
            parts.append(f'<g transform="translate(0 {y + 5:.0f})">{strip}</g>')
            y += insets.STRIP_HEIGHT + 4
        if self._detail is not None and self._has_chart(node):
            # A histogram of the tested attribute would reveal the winner before its step.
            face = "" if self._tree.schema.is_regression else ' class="test"'
            chart = insets.split_histogram(self._detail, node, self._styles, inner)
            parts.append(f'<g{face} transform="translate(0 {y + 8:.0f})">{chart}</g>')
        parts.append(self._fold_marks(node))
        return (
            f'<g data-node="{node}" transform="translate({place.x:.0f} {place.y:.0f})">{"".join(parts)}</g>'
        )

    def _label(self, node: int) -> str:
        lines, top = self._cards[node].label, -self._label_height(node)
        if not lines:
            return ""
        width = max(text_width_px(line, _TEXT_SIZE) for line in lines) + 18
        pill = box(-width / 2, top, width, -top - 5, f'class="pill" rx="11" fill="{PAPER}" stroke="{LINE}"')
        return pill + "".join(
            text(line, 0, top + 17 + _LINE_HEIGHT * i, _TEXT_SIZE) for i, line in enumerate(lines)
        )

    def _titles(self, node: int) -> str:
        card, place = self._cards[node], self.boxes[node]
        faces = {"open": ["?"] if self._faces else [], "test": card.test, "leaf": card.answer}
        drawn = {
            face: "".join(text(line, 0, 25 + 23 * i, _TITLE_SIZE, bold=True) for i, line in enumerate(lines))
            for face, lines in faces.items()
            if lines
        }
        if "leaf" in drawn:
            colour = self._colours[int(self._tree.node_predictions[node])] if self._colours else NUMBER_COLOUR
            tint = f'rx="10" fill="{colour}" fill-opacity="0.13" stroke="{colour}" stroke-width="2"'
            drawn["leaf"] = box(-place.width / 2, 0, place.width, place.height, tint) + drawn["leaf"]
        return "".join(f'<g class="{face}">{content}</g>' for face, content in drawn.items())

    def _fold_marks(self, node: int) -> str:
        """Draw the count of hidden branches, and the player's button for folding the others."""
        children, bottom = self._tree.children(node), self.boxes[node].height
        hidden = sum(child not in self.boxes for child in children)
        marks = ""
        if hidden:
            count = text(f"{counted(hidden, 'branch', 'branches')} folded", 0, bottom + 17, 13, faint=True)
            marks += f'<g class="test">{count}</g>'
        if self._faces and hidden < len(children):
            marks += (
                f'<g class="fold" transform="translate(0 {bottom + 3:.0f})"><title>Fold or unfold</title>'
                '<circle r="11"/><path d="M-6 0h12"/><path class="upright" d="M0-6v12"/></g>'
            )
        return marks


def legend_svg(schema: Schema, line_width: float) -> tuple[str, float, float]:
    """Draw the classes' markers and names. Returns the SVG, its width and its height."""
    parts, x, y, width = [], 0.0, 0.0, 0.0
    for style in class_styles(schema):
        length = 34 + text_width_px(style.label, _TEXT_SIZE)
        if x and x + length > line_width:
            x, y = 0.0, y + 22
        marker = markers(style.shape, style.colour, [(x + 6, y + 10)], 6)
        parts.append(marker + text(style.label, x + 17, y + 15, _TEXT_SIZE))
        x += length
        width = max(width, x)
    return f'<g fill="{INK}" font-family="{FONTS}">{"".join(parts)}</g>', width, y + 22 if parts else 0


def tree_svg(tree: Tree, shown: Collection[int] | None = None, detail: Replay | None = None) -> str:
    """Return a complete SVG file of the tree, with its legend."""
    drawing = TreeDrawing(tree, shown, detail=detail)
    boxes = drawing.boxes.values()
    left, top = min(b.x - b.width / 2 for b in boxes), min(b.top for b in boxes)
    right, bottom = max(b.x + b.width / 2 for b in boxes), max(b.y + b.height for b in boxes) + 24
    key, key_width, key_height = legend_svg(tree.schema, right - left)
    width, height = max(right - left, key_width) + 2 * _MARGIN, bottom + key_height - top + 2 * _MARGIN
    x, y = left - _MARGIN, top - _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x:.0f} {y:.0f} {width:.0f} {height:.0f}"'
        f' width="{width:.0f}" height="{height:.0f}"'
        f' role="img" aria-label="Decision tree for {escape(tree.schema.target)}">'
        + box(x, y, width, height, f'fill="{PAPER}"')
        + f'{drawing.body()}<g transform="translate({left:.0f} {bottom:.0f})">{key}</g></svg>'
    )
