"""Pruning's arithmetic for counts that are typed in, as the books' exercises give them."""

from collections.abc import Callable

import streamlit as st

from treetutor.explain.pruning.counts import (
    MOST_LEAVES,
    MOST_ROWS,
    link_from_counts,
    pessimistic_from_counts,
    read_counts,
)
from treetutor.explain.pruning.formulas import limit_source
from treetutor.pruning.pessimistic.confidence_limits import pessimism_of
from treetutor.pruning.settings import Pruning
from treetutor.text.markup import RichText, collapsible, lines, note
from treetutor.text.messages import Message, tr
from treetutor_app.state.link import Bounded, Param, one_of
from treetutor_app.widgets.controls import bounds, param_args, pick, show_text
from treetutor_app.widgets.player.component import show_working
from treetutor_app.widgets.sidebar.pruning_settings import FORMULAS


def _count(name: str, default: int, least: int = 0) -> Param[int]:
    return Param(name, default, Bounded(least, MOST_ROWS), is_view=True)


_LEAVES = Param("leaves", "2/6, 1/2, 2/6", str, is_view=True)
_PARENT_ERRORS = Param("parent_errors", 5.0, Bounded(0.0, float(MOST_ROWS)), is_view=True)
_FORMULA = Param("limit", "normal", one_of(FORMULAS), is_view=True)
_Z = Param("limit_z", 0.69, Bounded(0.0, 10.0), is_view=True)
_CONFIDENCE = Param("limit_confidence", Pruning.confidence, Bounded(0.001, 0.5), is_view=True)
_LINK = {
    Message("Training rows"): _count("link_rows", 100, 1),
    Message("Errors as a leaf"): _count("link_errors", 25),
    Message("Errors of the subtree"): _count("link_subtree", 6),
    Message("Leaves of the subtree"): _count("link_leaves", 3, 2),
}


def calculator_view() -> None:
    left, right = st.columns([6, 5], gap="large")
    with left:
        show_text(tr("Pessimistic pruning"), "title")
        with st.container(horizontal=True):
            leaves_help = tr("Up to {n} leaves, with commas between them.", n=MOST_LEAVES)
            st.text_input(tr("Leaves, as errors/rows"), help=leaves_help, **param_args(_LEAVES))
            st.number_input(
                tr("Errors as a leaf"),
                step=1.0,
                format="%g",
                **bounds(_PARENT_ERRORS),
                **param_args(_PARENT_ERRORS),
            )
        with st.container(horizontal=True):
            pick(tr("Formula"), _FORMULA, FORMULAS, _FORMULA.get())
            label, param = ("z", _Z) if _FORMULA.get() == "normal" else (tr("Confidence factor"), _CONFIDENCE)
            st.number_input(label, step=0.01, format="%g", **bounds(param), **param_args(param))
        _show("pessimistic", _pessimistic)
    with right:
        show_text(tr("Cost-complexity pruning"), "title")
        for pair in (list(_LINK.items())[:2], list(_LINK.items())[2:]):
            with st.container(horizontal=True):
                for title, count in pair:
                    st.number_input(str(title), **bounds(count), **param_args(count))
        _show("weakest-link", lambda: link_from_counts(*(count.get() for count in _LINK.values())))


def _pessimistic() -> RichText:
    formula = one_of(FORMULAS)(_FORMULA.get())
    pessimism = pessimism_of(Pruning(formula=formula, z=_Z.get(), confidence=_CONFIDENCE.get()))
    sides, listing, details = pessimistic_from_counts(
        read_counts(_LEAVES.get()), _PARENT_ERRORS.get(), pessimism
    )
    return lines(
        listing,
        sides,
        note(limit_source(pessimism)),
        collapsible(tr("Calculation of each U"), *details),
    )


def _show(key: str, work_out: Callable[[], RichText]) -> None:
    try:
        show_working(work_out(), key)
    except ValueError as error:
        show_text(str(error), "problem")
