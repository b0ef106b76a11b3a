"""A tree as a LaTeX document drawn by the forest package. A large tree continues over several pages."""

from collections.abc import Callable, Iterator

from treetutor.drawing.paging import PartNode, split_into_parts
from treetutor.export.documents import labels
from treetutor.export.documents.latex_text import escape_latex, with_fonts
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

Facts = Callable[[Tree, int], str]

# TeX has no length above 5.7 metres.
_LEVELS_ON_A_PAGE = 8
_NODES_ON_A_PAGE = 48

FOREST_STYLES = r"""\forestset{
  decision tree/.style={for tree={align=center, parent anchor=south, child anchor=north, l=0, l sep=6mm}},
  test/.style={draw},
  leaf/.style={draw, rounded corners, fill=black!8},
  folded/.style={draw, dashed},
  answer/.style={font=\small, inner sep=1pt},
}"""


def tree_latex(tree: Tree) -> str:
    body = "\n".join(forest_environments(tree, labels.node_statistics, labels.training_caveat(tree)))
    compiler, fonts, body = with_fonts(body)
    return "\n".join(
        [
            f"% Compile with {compiler}.",
            r"\documentclass[multi=forest, border=4mm]{standalone}",
            *fonts,
            r"\usepackage{forest}",
            FOREST_STYLES,
            r"\begin{document}",
            body,
            "\\end{document}\n",
        ]
    )


def forest_environments(tree: Tree, facts: Facts, caption: str) -> list[str]:
    """Write a forest environment for each page. `facts` writes the line under a node's name."""
    pages = split_into_parts(tree, _LEVELS_ON_A_PAGE, _NODES_ON_A_PAGE)
    return ["\n".join(_forest(tree, visits, facts, caption)) for visits in pages]


def _forest(tree: Tree, visits: list[PartNode], facts: Facts, caption: str) -> Iterator[str]:
    """Yield the lines of one page. A branch's label is a node too, so that forest makes room for it."""
    yield r"\begin{forest} decision tree"
    for visit, next_depth in zip(visits, [*(visit.depth for visit in visits[1:]), 0], strict=True):
        lines = [labels.heading(tree, visit.node), facts(tree, visit.node)]
        style = "leaf" if tree.is_leaf(visit.node) else "test"
        if visit.is_folded:
            style = "folded"
            lines.append(tr("continued at node {node}", node=str(visit.node)))
        elif visit.node and not visit.depth:
            lines.append(tr("node {node}", node=str(visit.node)))
        answer = f"[{_label(visit.condition.answer)}, answer " if visit.condition else ""
        n_closed = 2 * (visit.depth - next_depth + 1) - (next_depth == 0)
        yield f"{'  ' * visit.depth}{answer}[{_label(*lines)}, {style}{']' * n_closed}"
    below = r"\node[below=2mm, align=center, font=\scriptsize] at (current bounding box.south)"
    yield f"{below} {_label(caption)};"
    yield r"\end{forest}"


def _label(*texts: str) -> str:
    return "{" + r"\\".join(map(escape_latex, labels.label_lines(*texts))) + "}"
