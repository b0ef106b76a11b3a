"""Winnowing: a trial tree on half of the rows tells which attributes to leave out."""

import math
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from treetutor.c50.classifying import count_errors
from treetutor.c50.learner import C50Learner
from treetutor.data.encoded import EncodedTable
from treetutor.growing.settings import Settings
from treetutor.growing.weights import Copies
from treetutor.jit.cancelling import checkpoint
from treetutor.pruning.roles import TooFewRowsError
from treetutor.pruning.settings import Pruning
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

FEWEST_CASES = 2.0


class WinnowOutcome(Enum):
    NEVER_CHOSEN = 0  # removed: the trial tree never tested it
    HARMFUL = 1  # removed: the trial tree does better without its values
    REPRIEVED = 2  # harmful, but a tree built without the harmful ones did worse
    PRUNED_AWAY = 3  # kept: it was tested until the trial tree was pruned
    USEFUL = 4


class AttributeFinding(NamedTuple):
    attribute: str
    outcome: WinnowOutcome
    errors_without: float  # on the other half, with its values hidden; NaN if the pruned tree lacks it

    @property
    def is_removed(self) -> bool:
        return self.outcome in (WinnowOutcome.NEVER_CHOSEN, WinnowOutcome.HARMFUL)


@dataclass(frozen=True)
class Winnowing:
    """The result of winnowing. Errors are counted on the `n_checking` rows that the trial tree never saw."""

    findings: tuple[AttributeFinding, ...]
    n_building: int
    n_checking: int
    errors: float
    errors_rebuilt: float  # of a tree built without the harmful attributes; NaN if there are none

    @property
    def removed(self) -> tuple[str, ...]:
        return tuple(finding.attribute for finding in self.findings if finding.is_removed)


def winnow(table: EncodedTable, settings: Settings, pruning: Pruning) -> Winnowing:
    names, (building, checking) = table.schema.names, split_in_half(table)
    grown, trial = _trial_tree(building, replace(settings, winnowed=()), pruning)
    errors = count_errors(trial, checking)
    without = {index: count_errors(trial, _hiding(checking, index)) for index in trial.tested_attributes}
    harmful = [index for index, count in without.items() if count < errors]
    errors_rebuilt = math.nan
    if harmful:
        fewer = replace(settings, winnowed=tuple(names[index] for index in harmful))
        errors_rebuilt = count_errors(_trial_tree(building, fewer, pruning)[1], checking)

    def outcome(index: int) -> WinnowOutcome:
        if index in harmful:
            return WinnowOutcome.REPRIEVED if errors_rebuilt > errors else WinnowOutcome.HARMFUL
        if index in without:
            return WinnowOutcome.USEFUL
        return WinnowOutcome.PRUNED_AWAY if index in grown.tested_attributes else WinnowOutcome.NEVER_CHOSEN

    findings = (
        AttributeFinding(name, outcome(index), without.get(index, math.nan))
        for index, name in enumerate(names)
    )
    sizes = (round(half.row_counts.sum()) for half in (building, checking))
    return Winnowing(tuple(findings), next(sizes), next(sizes), errors, errors_rebuilt)


def split_in_half(table: EncodedTable) -> tuple[EncodedTable, EncodedTable]:
    """Halve the table: each class's rows go in turn to the front and back of a list, which is cut in two."""
    copies = Copies(table)
    rows = copies.rows
    if len(rows) < 2:
        raise TooFewRowsError(tr("Winnowing needs at least 2 training rows."))
    goes_back = np.zeros(len(rows), np.bool_)
    for label in np.unique(table.targets[rows]):
        goes_back[np.flatnonzero(table.targets[rows] == label)[1::2]] = True
    dealt = np.concatenate((rows[~goes_back], rows[goes_back][::-1]))
    return copies.divide(dealt[: len(rows) // 2])


def _trial_tree(table: EncodedTable, settings: Settings, pruning: Pruning) -> tuple[Tree, Tree]:
    """The trial tree, before and after pruning."""
    least = max(float(settings.min_samples_leaf or 0) / 2, FEWEST_CASES)
    changes = {"min_leaf": least, "min_split": 2 * least, "floor_of_average": 0.0, "floor_of_naming": 0.0}
    learner = C50Learner(table, settings, replace(pruning, global_pruning=False), changes)
    steps = learner.grow()
    return steps.tree, learner.tidy(learner.prune(steps), moves_thresholds=False).tree


def _hiding(table: EncodedTable, attribute: int) -> EncodedTable:
    checkpoint()
    values = table.values.copy()
    values[attribute] = math.nan
    return replace(table, values=values)
