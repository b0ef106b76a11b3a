"""The one picture of a tree, for the player, exports, notebooks and printed solutions."""

from collections.abc import Collection
from typing import NamedTuple

from treetutor.data.schema import Schema
from treetutor.explain.numbers import MEASURE_SYMBOLS, amount, class_counts, counted, figure
from treetutor.explain.reasons import predicted
from treetutor.explain.writing import escape
from treetutor.export import svg_insets
from treetutor.export.layout import centres, in_levels
from treetutor.export.palette import NUMBER_COLOUR, class_styles
from treetutor.export.svg_shapes import FONTS, INK, LINE, PAPER, box, markers, measure, text, wrap
from treetutor.growing.replay import Replay
from treetutor.tree.tree import Tree

_TITLE_SIZE, _TEXT_SIZE, _LINE_HEIGHT = 20, 15, 19
_NARROWEST, _WIDEST, _PADDING = 150, 270, 11
_EDGE_HEIGHT, _MARGIN = 46, 16


class Box(NamedTuple):
    """A node with its branch label: the label's top is `top`, and the node's own is `y`."""

    x: float
    y: float
    top: float
    width: float
    height: float


class _Card(NamedTuple):
    test: list[str]
    answer: list[str]
    facts: list[str]
    label: list[str]
    tooltip: str
    width: float


class Drawing:
    """Some or all of a tree, laid out.

    With `faces`, each node carries every look that the player can give it: undecided, a test, a leaf.
    With `detail`, nodes show histograms of the rows that this replay gives them.
    """

    def __init__(
        self,
        tree: Tree,
        shown: Collection[int] | None = None,
        *,
        faces: bool = False,
        detail: Replay | None = None,
    ) -> None:
        self._tree, self._faces, self._detail = tree, faces, detail
        self._styles = class_styles(tree.schema)
        self._colours = {style.code: style.colour for style in self._styles}
        levels = in_levels(tree, set(range(tree.n_nodes) if shown is None else shown))
        self._top = levels[0][0]
        drawn = [node for level in levels for node in level]
        labels = {self._top: str(tree.condition_into(self._top)) if self._top else ""}
        for node in {tree.parent(node) for node in drawn[1:]}:
            labels |= {
                c: one.answer for c, one in zip(tree.children(node), tree.conditions(node), strict=True)
            }
        self._cards = {node: self._card(node, labels[node]) for node in drawn}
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

    def _card(self, node: int, label: str) -> _Card:
        tree, room = self._tree, _WIDEST - 2 * _PADDING
        name = "" if tree.is_leaf(node) else tree.attribute(node).name
        test = wrap(name, _TITLE_SIZE, room, 2) if name else []
        answer = wrap(predicted(tree, node), _TITLE_SIZE, room, 2) if self._faces or not name else []
        facts = self._facts(node, room)
        label_lines = wrap(label, _TEXT_SIZE, room, 4) if label else []
        widest = max(
            *(measure(line, _TITLE_SIZE) for line in test + answer),
            *(measure(line, _TEXT_SIZE) for line in facts + label_lines),
        )
        is_cut_short = any(lines and lines[-1].endswith("…") for lines in (test, answer, label_lines))
        tooltip = "\n".join(filter(None, (label, name or predicted(tree, node)))) if is_cut_short else ""
        return _Card(test, answer, facts, label_lines, tooltip, max(_NARROWEST, widest + 2 * _PADDING))

    def _facts(self, node: int, room: float) -> list[str]:
        tree, rows = self._tree, counted(self._tree.weight(node), "row")
        if tree.weight(node) == 0:
            return ["no rows"]
        impurity = f"{MEASURE_SYMBOLS[tree.measure]} {figure(tree.impurity(node))}"
        if tree.schema.is_regression:
            return [f"{rows} · mean {figure(float(tree.outputs[node, 0]))}", impurity]
        counts = class_counts(tree.schema, tree.arrays.tallies[node])
        return [f"{counts if measure(f'{counts} · {impurity}', _TEXT_SIZE) <= room else rows} · {impurity}"]

    def _title_height(self, node: int) -> float:
        card = self._cards[node]
        return 6 + 23 * max(len(card.test), len(card.answer))

    def _has_chart(self, node: int) -> bool:
        return self._detail is not None and svg_insets.has_chart(self._tree, node)

    def _height(self, node: int) -> float:
        strip = svg_insets.STRIP_HEIGHT + 4 if self._styles else 0
        chart = svg_insets.CHART_HEIGHT + 6 if self._has_chart(node) else 0
        return self._title_height(node) + _LINE_HEIGHT * len(self._cards[node].facts) + strip + chart + 9

    def _place(self, levels: list[list[int]]) -> dict[int, Box]:
        x = centres(self._tree, levels, {node: card.width for node, card in self._cards.items()})
        boxes, floor = {}, 0.0
        for level in levels:
            label_heights = {node: self._label_height(node) for node in level}
            # Edges that travel far sideways need more height to be told apart.
            reach = max(abs(x[node] - x.get(self._tree.parent(node), x[node])) for node in level)
            y = floor + max(label_heights.values()) + _EDGE_HEIGHT + min(reach / 25, 50)
            for node in level:
                boxes[node] = Box(
                    x[node], y, y - label_heights[node], self._cards[node].width, self._height(node)
                )
            floor = y + max(boxes[node].height for node in level)
        return boxes

    def _label_height(self, node: int) -> float:
        n_lines = len(self._cards[node].label)
        return _LINE_HEIGHT * n_lines + 10 if n_lines else 0

    def _edge(self, node: int) -> str:
        tree, start, end = self._tree, self.boxes[self._tree.parent(node)], self.boxes[node]
        from_y = start.y + start.height
        middle = (from_y + end.top) / 2
        thickness = 1.5 + 12 * tree.weight(node) / tree.weight(0)
        dashes = "" if tree.weight(node) else ' stroke-dasharray="4 4"'
        return (
            f'<path data-edge="{node}" stroke-width="{thickness:.1f}"{dashes} d="M{start.x:.0f} {from_y:.0f}'
            f'C{start.x:.0f} {middle:.0f} {end.x:.0f} {middle:.0f} {end.x:.0f} {end.top + 2:.0f}V{end.y:.0f}"/>'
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
            parts.append(text(line, 0, y + 15, _TEXT_SIZE, faint=True))
            y += _LINE_HEIGHT
        if strip := svg_insets.strip(self._tree, node, self._styles, inner):
            parts.append(f'<g transform="translate(0 {y + 5:.0f})">{strip}</g>')
            y += svg_insets.STRIP_HEIGHT + 4
        if self._detail is not None and self._has_chart(node):
            # A histogram of the tested attribute would give the winner away before its step.
            face = "" if self._tree.schema.is_regression else ' class="test"'
            chart = svg_insets.chart(self._detail, node, self._styles, inner)
            parts.append(f'<g{face} transform="translate(0 {y + 8:.0f})">{chart}</g>')
        parts.append(self._fold_mark(node))
        return (
            f'<g data-node="{node}" transform="translate({place.x:.0f} {place.y:.0f})">{"".join(parts)}</g>'
        )

    def _label(self, node: int) -> str:
        lines, top = self._cards[node].label, -self._label_height(node)
        if not lines:
            return ""
        width = max(measure(line, _TEXT_SIZE) for line in lines) + 18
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

    def _fold_mark(self, node: int) -> str:
        hidden = sum(child not in self.boxes for child in self._tree.children(node))
        if not hidden:
            return ""
        mark = text(f"+{amount(hidden)} folded", 0, self.boxes[node].height + 16, 13, faint=True)
        return f'<g class="test">{mark}</g>'


def legend(schema: Schema, width: float) -> tuple[str, float]:
    """The classes' markers and names, in lines of this width, and the height that they take."""
    parts, x, y = [], 0.0, 0.0
    for style in class_styles(schema):
        length = 34 + measure(style.label, _TEXT_SIZE)
        if x and x + length > width:
            x, y = 0.0, y + 22
        parts += [
            markers(style.shape, style.colour, [(x + 6, y + 10)], 6),
            text(style.label, x + 17, y + 15, _TEXT_SIZE),
        ]
        x += length
    return "".join(parts), y + 22 if parts else 0


def tree_svg(tree: Tree, shown: Collection[int] | None = None, detail: Replay | None = None) -> str:
    """A file that stands alone, with its legend."""
    drawing = Drawing(tree, shown, detail=detail)
    boxes = drawing.boxes.values()
    left, top = min(b.x - b.width / 2 for b in boxes), min(b.top for b in boxes)
    longest = max((40 + measure(name, _TEXT_SIZE) for name in tree.schema.classes), default=0)
    width = max(max(b.x + b.width / 2 for b in boxes) - left, longest)
    bottom = max(b.y + b.height for b in boxes) + 24
    key, key_height = legend(tree.schema, width)
    frame = (left - _MARGIN, top - _MARGIN, width + 2 * _MARGIN, bottom + key_height - top + 2 * _MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="Decision tree for {escape(tree.schema.target)}"'
        f' viewBox="{" ".join(f"{side:.0f}" for side in frame)}" width="{frame[2]:.0f}" height="{frame[3]:.0f}">'
        f"{box(*frame, f'fill={PAPER!r}')}{drawing.body()}"
        f'<g transform="translate({left:.0f} {bottom:.0f})" fill="{INK}" font-family="{FONTS}">{key}</g></svg>'
    )
