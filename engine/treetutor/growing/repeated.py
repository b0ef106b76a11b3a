"""Growing tree after tree on the same table, as boosting does."""

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.growing.buffers.grower_state import Grower, frontier_for, new_grower
from treetutor.growing.buffers.tree_builder import NO_LEAF_RECORD, TreeBuilder, finish, new_builder
from treetutor.growing.grower import grow_nodes, grow_with
from treetutor.growing.partition import rows_at_root
from treetutor.jit.same_types import SameTypes
from treetutor.splitting.best_split import cells_to_search
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import Training, has_no_weights
from treetutor.tree.arrays import TreeArrays


class RepeatedGrower:
    """The grower with all its buffers, which are made once and restored for each tree. For one thread."""

    def __init__(self, training: Training, choices: Choices) -> None:
        root = rows_at_root(training, choices)
        self._grower = grower = new_grower(training, choices, root)
        self._builder = builder = new_builder(training, choices, NO_LEAF_RECORD)
        self._frontier = frontier = frontier_for(grower, 0, root)
        self._grow_nodes, self._cells = SameTypes(grow_nodes), cells_to_search(training, choices, root)
        # Every array that `grow_nodes` changes, and reads before it writes. One that is not listed here would
        # carry one tree's state into the next.
        to_restore = (
            *(grower.cells_read, grower.workspace.histograms.labels),
            *(builder.filled, builder.tree.nodes, builder.tree.tests),
            *(frontier.filled, frontier.tops, frontier.waiting[:1]),
        )
        self._first_contents = [(array.view(np.uint8).data, array.tobytes()) for array in to_restore]

    def takes_sample(self, row_weights: Floats) -> bool:
        """Go on with the rows that have weight here, if the same buffers and choices can serve them."""
        training, choices = self._grower.training._replace(weights=row_weights), self._grower.choices
        if not (choices.is_newton or (choices.has_exact_sums and has_no_weights(training, choices))):
            return False
        root = rows_at_root(training, choices)
        if len(root.rows) != len(self._frontier.first.rows):
            return False
        self._frontier = self._frontier._replace(first=root)
        return True

    def grow(self, weights: Floats, targets: Floats, seed: int | None) -> tuple[TreeArrays, Integers]:
        """A tree, and each row's leaf, or 0 for a row that reaches none. Only Hessians may be new weights."""
        for memory, content in self._first_contents:
            memory[:] = content
        training, choices, *buffers = self._grower
        training = training._replace(weights=_as_floats(weights), targets=_as_floats(targets))
        grower = Grower._make((training, choices if seed is None else choices._replace(seed=seed), *buffers))
        builder = TreeBuilder(self._builder.tree, self._builder.filled, np.zeros(len(targets), np.int64))
        grow_while_possible = self._grow_nodes.sized_for(self._cells)
        builder = grow_with(grow_while_possible, grower, builder, self._frontier)
        return finish(builder), builder.leaf_of_row


def _as_floats(array: Floats) -> Floats:
    return np.ascontiguousarray(array, np.float64)
