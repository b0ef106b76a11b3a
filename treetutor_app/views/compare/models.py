"""Fitting each set-up that was chosen, and the way to its own page."""

from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treetutor.explain.growing.by_hand import skipped_moves_note
from treetutor.growing.by_hand.partial_tree import build
from treetutor.text.markup import joined, strong
from treetutor.text.messages import rich, sentences, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.sitemap import HOME, PAGES
from treetutor_app.state import hand_built
from treetutor_app.state.carry_over import note_set_ups
from treetutor_app.state.ensemble_settings import TEST_PERCENT
from treetutor_app.state.ensembles import TrainTestRows
from treetutor_app.state.set_ups import PageChoices, Slot, filled_slots
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.compare.study import FitResult, load_fit, within_quota
from treetutor_app.widgets.controls import show_progress, show_text


class ComparedModel(NamedTuple):
    slot: Slot
    result: FitResult
    remarks: str
    page_choices: PageChoices


def fit_models(data: LoadedTable, rows: TrainTestRows) -> list[ComparedModel]:
    """Fit every set-up. One that cannot learn from this table says why, and the others go on."""
    models = []
    with st.container(key="progress"):
        for slot in filled_slots():
            try:
                models.append(_fit_model(slot, data, rows))
            except ValueError as error:
                show_text(sentences(rich("**{model}** is left out.", model=slot.name), str(error)), "problem")
    note_set_ups([compared.page_choices for compared in models])
    return models


def _fit_model(slot: Slot, data: LoadedTable, rows: TrainTestRows) -> ComparedModel:
    schema, page, choices = rows.training.schema, slot.model.page, slot.own_choices()
    asked = slot.set_up(data)
    set_up = within_quota(asked, rows)
    if page and (allowed := vars(set_up)["n_estimators"]) != vars(asked)["n_estimators"]:
        limit = tr(
            "The table is large, so {model} stops after {count}. A lower maximum depth allows more.",
            model=slot.name,
            count=page.count(allowed),
        )
        show_text(limit, "aside")
        choices[page.named("n_estimators")] = str(allowed)
    if page:
        # Left to itself, that page would hold out test rows and so learn another model.
        choices[TEST_PERCENT.name] = "0"
    with show_progress(tr("Training {model}", model=slot.name)) as progress:
        result = load_fit(set_up, rows, progress)
        if slot.is_by_hand:
            choices[hand_built.SHOWN.name] = "yes"
            _note_unfit_choices(slot, result)
    # An ensemble has its own random test split, so the tree can keep the one that it has.
    keeps_split = rows.test is not None or page is not None
    return ComparedModel(
        slot, result, slot.remarks(set_up, schema), PageChoices(slot.model, choices, keeps_split)
    )


def _note_unfit_choices(slot: Slot, result: FitResult) -> None:
    learned = result.fitted.learned
    assert learned is not None
    unfit = shared(
        digest("unfit", result.key), lambda: skipped_moves_note(build(learned.table, learned.settings))
    )
    if unfit.text:
        show_text(joined([strong(slot.name), unfit], "\n"), "notice")


def open_button(compared: ComparedModel, place: str) -> None:
    slot = compared.slot
    st.button(
        tr(
            "Open {model} on the {page} page",
            model=slot.letter,
            page=slot.model.page.title if slot.model.page else PAGES[HOME],
        ),
        key=f"widget.open.{place}.{slot.letter}",
        icon=":material/arrow_forward:",
        help=tr("The Predict page will then use this model too."),
        on_click=compared.page_choices.open_own_page,
    )


def columns_for(count: int) -> list[DeltaGenerator]:
    """Make columns, two to a row, which keeps a tree or a chart wide enough to read."""
    return [column for _ in range(0, count, 2) for column in st.columns(2)][:count]
