"""What surrounds every page: the navigation, and keeping the address in step with the settings."""

from pathlib import Path

import streamlit as st

from treetutor_app import link
from treetutor_app.locations import ROOT

PAGES = {"grow": "Grow", "prune": "Prune", "predict": "Predict", "data": "Data"}
_HOME = "grow"
_STATIC = Path(__file__).parent / "static"


def main() -> None:
    st.set_page_config("TreeTutor", str(_STATIC / "icon.svg"), layout="wide", initial_sidebar_state=250)
    st.logo(str(_STATIC / "logo.svg"), size="large")
    st.html(_STATIC / "page.css")
    pages = {
        name: st.Page(ROOT / "pages" / f"{name}.py", title=title, url_path=name, default=name == _HOME)
        for name, title in PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    link.arrive(page.url_path or _HOME)
    if (wanted := link.take_redirect()) in pages and pages[wanted] != page:
        st.switch_page(pages[wanted])
    page.run()
    link.publish()
