"""One tree of gradient boosting: the table of residuals that it learns from, and the values of its leaves."""

from dataclasses import dataclass, replace

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers, Schema
from treetutor.ensembles.bootstrap import draw_rows
from treetutor.ensembles.ensemble import MemberInputs
from treetutor.ensembles.gradient_boosting.leaf_rows import LeafRows
from treetutor.ensembles.gradient_boosting.losses import Gradient, LeafValues, Loss
from treetutor.ensembles.members import member_rng
from treetutor.ensembles.rare_categories import MinCategoryRows
from treetutor.ensembles.routing import end_nodes
from treetutor.ensembles.settings import GradientSettings
from treetutor.growing.settings import ResidualTreeSettings, Settings
from treetutor.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class GradientStep:
    """One tree's working. Arrays have an entry for each row, held-out ones too; `leaves` for each node."""

    before: Floats  # this tree's score: the prediction, or for classes the log-odds or the class's score
    differences: Floats  # y − F, or for classes y − p
    residuals: Floats  # what the tree was fitted to
    curvatures: Floats  # 1, or for classes p(1 − p)
    delta: float  # Huber's; otherwise NaN
    in_sample: Flags
    nodes: Integers  # where each row ends
    leaves: LeafValues
    updates: Floats  # the learning rate times the value of the row's node

    @property
    def after(self) -> Floats:
        return self.before + self.updates


@dataclass(frozen=True, eq=False)
class GradientRound:
    """What a round's trees share. A column is the place of a tree in its round."""

    table: EncodedTable  # with the weights of this round's sample
    loss: Loss
    number: int
    scores: Floats
    gradient: Gradient
    min_category_rows: MinCategoryRows

    @classmethod
    def starting_from(
        cls, table: EncodedTable, loss: Loss, number: int, scores: Floats, min_rows: MinCategoryRows
    ) -> "GradientRound":
        gradient = loss.gradient(table.targets, scores, table.weights)
        return cls(_subsampled(table, loss.settings, number), loss, number, scores, gradient, min_rows)

    def number_of(self, column: int) -> int:
        """The tree's number among all the model's trees."""
        return self.number * int(self.scores.shape[1]) + column

    def residuals(self, column: int) -> Floats:
        return np.ascontiguousarray(self.gradient.residuals[:, column])

    def member(self, column: int) -> MemberInputs:
        settings = self.loss.settings
        of_tree = settings.of_member(self.number_of(column), settings.cuts, self.min_category_rows)
        return MemberInputs(
            replace(self.table, schema=residual_schema(self.table.schema), targets=self.residuals(column)),
            ResidualTreeSettings(**vars(of_tree)),
        )

    def weights_and_targets(self, column: int) -> tuple[Floats, Floats]:
        """Those of the table of `member(column)`."""
        return self.table.weights, self.residuals(column)

    def left_out(self, column: int) -> tuple[int, ...]:
        """The attributes that were not drawn for this tree."""
        return ()

    def as_own_kind(self, tree: Tree, settings: Settings) -> Tree:
        return tree

    def finished(self, grown: Tree) -> Tree:
        return grown

    def leaves(self, column: int, tree: Tree, node_of_row: Integers) -> LeafValues:
        return self.loss.leaf_values(LeafRows(tree, node_of_row, self.table.weights), self.gradient, column)

    def node_values(self, column: int, tree: Tree, node_of_row: Integers) -> Floats:
        return self.leaves(column, tree, node_of_row).values

    def step(self, column: int, tree: Tree) -> GradientStep:
        node_of_row = end_nodes(tree, self.table.values)
        leaves = self.leaves(column, tree, node_of_row)
        return GradientStep(
            before=self.scores[:, column],
            differences=self.gradient.differences[:, column],
            residuals=self.gradient.residuals[:, column],
            curvatures=self.gradient.curvatures[:, column],
            delta=self.gradient.delta,
            in_sample=self.table.weights > 0,
            nodes=node_of_row,
            leaves=leaves,
            updates=(self.loss.settings.learning_rate * leaves.values).take(node_of_row),
        )


def residual_schema(schema: Schema) -> Schema:
    return Schema(schema.attributes, "residual")


def _subsampled(table: EncodedTable, settings: GradientSettings, number: int) -> EncodedTable:
    if settings.subsample == 1:
        return table
    # 0.29 × 100 falls just short of 29.
    size = max(1, int(settings.subsample * np.count_nonzero(table.weights) + 1e-9))
    sample = draw_rows(table.weights, size, False, member_rng(settings.random_state, number))
    return replace(table, weights=table.weights * sample.counts)
