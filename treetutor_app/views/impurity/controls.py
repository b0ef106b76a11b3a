"""What the Impurity page's tabs share: counts in a link, a choice of picture, and error messages."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from treetutor.teaching.impurity.input_parsing import LONGEST_TEXT, MOST_ROWS, Counts, read_counts
from treetutor.text.messages import sentences, tr
from treetutor_app.state.link import Param, one_of
from treetutor_app.widgets.controls import param_args, show_text, value_args
from treetutor_app.widgets.player.presenting import offer_views


def view_param(name: str, default: Any, parse: Callable[[str], Any] = str) -> Param[Any]:
    """A link parameter of this page, which changes no tree on another."""
    return Param(f"impurity_{name}", default, parse, is_view=True)


TWO_COUNTS = view_param("counts", "9,5")


def typed(label: str, param: Param[str], help: str) -> str:
    st.text_input(label, help=help, max_chars=max(LONGEST_TEXT, len(param.get())), **param_args(param))
    return param.get()


def count_inputs(param: Param[str], classes: str) -> Counts:
    """Show a number box for each class, and give the counts. The link holds them all as one text."""

    def change(place: int, count: float) -> None:
        if any(changed := (*counts[:place], count, *counts[place + 1 :])):
            param.set(",".join(f"{count:.10g}" for count in changed))
        else:
            st.toast(tr("A node needs at least one row."))

    try:
        counts = read_counts(param.get())
        if len(counts) != len(classes):
            raise ValueError(tr("This picture needs {n} counts.", n=len(classes)))
    except ValueError as error:
        show_text(sentences(tr("The counts in the link were not used."), str(error)), "problem")
        counts = read_counts(param.default)
    with st.container(horizontal=True):
        for place, name in enumerate(classes):
            arguments = value_args(f"{param.name}.{place}", counts[place], partial(change, place))
            label = tr("Rows of class {name}", name=name)
            st.number_input(label, 0.0, float(MOST_ROWS), step=1.0, format="%g", width=150, **arguments)
    return counts


def pictures(name: str, views: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """Show a choice of views, and the chosen one. Each has a name in links, a title and a function."""
    param = view_param(name, next(iter(views)), one_of(views))
    offer_views(param, list(views))
    titles = {key: title for key, (title, _) in views.items()}
    st.segmented_control(
        tr("Picture"),
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **param_args(param),
    )
    with showing_errors():
        views[param.get()][1]()


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show a ValueError as a message, below the box that still holds what was typed."""
    try:
        yield
    except ValueError as error:
        show_text(str(error), "problem")
