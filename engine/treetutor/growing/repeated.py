"""Growing tree after tree on the same rows, as boosting does."""

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.growing.buffers.grower_state import new_grower
from treetutor.growing.buffers.tree_builder import finish, new_builder
from treetutor.growing.grower import grow_with
from treetutor.growing.partition import rows_at_root
from treetutor.splitting.choices import Choices
from treetutor.splitting.histograms import forget_nodes
from treetutor.splitting.rows import Training
from treetutor.tree.arrays import TreeArrays


class RepeatedGrower:
    """The grower with its root's rows and scratch arrays, which are made only once. For one thread."""

    def __init__(self, training: Training, choices: Choices) -> None:
        self._root = rows_at_root(training)
        self._grower = new_grower(training, choices, self._root)

    def grow(self, weights: Floats, targets: Floats, seed: int | None) -> tuple[TreeArrays, Integers]:
        """A tree, and each row's leaf, or 0 for a row that reaches none. Only Hessians may be new weights."""
        training, choices = (
            self._grower.training._replace(weights=weights, targets=targets),
            self._grower.choices,
        )
        grower = self._grower._replace(
            training=training, choices=choices if seed is None else choices._replace(seed=seed)
        )
        forget_nodes(grower.workspace.histograms)
        grower.cells_read[0] = 0
        builder = new_builder(training, choices, np.zeros(len(targets), np.int64))
        return finish(grow_with(grower, builder, 0, self._root)), builder.leaf_of_row
