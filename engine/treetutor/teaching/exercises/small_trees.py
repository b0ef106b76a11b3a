"""Trees small enough to print beside an exercise, and the names of their nodes."""

from treetutor.growing.settings import Settings
from treetutor.tree.tree import Tree

ID3_TREE = Settings("id3", max_depth=3, max_leaf_nodes=6)
CART_TREE = Settings("cart", max_depth=3, max_leaf_nodes=6)


def path_to(tree: Tree, node: int) -> str:
    return " and ".join(str(tree.condition_into(step)) for step in tree.path(node)[1:])


def node_name(tree: Tree, node: int) -> str:
    """Name a node by its attribute and its whole path, since the last condition alone can be ambiguous."""
    return f"{tree.attribute(node).name} {f'under {path_to(tree, node)}' if node else 'at the root'}"
