"""The AdaBoost page's settings, its player, and the views beneath it that follow the round."""

import numpy as np
import streamlit as st

from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.adaboost_round import stop_reason_for
from treetutor.explain.adaboost.loss import RoundLoss
from treetutor.explain.adaboost.rounds import AdaBoostRun, AdaBoostWorking
from treetutor.explain.ensembles.boosting import Columns, format_short, signed
from treetutor.player.adaboost.story import AdaBoostStory
from treetutor.text.messages import tr
from treetutor_app.server.caches import cached_view, digest, shared
from treetutor_app.state.ensemble_settings import ADABOOST
from treetutor_app.state.ensembles import EnsembleStudy, describe_row_count
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.adaboost.figures import alpha_against_error, loss_against_alpha, margin_shares
from treetutor_app.views.ensembles.boosting import example_picker, leaf_size_setting, round_rows, run_settings
from treetutor_app.views.ensembles.members import members_view
from treetutor_app.views.ensembles.player import Views, ensemble_player
from treetutor_app.views.ensembles.sidebar import field_number, field_pick, field_switch
from treetutor_app.views.ensembles.tabs import chosen_regions, errors_view
from treetutor_app.widgets.charts import style
from treetutor_app.widgets.charts.rounds import RoundSeries
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.expanders import expander
from treetutor_app.widgets.player.playing import Tab

_EXAMPLES = {
    "ten-points": "Li Hang's ten points",
    "boosting-toy": "A toy in the plane",
    "moons": "A curved border",
    "iris": "Three classes (SAMME)",
    "sine": "Numbers (R2)",
}
_CRITERIA = {"gini": "Gini impurity", "error": "Weighted error", "entropy": "Entropy"}
_LOSSES = {"linear": "Linear", "square": "Square", "exponential": "Exponential"}


def adaboost_settings(data: LoadedTable) -> None:
    page, are_numbers = ADABOOST, data.schema.is_regression
    example_picker(page, _EXAMPLES)
    rate_help = "Every α is multiplied by this. Below 1 the weights change more gently."
    run_settings(page, rate_help, page.kind().resolved(data.schema).max_depth)
    with expander("Conventions", "adaboost") as is_open:
        if not is_open:
            return
        if are_numbers:
            field_pick(
                page, "loss", "Loss of a row", _LOSSES, "How a miss, over the largest miss, becomes a loss."
            )
            field_number(
                page, "random_state", "Seed", "Each tree learns from rows drawn at random, by weight."
            )
        else:
            half_help = "Li Hang and Schapire write the ½; scikit-learn does not. No prediction changes."
            field_switch(page, "half", "α with the ½", half_help)
            criterion_help = (
                "The books take the stump with the lowest weighted error; scikit-learn uses Gini."
            )
            field_pick(page, "criterion", "Choose splits by", _CRITERIA, criterion_help)
        leaf_size_setting(page)


def adaboost_player(study: EnsembleStudy[AdaBoost]) -> None:
    model, regions = study.ensemble, chosen_regions(study)
    key = digest("adaboost story", study.key, regions.axes)
    story = shared(
        key, lambda: AdaBoostStory(key, AdaBoostRun(model, study.training_errors, study.test_errors), regions)
    )

    def views(n_rounds: int) -> Views:
        margins = (
            {}
            if study.schema.is_regression
            else {"margins": Tab(tr("Margins"), lambda: _margins(study, model, n_rounds))}
        )
        return {
            "errors": Tab(
                tr("Errors by round"),
                lambda: cached_view(
                    digest("errors", study.key, n_rounds), lambda: _errors(study, model, n_rounds)
                ),
            ),
            "rows": Tab(tr("Rows"), lambda: _rows(study, AdaBoostWorking(story.run, n_rounds - 1))),
            "alpha": Tab(tr("Alpha"), lambda: _alpha(model, n_rounds - 1)),
            **margins,
            "trees": Tab(tr("Trees and regions"), lambda: members_view(study, n_rounds)),
        }

    ensemble_player(study, story, views)


def _errors(study: EnsembleStudy, model: AdaBoost, n_rounds: int) -> None:
    if study.schema.is_regression:
        errors_view(study, n_rounds)
        return
    bounds = model.error_bounds
    errors_view(
        study,
        n_rounds,
        [RoundSeries("Bound on the training error", np.minimum(bounds, 1), style.PURPLE, "dash")],
    )
    if not model.errors[n_rounds - 1]:
        show_text(f"Tree {n_rounds} makes no mistake and decides alone, so the bound drops to 0.", "aside")
        return
    form = "" if model.settings.half else ", taken with the ½ in α"
    capped = " Where it is over 100% it says nothing, and is drawn at 100%." if bounds.max() > 1 else ""
    show_text(
        f"The bound is the product of the normalisers Z so far{form}: {format_short(bounds[n_rounds - 1])} "
        f"after round {n_rounds}.{capped}",
        "aside",
    )


def _rows(study: EnsembleStudy, working: AdaBoostWorking) -> None:
    worked, schema = working.round, study.schema

    def answer(value: float) -> str:
        return format_short(value, 3) if schema.is_regression else schema.classes[int(value)]

    columns: Columns = {
        "Weight": lambda row: format_short(worked.weights[row], 5),
        "Tree says": lambda row: answer(worked.predicted[row]),
        **working.verdicts,
        "Factor": lambda row: format_short(worked.factors[row]),
        "New weight": lambda row: format_short(worked.new_weights[row], 5),
        **({"Sum f": lambda row: signed(working.leads[row])} if working.two_classes else {}),
        "Median" if schema.is_regression else "Vote says": lambda row: answer(working.combined[row]),
    }
    figures = (
        f"e = {format_short(worked.error)}, α = {format_short(worked.alpha)}, "
        f"Z = {format_short(worked.normaliser)}"
    )
    show_text(f"Round {working.number + 1}: {figures}", "title")
    round_rows(study, working.run.rows, columns)
    show_text("New weight = weight × factor / Z.", "aside")


def _alpha(model: AdaBoost, number: int) -> None:
    is_usual = not stop_reason_for(model.errors[number], model.n_classes)
    has_loss = is_usual and not model.schema.is_regression
    columns = st.columns(1 + has_loss, gap="medium")
    with columns[0]:
        show_text("The lower the error, the larger the say", "title")
        chart(alpha_against_error(model, number), "alpha")
        if not is_usual:
            show_text(f"Round {number + 1} ended the run, and its α does not come from this curve.", "aside")
    if has_loss:
        with columns[1]:
            show_text(f"The exponential loss in round {number + 1}", "title")
            chart(loss_against_alpha(RoundLoss.of(model, number), model.alphas[number]), "round_loss")
            show_text("The derivation is folded under the formula, at the player's beat Say α.", "aside")


def _margins(study: EnsembleStudy, model: AdaBoost, n_rounds: int) -> None:
    margins = {
        describe_row_count(table, role): model.margins(table, n_rounds)[table.weights > 0]
        for role, table in (("training", model.training), ("test", study.rows.test))
        if table is not None
    }
    show_text(f"Margins after round {n_rounds}", "title")
    chart(margin_shares(margins), "margins")
    lowest = round(float(next(iter(margins.values())).min()), 12)
    show_text(
        "A margin is the share of the vote for a row's own class, minus the largest other share: below 0 the "
        f"row is wrong, and near 1 it is safe. The lowest among the training rows is {format_short(lowest)}.",
        "aside",
    )
