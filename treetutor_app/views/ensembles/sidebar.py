"""The sidebar of an ensemble page, and the ensemble that its choices lead to."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treetutor.ensembles.ensemble import EnsembleT
from treetutor.explain.growing.terms import IMPURITY_TITLES
from treetutor.text.messages import Message, sentences, tr
from treetutor_app.state.carry_over import note_model
from treetutor_app.state.ensemble_settings import TEST_PERCENT, EnsemblePage
from treetutor_app.state.ensembles import EnsembleStudy, load_ensemble, test_percent
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.ensembles.tabs import chosen_regions
from treetutor_app.widgets.controls import (
    bounds,
    in_scikit_learn,
    pick,
    setting_input,
    show_progress,
    show_text,
    stop_for_settings,
    value_args,
)
from treetutor_app.widgets.expanders import expander
from treetutor_app.widgets.sidebar.choices import chosen_data
from treetutor_app.widgets.sidebar.split_settings import split_column_setting
from treetutor_app.widgets.tabs.regions import axis_pickers

# Shows something for as long as the visitor waits.
Meanwhile = Callable[[LoadedTable], AbstractContextManager[object]]
_NOT_IN_SCIKIT_LEARN = ("method", "half", "voting", "start", "leaf_median")
_IN_XGBOOST = {
    name: name
    for name in ("reg_lambda", "reg_alpha", "gamma", "min_child_weight", "colsample_bytree", "tree_method")
} | {"max_leaf_nodes": "max_leaves"}


def chosen_ensemble(
    page: EnsemblePage[EnsembleT],
    main_settings: Callable[[LoadedTable], None],
    more_settings: Callable[[LoadedTable], None],
    prepare: Callable[[EnsembleStudy[EnsembleT]], object] = chosen_regions,
    meanwhile: Meanwhile = nullcontext,
) -> EnsembleStudy[EnsembleT]:
    """Draw the sidebar, with the algorithm's own settings, and fit the ensemble that it describes."""
    data = chosen_data()
    with st.sidebar:
        above_settings = st.empty()
        main_settings(data)
        with expander(tr("More settings"), "ensemble") as is_open:
            if is_open:
                _test_split(data)
                more_settings(data)
            below_settings = st.container()
    study = fitted_study(page, data, above_settings, prepare, meanwhile)
    if is_open and len(data.schema.names) > 2:
        with below_settings:
            axis_pickers(study.schema, chosen_regions(study).axes)
    return study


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
            with show_progress(tr("Growing the trees")) as progress, meanwhile(data):
                study = load_ensemble(page, data, progress)
                prepare(study)
        except ValueError as error:
            stop_for_settings(error)
    allowed = study.ensemble.settings.n_estimators or 0
    if allowed != page.settings(data.schema).n_estimators:
        limit = tr(
            "On a table this large, the app stops after {size}. Smaller trees allow more.",
            size=page.count(allowed),
        )
        with limit_place:
            show_text(limit, "notice")
    return study


def _test_split(data: LoadedTable) -> None:
    split_column_setting(data, tr("Random rows"))
    if data.role_column is None:
        help, percent = (
            tr("No tree learns from the test rows. They only score the result."),
            test_percent(data),
        )
        arguments = bounds(TEST_PERCENT) | value_args(TEST_PERCENT.name, percent, TEST_PERCENT.set)
        st.slider(tr("Test rows"), format="%d%%", help=in_scikit_learn(help, "test_size"), **arguments)
        if percent:
            setting_input(tr("Seed of the test split"), "seed", tr("The same seed gives the same test rows."))


def _help(help: str, name: str) -> str:
    if name in _IN_XGBOOST:
        return sentences(help, tr("In XGBoost: `{name}`.", name=_IN_XGBOOST[name])).text
    return help if name in _NOT_IN_SCIKIT_LEARN else in_scikit_learn(help, name)


def field_number(
    page: EnsemblePage, name: str, label: str | Message, help: str, when_empty: str | int = "", **options: Any
) -> None:
    """Draw a number input for a setting. With `when_empty`, a text or the default, it can be cleared."""
    param, chosen = page.param(name), page.chosen(name)
    options = (
        bounds(param) | options | ({"value": None, "placeholder": str(when_empty)} if when_empty else {})
    )
    usual = when_empty if isinstance(when_empty, int) else None
    shown = usual if chosen is None else min(chosen, options["max_value"])
    st.number_input(str(label), help=_help(help, name), **options, **value_args(param.name, shown, param.set))


def field_pick(
    page: EnsemblePage, name: str, label: str, options: Mapping[Any, str | Message], help: str
) -> None:
    """Draw a select box for a setting. It shows the first option until one of them is chosen."""
    chosen = page.chosen(name)
    pick(
        label,
        page.param(name),
        options,
        chosen if chosen in options else next(iter(options)),
        _help(help, name),
    )


def field_switch(page: EnsemblePage, name: str, label: str, help: str) -> None:
    param = page.param(name)
    st.toggle(label, help=_help(help, name), **value_args(param.name, bool(page.chosen(name)), param.set))


def depth_setting(page: EnsemblePage, when_empty: str | int = "") -> None:
    help = tr("The most splits between the root and a leaf. A tree of depth 1 is called a stump.")
    field_number(page, "max_depth", tr("Maximum depth"), help, when_empty)


def leaf_size_setting(page: EnsemblePage) -> None:
    help = tr("A split is not tried if a branch would get fewer distinct rows than this.")
    field_number(page, "min_samples_leaf", tr("Minimum rows in a leaf"), help)


def seed_setting(page: EnsemblePage) -> None:
    field_number(page, "random_state", tr("Random seed"), tr("The same seed gives the same random choices."))


def impurity_setting(page: EnsemblePage, help: str) -> None:
    options = {name: IMPURITY_TITLES[name] for name in ("gini", "entropy", "error")}
    field_pick(page, "criterion", tr("Impurity"), options, help)
