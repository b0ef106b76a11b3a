"""What is settled before a tree is grown: the rows' roles and weights, and the settings really used."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.growing.costs import cost_matrix
from treetutor.growing.settings import Settings
from treetutor.growing.setup import class_weights, with_class_weights
from treetutor.growing.weights import scaled_to_rows
from treetutor.properties import cached_property
from treetutor.pruning.pessimistic.collapse import collapse
from treetutor.pruning.reduced_error import stop_early
from treetutor.pruning.roles import Role, checked_roles, hold_out_validation_rows
from treetutor.pruning.scoreboard import ScoredRows, rows_in_role
from treetutor.pruning.settings import Method, Pruning
from treetutor.pruning.steps import Steps
from treetutor.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Plan:
    """What a tree is learned from. In `table`, held-out rows weigh 0 and class weights are applied.

    `given_weights` are the rows' own weights, on the same scale, which scores are measured by.
    """

    table: EncodedTable
    settings: Settings
    pruning: Pruning
    roles: Integers
    given_weights: Floats
    n_added_rows: int = field(default=0, kw_only=True)  # validation copies of repeated rows, at the end

    @property
    def method(self) -> Method:
        return self.pruning.method_for(self.settings, self.table.schema)

    @property
    def follows_rpart(self) -> bool:
        return self.pruning.follows_rpart(self.settings)

    @property
    def costs(self) -> Floats:
        """What mistakes on held-out rows are judged by. The matrix is empty if they are all equal."""
        costs = self.settings.costs
        return cost_matrix(self.table.schema, costs) if costs else np.zeros((0, 0))

    @cached_property
    def validation(self) -> ScoredRows:
        """The validation rows, with the training rows' class weights so that pruning does not undo them."""
        training = self.table.with_weights(self.given_weights * (self.table.weights > 0))
        weights = self.given_weights * class_weights(training, self.settings)
        chosen = (self.roles == Role.VALIDATION) & (weights > 0)
        return rows_in_role(self.table, chosen, weights, Role.VALIDATION, self.costs)

    def steps_before_method(self, grown: Tree) -> Steps:
        steps = Steps.starting_from(grown)
        if self.settings.preset.prunes_itself and not grown.schema.is_regression:
            steps = collapse(steps, self.settings.preset.collapse_share)
        return stop_early(steps, self.validation) if self.pruning.early_stopping else steps


def make_plan(table: EncodedTable, settings: Settings, pruning: Pruning, roles: ArrayLike | None) -> Plan:
    parts, n_rows = checked_roles(table, roles), table.n_rows
    table = table.with_repeats(parts == Role.TRAINING)
    if pruning.needs_validation_rows:
        table, parts = hold_out_validation_rows(table, parts, pruning.validation_share, pruning.seed)
    trains = parts == Role.TRAINING
    if pruning.follows_rpart(settings):
        settings = replace(
            settings, threshold=settings.threshold or "strict", zero_gain=settings.zero_gain or "stop"
        )
        knows_something = ~np.isnan(table.values).all(axis=0)
        if table.weights[trains & knows_something].any():
            trains &= knows_something
    table, settings = scaled_to_rows(table, trains), settings.resolved(table.schema)
    seen = with_class_weights(table if trains.all() else table.keeping(trains), settings)
    return Plan(seen, settings, pruning, parts, table.weights, n_added_rows=table.n_rows - n_rows)
