"""Pictures for the player: the whole tree when it is small enough, and otherwise a window of it."""

from collections.abc import Callable, Collection

from treetutor.data.schema import Schema
from treetutor.drawing.cards import tree_cards
from treetutor.drawing.palette import ClassStyle, class_styles
from treetutor.drawing.shapes import markers
from treetutor.drawing.svg import legend_svg
from treetutor.growing.replay import Replay
from treetutor.player.story import Legend, Picture, Timeline
from treetutor.text.markup import escape
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

MAX_NODES_DRAWN_WHOLE = 700
_NODES_FROM_THE_TOP, _LEVELS_FROM_THE_TOP = 60, 4
_MAX_LEVELS_ABOVE = 40
_MAX_SIBLINGS = 30
_MAX_CLASSES_IN_LEGEND = 20
_LEGEND_WIDTH = 600


def is_drawn_whole(tree: Tree) -> bool:
    return tree.n_nodes <= MAX_NODES_DRAWN_WHOLE


def visible_nodes(tree: Tree, wanted: Collection[int], max_whole: int = MAX_NODES_DRAWN_WHOLE) -> set[int]:
    """Choose the nodes to draw: those wanted, their ancestors and children, and the top of the tree."""
    if tree.n_nodes <= max_whole:
        return set(range(tree.n_nodes))
    paths = [tree.path(node) for node in wanted or [0]]
    shared = sum(1 for level in zip(*paths, strict=False) if len(set(level)) == 1)
    top_depth = max(0, shared - _MAX_LEVELS_ABOVE)
    on_the_way = {node for path in paths for node in path[top_depth:]}
    shown = on_the_way | {child for node in on_the_way for child in _first_children(tree, node)}
    if top_depth == 0:
        top = [0]
        for node in top:
            if len(top) < _NODES_FROM_THE_TOP and tree.nodes["depth"][node] < _LEVELS_FROM_THE_TOP:
                top += _first_children(tree, node)
        shown.update(top)
    return shown


def _first_children(tree: Tree, node: int) -> range:
    return tree.children(node)[:_MAX_SIBLINGS]


def draw_picture(
    tree: Tree,
    wanted: Collection[int],
    steps: range,
    timeline: Callable[[int], Timeline],
    link: Callable[[int], int | None],
    detail: Replay | None = None,
    only_wanted: bool = False,
) -> Picture:
    """Draw at least the `wanted` nodes. `link` gives the step that a click on a node leads to."""
    shown = set(wanted) if only_wanted else visible_nodes(tree, wanted)
    return Picture(
        svg=tree_cards(tree, shown, faces=True, replay=detail),
        boxes={},
        parents={node: tree.parent(node) for node in shown},
        timelines={node: timeline(node) for node in shown},
        links={node: step for node in shown if (step := link(node)) is not None},
        steps=steps,
        remark=partial_note(tree, shown),
    )


def partial_note(tree: Tree, shown: Collection[int]) -> str:
    """Say how large the tree is, if these are not all of its nodes."""
    if len(shown) == tree.n_nodes:
        return ""
    return tr(
        "This is part of a tree of {n:,} node.", "This is part of a tree of {n:,} nodes.", n=tree.n_nodes
    )


def draw_finished(
    tree: Tree, steps: range, link: Callable[[int], int | None], detail: Replay | None = None
) -> Picture:
    return draw_picture(
        tree, (), steps, lambda node: [(0, "leaf" if tree.is_leaf(node) else "test")], link, detail
    )


def nodes_in_view(tree: Tree, node: int, children_first: bool = False) -> list[int]:
    """List a node, its children and its parent to keep in view, most important first."""
    children, parent = list(_first_children(tree, node)), [tree.parent(node)] if node else []
    if children_first:
        return [*children, node, *parent]
    middle = tree.children(node).start + (len(tree.children(node)) - 1) / 2
    return [node, *sorted(children, key=lambda child: abs(child - middle)), *parent]


def class_marker(style: ClassStyle) -> str:
    shape = markers(style.shape, style.colour, [(7, 7)], 6.5)
    return f'<svg viewBox="0 0 14 14" aria-hidden="true">{shape}</svg>'


def legend(schema: Schema) -> Legend:
    styles = class_styles(schema)
    entries = [f"<span>{class_marker(s)}{escape(s.label)}</span>" for s in styles[:_MAX_CLASSES_IN_LEGEND]]
    if len(styles) > len(entries):
        more = tr("{n} more class", "{n} more classes", n=len(styles) - len(entries))
        entries.append(f"<span>{escape(more)}</span>")
    return Legend("".join(entries), *legend_svg(schema, _LEGEND_WIDTH))
