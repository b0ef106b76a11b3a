"""A finished tree as a still picture, in the page's own colours."""

from collections.abc import Collection, Sequence

import streamlit as st

from treetutor.drawing.cards import tree_cards
from treetutor.player.browser_files import TREE_SCRIPTS, browser_source
from treetutor.player.pictures import partial_note, visible_nodes
from treetutor.text.markup import escape
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree
from treetutor_app.server.caches import digest, shared

_STYLE, _SCRIPT = (
    browser_source("tree.css", "hosts/still.css"),
    browser_source(*TREE_SCRIPTS, "hosts/still.js"),
)
# A page may have several still pictures.
_MAX_NODES_SENT_WHOLE = 400


def show_static_tree(
    tree: Tree, title: str, key: str = "still", facts: str = "", lit: int | None = None
) -> None:
    """Draw as much of a tree as fits its frame. The node `lit` is outlined, and is always drawn."""
    nodes = visible_nodes(tree, [lit or 0], _MAX_NODES_SENT_WHOLE)
    # The tree is kept with its picture, so that no other tree can come to have its id.
    _, svg = shared(digest("still", id(tree), lit), lambda: (tree, tree_cards(tree, nodes)))
    frame = _frame(title, facts, "low" if facts else "", partial_note(tree, nodes))
    _mount(tree, nodes, svg, frame, lit, key)


def show_nodes(tree: Tree, nodes: Sequence[int], title: str, facts: str, lit: int | None = None) -> None:
    """Draw exactly these nodes of a small tree, each with its counts, however wide."""
    _mount(tree, nodes, tree_cards(tree, nodes), _frame(title, facts, "low whole"), lit, f"nodes.{title}")


def _frame(title: str, facts: str, kind: str, note: str = "") -> str:
    words = f"{escape(title)} <small>{escape(facts)}</small>" if facts else escape(title)
    words += f'<small class="note">{escape(note)}</small>' if note else ""
    name = escape(tr("The finished tree"))
    return (
        f'<figcaption>{words}</figcaption><div class="view {kind}" tabindex="0">'
        f'<svg class="tree" role="img" aria-label="{name}"><g class="scene"></g></svg></div>'
    )


def _mount(tree: Tree, nodes: Collection[int], svg: str, frame: str, lit: int | None, key: str) -> None:
    still = st.components.v2.component(
        "still", html='<figure class="still"></figure>', css=_STYLE, js=_SCRIPT
    )
    parents = {int(node): tree.parent(node) for node in nodes}
    still(key=key, data={"frame": frame, "svg": svg, "parents": parents, "lit": lit})
