"""The component on every page that listens for a clicker, fills the screen, and shows a lecture's place."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from treetutor.player.browser_files import browser_html, browser_source
from treetutor.text.markup import RichText
from treetutor_app.widgets.player.component import name_in_language, show_working

# The click itself must ask for the full screen, so it cannot wait for Python.
_OUTLINE = """export default ({ parentElement, data }) => {
  const panel = parentElement.querySelector(".panel");
  panel.innerHTML = data;
  panel.onclick = ({ target }) => target.dataset.link && window.presenter.start(target.dataset.link);
}"""


class PresenterBar(NamedTuple):
    """What the presenter shows. `link` is the number of the lecture's open link, or 0.

    `n_obeyed` acknowledges the browser's commands. While it `is_same_view` with other values, what lies
    further down has been seen, and Next passes it by.
    """

    page: str
    link: int
    title: str
    opens_on_chart: bool
    has_scenes: bool
    is_same_view: bool
    n_obeyed: int


def mount_presenter(bar: PresenterBar, on_command: Callable[[str], None]) -> None:
    def on_report() -> None:
        if type(command := st.session_state["presenter"].get("order")) is str:
            on_command(command)

    presenter = st.components.v2.component(
        name_in_language("presenter"),
        html=browser_html("presenter.html"),
        css=browser_source("presenter.css"),
        js=browser_source("keys.js", "presenter.js"),
    )
    presenter(key="presenter", data=bar._asdict(), on_order_change=on_report)


def show_outline(outline: RichText) -> None:
    """Show a lecture's outline. A click on a button with a `data-link` starts the lecture there."""
    show_working(outline, "outline", name="outline", script=_OUTLINE)
