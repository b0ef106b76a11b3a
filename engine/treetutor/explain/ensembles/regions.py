"""What an ensemble predicts over one or two attributes, with the others held at typical values."""

from typing import Generic

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import EnsembleT
from treetutor.ensembles.routing import end_nodes, end_nodes_in_each
from treetutor.explain.regions import RegionGrid, Regions, attributes_by_importance
from treetutor.text.markup import NOTHING, RichText
from treetutor.text.messages import all_of, rich
from treetutor.tree.conditions import write_value


class EnsembleRegions(Generic[EnsembleT]):
    """An ensemble's predictions on a grid. Each cell is one row, and all rounds share the same cells."""

    def __init__(self, ensemble: EnsembleT, axes: tuple[int, ...]) -> None:
        self.ensemble, self.axes = ensemble, axes
        self.typical = typical_row(ensemble.training)
        self.grid = RegionGrid(ensemble.trees, ensemble.training, axes, self.typical)
        self._latest = 0, ensemble.starting_totals(self.grid.values.shape[1])

    def after(self, n_rounds: int) -> Regions:
        """The regions after so many rounds. Going on from the last call adds only the trees in between."""
        ensemble, values = self.ensemble, self.grid.values
        if not ensemble.is_additive:
            return self.grid.regions(ensemble.predict_outputs(values, n_rounds))
        done, totals = self._latest
        if done > ensemble.rounds_in(n_rounds):
            done, totals = 0, ensemble.starting_totals(values.shape[1])
        first, last = done * ensemble.trees_per_round, n_rounds * ensemble.trees_per_round
        for number, nodes in enumerate(end_nodes_in_each(ensemble.trees[first:last], values), first):
            totals = totals + ensemble.additions(number).take(nodes, axis=0)
        self._latest = n_rounds, totals
        return self.grid.regions(ensemble.outputs_from(totals, n_rounds))

    def of_member(self, number: int) -> Regions:
        """A tree's class shares or means. In gradient boosting, its leaf values."""
        tree = self.ensemble.trees[number]
        by_node = self.ensemble.answers(number)[:, None] if tree.schema.is_regression else tree.outputs
        return self.grid.regions(by_node.take(end_nodes(tree, self.grid.values), axis=0))

    def showing_root(self, number: int) -> Regions:
        """A tree's own regions. If its first split would be out of sight, that attribute takes an axis."""
        tree, axes = self.ensemble.trees[number], self.axes
        first = attributes_by_importance(tree)[0]
        if not tree.is_leaf(0) and first not in axes:
            axes = (first, *axes[1:])
        grid = RegionGrid([tree], self.ensemble.training, axes, self.typical)
        return grid.regions(tree.outputs.take(end_nodes(tree, grid.values), axis=0))

    def held(self) -> RichText:
        """Say which attributes the trees split on and the picture cannot show."""
        attributes = [(self.ensemble.schema.attributes[at], self.typical[at]) for at in self.grid.not_shown]
        if not attributes:
            return NOTHING
        return rich(
            "The trees also split on other attributes. The plot fixes these at typical values: {values}. "
            "Each row has its own values, so a correctly predicted row may lie on another colour.",
            values=all_of((f"{one.name} = {write_value(one, float(value))}" for one, value in attributes), 4),
        )


def typical_row(table: EncodedTable) -> Floats:
    """Make a row of each number's lower median and each category's mode, among the weighted rows."""
    typical = np.full(len(table.values), np.nan)
    for index, attribute in enumerate(table.schema.attributes):
        column = table.values[index][table.weights > 0]
        known = column[~np.isnan(column)]
        if len(known) and attribute.is_category:
            typical[index] = np.bincount(known.astype(np.int64)).argmax()
        elif len(known):
            typical[index] = np.quantile(known, 0.5, method="lower")
    return typical
