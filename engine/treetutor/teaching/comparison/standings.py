"""The set-ups' scores side by side, in a table and in a sentence."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.explain.numbers import counted, figure, percent
from treetutor.explain.writing import Part, Row, Written, listed, say, strong, table, tagged
from treetutor.teaching.comparison.set_ups import Fitted
from treetutor.teaching.comparison.trials import METRICS, Metric, Trial, is_error, lead_of, measure

_MEANINGS: dict[Metric, str] = {
    "accuracy": "Accuracy is the share of rows predicted right.",
    "balanced": "Balanced accuracy averages each class's recall, so a rare class counts in full.",
    "rmse": "RMSE is the root of the mean squared error, in the target's own unit.",
    "mae": "The mean absolute error is in the target's own unit.",
}


class Standing(NamedTuple):
    """`score` is over all the rows' held-out predictions together. `test` is NaN without test rows."""

    name: str
    score: float
    by_fold: Floats
    training: float
    test: float
    size: str
    seconds: float
    is_baseline: bool


def standing_of(
    name: str,
    metric: Metric,
    fitted: Fitted,
    answers: Floats,
    trial: Trial,
    training: EncodedTable,
    test: EncodedTable | None,
) -> Standing:
    """`answers` are the fitted model's for every row."""
    return Standing(
        name,
        measure(metric, training, trial.predictions),
        trial.by_fold(metric, training),
        measure(metric, training, answers),
        math.nan if test is None else measure(metric, test, answers),
        fitted.size,
        trial.seconds,
        not fitted.trees,
    )


def shown(metric: Metric, score: float) -> str:
    return figure(score) if is_error(metric) else percent(score)


def leaders(standings: Sequence[Standing], metric: Metric) -> list[Standing]:
    best = (min if is_error(metric) else max)(one.score for one in standings)
    return [one for one in standings if math.isclose(one.score, best)]


def verdict(standings: Sequence[Standing], metric: Metric) -> Written:
    best, *level = leaders(standings, metric)
    score = say(
        "{} {}", "RMSE" if metric == "rmse" else METRICS[metric].lower(), strong(shown(metric, best.score))
    )
    if level:
        return say(
            "{} tie on held-out rows, with {}.", listed([strong(one.name) for one in (best, *level)]), score
        )
    others = [one for one in standings if one is not best]
    opening = say(
        "{}{} does best on held-out rows, with {}.",
        strong(best.name),
        ", a baseline," * best.is_baseline,
        score,
    )
    if not others:
        return opening
    rival = leaders(others, metric)[0]
    lead = lead_of(best.by_fold, rival.by_fold, metric)
    n_folds = len(best.by_fold)
    not_won = {"ties": n_folds - lead.wins - lead.losses, "loses": lead.losses}
    record = [f"wins {lead.wins}", *(f"{verb} {count}" for verb, count in not_won.items() if count)]
    judged = "a clear lead" if lead.is_clear else "a lead that chance could explain"
    return say(
        "{} Against {} it {} of the {} folds: {}.", opening, rival.name, listed(record), str(n_folds), judged
    )


def standings_table(standings: Sequence[Standing], metric: Metric, remarks: Mapping[str, str]) -> Written:
    has_test, best = not math.isnan(standings[0].test), [one.name for one in leaders(standings, metric)]
    rows = []
    for one in standings:
        spread = float(one.by_fold.std(ddof=1))
        named = say("{} {}", one.name, tagged("small", remarks.get(one.name, "")))
        cells: list[Part] = [
            tagged("div", named, 'style="min-width:8em"'),
            f"{shown(metric, one.score)} ± {figure(spread) if is_error(metric) else f'{100 * spread:.1f}'}",
            *[shown(metric, one.test)] * has_test,
            shown(metric, one.training),
            one.size or "baseline",
            duration(one.seconds),
        ]
        rows.append(Row(cells, 'class="best"' if one.name in best else ""))
    header = ["Set-up", "Held-out folds", *["Test rows"] * has_test, "Training rows", "Size", "Time to learn"]
    return table(header, rows)


def duration(seconds: float) -> str:
    if math.isnan(seconds):
        return "not timed"
    if seconds < 0.0001:
        return "under 0.1 ms"
    return f"{figure(seconds, 1)} s" if seconds >= 1 else f"{figure(1000 * seconds, int(seconds < 0.01))} ms"


def how_measured(standings: Sequence[Standing], n_rows: int, metric: Metric) -> str:
    timing = (
        "Times are left out while the engine is being compiled."
        if math.isnan(standings[0].seconds)
        else "The time is one core's, for the quickest fold, on columns that are already sorted."
    )
    return (
        f"{_MEANINGS[metric]} The {counted(n_rows, 'row')} are dealt into the same "
        f"{len(standings[0].by_fold)} folds for all, and "
        "each fold is predicted by a model learned without it; ± is the standard deviation between folds. "
        f"The other scores and the size are of the model learned from all those rows. {timing} "
        "The best of many tries is a little lucky, so expect slightly less of it on new rows."
    )
