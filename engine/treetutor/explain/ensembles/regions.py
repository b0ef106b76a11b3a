"""What an ensemble predicts over one or two attributes, with the others held at typical values."""

from typing import Generic

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import EnsembleT
from treetutor.ensembles.routing import end_nodes, end_nodes_in_each
from treetutor.explain.regions import RegionGrid, Regions
from treetutor.text.markup import NOTHING, RichText, listed, say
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

    def held(self) -> RichText:
        """A sentence about any attributes that the trees test and the picture cannot show."""
        if not self.grid.not_shown:
            return NOTHING
        return say(
            "The trees also test other attributes, which this picture holds at typical values: {}. "
            "A row has its own, so it may be predicted right and yet lie on another colour.",
            listed([self._held_at(index) for index in self.grid.not_shown], 4),
        )

    def _held_at(self, index: int) -> str:
        attribute, value = self.ensemble.schema.attributes[index], float(self.typical[index])
        return f"{attribute.name} = {write_value(attribute, value)}"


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
