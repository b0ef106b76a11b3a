"""The sidebar of an ensemble page, and the ensemble that its choices lead to."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treetutor.ensembles.ensemble import EnsembleT
from treetutor.text.numbers import counted
from treetutor_app.state.carry_over import note_model
from treetutor_app.state.ensemble_settings import TEST_PERCENT, EnsemblePage
from treetutor_app.state.ensembles import EnsembleStudy, load_ensemble, test_percent
from treetutor_app.state.settings import ALL_ROWS, BY_COLUMN, SPLIT
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.ensembles.tabs import chosen_regions
from treetutor_app.widgets.controls import (
    bounds,
    number,
    pick,
    show_progress,
    show_text,
    stop_for_settings,
    value_args,
)
from treetutor_app.widgets.expanders import expander
from treetutor_app.widgets.sidebar.choices import chosen_data
from treetutor_app.widgets.sidebar.split_settings import role_columns

# Shows something for as long as the visitor waits.
Meanwhile = Callable[[LoadedTable], AbstractContextManager[object]]


def chosen_ensemble(
    page: EnsemblePage[EnsembleT],
    own_settings: Callable[[LoadedTable], None],
    prepare: Callable[[EnsembleStudy[EnsembleT]], object] = chosen_regions,
    meanwhile: Meanwhile = nullcontext,
) -> EnsembleStudy[EnsembleT]:
    """Draw the sidebar, with the method's `own_settings`, and fit the ensemble that it describes."""
    data = chosen_data()
    with st.sidebar:
        above_settings = st.empty()
        own_settings(data)
        row_settings(data)
    return fitted_study(page, data, above_settings, prepare, meanwhile)


def fitted_study(
    page: EnsemblePage[EnsembleT],
    data: LoadedTable,
    limit_place: DeltaGenerator,
    prepare: Callable[[EnsembleStudy[EnsembleT]], object] = lambda _: None,
    meanwhile: Meanwhile = nullcontext,
) -> EnsembleStudy[EnsembleT]:
    """Fit and `prepare` the ensemble under a progress bar, or stop the page with a message."""
    note_model(page)
    with st.container(key="progress"):
        try:
            with show_progress("Growing the trees") as progress, meanwhile(data):
                study = load_ensemble(page, data, progress)
                prepare(study)
        except ValueError as error:
            stop_for_settings(error)
    allowed = study.ensemble.settings.n_estimators or 0
    if allowed != page.settings(data.schema).n_estimators:
        limit = f"On a table this large the app stops after {counted(allowed, page.unit)}."
        with limit_place:
            show_text(f"{limit} Smaller trees allow more.", "notice")
    return study


def row_settings(data: LoadedTable) -> None:
    percent, columns = test_percent(data), role_columns(data)
    holds_out = percent or data.role_column is not None
    with expander(f"Rows: {'some held out' if holds_out else 'all train'}", "ensemble_rows") as is_open:
        if not is_open:
            return
        if columns:
            options = {ALL_ROWS: "At random"} | {BY_COLUMN + name: f"As in column {name}" for name in columns}
            split = SPLIT.get() if SPLIT.get() in options else ALL_ROWS
            pick("Hold out", SPLIT, options, split, "Rows that the column does not mark train are test rows.")
        if data.role_column is None:
            st.slider(
                "Test rows",
                format="%d%%",
                help="No tree learns from these rows. They are only ever scored.",
                **bounds(TEST_PERCENT),
                **value_args(TEST_PERCENT.name, percent, TEST_PERCENT.set),
            )
            if percent:
                number("Seed of the split", "seed", "The same seed holds out the same rows.")


def field_number(
    page: EnsemblePage, name: str, label: str, help: str, when_empty: str | int = "", **options: Any
) -> None:
    """Draw a number input for a setting. With `when_empty`, a text or the default, it can be cleared."""
    param = page.param(name)
    options = (
        bounds(param) | options | ({"value": None, "placeholder": str(when_empty)} if when_empty else {})
    )
    chosen = page.chosen(name)
    usual = when_empty if isinstance(when_empty, int) else None
    shown = usual if chosen is None else min(chosen, options["max_value"])
    st.number_input(label, help=help, **options, **value_args(param.name, shown, param.set))


def field_pick(page: EnsemblePage, name: str, label: str, options: Mapping[Any, Any], help: str) -> None:
    """Draw a select box for a setting. It shows the first option until one of them is chosen."""
    chosen = page.chosen(name)
    pick(label, page.param(name), options, chosen if chosen in options else next(iter(options)), help)


def field_switch(page: EnsemblePage, name: str, label: str, help: str) -> None:
    param = page.param(name)
    st.toggle(label, help=help, **value_args(param.name, bool(page.chosen(name)), param.set))
