"""What the browser does on every page: keep the tab's uploads over a reload, and let fingers work charts."""

from pathlib import Path

import streamlit as st

from treetutor_app.state import sources, tab_memory

_TOUCH = (Path(__file__).parents[1] / "static" / "touch.js").read_text(encoding="utf-8")


def page_scripts() -> None:
    if not st.context.url:  # no browser, so nothing would answer
        return
    tab_memory.keep_over_reloads(is_needed=sources.DATA.get() == sources.UPLOAD)
    st.components.v2.component("touch", js=_TOUCH)(key="touch-script")
