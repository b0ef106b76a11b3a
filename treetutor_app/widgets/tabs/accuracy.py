"""How good the finished tree is: on its own rows, and on rows that it never saw."""

import math

import numpy as np
import streamlit as st

from treetutor.data.schema import Floats, Schema
from treetutor.explain.scores import ROLE_TITLES, format_score, row_count, score_name
from treetutor.pruning.roles import Role, TooFewRowsError
from treetutor.pruning.scores import OutOfFold, Score, cross_validate, scores
from treetutor.pruning.size_choice import Progress
from treetutor.text.markup import joined
from treetutor.text.messages import sentences, tr
from treetutor.text.numbers import format_number, format_percent
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.study import Study
from treetutor_app.widgets.charts.errors import confusion_matrix, predicted_against_actual
from treetutor_app.widgets.charts.style import MOST_POINTS
from treetutor_app.widgets.controls import chart, show_progress, show_text
from treetutor_app.widgets.sidebar.tree_banners import folds_remark

_FOLDS = 10


def accuracy_view(study: Study) -> None:
    learned, schema = study.learned, study.data.schema
    try:
        with show_progress(tr("Cross-validating")) as progress:
            folded = cross_validated(study, progress)
    except TooFewRowsError as error:
        show_text(
            sentences(str(error), tr("Without cross-validation, the score on new rows cannot be estimated."))
        )
        return
    by_role = scores(learned)
    measured = [(str(ROLE_TITLES[role]), score, row_count(score.n_rows)) for role, score in by_role.items()]
    how = tr("{n} folds. Each row is predicted by a model that was trained without it.", n=folded.n_folds)
    measured.insert(1, (tr("Cross-validation"), folded.score, how))
    for column, (name, score, rows) in zip(st.columns(len(measured)), measured, strict=True):
        with column:
            show_score(schema, name, score, rows)
    if study.settings.costs:
        show_text(tr("This tree was grown for low cost, not high accuracy, so its score is a cost."), "aside")
    folds_remark(study)
    if study.pruning.cut or study.pruning.restored:
        show_text(
            tr("Cross-validation grows new trees, so it does not include your pruning by hand."), "aside"
        )

    targets, trains = learned.table.targets, learned.roles == Role.TRAINING
    scored = ~np.isnan(folded.predictions)
    left, right = st.columns(2, gap="medium")
    with left:
        show_text(tr("Training rows"), "title")
        show_errors(
            schema, targets[trains], learned.predictor.predict(learned.table.values_of(trains)), "training"
        )
    with right:
        show_text(tr("Cross-validation"), "title")
        show_errors(schema, targets[scored], folded.predictions[scored], "folded")


def show_score(schema: Schema, rows: str, score: Score, remark: str) -> None:
    """Show a score in large figures. `rows` names what it was measured on."""
    second = ""
    if schema.is_regression and not math.isnan(score.score):
        second = f"R² {format_number(score.score)}"
    elif score.cost is not None:
        second = tr("accuracy {value}", value=format_percent(score.score))
    title = tr("{rows}: {score}", rows=rows, score=score_name(schema, score.cost is not None))
    st.metric(title, format_score(schema, score))
    show_text(joined([remark, second], " · "), "aside")


def show_errors(schema: Schema, actual: Floats, predicted: Floats, key: str) -> None:
    if not schema.is_regression:
        chart(confusion_matrix(schema, actual, predicted), f"confusion-{key}")
        return
    chart(predicted_against_actual(schema, actual, predicted), f"errors-{key}")
    error = tr(
        "The mean absolute error is {error}.", error=format_number(float(np.abs(actual - predicted).mean()))
    )
    sampled = tr("The chart shows a sample of {n:,} rows.", n=MOST_POINTS) * (len(actual) > MOST_POINTS)
    show_text(sentences(error, sampled), "aside")


def cross_validated(study: Study, progress: Progress | None = None) -> OutOfFold:
    """Cross-validate without the test rows, so that they cannot leak into a choice of settings."""
    table = study.data.encoded.keeping(study.learned.roles != Role.TEST)
    return shared(
        digest("cross-validated", study.key),
        lambda: cross_validate(
            table, study.settings, study.pruning, _FOLDS, study.pruning.seed, progress=progress
        ),
    )
