"""Compare: two to four set-ups on one table, as trees, scores and regions."""

from functools import partial

import streamlit as st

from treetutor.text.messages import tr
from treetutor_app.views.compare.models import fit_models
from treetutor_app.views.compare.regions import regions_view
from treetutor_app.views.compare.scores import scores_view
from treetutor_app.views.compare.sidebar import (
    add_default_set_ups,
    fold_settings,
    rows_or_stop,
    set_up_settings,
)
from treetutor_app.views.compare.trees import trees_view
from treetutor_app.widgets.player.playing import Tab, tabs
from treetutor_app.widgets.saving import work_file_button
from treetutor_app.widgets.sidebar.choices import chosen_data

data = chosen_data()
add_default_set_ups(data)
rows = rows_or_stop(data)
with st.sidebar:
    set_up_settings(data)
    fold_settings(data, rows)
models = fit_models(data, rows)
tabs(
    "compare_tab",
    {
        "trees": Tab(tr("Trees"), partial(trees_view, models)),
        "scores": Tab(tr("Cross-validation"), partial(scores_view, models, rows)),
        "regions": Tab(tr("Decision regions"), partial(regions_view, models, rows)),
        "save": Tab(tr("Save"), partial(work_file_button, data.source)),
    },
)
