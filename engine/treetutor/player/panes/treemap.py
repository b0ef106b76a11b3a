"""A tree's partition of its training rows, for a tree that no scatter plot can show.

Each node is a rectangle whose area is its share of the rows. As in a plot, it follows its node's timeline.
"""

import json
from collections.abc import Callable, Iterable

from treetutor.player.panes import charts
from treetutor.player.story import DataView, Timeline
from treetutor.text.markup import note
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

Box = tuple[float, float, float, float]  # left, bottom, right, top

_WHOLE: Box = (0.0, 0.0, 100.0, 100.0)
_USUAL_ASPECT = 1.6
# A node with less than this share of the rows in view is magnified.
_SMALLEST_SHARE = 0.01


class Treemap:
    """Draws the `nodes`, which must include their ancestors."""

    def __init__(
        self,
        tree: Tree,
        nodes: Iterable[int],
        timeline: Callable[[int], Timeline],
        colour_of: Callable[[float], str],
    ) -> None:
        self._tree, self._boxes = tree, {0: _WHOLE}
        shown, cells = set(nodes), []
        for node in sorted(shown):
            is_last = not shown.issuperset(tree.children(node))
            steps = json.dumps(timeline(node), separators=(",", ":"))
            attributes = f'class="cell{" last" * is_last}" fill="{colour_of(tree.node_predictions[node])}"'
            cells.append(self._rectangle(node, f"{attributes} data-timeline='{steps}'"))
        self._cells = "".join(cells)

    def _rectangle(self, node: int, attributes: str) -> str:
        left, bottom, right, top = (f"{end:.5g}" for end in self.box(node))
        return charts.rectangle(left, bottom, right, top, attributes)

    def box(self, node: int) -> Box:
        """Return a node's rectangle. Its parent's is divided along the longer side."""
        for parent in self._tree.path(node)[:-1] if node not in self._boxes else ():
            children = self._tree.children(parent)
            if children.start in self._boxes:
                continue
            left, bottom, right, top = self._boxes[parent]
            total, start = sum(map(self._tree.weight, children)) or 1, 0.0
            for child in children:
                end, width, height = start + self._tree.weight(child) / total, right - left, top - bottom
                if _USUAL_ASPECT * width >= height:
                    self._boxes[child] = (left + start * width, bottom, left + end * width, top)
                else:
                    self._boxes[child] = (left, top - end * height, right, top - start * height)
                start = end
        return self._boxes[node]

    def view(self, title: str, node: int | None = None, outline: str = "own-cell") -> DataView:
        """Show all the leaves, or those around a `node`, which is outlined."""
        tree, around, shapes = self._tree, 0, ""
        if node is not None:
            limit = tree.weight(node) / _SMALLEST_SHARE
            around = next((above for above in tree.path(node) if 0 < tree.weight(above) <= limit), 0)
            shapes = self._rectangle(node, f'class="{outline}"')
        left, bottom, right, top = self.box(around)
        window = f"{left:.6g} {bottom:.6g} {right - left:.6g} {top - bottom:.6g}"
        remark = tr("A leaf with more training rows has a larger area.")
        if around:
            remark = tr("Only the leaves near this node are shown.")
        html = (
            f'<div class="treemap area" data-window="{left:.6g} {right:.6g} {bottom:.6g} {top:.6g}">'
            f'<svg viewBox="{window}" preserveAspectRatio="none">{shapes}</svg></div>'
        )
        return DataView(title + html + note(remark).html, partition=self._cells)
