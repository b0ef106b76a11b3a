"""Trees small enough to print beside an exercise, and the names of their nodes and rows."""

from collections.abc import Iterable
from functools import reduce

from treetutor.explain.ensembles.boosting import row_number
from treetutor.growing.settings import Settings
from treetutor.teaching.exercises.keys import make_key
from treetutor.text.markup import RichText
from treetutor.text.messages import all_of, rich, tr
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree

Conditions = tuple[Condition, ...]

ID3_TREE = Settings("id3", max_depth=3, max_leaf_nodes=6)
CART_TREE = Settings("cart", max_depth=3, max_leaf_nodes=6)


def path_to(tree: Tree, node: int) -> Conditions:
    return tuple(tree.condition_into(step) for step in tree.path(node)[1:])


def conjunction(conditions: Conditions) -> str:
    return reduce(lambda a, b: tr("{a} and {b}", context="conditions", a=a, b=b), map(str, conditions))


def rows_with(conditions: Conditions) -> RichText:
    if not conditions:
        return rich("the whole table")
    return rich("the rows with **{conditions}**", conditions=conjunction(conditions))


def row_numbers(rows: Iterable[int]) -> RichText:
    """List all these rows by their numbers, to follow a colon."""
    names = [row_number(row) for row in rows]
    return all_of(names, len(names)) if names else rich("none", context="an empty list of rows")


def node_name(tree: Tree, node: int) -> str:
    """Name a node by its attribute and its whole path, since the last condition alone can be ambiguous."""
    name, path = tree.attribute(node).name, path_to(tree, node)
    if not path:
        return tr("{attribute} (the root)", attribute=name)
    return tr("{attribute} (below {conditions})", attribute=name, conditions=conjunction(path))


def node_key(tree: Tree, node: int) -> str:
    return make_key("node.below" if node else "node.root", tree.attribute(node).name, path_to(tree, node))
