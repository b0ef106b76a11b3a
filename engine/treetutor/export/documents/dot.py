"""A tree in Graphviz's DOT language. Writing it needs no Graphviz program."""

import math

import graphviz

from treetutor.drawing.paging import top_nodes
from treetutor.export.documents import labels
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree


def tree_dot(tree: Tree, max_nodes: float = math.inf) -> str:
    """Write a tree in DOT. Past `max_nodes`, subtrees below the root are folded into dashed boxes."""
    font = {"fontname": "Helvetica,Arial,sans-serif", "fontsize": "12"}
    graph = graphviz.Digraph(
        "tree",
        graph_attr={**font, "ordering": "out", "label": labels.training_caveat(tree), "fontsize": "9"},
        node_attr={**font, "shape": "box", "style": "filled", "fillcolor": "white"},
        edge_attr=font,
    )
    for visit in top_nodes(tree, max_nodes):
        node = visit.node
        lines, look = [labels.heading(tree, node), labels.node_statistics(tree, node)], {}
        if visit.is_folded:
            lines.append(tr("{n:,} node below", "{n:,} nodes below", n=sum(1 for _ in tree.walk(node)) - 1))
            look = {"style": "filled,dashed"}
        elif tree.is_leaf(node):
            look = {"style": "filled,rounded", "fillcolor": "gray92"}
        graph.node(str(node), _label(*lines), **look)
        if visit.condition:
            graph.edge(str(tree.parent(node)), str(node), _label(visit.condition.answer))
    return str(graph.source)


def _label(*texts: str) -> str:
    # Graphviz reads entities such as &lt; even in plain labels.
    lines = (graphviz.escape(line.replace("&", "&amp;")) for line in labels.label_lines(*texts))
    label: str = graphviz.nohtml(r"\n".join(lines))
    return label
