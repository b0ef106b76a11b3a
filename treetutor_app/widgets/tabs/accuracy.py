"""How good the finished tree is: on its own rows, and on rows that it never saw."""

import math

import numpy as np
import streamlit as st

from treetutor.data.schema import Floats, Schema
from treetutor.pruning.roles import Role, TooFewRowsError
from treetutor.pruning.scores import OutOfFold, Score, cross_validate, scores
from treetutor.text.numbers import counted, format_number, format_percent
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
        folded = _cross_validated(study)
    except TooFewRowsError as error:
        show_text(f"{error} Without it, no honest score can be given.")
        return
    by_role = scores(learned)
    training = by_role.pop(Role.TRAINING)
    model = "a tree grown" if learned.predictor is learned.tree else "a model learned"
    without_it = f"each row predicted by {model} without it; {folded.n_folds} folds"
    measured = [
        ("Training", training, f"on the {counted(training.n_rows, 'row')} that it learned from"),
        ("Cross-validated", folded.score, without_it),
    ]
    for role, score in by_role.items():
        rows = counted(score.n_rows, f"{role.name.lower()} row")
        measured.append((role.name.capitalize(), score, f"on {rows}"))
    for column, (name, score, rows) in zip(st.columns(len(measured)), measured, strict=True):
        with column:
            show_score(schema, name, score, rows)
    if study.settings.costs:
        show_text("This tree aims at low cost, not at high accuracy, so it is judged by cost.", "aside")
    folds_remark(study)
    if study.pruning.cut or study.pruning.restored:
        show_text("Cross-validation grows new trees, so it leaves out your pruning by hand.", "aside")

    targets, trains = learned.table.targets, learned.roles == Role.TRAINING
    scored = ~np.isnan(folded.predictions)
    left, right = st.columns(2, gap="medium")
    with left:
        show_text("Training rows", "title")
        show_errors(
            schema, targets[trains], learned.predictor.predict(learned.table.values_of(trains)), "training"
        )
    with right:
        show_text("Cross-validated", "title")
        show_errors(schema, targets[scored], folded.predictions[scored], "folded")


def show_score(schema: Schema, name: str, score: Score, rows: str) -> None:
    if schema.is_regression:
        st.metric(f"{name} root mean squared error", format_number(math.sqrt(score.error)))
        rows += "" if math.isnan(score.score) else f"; R² {format_number(score.score)}"
    elif score.cost is not None:
        st.metric(f"{name} average cost", format_number(score.cost))
        rows += f"; accuracy {format_percent(score.score)}"
    else:
        st.metric(f"{name} accuracy", format_percent(score.score))
    show_text(rows, "aside")


def show_errors(schema: Schema, actual: Floats, predicted: Floats, key: str) -> None:
    if not schema.is_regression:
        chart(confusion_matrix(schema, actual, predicted), f"confusion-{key}")
        return
    chart(predicted_against_actual(schema, actual, predicted), f"errors-{key}")
    sampled = f" A sample of {MOST_POINTS:,} rows is drawn." if len(actual) > MOST_POINTS else ""
    show_text(
        f"Mean absolute error {format_number(float(np.abs(actual - predicted).mean()))}.{sampled}", "aside"
    )


def _cross_validated(study: Study) -> OutOfFold:
    """Cross-validate without the test rows, so that they cannot leak into a choice of settings."""
    table = study.data.encoded.keeping(study.learned.roles != Role.TEST)
    with show_progress("Cross-validating") as progress:
        return shared(
            digest("cross-validated", study.key),
            lambda: cross_validate(
                table, study.settings, study.pruning, _FOLDS, study.pruning.seed, progress=progress
            ),
        )
