"""Every set-up and the baselines, cross-validated on the same folds."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from treetutor.explain.growing.by_hand import FOLDS_REPEAT_CHOICES
from treetutor.growing.costs import Costs
from treetutor.pruning.roles import TooFewRowsError
from treetutor.teaching.comparison.cross_validation import METRICS, Metric, metrics_for
from treetutor.teaching.comparison.results import (
    SetUpScores,
    comparison_summary,
    costs_remark,
    metric_note,
    results_table,
)
from treetutor.teaching.comparison.set_ups import SetUp, baselines_for, costs_of
from treetutor.text.messages import rich, sentences, tr
from treetutor_app.state.ensembles import TrainTestRows
from treetutor_app.state.link import Param, one_of
from treetutor_app.views.compare.figures import fold_scores
from treetutor_app.views.compare.models import ComparedModel, open_button
from treetutor_app.views.compare.study import load_fit, load_scores
from treetutor_app.widgets.controls import chart, show_progress, show_text, value_args
from treetutor_app.widgets.player.component import show_working

_METRIC = Param[Any]("compare_metric", None, one_of(METRICS), is_view=True)


def scores_view(models: Sequence[ComparedModel], rows: TrainTestRows) -> None:
    schema = rows.training.schema
    set_ups = {one.slot.name: one.result.set_up for one in models}
    # Scores can be compared only under one set of costs, so the first set-up that has any gives them.
    whose, costs = next(((name, costs_of(one)) for name, one in set_ups.items() if costs_of(one)), ("", ()))
    metrics = metrics_for(schema, costs)
    metric: Metric = _METRIC.get() if _METRIC.get() in metrics else metrics[0]
    costs = costs if metric == "cost" else ()
    results = _results(set_ups | baselines_for(schema, costs), rows, metric, costs)
    if all(one.is_baseline for one in results):
        return
    show_text(comparison_summary(results, metric), "lead")
    if costs:
        show_text(costs_remark(whose, costs), "aside")
    if any(one.slot.is_by_hand for one in models):
        show_text(str(FOLDS_REPEAT_CHOICES), "aside")
    chart(fold_scores(results, metric), "compare.folds")
    remarks = {one.slot.name: one.remarks for one in models}
    show_working(results_table(results, metric, remarks), "compare.standings")
    with st.container(horizontal=True):
        st.segmented_control(
            tr("Score"),
            metrics,
            format_func={one: str(METRICS[one]) for one in metrics}.__getitem__,
            required=True,
            label_visibility="collapsed",
            **value_args(f"{_METRIC.name}.{metrics[0]}", metric, _METRIC.set),
        )
        for compared in models:
            open_button(compared, "scores")
    show_text(metric_note(results, rows.n_training, metric), "aside")


def _results(
    set_ups: dict[str, SetUp], rows: TrainTestRows, metric: Metric, costs: Costs
) -> list[SetUpScores]:
    results = []
    for name, set_up in set_ups.items():
        try:
            with show_progress(tr("Cross-validating {model}", model=name)) as progress:
                result = load_fit(set_up, rows, progress)
                results.append(load_scores(name, result, metric, costs, progress))
        except TooFewRowsError as error:
            show_text(str(error), "problem")
            return []
        except ValueError as error:
            show_text(
                sentences(
                    rich("**{model}** cannot be trained for one of the folds.", model=name), str(error)
                ),
                "problem",
            )
    return results
