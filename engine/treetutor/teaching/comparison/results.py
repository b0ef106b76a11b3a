"""The set-ups' scores side by side, in a table and in a sentence."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.growing.costs import Costs
from treetutor.teaching.comparison.cross_validation import (
    METRICS,
    FoldPredictions,
    Metric,
    compare_folds,
    is_error,
    metric_score,
)
from treetutor.teaching.comparison.set_ups import FittedSetUp
from treetutor.text.markup import (
    NOTHING,
    Part,
    RichText,
    TableRow,
    joined,
    listed,
    say,
    strong,
    table,
    tagged,
)
from treetutor.text.numbers import counted, format_count, format_number, format_percent

_MEANINGS: dict[Metric, str] = {
    "cost": "The average cost is the total cost of the mistakes, divided by the number of rows.",
    "accuracy": "Accuracy is the share of rows predicted right.",
    "balanced": "Balanced accuracy averages each class's recall, so a rare class counts in full.",
    "rmse": "RMSE is the root of the mean squared error, in the target's own unit.",
    "mae": "The mean absolute error is in the target's own unit.",
}


class SetUpScores(NamedTuple):
    """One set-up's row in the table of scores.

    `score` is over all the rows' held-out predictions together. `test` is NaN without test rows.
    """

    name: str
    score: float
    by_fold: Floats
    training: float
    test: float
    size: str
    seconds: float
    is_baseline: bool


def score_set_up(
    name: str,
    metric: Metric,
    fitted: FittedSetUp,
    answers: Floats,
    trial: FoldPredictions,
    training: EncodedTable,
    test: EncodedTable | None,
    costs: Costs,
) -> SetUpScores:
    """Score one set-up. `answers` are the fitted model's predictions for every row."""
    return SetUpScores(
        name,
        metric_score(metric, training, trial.predictions, costs=costs),
        trial.by_fold(metric, training, costs),
        metric_score(metric, training, answers, costs=costs),
        math.nan if test is None else metric_score(metric, test, answers, costs=costs),
        fitted.size,
        trial.seconds,
        not fitted.trees,
    )


def format_metric(metric: Metric, score: float) -> str:
    return format_number(score) if is_error(metric) else format_percent(score)


def best_set_ups(results: Sequence[SetUpScores], metric: Metric) -> list[SetUpScores]:
    """The best of the user's own set-ups, with any that tie. Baselines do not compete."""
    return _best_of([one for one in results if not one.is_baseline], metric)


def _best_of(results: Sequence[SetUpScores], metric: Metric) -> list[SetUpScores]:
    best = (min if is_error(metric) else max)((one.score for one in results), default=math.nan)
    return [one for one in results if math.isclose(one.score, best)]


def comparison_summary(results: Sequence[SetUpScores], metric: Metric) -> RichText:
    """Which of the user's set-ups does best, and then any baseline that it does not beat."""
    own = [one for one in results if not one.is_baseline]
    best, *level = _best_of(own, metric)
    score = say(
        "{} {}",
        "RMSE" if metric == "rmse" else METRICS[metric].lower(),
        strong(format_metric(metric, best.score)),
    )
    if level:
        names = listed([strong(one.name) for one in (best, *level)])
        judged = say("{} tie on held-out rows, with {}.", names, score)
    elif rivals := _best_of([one for one in own if one is not best], metric):
        opening = say("{} does best of your set-ups on held-out rows, with {}.", strong(best.name), score)
        judged = say("{} {}", opening, _record(best, rivals[0], metric))
    else:
        judged = say("{} has {} on held-out rows.", strong(best.name), score)
    baselines = [one for one in results if one.is_baseline]
    return joined([judged, _unbeaten(best, baselines, metric)], " ")


def _record(best: SetUpScores, rival: SetUpScores, metric: Metric) -> RichText:
    """A sentence on how many folds the best set-up wins against the runner-up."""
    lead, n_folds = compare_folds(best.by_fold, rival.by_fold, metric), len(best.by_fold)
    not_won = {"ties": n_folds - lead.wins - lead.losses, "loses": lead.losses}
    record = [f"wins {lead.wins}", *(f"{verb} {count}" for verb, count in not_won.items() if count)]
    judged = "a clear lead" if lead.is_clear else "a lead that chance could explain"
    return say("Against {} it {} of the {} folds: {}.", rival.name, listed(record), str(n_folds), judged)


def _unbeaten(best: SetUpScores, baselines: Sequence[SetUpScores], metric: Metric) -> RichText:
    """A sentence on any baseline that does as well as the best set-up."""
    top = _best_of([*baselines, best], metric)
    if not top[0].is_baseline:
        return NOTHING
    if top[-1] is best:
        return say("{}, a baseline, does just as well.", top[0].name)
    return say("{}, a baseline, does better, with {}.", top[0].name, format_metric(metric, top[0].score))


def costs_remark(name: str, costs: Costs) -> RichText:
    """Whose costs all set-ups are judged by, and what they are."""
    mistakes = [
        f"predicting {said} for a true {actual} costs {format_count(cost)}" for actual, said, cost in costs
    ]
    return say(
        "All are judged by the costs of {}: {}. Any other mistake costs 1.", strong(name), listed(mistakes)
    )


def results_table(results: Sequence[SetUpScores], metric: Metric, remarks: Mapping[str, str]) -> RichText:
    has_test, best = not math.isnan(results[0].test), [one.name for one in best_set_ups(results, metric)]
    rows = []
    for one in results:
        spread = float(one.by_fold.std(ddof=1))
        named = say("{} {}", one.name, tagged("small", remarks.get(one.name, "")))
        cells: list[Part] = [
            tagged("div", named, 'style="min-width:8em"'),
            f"{format_metric(metric, one.score)} ± "
            f"{format_number(spread) if is_error(metric) else f'{100 * spread:.1f}'}",
            *[format_metric(metric, one.test)] * has_test,
            format_metric(metric, one.training),
            one.size or "baseline",
            format_duration(one.seconds),
        ]
        rows.append(TableRow(cells, 'class="best"' if one.name in best else ""))
    header = ["Set-up", "Held-out folds", *["Test rows"] * has_test, "Training rows", "Size", "Time to learn"]
    return table(header, rows)


def format_duration(seconds: float) -> str:
    if math.isnan(seconds):
        return "not timed"
    if seconds < 0.0001:
        return "under 0.1 ms"
    return (
        f"{format_number(seconds, 1)} s"
        if seconds >= 1
        else f"{format_number(1000 * seconds, int(seconds < 0.01))} ms"
    )


def metric_note(results: Sequence[SetUpScores], n_rows: int, metric: Metric) -> str:
    """The note under the table that explains the metric, the folds and the times."""
    timing = (
        "Times are left out while the engine is being compiled."
        if math.isnan(results[0].seconds)
        else "The time is one core's, for the quickest fold, on columns that are already sorted."
    )
    return (
        f"{_MEANINGS[metric]} The {counted(n_rows, 'row')} are dealt into the same "
        f"{len(results[0].by_fold)} folds for all, and "
        "each fold is predicted by a model learned without it; ± is the standard deviation between folds. "
        f"The other scores and the size are of the model learned from all those rows. {timing} "
        "The best of many tries is a little lucky, so expect slightly less of it on new rows."
    )
