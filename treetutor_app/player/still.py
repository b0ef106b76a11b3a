"""A finished tree as a still picture, in the page's own colours."""

from pathlib import Path

import streamlit as st

from treetutor.explain.writing import escape
from treetutor.export.pieces import top_piece, walk_piece
from treetutor.export.svg import Drawing
from treetutor.tree.tree import Tree

_STYLE, _SCRIPT = (
    (Path(__file__).parent / "browser" / name).read_text(encoding="utf-8")
    for name in ("still.css", "still.js")
)
_MOST_NODES, _MOST_LEVELS = 40, 6
_MARGIN = 8
_SMALLEST_SCALE = 0.6


def show_still(tree: Tree, title: str, key: str = "still") -> None:
    """A large tree is cut down to its top, and scrolls rather than shrink past reading."""
    piece = top_piece(tree, 0, tree.children(0)[:_MOST_NODES], _MOST_LEVELS, _MOST_NODES)
    drawing = Drawing(tree, [visit.node for visit in walk_piece(tree, piece)])
    boxes = drawing.boxes.values()
    left, top = min(box.x - box.width / 2 for box in boxes) - _MARGIN, min(box.y for box in boxes) - _MARGIN
    width = max(box.x + box.width / 2 for box in boxes) + _MARGIN - left
    height = max(box.y + box.height for box in boxes) + 3 * _MARGIN - top
    if len(boxes) < tree.n_nodes:
        title += "; only its top is drawn"
    least_width, least_height = _SMALLEST_SCALE * width, _SMALLEST_SCALE * height
    limits = f"min-width: {least_width:.0f}px; min-height: {least_height:.0f}px; max-height: {height:.0f}px"
    frame = f"{left:.0f} {top:.0f} {width:.0f} {height:.0f}"
    picture = (
        f'<figcaption>{escape(title)}</figcaption><div class="view" tabindex="0">'
        f'<svg role="img" aria-label="The finished tree" viewBox="{frame}"'
        f' style="{limits}">{drawing.body()}</svg></div>'
    )
    still = st.components.v2.component(
        "still", html='<figure class="still"></figure>', css=_STYLE, js=_SCRIPT
    )
    still(key=key, data=picture)
