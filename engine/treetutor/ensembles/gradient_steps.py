"""One tree of gradient boosting: the table of residuals that it learns from, and the values of its leaves."""

from dataclasses import dataclass, replace

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers, Schema
from treetutor.ensembles.bootstrap import draw_rows
from treetutor.ensembles.ensemble import Member
from treetutor.ensembles.losses import Gradient, LeafRows, LeafValues, Loss
from treetutor.ensembles.members import generator_of
from treetutor.ensembles.routing import end_nodes
from treetutor.ensembles.settings import GradientSettings
from treetutor.tree.arrays import NONE
from treetutor.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class GradientStep:
    """Arrays have an entry for each row of the table, held-out ones too; `leaves` has one for each node."""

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

    @classmethod
    def starting_from(cls, table: EncodedTable, loss: Loss, number: int, scores: Floats) -> "GradientRound":
        gradient = loss.gradient(table.targets, scores, table.weights)
        return cls(_subsampled(table, loss.settings, number), loss, number, scores, gradient)

    def member(self, column: int) -> Member:
        settings, residuals = self.loss.settings, np.ascontiguousarray(self.gradient.residuals[:, column])
        return Member(
            replace(self.table, schema=residual_schema(self.table.schema), targets=residuals),
            settings.of_member(self.number * self.scores.shape[1] + column, settings.cuts),
        )

    def step(self, column: int, tree: Tree) -> GradientStep:
        weights, delta, ends = self.table.weights, self.gradient.delta, end_nodes(tree, self.table.values)
        differences, residuals, curvatures = (array[:, column] for array in self.gradient[:3])
        rows, nodes = _rows_by_end(tree, ends, weights > 0)
        gradient = Gradient(differences[rows], residuals[rows], curvatures[rows], delta)
        leaves = self.loss.leaf_values(LeafRows(nodes, weights[rows], gradient, tree.n_nodes))
        updates = (self.loss.settings.learning_rate * leaves.values).take(ends)
        return GradientStep(
            self.scores[:, column],
            differences,
            residuals,
            curvatures,
            delta,
            weights > 0,
            ends,
            leaves,
            updates,
        )


def residual_schema(schema: Schema) -> Schema:
    return Schema(schema.attributes, "residual")


def _subsampled(table: EncodedTable, settings: GradientSettings, number: int) -> EncodedTable:
    if settings.subsample == 1:
        return table
    # 0.29 × 100 falls just short of 29.
    size = max(1, int(settings.subsample * np.count_nonzero(table.weights) + 1e-9))
    sample = draw_rows(table.weights, size, False, generator_of(settings.random_state, number))
    return replace(table, weights=table.weights * sample.counts)


def _rows_by_end(tree: Tree, ends: Integers, in_sample: Flags) -> tuple[Integers | slice, Integers]:
    """Pairs of a row and a node whose value it shapes.

    A row with a gap stays at a node whose sides are equally large, so such a node needs a value as well.
    It is worked out from every row that reaches the node.
    """
    keeps_rows = (tree.last_resort == NONE) & (tree.nodes["n_children"] > 0)
    if in_sample.all() and not keeps_rows.any():
        return slice(None), ends
    rows, nodes = np.flatnonzero(in_sample), ends[in_sample]
    pairs = [(rows, nodes)]
    while keeps_rows.any() and len(rows):
        rows, nodes = rows[nodes > 0], tree.nodes["parent"][nodes[nodes > 0]]
        pairs.append((rows[keeps_rows[nodes]], nodes[keeps_rows[nodes]]))
    all_rows, all_nodes = map(np.concatenate, zip(*pairs, strict=True))
    return all_rows, all_nodes
