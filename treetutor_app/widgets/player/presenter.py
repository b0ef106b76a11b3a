"""The part of every page that hears a clicker, fills the screen, and says where a lecture is."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from treetutor.player.browser_files import browser_source
from treetutor.text.markup import Written

# The click itself must ask for the full screen, so it cannot wait for Python.
_OUTLINE = """export default ({ parentElement, data }) => {
  const panel = parentElement.querySelector(".panel");
  panel.innerHTML = data;
  panel.onclick = ({ target }) => target.dataset.link && window.presenter.start(target.dataset.link);
}"""


class Bar(NamedTuple):
    """`link` is the open link of the lecture, or 0. By `n_obeyed` the browser knows that it was heard.

    While it `is_same_view` with other values, what lies further down has been seen, and Next passes it by.
    """

    page: str
    link: int
    title: str
    opens_on_chart: bool
    has_scenes: bool
    is_same_view: bool
    n_obeyed: int


def mount_presenter(bar: Bar, on_order: Callable[[str], None]) -> None:
    def hear() -> None:
        if type(order := st.session_state["presenter"].get("order")) is str:
            on_order(order)

    presenter = st.components.v2.component(
        "presenter",
        html=browser_source("presenter.html"),
        css=browser_source("presenter.css"),
        js=browser_source("keys.js", "presenter.js"),
    )
    presenter(key="presenter", data=bar._asdict(), on_order_change=hear)


def show_outline(outline: Written) -> None:
    """A click on a button with a `data-link` starts the lecture there."""
    html = '<div class="player alone"><div class="panel"></div></div>'
    component = st.components.v2.component(
        "outline", html=html, css=browser_source("player.css"), js=_OUTLINE
    )
    component(key="outline", data=outline.html)
