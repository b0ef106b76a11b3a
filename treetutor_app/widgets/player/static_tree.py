"""A finished tree as a still picture, in the page's own colours."""

from collections.abc import Collection, Sequence

import streamlit as st

from treetutor.drawing.paging import parts_around, top_part, walk_part
from treetutor.drawing.svg import TreeDrawing
from treetutor.player.browser_files import browser_source
from treetutor.text.markup import escape
from treetutor.tree.tree import Tree
from treetutor_app.server.caches import digest, shared

_STYLE, _SCRIPT = browser_source("still.css"), browser_source("still.js")
_MOST_NODES, _MOST_LEVELS = 40, 6
_SIZES = (_MOST_NODES, 27, 19, 15, 11, 9, 7, 6, 5, 4, 3)
_MORE = '<label class="more"><input type="checkbox"> Show more</label>'
_MARGIN = 8
_SMALLEST_SCALE = "var(--smallest-scale, 0.6)"


def show_static_tree(tree: Tree, title: str, key: str = "still") -> None:
    """Draw a tree, or the top of a large one. It scrolls rather than shrink past reading."""
    piece = top_part(tree, 0, tree.children(0)[:_MOST_NODES], _MOST_LEVELS, _MOST_NODES)
    drawing = TreeDrawing(tree, [visit.node for visit in walk_part(tree, piece)])
    _mount([_picture(drawing, _caption(title, "", _part_drawn(tree, drawing.boxes)), "", None)], key)


def show_beside(tree: Tree, title: str, facts: str = "", lit: int | None = None, key: str = "") -> None:
    """Draw as much of a tree as fits its frame. The node `lit` is outlined, and is always drawn."""
    # The tree is kept with its pictures, so that no other tree can come to have its id.
    _, pictures = shared(
        digest("beside", id(tree), title, facts, lit),
        lambda: (tree, _shrinking_pictures(tree, title, facts, lit)),
    )
    _mount(pictures, key or f"beside.{title}")


def show_nodes(tree: Tree, nodes: Sequence[int], title: str, facts: str, lit: int | None = None) -> None:
    """Draw exactly these nodes of a small tree, however wide."""
    _mount(
        [_picture(TreeDrawing(tree, nodes, compact=True), _caption(title, facts), "low exact", lit)],
        f"nodes.{title}",
    )


def _shrinking_pictures(tree: Tree, title: str, facts: str, lit: int | None) -> list[str]:
    """Draw ever smaller excerpts. Only the browser knows its width, so it chooses among them."""
    drawings = [TreeDrawing(tree)] if tree.n_nodes <= _MOST_NODES else []
    drawings += [TreeDrawing(tree, nodes, compact=True) for nodes in parts_around(tree, lit or 0, _SIZES)]
    look = "low" if facts else ""
    return [
        _picture(one, _caption(title, facts, _part_drawn(tree, one.boxes)) + _MORE, look, lit)
        for one in drawings
    ]


def _part_drawn(tree: Tree, nodes: Collection[int]) -> str:
    if len(nodes) == tree.n_nodes:
        return ""
    return f"; only {'its top' if 0 in nodes else 'a part'} is drawn"


def _caption(title: str, facts: str, cut: str = "") -> str:
    words = f"{escape(title)} <small>{escape(facts)}{cut}</small>" if facts else escape(title) + cut
    return f"<figcaption>{words}</figcaption>"


def _picture(drawing: TreeDrawing, caption: str, look: str, lit: int | None) -> str:
    boxes = drawing.boxes.values()
    first, last = min(box.x - box.width / 2 for box in boxes), max(box.x + box.width / 2 for box in boxes)
    left, top = first - _MARGIN, min(box.top for box in boxes) - _MARGIN
    width = last + _MARGIN - left
    height = max(box.y + box.height for box in boxes) + 3 * _MARGIN - top
    least_width, least_height = (f"calc({_SMALLEST_SCALE} * {side:.0f}px)" for side in (width, height))
    most_height = f"min({height:.0f}px, var(--tallest-tree, {height:.0f}px))"
    limits = f"min-width: {least_width}; min-height: {least_height}; max-height: {most_height}"
    frame = f"{left:.0f} {top:.0f} {width:.0f} {height:.0f}"
    body = drawing.body().replace(f'<g data-node="{lit}"', f'<g class="lit" data-node="{lit}"')
    return (
        f'{caption}<div class="view {look}" tabindex="0">'
        f'<svg role="img" aria-label="The finished tree" viewBox="{frame}"'
        f' style="{limits}">{body}</svg></div>'
    )


def _mount(pictures: list[str], key: str) -> None:
    still = st.components.v2.component(
        "still", html='<figure class="still"></figure>', css=_STYLE, js=_SCRIPT
    )
    still(key=key, data=pictures)
