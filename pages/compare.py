"""Compare: two to four set-ups on one table, as trees, scores and regions."""

from functools import partial

import streamlit as st

from treetutor_app.views.compare.entrants import chosen_contenders
from treetutor_app.views.compare.regions import regions_view
from treetutor_app.views.compare.scores import scores_view
from treetutor_app.views.compare.sidebar import chosen_rows, fold_settings, open_on_set_ups, set_up_settings
from treetutor_app.views.compare.trees import trees_view
from treetutor_app.widgets.player.playing import tabs
from treetutor_app.widgets.saving import work_file_button
from treetutor_app.widgets.sidebar.choices import chosen_data

data = chosen_data()
open_on_set_ups(data)
rows = chosen_rows(data)
with st.sidebar:
    set_up_settings(data)
    fold_settings(data, rows)
contenders = chosen_contenders(data, rows)
tabs(
    "compare_tab",
    {
        "Trees": partial(trees_view, contenders),
        "Scores on held-out rows": partial(scores_view, contenders, rows),
        "Regions": partial(regions_view, contenders, rows),
        "Save": partial(work_file_button, data.source),
    },
)
