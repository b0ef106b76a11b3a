"""What the experiments share: scores, sizes, and the refusal of a table that one cannot use."""

from treetutor.data.encoded import EncodedTable
from treetutor.pruning.scores import score_of
from treetutor.text.messages import named, tr
from treetutor.tree.tree import Tree


class UnsuitableTableError(ValueError):
    """Raised when the table is of the wrong kind for an experiment, or past its limit."""


def require_classes(table: EncodedTable) -> None:
    if table.schema.is_regression:
        raise UnsuitableTableError(
            tr(
                "This experiment needs classes, but {target} holds numbers.",
                target=named(table.schema.target),
            )
        )


def accuracy(tree: Tree, table: EncodedTable) -> float:
    return score_of(table, tree.predict(table.values), table.weights).score


def n_wrong(tree: Tree, table: EncodedTable) -> int:
    return int((tree.predict(table.values) != table.targets)[table.weights > 0].sum())
