"""Data: see how the table was read, overrule the reader, and edit it with its tree in view."""

import streamlit as st

from treetutor_app.views.data import table_views
from treetutor_app.widgets.sidebar.choices import chosen_data, chosen_study

data = chosen_data()
left, right = st.columns([7, 5], gap="small")
with left, st.container(gap="xsmall"):
    table_views.table_heading(data)
    table_views.table_notes(data)
    table_views.table_tabs(data)
    table_views.table_credit(data)
with right, st.container(gap="xsmall"):
    table_views.target_view(data)
    tree_place = st.container(gap="xsmall")
    table_views.balance_view(data)
# Last, so that the table can be put right while a tree is growing, or when none can be grown.
with tree_place:
    table_views.tree_view(chosen_study(data))
