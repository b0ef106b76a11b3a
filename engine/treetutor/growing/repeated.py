"""Growing tree after tree on the same table, as boosting does."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from treetutor.data.schema import Floats, Integers, Records
from treetutor.growing.buffers.grower_state import Grower, frontier_for, new_grower
from treetutor.growing.buffers.tree_builder import NO_LEAF_RECORD, TreeBuilder, new_builder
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
        changed = (
            *(grower.cells_read, grower.workspace.histograms.labels),
            *(builder.filled, builder.tree.nodes, builder.tree.tests),
            *(frontier.filled, frontier.tops, frontier.waiting[:1]),
        )
        self._at_first = [(array.view(np.uint8).data, array.tobytes()) for array in changed]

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
        for memory, content in self._at_first:
            memory[:] = content
        training, choices, *buffers = self._grower
        training = training._replace(weights=_as_floats(weights), targets=_as_floats(targets))
        grower = Grower._make((training, choices if seed is None else choices._replace(seed=seed), *buffers))
        builder = TreeBuilder(self._builder.tree, self._builder.filled, np.zeros(len(targets), np.int64))
        grow_while_possible = self._grow_nodes.sized_for(self._cells)
        tree, filled, leaf_of_row = grow_with(grow_while_possible, grower, builder, self._frontier)
        return _finished(tree, filled), leaf_of_row


def _as_floats(array: Floats) -> Floats:
    return np.ascontiguousarray(array, np.float64)


def _finished(tree: TreeArrays, filled: Records) -> TreeArrays:
    """What `finish` gives, but read-only, and in a fifth of the time."""
    n_nodes, n_tests, n_levels, _ = filled.item()
    parts = tree.nodes[:n_nodes], tree.tallies[:n_nodes], tree.tests[:n_tests], tree.level_branches[:n_levels]
    nodes, tallies, tests, levels = map(_read_only_copy, parts)
    return TreeArrays(nodes, tallies, tests, levels, tree.missing_policy, tree.strict)


def _read_only_copy(array: NDArray[Any]) -> NDArray[Any]:
    """Through bytes, since NumPy would copy records one field at a time."""
    return np.ndarray(array.shape, array.dtype, array.tobytes())
