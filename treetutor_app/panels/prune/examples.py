"""What the Prune page opens on, and the books' examples."""

import streamlit as st

from treetutor_app import link, settings, sources
from treetutor_app.panels.folds import fold
from treetutor_app.panels.pruning_settings import is_too_small_to_split, role_columns
from treetutor_app.panels.sidebar import chosen_data
from treetutor_app.panels.widgets import words
from treetutor_app.study import Data, load_data

_NOISY_TABLE = {"data": "moons", "rows": "120", "noise": "0.35", "data_seed": "107", "algorithm": "cart"}
_ZHOU = {"data": "watermelon-holdout", "split": "column:split", "convention": "zhou", "tie_order": "脐部"}
EXAMPLES = {
    "Zhou: post-pruning": _ZHOU | {"pruning": "reduced_error"},
    "Zhou: pre-pruning": _ZHOU | {"pruning": "none", "early_stopping": "yes"},
}


def opening_data() -> Data:
    """The visitor's table or a noisy one. A split and a method are suggested where none is chosen."""
    example = {} if link.is_chosen(sources.DATA.name) else _NOISY_TABLE
    link.open_on(example)
    data = chosen_data()
    example = example | {settings.SPLIT.name: suggested_split(data)}
    link.open_on(example)

    schema, pruning = data.schema, settings.pruning_settings(data.schema)
    if pruning.method_for(settings.growing_settings(schema), schema) == "none" and not pruning.early_stopping:
        without_split = "cost_complexity" if schema.is_regression else "pessimistic"
        method = without_split if settings.SPLIT.get() == settings.ALL_ROWS else "reduced_error"
        link.open_on(example | {settings.PRUNING["method"].name: method})
    return load_data(data.source)


def suggested_split(data: Data) -> str:
    if columns := role_columns(data):
        return settings.BY_COLUMN + columns[0]
    return settings.ALL_ROWS if is_too_small_to_split(data) else settings.RANDOM_SPLIT


def textbook_examples() -> None:
    with st.sidebar, fold("Textbook examples", "examples") as is_open:
        if not is_open:
            return
        for title, choices in EXAMPLES.items():
            st.button(title, width="stretch", on_click=link.restore, args=(choices, None))
        words("These replace your settings. Exercises with bare counts are in the Calculator tab.", "aside")
