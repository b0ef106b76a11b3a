"""Cross-validating any set-up on given folds, and judging whether one's lead over another is real."""

import math
import time
from contextlib import nullcontext
from typing import Literal, NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers, Schema
from treetutor.growing.costs import Costs
from treetutor.jit.compiling import always_compiled
from treetutor.pruning.scores import score_of
from treetutor.pruning.size_choice import Progress
from treetutor.teaching.comparison.set_ups import SetUp, fit
from treetutor.text.messages import Message

Metric = Literal["cost", "accuracy", "balanced", "rmse", "mae"]
METRICS: dict[Metric, Message] = {
    "cost": Message("Average cost"),
    "accuracy": Message("Accuracy"),
    "balanced": Message("Balanced accuracy"),
    "rmse": Message("RMSE"),
    "mae": Message("Mean absolute error"),
}

_SECONDS_BETWEEN_REPORTS = 0.25
_SAME = 1e-12
_CONFIDENCE = 0.95


def metrics_for(schema: Schema, costs: Costs = ()) -> list[Metric]:
    """The metrics that suit this target, with the default first."""
    usual: list[Metric] = ["rmse", "mae"] if schema.is_regression else ["accuracy", "balanced"]
    return ["cost", *usual] if costs else usual


def is_error(metric: Metric) -> bool:
    return metric in ("cost", "rmse", "mae")


def metric_score(
    metric: Metric, table: EncodedTable, predictions: Floats, among: Flags | None = None, costs: Costs = ()
) -> float:
    """Score predictions by a metric, over the rows that have weight and are in `among`."""
    weights = table.weights if among is None else table.weights * among
    if metric == "cost":
        return score_of(table, predictions, weights, costs).loss
    if metric in ("accuracy", "rmse"):
        error = score_of(table, predictions, weights).error
        return math.sqrt(error) if metric == "rmse" else 1 - error
    counts = weights > 0
    targets, predictions, weights = table.targets[counts], predictions[counts], weights[counts]
    if metric == "mae":
        return float(np.average(np.abs(predictions - targets), weights=weights))
    classes = targets.astype(np.int64)
    sizes, found = np.bincount(classes, weights), np.bincount(classes, weights * (predictions == targets))
    return float(np.mean(found[sizes > 0] / sizes[sizes > 0]))


class FoldPredictions(NamedTuple):
    """Each row's prediction by a model that never saw it. `seconds` is NaN if it was not timed."""

    predictions: Floats
    fold_numbers: Integers
    seconds: float

    def by_fold(self, metric: Metric, table: EncodedTable, costs: Costs = ()) -> Floats:
        folds = range(int(self.fold_numbers.max()) + 1)
        return np.array(
            [metric_score(metric, table, self.predictions, self.fold_numbers == n, costs) for n in folds]
        )


def cross_validate_set_up(
    set_up: SetUp,
    table: EncodedTable,
    fold_numbers: Integers,
    *,
    is_timed: bool = True,
    progress: Progress | None = None,
) -> FoldPredictions:
    """Cross-validate a set-up, and time its quickest fold.

    The time is this thread's, so neither compiling nor other work is in it. A timed run never interprets,
    or a small table would be slow for one set-up and quick for the next.
    """
    n_folds, reported = int(fold_numbers.max()) + 1, -math.inf
    predictions, seconds = np.full(table.n_rows, math.nan), list[float]()

    def report(*_: int) -> None:
        nonlocal reported
        if progress and time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            progress(len(seconds), n_folds)
            reported = time.monotonic()

    with always_compiled() if is_timed else nullcontext():
        for fold in range(n_folds):
            report()
            held_out = fold_numbers == fold
            training, started = table.keeping(~held_out), time.thread_time()
            model = fit(set_up, training, report).model
            seconds.append(time.thread_time() - started)
            predictions[held_out] = model.predict(table.values_of(held_out))
    return FoldPredictions(predictions, fold_numbers, min(seconds) if is_timed else math.nan)


class FoldComparison(NamedTuple):
    """The folds in which one set-up does better and worse than another."""

    wins: int
    losses: int
    is_clear: bool


def compare_folds(first: Floats, second: Floats, metric: Metric) -> FoldComparison:
    """Compare fold scores by Nadeau and Bengio's corrected t-test, which allows for shared training rows."""
    from scipy.special import stdtrit

    ahead = second - first if is_error(metric) else first - second
    n_folds, same = len(ahead), _SAME * float(np.abs(first).max())
    error = math.sqrt((1 / n_folds + 1 / (n_folds - 1)) * ahead.var(ddof=1))
    margin = stdtrit(n_folds - 1, (1 + _CONFIDENCE) / 2) * error
    return FoldComparison(
        int((ahead > same).sum()), int((ahead < -same).sum()), bool(ahead.mean() > margin + same)
    )
