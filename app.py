"""The entry point for `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from treetutor_app.server.first_paint import PAGE_ROUTES
from treetutor_app.server.lifespan import lifespan
from treetutor_app.server.scripts import CompressedScripts
from treetutor_app.server.streamlit_insides import forbid_address_lookups
from treetutor_app.shell import HOME_BY_NAME, main

forbid_address_lookups()
app = st.App(
    main, lifespan=lifespan, routes=[HOME_BY_NAME, *PAGE_ROUTES], middleware=[Middleware(CompressedScripts)]
)
