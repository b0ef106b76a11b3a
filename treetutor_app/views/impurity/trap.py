"""The many-valued trap, on PlayTennis with its Day column put back."""

from functools import cache

import streamlit as st

from treetutor.data.encoded import encode
from treetutor.teaching.impurity.many_values import Trap
from treetutor_app.state.catalogue import load_builtin
from treetutor_app.views.impurity.figures import luck_curves
from treetutor_app.widgets.controls import chart, words
from treetutor_app.widgets.player.component import show_working


@cache
def _trap() -> Trap:
    table = load_builtin("playtennis")
    return Trap(encode(table.frame.drop(columns=table.target), table.y), "Day")


def trap_view() -> None:
    trap = _trap()
    words(trap.caption(), "lead")
    show_working(trap.picture(), "impurity.trap")
    story, picture = st.columns(2, gap="large")
    with story:
        show_working(trap.story(), "impurity.story")
    with picture:
        chart(luck_curves(trap), "impurity.luck")
        words("Deal the same rows at random into even branches. More branches score more, by luck.", "aside")
