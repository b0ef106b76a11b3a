"""The AdaBoost page's player, and the views beneath it that follow the round."""

from functools import partial

import numpy as np
import streamlit as st

from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.reweighting import stop_reason_for
from treetutor.explain.adaboost.loss import RoundLoss, derivation
from treetutor.explain.adaboost.rounds import AdaBoostRun, AdaBoostWorking, why_adaboost_ends
from treetutor.explain.ensembles.boosting import Columns, format_short, signed
from treetutor.player.adaboost.story import AdaBoostStory
from treetutor.player.ensembles.curves import RoundSeries
from treetutor.pruning.roles import Role
from treetutor.text.messages import sentences, tr
from treetutor_app.server.caches import cached_view, digest, shared
from treetutor_app.state.ensembles import EnsembleStudy, describe_row_count
from treetutor_app.views.adaboost.figures import loss_against_alpha, margin_shares
from treetutor_app.views.ensembles.boosting import round_rows
from treetutor_app.views.ensembles.player import Views, ensemble_player
from treetutor_app.views.ensembles.tabs import chosen_regions, errors_view
from treetutor_app.widgets.charts import style
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.player.playing import Tab
from treetutor_app.widgets.player.working_box import show_working_box


def adaboost_story(study: EnsembleStudy[AdaBoost]) -> AdaBoostStory:
    run, regions = (
        AdaBoostRun(study.ensemble, study.training_errors, study.test_errors),
        chosen_regions(study),
    )
    key = digest("adaboost story", study.key, regions.axes)
    return shared(key, lambda: AdaBoostStory(key, run, regions))


def adaboost_player(study: EnsembleStudy[AdaBoost]) -> None:
    story = adaboost_story(study)

    def views(n_rounds: int, number: int) -> Views:
        errors = partial(cached_view, digest("errors", study.key, n_rounds), lambda: _errors(study, n_rounds))
        own = {
            "errors": Tab(tr("Error by round"), errors),
            "rows": Tab(tr("Rows"), lambda: _rows(study, AdaBoostWorking(story.run, number))),
        }
        theory = {
            "alpha": Tab(tr("Exponential loss"), lambda: _loss(AdaBoostWorking(story.run, number))),
            "margins": Tab(tr("Margins"), lambda: _margins(study, n_rounds)),
        }
        return Views(own, theory if study.schema.classes else {})

    ensemble_player(study, story, views)


def _errors(study: EnsembleStudy[AdaBoost], n_rounds: int) -> None:
    model = study.ensemble
    if study.schema.is_regression:
        errors_view(study, n_rounds)
        return
    bounds = model.error_bounds
    bound = RoundSeries(tr("Upper bound on the training error"), np.minimum(bounds, 1), style.PURPLE, "dash")
    errors_view(study, n_rounds, [bound])
    meaning = tr(
        "The upper bound is the product of every round's Z, calculated with α multiplied by ½. "
        "After round {number} it is {bound}.",
        number=n_rounds,
        bound=format_short(bounds[n_rounds - 1]),
    )
    if not model.errors[n_rounds - 1]:
        meaning = tr("Tree {number} has no error and decides alone, so the bound is 0.", number=n_rounds)
    show_text(
        sentences(meaning, tr("A bound above 100% is drawn at 100%.") * bool(bounds.max() > 1)), "aside"
    )


def _rows(study: EnsembleStudy, working: AdaBoostWorking) -> None:
    worked, schema = working.round, study.schema

    def answer(value: float) -> str:
        return format_short(value, 3) if schema.is_regression else schema.classes[int(value)]

    columns: Columns = {
        tr("Weight"): lambda row: format_short(worked.weights[row], 5),
        tr("Tree predicts"): lambda row: answer(worked.predicted[row]),
        **working.verdicts,
        tr("Factor"): lambda row: format_short(worked.factors[row]),
        tr("New weight"): lambda row: format_short(worked.new_weights[row], 5),
        **({tr("Sum f"): lambda row: signed(working.leads[row])} if working.two_classes else {}),
        tr("Ensemble predicts"): lambda row: answer(working.combined[row]),
    }
    figures = "e = {}, α = {}, Z = {}".format(
        *map(format_short, (worked.error, worked.alpha, worked.normaliser))
    )
    show_text(tr("Round {number}: {value}", number=working.number + 1, value=figures), "title")
    round_rows(study, working.run.rows, columns)
    show_text(tr("New weight = weight × factor / Z."), "aside")


def _loss(working: AdaBoostWorking) -> None:
    model, number = working.model, working.number
    if stop_reason_for(model.errors[number], model.n_classes):
        show_text(sentences(why_adaboost_ends(model), tr("Its α does not come from the exponential loss.")))
        return
    text, picture = st.columns(2, gap="medium")
    with text:
        show_working_box(derivation(working), "derivation")
    with picture:
        show_text(tr("The exponential loss in round {number}, for each α", number=number + 1), "title")
        chart(loss_against_alpha(RoundLoss.of(model, number), model.alphas[number]), "round_loss")
        show_text(tr("The loss is scaled to be 1 before the round."), "aside")


def _margins(study: EnsembleStudy[AdaBoost], n_rounds: int) -> None:
    margins = {
        describe_row_count(table, role): study.ensemble.margins(table, n_rounds)[table.weights > 0]
        for role, table in ((Role.TRAINING, study.ensemble.training), (Role.TEST, study.rows.test))
        if table is not None
    }
    show_text(tr("Margins after round {number}", number=n_rounds), "title")
    chart(margin_shares(margins), "margins")
    meaning = tr(
        "A row's margin is the share of the vote for its true class, minus the largest share of "
        "another class. "
        "Below 0, the row is misclassified. The lowest margin of a training row is {lowest}.",
        lowest=format_short(round(float(next(iter(margins.values())).min()), 12)),
    )
    show_text(meaning, "aside")
