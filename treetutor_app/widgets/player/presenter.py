"""The component on every page that listens for a clicker, fills the screen, and shows a lecture's place."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from treetutor.player.browser_files import browser_html, browser_source
from treetutor.text.markup import RichText
from treetutor_app.widgets.player.component import name_in_language, show_working

# The click itself must ask for the full screen, so it cannot wait for Python.
_OUTLINE = """export default ({ parentElement, data, setTriggerValue }) => {
  const panel = parentElement.querySelector(".panel");
  const find = (selector) => panel.querySelector(selector);
  const verb = parentElement.activeElement?.dataset.order?.split(" ")[0];
  const scrolled = find(".outline")?.scrollTop;
  panel.innerHTML = data;
  find(".outline").scrollTop = scrolled;
  // The focus goes with the step, so that Enter moves it further.
  if (verb) find(`.winner [data-order^="${verb}"]`).focus();
  panel.onclick = ({ target: { dataset } }) => {
    if (dataset.link) window.presenter.start(dataset.link);
    if (dataset.order) setTriggerValue("order", dataset.order);
  };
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
    presenter = st.components.v2.component(
        name_in_language("presenter"),
        html=browser_html("hosts/presenter.html"),
        css=browser_source("hosts/presenter.css"),
        js=browser_source("hosts/keys.js", "hosts/presenter.js"),
    )
    presenter(key="presenter", data=bar._asdict(), on_order_change=partial(_forward, "presenter", on_command))


def show_outline(outline: RichText, on_command: Callable[[str], None]) -> None:
    """Show a lecture's outline. A button's `data-link` starts the lecture there, and `data-order` is sent."""
    show_working(
        outline, "outline", "outline", _OUTLINE, on_order_change=partial(_forward, "outline", on_command)
    )


def _forward(key: str, on_command: Callable[[str], None]) -> None:
    if type(command := st.session_state[key].get("order")) is str:
        on_command(command)
