"""How the trees so far decide on one row."""

import numpy as np
import streamlit as st

from treetutor.ensembles.forest import Forest
from treetutor.explain.forest.votes import ForestVotes, red_or_green, vote_caption, vote_working
from treetutor.text.messages import sentences, tr
from treetutor.text.numbers import format_number
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import link
from treetutor_app.state.ensemble_settings import FOREST
from treetutor_app.state.ensembles import EnsembleStudy
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.forest.figures import vote_bars
from treetutor_app.widgets.controls import chart, param_args, show_text, value_args
from treetutor_app.widgets.player.working_box import show_working_box

_FROM_THE_BOOK = link.switch(FOREST.named("book_vote"), is_view=True)
_MOST_ROWS_LOOKED_AT = 200


def vote_view(study: EnsembleStudy[Forest], n_trees: int) -> None:
    controls, is_from_book = st.container(horizontal=True, vertical_alignment="bottom"), False
    with controls:
        if study.schema.classes:
            book_help = tr(
                "These are ten trees' probabilities from an exercise by James, Witten, Hastie and Tibshirani."
            )
            is_from_book = st.toggle(
                tr("An example where the two methods disagree"), help=book_help, **param_args(_FROM_THE_BOOK)
            )
        if is_from_book:
            votes = red_or_green()
        else:
            votes = ForestVotes.of(study.ensemble, study.data.encoded.values, _chosen_row(study), n_trees)
    show_text(vote_caption(votes), "title")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        chart(vote_bars(votes, is_from_book), "ballot")
    with right:
        show_working_box(vote_working(votes), "ballot")


def _chosen_row(study: EnsembleStudy[Forest]) -> int:
    table = study.data.encoded
    first = shared(digest("disputed", study.key), lambda: _least_certain_row(study))
    param = Param(FOREST.named("row"), first + 1, Bounded(1, table.n_rows), is_view=True)
    arguments = value_args(f"{param.name}.{table.n_rows}", param.get(), param.set)
    st.number_input(
        tr("Row number"),
        1,
        table.n_rows,
        width=150,
        help=tr("The trees vote on this row of the table."),
        **arguments,
    )
    row, schema = param.get() - 1, study.schema
    target = float(table.targets[row])
    actual = format_number(target) if schema.is_regression else schema.classes[int(target)]
    role = tr("Row {number} is a test row.", number=row + 1)
    if study.ensemble.training.weights[row]:
        role = tr("Row {number} is a training row, so trees have learned from it.", number=row + 1)
    show_text(sentences(role, tr("Its true value is {condition}.", condition=f"{schema.target} = {actual}")))
    return row


def _least_certain_row(study: EnsembleStudy[Forest]) -> int:
    """Of the first test rows, or else training rows, the one whose class the forest is least sure of."""
    table = study.rows.test or study.rows.training
    rows = np.flatnonzero(table.weights)[:_MOST_ROWS_LOOKED_AT]
    if study.schema.is_regression:
        return int(rows[0])
    shares = study.ensemble.with_voting("average").predict_outputs(table.values_of(rows))
    return int(rows[shares.max(axis=1).argmin()])
