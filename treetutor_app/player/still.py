"""A finished tree as a still picture, in the page's own colours."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from treetutor.explain.writing import escape
from treetutor.export.pieces import Piece, top_piece, walk_piece
from treetutor.export.svg import Drawing
from treetutor.tree.tree import Tree
from treetutor_app.server.caches import digest, shared

_STYLE, _SCRIPT = (
    (Path(__file__).parent / "browser" / name).read_text(encoding="utf-8")
    for name in ("still.css", "still.js")
)
_MOST_NODES, _MOST_LEVELS = 40, 6
_WIDEST_BESIDE = 900
_MARGIN = 8
_SMALLEST_SCALE = "var(--smallest-scale, 0.6)"


def show_still(tree: Tree, title: str, key: str = "still") -> None:
    """A large tree is cut down to its top, and scrolls rather than shrink past reading."""
    piece = top_piece(tree, 0, tree.children(0)[:_MOST_NODES], _MOST_LEVELS, _MOST_NODES)
    _mount(_picture_of(tree, piece, title, "", None), key)


def show_beside(tree: Tree, title: str, facts: str, lit: int | None = None) -> None:
    """As many levels as fit half the page. The node `lit` is outlined, and is drawn however deep it lies."""
    # The tree is kept with its picture, so that no other tree can come to have its id.
    _, picture = shared(
        digest("beside", id(tree), title, facts, lit),
        lambda: (tree, _picture_of(tree, _half_page(tree, lit), title, facts, lit)),
    )
    _mount(picture, f"beside.{title}")


def _half_page(tree: Tree, lit: int | None) -> Piece:
    path = tree.path(lit or 0)
    if tree.n_nodes > _MOST_NODES:
        path = path[-2:]
    for n_levels in range(_MOST_LEVELS, 0, -1):
        piece = top_piece(tree, path[0], tree.children(path[0])[:_MOST_NODES], n_levels, _MOST_NODES)
        for node, towards in zip(path, [*path[1:], 0], strict=True):
            children = tree.children(node)
            start = max(0, towards - children.start + 1 - _MOST_NODES)
            piece.shown[node] = children[start : start + _MOST_NODES]
        left, right = _sides(_drawing(tree, piece))
        if right - left <= _WIDEST_BESIDE:
            break
    return piece


def show_nodes(tree: Tree, nodes: Sequence[int], title: str, facts: str, lit: int | None = None) -> None:
    """Just these nodes of a small tree, however wide, and no word of the others."""
    caption = f"{escape(title)} <small>{escape(facts)}</small>"
    _mount(_picture(Drawing(tree, nodes), caption, "low exact", lit), f"nodes.{title}")


def _drawing(tree: Tree, piece: Piece) -> Drawing:
    return Drawing(tree, [visit.node for visit in walk_piece(tree, piece)])


def _sides(drawing: Drawing) -> tuple[float, float]:
    boxes = drawing.boxes.values()
    return min(box.x - box.width / 2 for box in boxes), max(box.x + box.width / 2 for box in boxes)


def _picture_of(tree: Tree, piece: Piece, title: str, facts: str, lit: int | None) -> str:
    drawing = _drawing(tree, piece)
    is_cut = len(drawing.boxes) < tree.n_nodes
    cut = f"; only {'a part' if piece.root else 'its top'} is drawn" if is_cut else ""
    caption = f"{escape(title)} <small>{escape(facts)}{cut}</small>" if facts else escape(title) + cut
    return _picture(drawing, caption, "low" if facts else "", lit)


def _picture(drawing: Drawing, caption: str, look: str, lit: int | None) -> str:
    boxes, (first, last) = drawing.boxes.values(), _sides(drawing)
    left, top = first - _MARGIN, min(box.top for box in boxes) - _MARGIN
    width = last + _MARGIN - left
    height = max(box.y + box.height for box in boxes) + 3 * _MARGIN - top
    least_width, least_height = (f"calc({_SMALLEST_SCALE} * {side:.0f}px)" for side in (width, height))
    limits = f"min-width: {least_width}; min-height: {least_height}; max-height: {height:.0f}px"
    frame = f"{left:.0f} {top:.0f} {width:.0f} {height:.0f}"
    body = drawing.body().replace(f'<g data-node="{lit}"', f'<g class="lit" data-node="{lit}"')
    return (
        f'<figcaption>{caption}</figcaption><div class="view {look}" tabindex="0">'
        f'<svg role="img" aria-label="The finished tree" viewBox="{frame}"'
        f' style="{limits}">{body}</svg></div>'
    )


def _mount(picture: str, key: str) -> None:
    still = st.components.v2.component(
        "still", html='<figure class="still"></figure>', css=_STYLE, js=_SCRIPT
    )
    still(key=key, data=picture)
