"""A tree as SVG of a fixed size, for exports, notebooks and printed solutions."""

from collections.abc import Collection
from typing import NamedTuple

from treetutor.data.schema import Schema
from treetutor.drawing.cards import (
    BAR_WIDTH,
    LINE_HEIGHT,
    TITLE_SIZE,
    Cards,
    Detail,
    Line,
    edge_width,
    edges_and_nodes,
)
from treetutor.drawing.layout import node_centres, nodes_by_level
from treetutor.drawing.paging import top_nodes
from treetutor.drawing.palette import class_styles
from treetutor.drawing.shapes import FONTS, INK, LINE, PAPER, box, markers, text, text_width_px
from treetutor.text.markup import escape
from treetutor.text.messages import rich, tr
from treetutor.tree.tree import Tree

_PADDING, _EDGE_HEIGHT, _FOLD_HEIGHT, _MARGIN = 8, 22, 18, 16
# DejaVu Sans Bold, the widest of the usual fonts, is this much wider than our estimate.
_FOR_WIDE_FONTS = 1.2
_FILE_SCALE, _PAGE_WIDTH, _PAGE_HEIGHT = 1.25, 680, 860
# On A4 this leaves the smallest words at 7 points.
_MOST_SHRINKING, _MOST_NODES_ON_A_PAGE = 1.2, 31


class NodeBox(NamedTuple):
    """Where a node is drawn: `x` is its centre, `y` its top, and `top` the top of its branch label."""

    x: float
    y: float
    top: float
    width: float
    height: float


class TreeDrawing:
    """Some or all of a tree, laid out with every node in the same detail.

    With `any_font`, words stay inside their boxes in whatever font they are shown: each line is given its
    length, and boxes have room to spare for the viewers that ignore that.
    """

    def __init__(
        self,
        tree: Tree,
        shown: Collection[int] | None = None,
        detail: Detail = Detail.FULL,
        *,
        any_font: bool = False,
    ) -> None:
        self._tree, self._detail, self._is_for_any_font = tree, detail, any_font
        self._cards = Cards(tree).of_nodes(range(tree.n_nodes) if shown is None else shown)
        self.boxes = self._place(nodes_by_level(tree, self._cards))

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of all that is drawn."""
        halves = {node: self._breadth(node) / 2 for node in self.boxes}
        return (
            min(place.x - halves[node] for node, place in self.boxes.items()),
            min(place.top for place in self.boxes.values()),
            max(place.x + halves[node] for node, place in self.boxes.items()),
            max(at.y + at.height + _FOLD_HEIGHT * bool(self._n_hidden(n)) for n, at in self.boxes.items()),
        )

    def body(self) -> str:
        edges = (self._edge(node) for node in self._cards if self._tree.parent(node) in self._cards)
        return edges_and_nodes(edges, map(self._node, self._cards))

    def _lines(self, node: int, *, labels: bool) -> list[Line]:
        return [line for line in self._cards[node].lines_at(self._detail) if (line.kind == "label") == labels]

    def _width_of(self, lines: list[Line]) -> float:
        widest = max((line.width for line in lines), default=0)
        return widest * (_FOR_WIDE_FONTS if self._is_for_any_font else 1) + 2 * _PADDING

    def _width(self, node: int) -> float:
        card, width = self._cards[node], self._width_of(self._lines(node, labels=False))
        return max(width, (0 if self._detail == Detail.NAME else card.dots_width) + 2 * _PADDING)

    def _breadth(self, node: int) -> float:
        """Return the width of a node with the words above and below it."""
        return max(self._width(node), self._width_of(self._lines(node, labels=True) + self._fold_note(node)))

    def _label_height(self, node: int) -> float:
        n_lines = len(self._lines(node, labels=True))
        return LINE_HEIGHT * n_lines + 7 if n_lines else 0

    def _n_hidden(self, node: int) -> int:
        return sum(child not in self._cards for child in self._tree.children(node))

    def _fold_note(self, node: int) -> list[Line]:
        if not (n := self._n_hidden(node)):
            return []
        words = rich("+{n} branch", "+{n} branches", n=n)
        return [Line(words, "faint", self._cards[node].height(self._detail) + LINE_HEIGHT)]

    def _place(self, levels: list[list[int]]) -> dict[int, NodeBox]:
        x = node_centres(self._tree, levels, {node: self._breadth(node) for node in self._cards})
        boxes, floor = {}, 0.0
        for level in levels:
            # Edges that travel far sideways need more height to be told apart.
            reach = max(abs(x[node] - x.get(self._tree.parent(node), x[node])) for node in level)
            y = floor + max(map(self._label_height, level)) + _EDGE_HEIGHT + min(reach / 20, 50)
            for node in level:
                height = self._cards[node].height(self._detail)
                boxes[node] = NodeBox(x[node], y, y - self._label_height(node), self._width(node), height)
            floor = y + max(boxes[node].height for node in level)
        return boxes

    def _edge(self, node: int) -> str:
        tree, start, end = self._tree, self.boxes[self._tree.parent(node)], self.boxes[node]
        from_y = start.y + start.height
        middle = (from_y + end.top) / 2
        curve = f"C{start.x:.0f} {middle:.0f} {end.x:.0f} {middle:.0f} {end.x:.0f} {end.top + 2:.0f}"
        return (
            f'<path data-edge="{node}" {edge_width(tree, tree.weight(node))}'
            f' d="M{start.x:.0f} {from_y:.0f}{curve}V{end.y:.0f}"/>'
        )

    def _node(self, node: int) -> str:
        card, place, plain = self._cards[node], self.boxes[node], f'fill="{PAPER}" stroke="{LINE}"'
        parts, outline = [card.title_svg()], (-place.width / 2, 0, place.width, place.height)
        if height := self._label_height(node):
            width = self._width_of(self._lines(node, labels=True))
            parts.append(box(-width / 2, -height, width, height - 4, f'class="pill" rx="9" {plain}'))
        parts.append(box(*outline, f'class="card" rx="7" {plain}'))
        if self._tree.is_leaf(node):
            tint = (
                f'rx="7" fill="{card.colour}" fill-opacity="0.14" stroke="{card.colour}" stroke-width="1.5"'
            )
            parts.append(box(*outline, tint))
        for line in card.lines_at(self._detail) + self._fold_note(node):
            length = f' textLength="{line.width:.0f}" lengthAdjust="spacingAndGlyphs"'
            parts.append(line.svg(length if self._is_for_any_font else ""))
        stretch = f'class="shares" transform="scale({(place.width - 2 * _PADDING) / BAR_WIDTH:.2f} 1)"'
        strip, _ = card.insets_svg()
        parts.append(strip.replace('class="shares"', stretch) if self._detail != Detail.NAME else "")
        return (
            f'<g data-node="{node}" transform="translate({place.x:.0f} {place.y:.0f})">{"".join(parts)}</g>'
        )


def legend_svg(schema: Schema, line_width: float) -> tuple[str, float, float]:
    """Draw the classes' markers and names. Returns the SVG, its width and its height."""
    parts, x, y, width = [], 0.0, 0.0, 0.0
    for style in class_styles(schema):
        length = 34 + _FOR_WIDE_FONTS * text_width_px(style.label, TITLE_SIZE)
        if x and x + length > line_width:
            x, y = 0.0, y + 22
        marker = markers(style.shape, style.colour, [(x + 6, y + 10)], 6)
        parts.append(marker + text(style.label, x + 17, y + 15, TITLE_SIZE))
        x += length
        width = max(width, x)
    return f'<g fill="{INK}" font-family="{FONTS}">{"".join(parts)}</g>', width, y + 22 if parts else 0


def tree_svg(tree: Tree, shown: Collection[int] | None = None, *, for_paper: bool = False) -> str:
    """Return a complete SVG file of the tree, with its legend.

    With `for_paper`, a tree that is too wide for a page leaves out its impurities, so that it shrinks less.
    """
    for detail in (Detail.FULL, Detail.COUNTS):
        drawing = TreeDrawing(tree, shown, detail, any_font=True)
        left, top, right, bottom = drawing.bounds
        if not for_paper or right - left <= _PAGE_WIDTH:
            break
    bottom += _MARGIN
    key, key_width, key_height = legend_svg(tree.schema, right - left)
    width, height = max(right - left, key_width) + 2 * _MARGIN, bottom + key_height - top + 2 * _MARGIN
    x, y = left - _MARGIN, top - _MARGIN
    name = tr("Decision tree for {target}", target=tree.schema.target)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x:.0f} {y:.0f} {width:.0f} {height:.0f}"'
        f' width="{_FILE_SCALE * width:.0f}" height="{_FILE_SCALE * height:.0f}"'
        f' role="img" aria-label="{escape(name)}">'
        + box(x, y, width, height, f'fill="{PAPER}"')
        + f'{drawing.body()}<g transform="translate({left:.0f} {bottom:.0f})">{key}</g></svg>'
    )


def top_svg(tree: Tree, max_nodes: int) -> str:
    """Draw the top of a tree, level by level, up to this many nodes."""
    return tree_svg(tree, _numbers_at_top(tree, 0, max_nodes))


def paper_svgs(tree: Tree, max_nodes: int) -> list[tuple[int, str]]:
    """Draw about this many nodes, in parts that are each legible on a page. Returns their roots and SVG.

    A node whose branches do not fit in one part is the root of a later one.
    """
    parts, roots = [], [0]
    for root in roots:
        if max_nodes <= 0:
            break
        for n_nodes in range(min(max_nodes, _MOST_NODES_ON_A_PAGE), 0, -1):
            shown = _numbers_at_top(tree, root, n_nodes)
            left, top, right, bottom = TreeDrawing(tree, shown, Detail.COUNTS, any_font=True).bounds
            if max((right - left) / _PAGE_WIDTH, (bottom - top) / _PAGE_HEIGHT) <= _MOST_SHRINKING:
                break
        parts.append((root, tree_svg(tree, shown, for_paper=True)))
        roots += [node for node in shown if not (tree.is_leaf(node) or tree.children(node)[0] in shown)]
        max_nodes -= len(shown) - bool(root)
    return parts


def _numbers_at_top(tree: Tree, root: int, max_nodes: int) -> list[int]:
    return [visit.node for visit in top_nodes(tree, max_nodes, root)]
