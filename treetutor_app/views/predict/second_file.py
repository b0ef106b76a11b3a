"""A second file: its predictions, and its scores if it has the target."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from treetutor.data.errors import TableError
from treetutor.data.options import ReadOptions
from treetutor.data.pinning import pinned_second_file
from treetutor.data.reader import SecondTable, read_second_file
from treetutor.data.schema import Schema
from treetutor.data.table import Layout
from treetutor.data.translation import UNTRANSLATED, Translation
from treetutor.export.model import columns_to_read
from treetutor.export.predictions import (
    ScoredPredictions,
    predictions_csv,
    predictions_for,
    score_predictions,
    unseen_notes,
)
from treetutor.text.language import languages, using_language
from treetutor.text.messages import named, rich, sentences, tr
from treetutor.text.numbers import format_number
from treetutor_app.server.caches import digest, shared
from treetutor_app.server.memory import reading_within_budget
from treetutor_app.server.visitors import session
from treetutor_app.state import second_files
from treetutor_app.state.second_files import SecondFile
from treetutor_app.state.sources import File
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.predict.predictor import Predictor
from treetutor_app.widgets.controls import show_progress, show_text
from treetutor_app.widgets.grids import csv_button, first_row_shown, rows_shown, show_rows
from treetutor_app.widgets.sidebar.table_picker import uploader
from treetutor_app.widgets.tabs.accuracy import show_errors, show_score
from treetutor_app.widgets.upload.encodings import encoding_choices
from treetutor_app.widgets.upload.overrides import FileBeingRead, file_controls, offer_choices

_PLACE = "second"


class _Outcome(NamedTuple):
    frame: pd.DataFrame
    layout: Layout
    pinned: ReadOptions
    notes: list[str]
    predictions: pd.DataFrame
    marks: ScoredPredictions | None


def second_file_view(predictor: Predictor) -> None:
    label = tr(
        "Upload rows to predict, with the same column names. If the file also has the target, the "
        "predictions are scored."
    )
    uploader(_PLACE, lambda file: second_files.attempt(SecondFile(file)), label)
    second = second_files.tried()
    if second is None:
        return

    reading: FileBeingRead | None
    try:
        with show_progress(tr("Predicting")):
            outcome = _outcome(predictor, second)
    except TableError as error:
        show_text(
            sentences(
                rich("The rows of {file} cannot be predicted yet.", file=named(second.file.name)), str(error)
            ),
            "problem",
        )
        reading = _reading(second, error.layout) if error.layout else None
        with st.container(horizontal=True):
            if reading:
                offer_choices(error, reading)
            if (earlier := second_files.last_that_worked()) not in (None, second):
                st.button(
                    tr("Go back to the last file that worked"), on_click=second_files.attempt, args=(earlier,)
                )
            st.button(tr("Remove this file"), on_click=second_files.remove)
        if reading:
            encoding_choices(reading)
    else:
        second_files.keep(second, predictor.data.source, outcome.pinned)
        reading = _reading(second, outcome.layout)
        encoding_choices(reading)
        _show(predictor, second.file, outcome)
    if reading:
        with st.expander(tr("Read it another way"), key="fold.second_file"):
            file_controls(reading)


def _reading(second: SecondFile, layout: Layout) -> FileBeingRead:
    def change(options: ReadOptions) -> None:
        second_files.attempt(second.with_overrides(options))

    return FileBeingRead(_PLACE, second.file, second.options, layout, change, second.pinned)


def _outcome(predictor: Predictor, second: SecondFile) -> _Outcome:
    data, file, options = predictor.data, second.file, second.all_options
    read_key = digest("second file", file.digest, file.name, options, data.key)

    def read_as(names: Translation) -> SecondTable:
        original = data.table.original
        columns = [one.renamed(names) for one in columns_to_read(data.schema.original, original.columns)]
        with reading_within_budget(session()):
            table = read_second_file(file.content, columns, names.column(original.target), file.name, options)
        return table._replace(frame=names.inverse.frame(table.frame))

    def read() -> SecondTable:
        try:
            return read_as(UNTRANSLATED)
        except TableError as error:
            if error.layout and (names := _translation_with(error.layout.names, data)):
                return read_as(names)
            raise

    def predict() -> _Outcome:
        table = shared(read_key, read)
        frame = data.translation.frame(table.frame)
        predictions = predictions_for(predictor.model, frame)
        marks = score_predictions(data.schema, frame, predictions)
        notes = [*table.notes, *unseen_notes(data.schema, frame)]
        return _Outcome(frame, table.layout, pinned_second_file(table, options), notes, predictions, marks)

    return shared(digest(read_key, predictor.key), predict)


def _translation_with(headings: tuple[str, ...], data: LoadedTable) -> Translation:
    """Find the language whose names for a built-in table's columns are most of these headings."""
    offered = []
    for code in languages():
        with using_language(code):
            offered.append(data.source.translation)
    columns = data.table.original.frame.columns
    return max(offered, key=lambda names: len({*map(names.column, columns)} & {*headings}))


def _original_csv(schema: Schema, frame: pd.DataFrame, predictions: pd.DataFrame) -> bytes:
    names = schema.translation.inverse
    decided = f"predicted {schema.target}"
    headings = [(decided, f"predicted {names.column(schema.target)}")]
    for share in ("probability", "vote share"):
        headings += [
            (f"{share} of {one}", f"{share} of {names.label(schema.target, one)}") for one in schema.classes
        ]
    classes = tuple((decided, one, names.label(schema.target, one)) for one in schema.classes)
    return predictions_csv(names.frame(frame), Translation(tuple(headings), classes).frame(predictions))


def _show(predictor: Predictor, file: File, outcome: _Outcome) -> None:
    frame, predictions = outcome.frame, outcome.predictions
    with st.container(horizontal=True, vertical_alignment="center"):
        show_text(
            tr("{file}: {n} row predicted", "{file}: {n} rows predicted", file=file.name, n=len(frame)),
            "title",
        )
        csv_button(
            tr("Predictions as CSV"),
            lambda: _original_csv(predictor.data.schema, frame, predictions),
            "predictions.csv",
        )
        st.button(tr("Remove this file"), on_click=second_files.remove)
    if outcome.notes:
        with st.container(height=180 if len(outcome.notes) > 5 else "content", border=False):
            show_text("\n".join(outcome.notes), "notice")
    if outcome.marks:
        _scores(predictor, file, outcome.marks)
    else:
        show_text(
            rich(
                "No row has a value for {target}, so there are no scores.",
                target=named(predictor.data.schema.target),
            ),
            "aside",
        )
    at_a_time = rows_shown(len(frame.columns) + len(predictions.columns))
    start = first_row_shown(_PLACE, len(frame), at_a_time)
    show_predictions(
        predictor, frame.iloc[start : start + at_a_time], predictions.iloc[start : start + at_a_time]
    )


def show_predictions(
    predictor: Predictor, rows: pd.DataFrame, predictions: pd.DataFrame, **options: Any
) -> None:
    """Show rows with their predictions first, where a wide table cannot push them out of sight."""
    schema = predictor.data.schema
    # The downloaded file keeps its English headings.
    titles = {f"predicted {schema.target}": tr("Predicted {target}", target=schema.target)}
    for name in schema.classes:
        titles[f"probability of {name}"] = tr("Probability of {name}", name=name)
        titles[f"vote share of {name}"] = tr("Vote share of {name}", name=name)
    rounded = predictions.rename(columns=titles).map(
        lambda cell: format_number(cell) if isinstance(cell, float) else cell
    )
    show_rows(pd.concat([rounded, rows], axis=1), schema, str(rounded.columns[0]), **options)


def _scores(predictor: Predictor, file: File, marks: ScoredPredictions) -> None:
    schema = predictor.data.schema
    is_known = np.full(len(marks.actual), True) if schema.is_regression else marks.actual >= 0
    left, right = st.columns([2, 3], gap="medium")
    with left:
        show_score(
            schema,
            tr("Uploaded rows"),
            marks.score,
            tr("on {n} row with a known target", "on {n} rows with a known target", n=marks.score.n_rows),
        )
        if not predictor.file_name and file.digest == predictor.data.source.file.digest:
            show_text(
                tr("The model learned from this same file, so expect a worse score on new rows."),
                "notice",
            )
        if n_unseen := int((~is_known).sum()):
            show_text(
                tr(
                    "{n} row has a class that the model never saw. It counts as wrong, and is not in the "
                    "confusion matrix.",
                    "{n} rows have a class that the model never saw. They count as wrong, and are not in "
                    "the confusion matrix.",
                    n=n_unseen,
                ),
                "aside",
            )
    if is_known.any():
        with right:
            show_errors(schema, marks.actual[is_known], marks.predicted[is_known], _PLACE)
