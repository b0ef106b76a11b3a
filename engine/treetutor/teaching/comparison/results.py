"""The set-ups' scores side by side, in a table and in a sentence."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.explain.scores import row_count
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
    strong,
    table,
    tagged,
)
from treetutor.text.messages import Message, all_of, named, rich, sentences, tr
from treetutor.text.numbers import format_number, format_percent

_MEANINGS: dict[Metric, Message] = {
    "cost": Message(
        "The average cost is the total cost of the wrong predictions, divided by the number of rows."
    ),
    "accuracy": Message("Accuracy is the share of rows that are predicted correctly."),
    "balanced": Message(
        "Balanced accuracy is the mean recall of the classes, so a rare class counts as much as a common one."
    ),
    "rmse": Message("RMSE is the square root of the mean squared error. It has the same unit as the target."),
    "mae": Message("The mean absolute error has the same unit as the target."),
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
    score = rich("{metric}: **{value}**", metric=METRICS[metric], value=format_metric(metric, best.score))
    if level:
        judged = rich(
            "{models} tie in cross-validation ({score}).",
            models=all_of(strong(one.name) for one in (best, *level)),
            score=score,
        )
    elif rivals := _best_of([one for one in own if one is not best], metric):
        opening = rich(
            "**{model}** is the best of your models in cross-validation ({score}).",
            model=best.name,
            score=score,
        )
        judged = sentences(opening, _record(best, rivals[0], metric))
    else:
        judged = rich("**{model}** was scored by cross-validation ({score}).", model=best.name, score=score)
    return sentences(judged, _unbeaten(best, [one for one in results if one.is_baseline], metric))


def _record(best: SetUpScores, rival: SetUpScores, metric: Metric) -> RichText:
    """Say in how many folds the best set-up beats the runner-up."""
    lead = compare_folds(best.by_fold, rival.by_fold, metric)
    return sentences(
        rich(
            "It is better than **{other}** in {wins} of the {n} folds, and worse in {losses}.",
            other=rival.name,
            wins=lead.wins,
            n=len(best.by_fold),
            losses=lead.losses,
        ),
        tr("The difference is statistically significant.")
        if lead.is_clear
        else tr("This difference could be due to chance."),
    )


def _unbeaten(best: SetUpScores, baselines: Sequence[SetUpScores], metric: Metric) -> RichText:
    """A sentence on any baseline that does as well as the best set-up."""
    top = _best_of([*baselines, best], metric)
    if not top[0].is_baseline:
        return NOTHING
    if top[-1] is best:
        return rich("The baseline **{model}** is just as good.", model=top[0].name)
    return rich(
        "The baseline **{model}** is better, with {score}.",
        model=top[0].name,
        score=format_metric(metric, top[0].score),
    )


def costs_remark(name: str, costs: Costs) -> RichText:
    """Whose costs all set-ups are judged by, and what they are."""
    errors = [
        rich(
            "{cost} for predicting {predicted} when the class is {actual}",
            cost=cost,
            predicted=named(said),
            actual=named(actual),
        )
        for actual, said, cost in costs
    ]
    return rich(
        "All models are scored with the costs of **{model}**: {costs}. Any other wrong prediction costs 1.",
        model=name,
        costs=all_of(errors),
    )


def results_table(results: Sequence[SetUpScores], metric: Metric, remarks: Mapping[str, str]) -> RichText:
    has_test, best = not math.isnan(results[0].test), [one.name for one in best_set_ups(results, metric)]
    rows = []
    for one in results:
        spread = float(one.by_fold.std(ddof=1))
        name = joined([one.name, tagged("small", remarks.get(one.name, ""))], " ")
        cells: list[Part] = [
            tagged("div", name, 'style="min-width:6em"'),
            f"{format_metric(metric, one.score)} ± "
            f"{format_number(spread) if is_error(metric) else f'{100 * spread:.1f}'}",
            *[format_metric(metric, one.test)] * has_test,
            format_metric(metric, one.training),
            one.size or tr("baseline"),
            format_duration(one.seconds),
        ]
        rows.append(TableRow(cells, 'class="best"' if one.name in best else ""))
    header = [
        tr("Model"),
        tr("Cross-validation"),
        *[tr("Test rows")] * has_test,
        tr("Training rows"),
        tr("Size"),
        tr("Training time"),
    ]
    return table(header, rows)


def format_duration(seconds: float) -> str:
    if math.isnan(seconds):
        return tr("not timed")
    if seconds >= 1:
        return f"{format_number(seconds, 1)} s"
    if seconds < 0.0001:
        return tr("under 0.1 ms")
    return tr("{time} ms", time=format_number(1000 * seconds, int(seconds < 0.01)))


def metric_note(results: Sequence[SetUpScores], n_rows: int, metric: Metric) -> RichText:
    """The note under the table that explains the metric, the folds and the times."""
    return sentences(
        str(_MEANINGS[metric]),
        tr(
            "The {rows} are divided into the same {n} folds for every model. Each fold is predicted by a "
            "model that was trained on the other folds. The number after ± is the standard deviation "
            "between folds. The other scores and the size are for a model trained on all the folds.",
            rows=row_count(n_rows),
            n=len(results[0].by_fold),
        ),
        tr("Times are not shown while TreeTutor is compiling.")
        if math.isnan(results[0].seconds)
        else tr("The time is for the fastest fold, on one processor core, with the columns already sorted."),
        tr(
            "If you try many models, the best score is partly luck, so expect a slightly worse score on "
            "new rows."
        ),
    )
