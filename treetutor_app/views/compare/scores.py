"""Every set-up and the baselines, cross-validated on the same folds."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from treetutor.explain.growing.by_hand import FOLDS_REPEAT_CHOICES
from treetutor.growing.costs import Costs
from treetutor.pruning.roles import TooFewRowsError
from treetutor.teaching.comparison.set_ups import SetUp, baselines_for, costs_of
from treetutor.teaching.comparison.standings import (
    Standing,
    costs_remark,
    how_measured,
    standings_table,
    verdict,
)
from treetutor.teaching.comparison.trials import METRICS, Metric, metrics_for
from treetutor.text.markup import say, strong
from treetutor_app.state.ensembles import Rows
from treetutor_app.state.link import Param, one_of
from treetutor_app.views.compare.entrants import ComparedModel, open_button
from treetutor_app.views.compare.figures import fold_scores
from treetutor_app.views.compare.study import load_entrant, load_standing
from treetutor_app.widgets.controls import chart, showing, words, working_on
from treetutor_app.widgets.player.component import show_working

_METRIC = Param[Any]("compare_metric", None, one_of(METRICS), is_view=True)


def scores_view(models: Sequence[ComparedModel], rows: Rows) -> None:
    schema = rows.training.schema
    set_ups = {one.slot.name: one.result.set_up for one in models}
    # Scores can be compared only under one set of costs, so the first set-up that has any gives them.
    whose, costs = next(((name, costs_of(one)) for name, one in set_ups.items() if costs_of(one)), ("", ()))
    metrics = metrics_for(schema, costs)
    metric: Metric = _METRIC.get() if _METRIC.get() in metrics else metrics[0]
    costs = costs if metric == "cost" else ()
    standings = _standings(set_ups | baselines_for(schema, costs), rows, metric, costs)
    if all(one.is_baseline for one in standings):
        return
    words(verdict(standings, metric), "lead")
    if costs:
        words(costs_remark(whose, costs), "aside")
    if any(one.slot.is_by_hand for one in models):
        words(FOLDS_REPEAT_CHOICES, "aside")
    chart(fold_scores(standings, metric), "compare.folds")
    remarks = {one.slot.name: one.remarks for one in models}
    show_working(standings_table(standings, metric, remarks), "compare.standings")
    with st.container(horizontal=True):
        st.segmented_control(
            "Score",
            metrics,
            format_func=METRICS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **showing(f"{_METRIC.name}.{metrics[0]}", metric, _METRIC.set),
        )
        for compared in models:
            open_button(compared, "scores")
    words(how_measured(standings, rows.n_training, metric), "aside")


def _standings(set_ups: dict[str, SetUp], rows: Rows, metric: Metric, costs: Costs) -> list[Standing]:
    standings = []
    for name, set_up in set_ups.items():
        try:
            with working_on(f"Cross-validating {name}") as progress:
                result = load_entrant(set_up, rows, progress)
                standings.append(load_standing(name, result, metric, costs, progress))
        except TooFewRowsError as error:
            words(f"{error} Without it, no honest score can be given.", "problem")
            return []
        except ValueError as error:
            words(say("{} cannot learn from one of the folds. {}", strong(name), str(error)), "problem")
    return standings
