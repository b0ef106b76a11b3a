"""The sidebar's last fold, which holds the settings that most visitors never change."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treetutor.growing.settings import Settings
from treetutor.pruning.settings import Pruning
from treetutor.text.messages import tr
from treetutor_app.state.setting_phrases import phrase, with_phrases
from treetutor_app.state.settings import GROWING
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import in_scikit_learn
from treetutor_app.widgets.expanders import expander
from treetutor_app.widgets.sidebar.c50_settings import c50_settings
from treetutor_app.widgets.sidebar.convention_settings import convention_phrases, convention_settings
from treetutor_app.widgets.sidebar.split_settings import balance_toggle, split_phrases, split_settings

_NAMED_IN_TITLE = ("class_weight", "subsets", "winnow", "costs", "tie_order")


def more_settings(data: LoadedTable, chosen: Settings, pruning: Pruning) -> DeltaGenerator | None:
    """Draw the fold. If it is open, return a place in it for the page's own settings."""
    schema = data.schema
    changed = split_phrases(data, pruning) + convention_phrases(schema, chosen, pruning)
    changed += [
        phrase(name, value)
        for name in _NAMED_IN_TITLE
        if (value := getattr(chosen, name)) != GROWING[name].default
    ]
    with expander(with_phrases(tr("More settings"), changed), "more") as is_open:
        if not is_open:
            return None
        split_settings(data, chosen, pruning)
        if schema.classes:
            balance_help = tr("The rows are weighted so that every class has the same total weight.")
            balance_toggle(GROWING["class_weight"], in_scikit_learn(balance_help, 'class_weight="balanced"'))
        if chosen.preset.has_c50_steps:
            c50_settings(schema, chosen)
        convention_settings(schema, chosen, pruning)
        return st.container()
