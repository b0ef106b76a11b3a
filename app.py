"""The entry point for `streamlit run app.py`."""

import streamlit as st

from treetutor_app.lifespan import lifespan
from treetutor_app.shell import main
from treetutor_app.streamlit_insides import forbid_address_lookups

forbid_address_lookups()
app = st.App(main, lifespan=lifespan)
