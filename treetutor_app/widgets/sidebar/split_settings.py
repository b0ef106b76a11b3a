"""The sidebar's choices about which rows are for training, validation and testing, and their weights."""

from typing import Any

import streamlit as st

from treetutor.growing.settings import Settings
from treetutor.pruning.roles import roles_from_labels
from treetutor.pruning.settings import Pruning
from treetutor.text.messages import named, tr
from treetutor_app.state.link import Param
from treetutor_app.state.settings import (
    ALL_ROWS,
    BY_COLUMN,
    RANDOM_SPLIT,
    SPLIT,
    TEST_PERCENT,
    VALIDATION_PERCENT,
)
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import (
    bounds,
    in_scikit_learn,
    param_args,
    pick,
    setting_input,
    show_text,
    value_args,
)

CROSS_VALIDATING = ("cost_complexity", "depth")
_MOST_ROLE_LABELS = 12
_FEWEST_ROWS_TO_SPLIT = 40


def is_too_small_to_split(data: LoadedTable) -> bool:
    return data.encoded.n_rows < _FEWEST_ROWS_TO_SPLIT


def split_phrases(data: LoadedTable, pruning: Pruning) -> list[str]:
    if data.role_column is not None:
        return [tr("split from a column")]
    if SPLIT.get() == RANDOM_SPLIT and TEST_PERCENT.get():
        return [tr("{percent}% test rows", percent=TEST_PERCENT.get())]
    has_validation = pruning.needs_validation_rows or (
        SPLIT.get() == RANDOM_SPLIT and VALIDATION_PERCENT.get()
    )
    return [tr("validation rows")] if has_validation else []


def split_settings(data: LoadedTable, chosen: Settings, pruning: Pruning) -> None:
    split_help = tr(
        "The tree grows on training rows. Validation rows guide pruning. Test rows only score the result."
    )
    options = {ALL_ROWS: tr("None", context="test split"), RANDOM_SPLIT: tr("Random rows")}
    split = _pick_split(data, options, in_scikit_learn(split_help, "train_test_split"))
    holds_out = split != ALL_ROWS or pruning.needs_validation_rows
    if split == RANDOM_SPLIT:
        for label, param in ((tr("Validation rows"), VALIDATION_PERCENT), (tr("Test rows"), TEST_PERCENT)):
            st.slider(label, format="%d%%", **bounds(param), **param_args(param))
    elif split == ALL_ROWS and holds_out:
        show_text(tr("This pruning needs validation rows, so a third of the rows are kept for it."), "aside")
    if holds_out or pruning.method_for(chosen, data.schema) in CROSS_VALIDATING:
        seed_help = tr("The same seed gives the same test split and the same folds.")
        setting_input(tr("Random seed"), "seed", in_scikit_learn(seed_help, "random_state"))


def split_column_setting(data: LoadedTable, otherwise: str) -> None:
    """Offer any columns that mark the test rows, on a page without validation rows."""
    if role_columns(data):
        help = tr("Rows that the column does not mark as training rows are test rows.")
        _pick_split(data, {ALL_ROWS: otherwise}, help)


def _pick_split(data: LoadedTable, options: dict[str, str], help: str) -> str:
    options = options | {
        split: tr("From the column {column}", column=named(name))
        for split, name in role_columns(data).items()
    }
    split = SPLIT.get() if SPLIT.get() in options else ALL_ROWS
    pick(tr("Test split"), SPLIT, options, split, help)
    return split


def balance_toggle(weight: Param[Any], help: str) -> None:
    arguments = value_args(weight.name, bool(weight.get()), lambda on: weight.set("balanced" if on else None))
    st.toggle(tr("Balance the classes"), help=help, **arguments)


def role_columns(data: LoadedTable) -> dict[str, str]:
    """Name the columns whose values say train, validation or test, by the split that chooses each."""
    names, table = {}, data.table.original
    for column in table.columns:
        if 1 < len(column.labels) <= _MOST_ROLE_LABELS and column.name != table.target:
            try:
                roles_from_labels(column.labels)
            except ValueError:
                continue
            names[BY_COLUMN + column.name] = data.translation.column(column.name)
    return names
