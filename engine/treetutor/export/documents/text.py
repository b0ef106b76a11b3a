"""A tree to read: as an outline, or as if-then rules."""

from collections.abc import Iterator

from treetutor.drawing.paging import PartNode, split_into_parts
from treetutor.explain.counts import format_size
from treetutor.explain.growing.captions import node_size_text
from treetutor.explain.growing.reasons import prediction_text
from treetutor.explain.rules import AND, rules_of
from treetutor.export.documents import labels
from treetutor.text.messages import tr
from treetutor.text.numbers import format_percent
from treetutor.text.shortening import text_width
from treetutor.tree.tree import Tree

_LEVELS_IN_A_PIECE = 16


def tree_text(tree: Tree) -> str:
    outlines = ["\n".join(_outline(tree, visits)) for visits in split_into_parts(tree, _LEVELS_IN_A_PIECE)]
    key = tr("{size}. Node numbers are in square brackets.", size=node_size_text(tree))
    footer = f"{key}\n{labels.training_caveat(tree)}\n"
    return "\n\n".join([*outlines, footer])


def rules_text(tree: Tree) -> str:
    paragraphs = []
    for number, rule in enumerate(rules_of(tree), 1):
        clauses = list(map(str, rule.clauses)) or [rule.premise]
        title = tr(
            "Rule {number} (node {node}): covers {rows} ({share}), {fit}",
            number=str(number),
            node=str(rule.node),
            rows=format_size(tree, rule.weight),
            share=format_percent(rule.coverage),
            fit=labels.node_fit_text(tree, rule.node),
        )
        lines = [
            title,
            *if_then(clauses, f"{tree.schema.target} = {prediction_text(tree, rule.node)}"),
        ]
        paragraphs.append("\n".join(lines))
    return "\n\n".join([*paragraphs, labels.training_caveat(tree)]) + "\n"


def if_then(clauses: list[str], conclusion: str) -> list[str]:
    words = tr("IF", context="in a rule"), str(AND), tr("THEN", context="in a rule")
    width = max(map(text_width, words))
    first, further, last = (f"  {word}{' ' * (width - text_width(word))} " for word in words)
    conditions = (_line(further if index else first, clause) for index, clause in enumerate(clauses))
    return [*conditions, _line(last, conclusion)]


def _outline(tree: Tree, visits: list[PartNode]) -> Iterator[str]:
    guides: list[str] = []
    for node, depth, condition, is_last_child, is_folded in visits:
        lead = ""
        if depth:
            guides[depth - 1 :] = ["   " if is_last_child else "│  "]
            lead = "".join(guides[:-1]) + ("└─ " if is_last_child else "├─ ")
        start = (
            tr("continued from node {node}", node=str(tree.parent(node)))
            if node and not condition
            else tree.schema.target
        )
        words = str(condition or start)
        if tree.is_leaf(node):
            words += f" → {prediction_text(tree, node)}"
        continued = f"; {tr('continued below')}" if is_folded else ""
        words += f"  ({labels.node_statistics(tree, node)}{continued})"
        yield _line(f"{lead}[{node}] ", words, "".join(guides))


def _line(lead: str, words: str, guides: str = "") -> str:
    """Join `lead` and `words`. Further lines are indented, so they cannot pass for a branch or a rule."""
    return lead + labels.printable(words).replace("\n", "\n" + guides.ljust(text_width(lead)))
