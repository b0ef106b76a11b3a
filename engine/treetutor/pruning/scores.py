"""How well a tree does: on each role's rows, step by step, and by cross-validation."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.growing.costs import Costs, cost_matrix
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import Learned, learn
from treetutor.pruning.roles import Role, TooFewRowsError, assign_folds
from treetutor.pruning.settings import Pruning
from treetutor.pruning.size_choice import Progress
from treetutor.tree.tree import Tree


class Score(NamedTuple):
    """How well a model does. In regression `error` is the MSE and `score` is R² (NaN for equal targets)."""

    n_rows: int
    error: float  # the share of rows that are wrong
    score: float  # the accuracy
    cost: float | None = None  # the average over the rows, if mistakes have costs

    @property
    def loss(self) -> float:
        """What the model set out to keep low."""
        return self.error if self.cost is None else self.cost


class OutOfFold(NamedTuple):
    """Each row's prediction by a tree that never saw it. A row of weight 0 has NaN, and the fold -1."""

    predictions: Floats
    outputs: Floats
    fold_numbers: Integers
    n_folds: int
    score: Score


def score_of(table: EncodedTable, predictions: Floats, weights: Floats, costs: Costs = ()) -> Score:
    """Score predictions on the rows that have any weight."""
    counts = weights > 0
    targets, predictions, weights = table.targets[counts], predictions[counts], weights[counts]
    if not table.schema.is_regression:
        error = float(np.average(predictions != targets, weights=weights))
        if not costs:
            return Score(len(targets), error, 1 - error)
        paid = cost_matrix(table.schema, costs)[targets.astype(np.int64), predictions.astype(np.int64)]
        return Score(len(targets), error, 1 - error, float(np.average(paid, weights=weights)))
    error = float(np.average((predictions - targets) ** 2, weights=weights))
    variance = float(np.average((targets - np.average(targets, weights=weights)) ** 2, weights=weights))
    return Score(len(targets), error, 1 - error / variance if np.ptp(targets) and variance else math.nan)


def scores(learned: Learned, tree: Tree | None = None) -> dict[Role, Score]:
    """Score the final model, or some tree, on each role's rows. Class weights play no part."""
    predictions = (tree or learned.predictor).predict(learned.table.values)
    weights = {role: learned.given_weights * (learned.roles == role) for role in Role}
    return {
        role: score_of(learned.table, predictions, weights[role], learned.settings.costs)
        for role in Role
        if weights[role].any()
    }


def cross_validate(
    table: EncodedTable,
    settings: Settings,
    pruning: Pruning = Pruning(),  # noqa: B008 (it is frozen)
    folds: int = 10,
    seed: int = 0,
    *,
    progress: Progress | None = None,
) -> OutOfFold:
    """Learn without each fold in turn. Edits by hand belong to one tree, so they are left out."""
    checked = Pruning(folds=folds, seed=seed)
    fold_numbers = assign_folds(table, checked.folds, checked.seed)
    n_folds, pruning = int(fold_numbers.max()) + 1, replace(pruning, cut=(), restored=())
    predictions = np.full(table.n_rows, math.nan)
    outputs = np.full((table.n_rows, max(len(table.schema.classes), 1)), math.nan)
    for fold in range(n_folds):
        held_out = fold_numbers == fold
        predictor = learn_fold(table.keeping(~held_out), settings, pruning).predictor
        outputs[held_out] = predictor.predict_outputs(table.values_of(held_out))
        predictions[held_out] = predictor.decide(outputs[held_out])
        if progress:
            progress(fold + 1, n_folds)
    score = score_of(table, predictions, table.weights, settings.costs)
    return OutOfFold(predictions, outputs, fold_numbers, n_folds, score)


def learn_fold(
    table: EncodedTable, settings: Settings, pruning: Pruning, progress: Progress | None = None
) -> Learned:
    """Learn one fold's tree. The row or two that a tiny table leaves give an unpruned tree."""
    try:
        return learn(table, settings, pruning, progress=progress)
    except TooFewRowsError:
        return learn(table, settings, replace(pruning, method="none", early_stopping=False))
