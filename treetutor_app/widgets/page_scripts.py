"""What the browser does on every page: keep uploads over a reload, work charts by touch, show open tabs."""

import streamlit as st

from treetutor_app.locations import STATIC
from treetutor_app.state import sources, tab_memory

_TOUCH = "".join((STATIC / name).read_text("utf-8") for name in ("open_tab.js", "touch.js"))


def page_scripts() -> None:
    if not st.context.url:  # no browser, so nothing would answer
        return
    tab_memory.keep_over_reloads(is_needed=sources.DATA.get() == sources.UPLOAD)
    st.components.v2.component("touch", js=_TOUCH)(key="touch-script")
