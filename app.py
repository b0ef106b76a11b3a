"""The entry point for `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware

from treetutor_app.server.lifespan import lifespan
from treetutor_app.server.receiving import ReceiveWithinBudget
from treetutor_app.server.streamlit_insides import forbid_address_lookups
from treetutor_app.shell import HOME_BY_NAME, main

# Streamlit leaves its own scripts uncompressed, and a class shares one wireless network. Each request is
# compressed afresh, so this uses the quickest level, and another thread for all but small files.
_GZIP = Middleware(GZipMiddleware, compresslevel=1, thread_minimum_size=32_000)

forbid_address_lookups()
app = st.App(
    main, lifespan=lifespan, routes=[HOME_BY_NAME], middleware=[_GZIP, Middleware(ReceiveWithinBudget)]
)
