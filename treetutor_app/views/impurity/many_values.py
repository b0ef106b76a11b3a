"""The many-valued trap, on PlayTennis with its Day column put back."""

import streamlit as st

from treetutor.data.encoded import encode
from treetutor.teaching.impurity.many_values import ManyValuesBias
from treetutor.text.language import cache_by_language
from treetutor.text.messages import tr
from treetutor_app.state.catalogue import load_builtin
from treetutor_app.views.impurity.figures import noise_score_curves
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.player.component import show_working


@cache_by_language()
def many_values_bias() -> ManyValuesBias:
    table = load_builtin("playtennis")
    encoded = encode(table.frame.drop(columns=table.target), table.y, translation=table.translation)
    return ManyValuesBias(encoded, table.translation.column("Day"))


def many_values_view() -> None:
    trap = many_values_bias()
    show_text(trap.caption(), "lead")
    show_working(trap.picture(), "impurity.trap")
    story, picture = st.columns(2, gap="large")
    with story:
        show_working(trap.story(), "impurity.story")
    with picture:
        chart(noise_score_curves(trap), "impurity.luck")
        show_text(
            tr(
                "A random attribute divides the same rows into branches of nearly equal size. It tells "
                "nothing about the class, but it scores higher when it has more values."
            ),
            "aside",
        )
