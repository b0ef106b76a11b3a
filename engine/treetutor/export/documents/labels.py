"""The words and figures that the text formats share."""

import re

from treetutor.explain.counts import format_size
from treetutor.explain.growing.reasons import prediction_text
from treetutor.explain.rules import accuracy_at, spread_at
from treetutor.text.messages import Message, sentences, tr
from treetutor.text.numbers import format_number, format_percent
from treetutor.tree.newton import NewtonTree
from treetutor.tree.tree import Tree

LABEL_WIDTH = 40

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LABEL_LINE = re.compile(rf".{{1,{LABEL_WIDTH}}}(?:$|(?<= ))|.{{{LABEL_WIDTH}}}")


def printable(text: str) -> str:
    """Escape control characters, so that a cell cannot send commands to a terminal."""
    return _CONTROL_CHARACTERS.sub(lambda found: f"\\x{ord(found[0]):02x}", re.sub("\r\n?", "\n", text))


def label_lines(*texts: str) -> list[str]:
    """Break texts into the lines of a drawn label, at their own line ends and at `LABEL_WIDTH`."""
    lines = printable("\n".join(texts)).replace("\t", " ").split("\n")
    return [part for line in lines for part in _LABEL_LINE.findall(line) or [""]]


def node_fit_text(tree: Tree, node: int) -> str:
    """Say how well the node's prediction fits its training rows."""
    if isinstance(tree, NewtonTree):
        return f"G = {format_number(tree.gradient_sums[node])}"
    if (accuracy := accuracy_at(tree, node)) is not None:
        fit = Message("weighted accuracy {value}") if tree.is_weighted else Message("accuracy {value}")
        return fit.tr(value=format_percent(accuracy))
    if (spread := spread_at(tree, node)) is not None:
        return tr("SD {value}", context="standard deviation", value=format_number(spread))
    return tr("same prediction as its parent")


def node_statistics(tree: Tree, node: int) -> str:
    size = format_size(tree, tree.weight(node))
    return f"{size}, {node_fit_text(tree, node)}" if tree.is_leaf(node) else size


def heading(tree: Tree, node: int) -> str:
    """Return a drawn node's title: the attribute that it tests, or what it predicts."""
    return prediction_text(tree, node) if tree.is_leaf(node) else tree.attribute(node).name


def training_caveat(tree: Tree) -> str:
    if isinstance(tree, NewtonTree):
        return tr("A node's weight is its sum of Hessians H, and a leaf's value is −G/(H + λ).")
    if tree.is_weighted:
        caveat = tr("All figures are measured on the weighted training rows.")
    else:
        caveat = tr("All figures are measured on the training rows.")
    key = tr("A leaf predicts their mean. SD is their standard deviation.")
    return sentences(caveat, key * tree.schema.is_regression).text
