"""Data: see how the table was read, overrule the reader, and edit it with its tree in view."""

import streamlit as st

from treetutor_app.views.data import page
from treetutor_app.widgets.sidebar.choices import chosen_data, chosen_study

data = chosen_data()
left, right = st.columns([7, 5], gap="small")
with left, st.container(gap="xsmall"):
    page.table_heading(data)
    page.table_notes(data)
    page.table_tabs(data)
    page.table_credit(data)
with right, st.container(gap="xsmall"):
    page.target_view(data)
    tree_place = st.container(gap="xsmall")
    page.balance_view(data)
# Last, so that the table can be put right while a tree is growing, or when none can be grown.
with tree_place:
    page.tree_view(chosen_study(data))
