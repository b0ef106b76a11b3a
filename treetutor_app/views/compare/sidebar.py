"""Choosing the set-ups, and the folds that they are scored on."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from treetutor.data.schema import Schema
from treetutor.explain.pruning.decision import METHOD_NAMES
from treetutor.teaching.comparison.set_ups import TreeSetUp
from treetutor.text.messages import Message, tr
from treetutor_app.sitemap import HOME, PAGES
from treetutor_app.state import hand_built, large_table_defaults, link
from treetutor_app.state.carry_over import TAKES_EXAMPLE
from treetutor_app.state.ensembles import TrainTestRows
from treetutor_app.state.set_ups import BY_HAND, MODELS, SLOTS, Slot, filled_slots
from treetutor_app.state.setting_phrases import CRITERIA
from treetutor_app.state.settings import EDITED_TREE, RANDOM_SPLIT, SPLIT
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.compare.study import FOLDS, SEED, compared_rows, n_folds
from treetutor_app.widgets.controls import (
    bounds,
    in_scikit_learn,
    param_args,
    pick,
    select,
    show_text,
    value_args,
)
from treetutor_app.widgets.expanders import expander
from treetutor_app.widgets.sidebar.split_settings import balance_toggle, split_column_setting

_NONE = "none"
_LEARNED_AGAIN = Message(
    "This page does not use the random test split or any pruning by hand, so a model here can differ from "
    "the same model on its own page."
)
_FOR_NUMBERS = {"compare_a": "cart", "compare_a_max_depth": "3"}
# The tree that Grow starts on, a rival for it, and a sign of what an ensemble would add.
_FOR_LARGE = {"compare_a": "cart", "compare_c": "gradient"} | {
    f"compare_a_{name}": text for name, text in large_table_defaults.TREE.items() if name != "algorithm"
}
_RIVAL_FOR_CLASSES, _RIVAL_FOR_NUMBERS = {"compare_b": "c50"}, {"compare_b_max_depth": "3"}


def add_default_set_ups(data: LoadedTable) -> None:
    """Fill the slots that the link leaves open with set-ups that suit the table."""
    is_regression = data.schema.is_regression
    taken = tuple(slot.param.name for slot in SLOTS if slot.is_in_link)
    suited = _FOR_NUMBERS if is_regression else {}
    # A link that names any set-up means the usual ones in the other places, unless it was carried over.
    if large_table_defaults.is_in_link() and not (taken and TAKES_EXAMPLE.get()):
        suited = _FOR_LARGE | (_RIVAL_FOR_NUMBERS if is_regression else _RIVAL_FOR_CLASSES)
    link.add_page_defaults({name: text for name, text in suited.items() if not name.startswith(taken)})


def rows_or_stop(data: LoadedTable) -> TrainTestRows:
    """Return the rows to compare on, or stop the page if the column of roles is not valid."""
    try:
        return compared_rows(data)
    except ValueError as error:
        show_text(str(error), "problem")
        st.button(tr("Train on all rows"), on_click=SPLIT.clear)
    link.publish()
    st.stop()


def set_up_settings(data: LoadedTable) -> None:
    """Show the controls of each set-up in use, and one empty slot if there is one."""
    has_built = bool(hand_built.moves_on(data))
    first_empty = next((slot for slot in SLOTS if not slot.param.get()), None)
    for slot in SLOTS:
        chosen = slot.param.get()
        if chosen or slot is first_empty:
            titles = {
                name: model.title
                for name, model in MODELS.items()
                if name != BY_HAND or has_built or slot.is_by_hand
            }
            removable = {} if slot.first_model else {_NONE: tr("None") if chosen else tr("Add a model…")}
            label = tr("Model {letter}", letter=slot.letter)
            select(label, slot.param.name, removable | titles, chosen or _NONE, slot.choose)
        if chosen:
            _settings_of(slot, data)
    if has_built and first_empty and not any(slot.is_by_hand for slot in SLOTS):
        st.button(tr("Add my tree"), width="stretch", on_click=first_empty.choose, args=(BY_HAND,))
    holds_out = SPLIT.get() == RANDOM_SPLIT or any(slot.model.page for slot in filled_slots())
    if EDITED_TREE.get() or (holds_out and data.role_column is None):
        show_text(str(_LEARNED_AGAIN), "aside")


def _settings_of(slot: Slot, data: LoadedTable) -> None:
    try:
        set_up = slot.set_up(data)
    except ValueError:
        return
    page, schema = slot.model.page, data.schema
    with expander(tr("Settings of {model}", model=slot.letter), f"compare.{slot.letter}") as is_open:
        if not is_open:
            return
        if isinstance(set_up, TreeSetUp):
            _tree_settings(slot, set_up, schema)
        elif page:
            used = vars(set_up)
            _number(slot, "n_estimators", str(page.count_label), used)
            if "learning_rate" in used:
                _number(slot, "learning_rate", tr("Learning rate"), used, step=0.05, format="%g")
            elif used["method"] != "bagging" and len(schema.attributes) > 1:
                _number(slot, "max_features", tr("Attributes per split"), used)
            _number(slot, "max_depth", tr("Maximum depth"), used)
            if "reg_lambda" in used:
                _number(slot, "reg_lambda", tr("L2 regularisation λ"), used, step=1.0, format="%g")
                _number(slot, "gamma", tr("Minimum gain γ"), used, step=1.0, format="%g")
            else:
                _number(slot, "min_samples_leaf", tr("Minimum rows in a leaf"), used)
        st.button(
            tr("Copy from {page}", page=page.title if page else PAGES[HOME]),
            key=f"widget.copy.{slot.letter}",
            help=tr("Copy all the settings from that page, which has more settings than this one."),
            width="stretch",
            on_click=slot.copy_from_own_page,
        )


def _tree_settings(slot: Slot, set_up: TreeSetUp, schema: Schema) -> None:
    growing = set_up.settings.resolved(schema)
    used = vars(growing) | vars(set_up.pruning)
    if schema.classes and growing.preset.takes_conventions:
        pick(tr("Impurity"), slot.field("criterion"), CRITERIA, growing.criterion)
    methods = {name: text for name, text in METHOD_NAMES.items() if schema.classes or name != "pessimistic"}
    method = set_up.pruning.method_for(growing, schema)
    pick(tr("Pruning"), slot.field("method"), methods, method, tr("Pruning is repeated for each fold."))
    if method == "pessimistic":
        _number(slot, "confidence", tr("Confidence factor"), used, step=0.05, format="%g")
    _number(slot, "max_depth", tr("Maximum depth"), used)
    _number(slot, "min_samples_leaf", tr("Minimum rows in a leaf"), used)
    if growing.preset.has_c50_steps and not growing.rules:
        _number(slot, "trials", tr("Number of rounds"), used)
    if schema.classes:
        balance_toggle(slot.field("class_weight"), tr("Each class gets the same total weight in training."))


def _number(slot: Slot, name: str, label: str, used: Mapping[str, Any], **options: Any) -> None:
    """Show a number field with the value in use. Emptied, it goes back to the model's default."""
    param = slot.field(name)
    arguments = value_args(
        param.name, used[name], lambda new: param.clear() if new is None else param.set(new)
    )
    help = None if name in ("confidence", "trials") else tr("In scikit-learn: `{name}`.", name=name)
    if name in ("reg_lambda", "gamma"):
        help = tr("In XGBoost: `{name}`.", name=name)
    st.number_input(
        label, value=None, help=help, placeholder=tr("no limit"), **bounds(param), **options, **arguments
    )


def fold_settings(data: LoadedTable, rows: TrainTestRows) -> None:
    with expander(
        tr("Cross-validation: {n} folds", n=min(n_folds(rows), rows.n_training)), "compare.folds"
    ) as is_open:
        if not is_open:
            return
        folds_help = in_scikit_learn(
            tr("Each fold is predicted by a model that was trained on the other folds."), "cv"
        )
        st.number_input(
            tr("Number of folds"),
            help=folds_help,
            **bounds(FOLDS),
            **value_args(FOLDS.name, n_folds(rows), FOLDS.set),
        )
        st.number_input(tr("Random seed"), **bounds(SEED), **param_args(SEED))
        split_column_setting(data, tr("None", context="test split"))
