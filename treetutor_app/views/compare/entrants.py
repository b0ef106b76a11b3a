"""Fitting each set-up that was chosen, and the way to its own page."""

from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treetutor.explain.growing.by_hand import passed_over
from treetutor.growing.by_hand.partial_tree import build
from treetutor.text.markup import say, strong
from treetutor.text.numbers import counted
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import hand_built
from treetutor_app.state.carry_over import note_set_ups
from treetutor_app.state.ensemble_settings import TEST_PERCENT
from treetutor_app.state.ensembles import Rows
from treetutor_app.state.set_ups import Opening, Slot, filled_slots
from treetutor_app.state.study import Data
from treetutor_app.views.compare.study import Entrant, load_entrant, within_means
from treetutor_app.widgets.controls import words, working_on


class Contender(NamedTuple):
    slot: Slot
    entrant: Entrant
    remarks: str
    opening: Opening


def chosen_contenders(data: Data, rows: Rows) -> list[Contender]:
    """Fit every set-up. One that cannot learn from this table says why, and the others go on."""
    contenders = []
    with st.container(key="progress"):
        for slot in filled_slots():
            try:
                contenders.append(_contender(slot, data, rows))
            except ValueError as error:
                words(say("{} is left out. {}", strong(slot.name), str(error)), "problem")
    note_set_ups([contender.opening for contender in contenders])
    return contenders


def _contender(slot: Slot, data: Data, rows: Rows) -> Contender:
    schema, page, choices = rows.training.schema, slot.model.page, slot.own_choices()
    asked = slot.set_up(data)
    set_up = within_means(asked, rows)
    if page and (allowed := vars(set_up)["n_estimators"]) != vars(asked)["n_estimators"]:
        limit = f"On a table this large, {slot.name} stops after {counted(allowed, page.unit)}."
        words(f"{limit} Shallower trees allow more.", "aside")
        choices[page.named("n_estimators")] = str(allowed)
    if page:
        # Left to itself, that page would hold out test rows and so learn another model.
        choices[TEST_PERCENT.name] = "0"
    with working_on(f"Learning {slot.name}") as progress:
        entrant = load_entrant(set_up, rows, progress)
        if slot.is_by_hand:
            choices[hand_built.SHOWN.name] = "yes"
            _note_unfit_choices(slot, entrant)
    return Contender(
        slot, entrant, slot.remarks(set_up, schema), Opening(slot.model, choices, rows.test is not None)
    )


def _note_unfit_choices(slot: Slot, entrant: Entrant) -> None:
    learned = entrant.fitted.learned
    assert learned is not None
    unfit = shared(digest("unfit", entrant.key), lambda: passed_over(build(learned.table, learned.settings)))
    if unfit.text:
        words(say("{}. {}", strong(slot.name), unfit), "notice")


def open_button(contender: Contender, place: str) -> None:
    slot = contender.slot
    st.button(
        f"Open {slot.letter} on {slot.model.page.title if slot.model.page else 'Grow'}",
        key=f"widget.open.{place}.{slot.letter}",
        icon=":material/arrow_forward:",
        help="Predict will use it too.",
        on_click=contender.opening.open_own_page,
    )


def places_for(count: int) -> list[DeltaGenerator]:
    """Make columns, two to a row, which keeps a tree or a chart wide enough to read."""
    return [column for _ in range(0, count, 2) for column in st.columns(2)][:count]
