"""What surrounds every page: the navigation, and keeping the address in step with the settings."""

from pathlib import Path

import streamlit as st

from treetutor_app import link
from treetutor_app.locations import page_script

# In one row, since Streamlit's menus do not show which page is open.
PAGES = {
    "data": "Data",
    "grow": "Grow",
    "prune": "Prune",
    "predict": "Predict",
    "forest": "Forest",
    "adaboost": "AdaBoost",
    "gradient-boosting": "Gradient boosting",
}
_HOME = "grow"
_STATIC = Path(__file__).parent / "static"


def main() -> None:
    st.set_page_config("TreeTutor", str(_STATIC / "icon.svg"), layout="wide", initial_sidebar_state=250)
    st.logo(str(_STATIC / "logo.svg"), size="large")
    st.html(_STATIC / "page.css")
    pages = {
        name: st.Page(page_script(name), title=title, url_path=name, default=name == _HOME)
        for name, title in PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    link.arrive(page.url_path or _HOME)
    if (wanted := link.take_redirect()) in pages and pages[wanted] != page:
        st.switch_page(pages[wanted])
    page.run()
    link.publish()
