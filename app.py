"""The entry point for `streamlit run app.py`."""

import streamlit as st

from treetutor_app.shell import main
from treetutor_app.warming import lifespan

app = st.App(main, lifespan=lifespan)
