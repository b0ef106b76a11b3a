"""How a node's rows, class counts and mean are written."""

from collections.abc import Iterable

from treetutor.data.schema import Schema
from treetutor.explain.scores import row_count
from treetutor.pruning.roles import Role
from treetutor.text.messages import tr
from treetutor.text.numbers import MINUS, format_count, format_number
from treetutor.tree.tree import Tree


def format_size(tree: Tree, weight: float, *, training: bool = False) -> str:
    """Write a size as "14 rows", as "14 training rows" or, in a weighted tree, as "weight 0.35"."""
    if tree.is_weighted:
        return tr("weight {weight}", weight=weight)
    return row_count(weight, Role.TRAINING if training else None)


def format_target(tree: Tree, value: float) -> str:
    """Write a value of a numeric target, with enough decimals for the target's spread."""
    return format_number(value, variance=tree.impurity(0))


def class_counts(schema: Schema, tally: Iterable[float]) -> str:
    """Write class counts: [9+, 5−] for two classes, and [50, 49, 1] for more."""
    weights = list(tally)
    counts = [format_count(weights[index]).replace(",", "") for index in schema.display_order]
    if len(counts) == 2:
        return f"[{counts[0]}+, {counts[1]}{MINUS}]"
    return f"[{', '.join(counts)}]"
