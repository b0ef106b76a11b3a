"""The impurity of one node: two classes on a chart, three on a triangle, numbers as squares."""

import streamlit as st

from treetutor.explain.growing.formulas import variance_formulas
from treetutor.teaching.impurity.from_counts import MEASURES, numbers_working
from treetutor.teaching.impurity.input_parsing import MOST_NUMBERS, read_numbers
from treetutor.teaching.impurity.node_wording import criterion_formula, impurity_caption, variance_caption
from treetutor.text.markup import heading, lines, note
from treetutor_app.state import link
from treetutor_app.views.impurity.controls import TWO_COUNTS, count_inputs, pictures, typed, view_param
from treetutor_app.views.impurity.figures import squares, three_curves, triangle
from treetutor_app.widgets.controls import chart, param_args, show_text
from treetutor_app.widgets.player.component import show_working
from treetutor_app.widgets.player.presenting import offer_values

_HALVED = link.switch("impurity_halved", is_view=True)
_THREE_COUNTS = view_param("three", "6,3,1")
_NUMBERS = view_param("numbers", "2, 4, 5, 9")


def curves_view() -> None:
    pictures(
        "curve",
        {"two": ("Two classes", _two), "three": ("Three classes", _three), "numbers": ("Numbers", _numbers)},
    )


def _two() -> None:
    offer_values(TWO_COUNTS, "7,7", "14,0", "13,1", "11,3")
    caption, (picture, side) = st.container(), st.columns([3, 2], gap="large")
    with side:
        counts = count_inputs(TWO_COUNTS, ["+ rows", "− rows"])
        show_working(lines(*(criterion_formula(counts, measure) for measure in MEASURES)), "impurity.two")
        st.toggle("Halve the entropy, to compare the shapes", **param_args(_HALVED))
    with caption:
        show_text(impurity_caption(counts), "lead")
    with picture:
        chart(three_curves(counts, _HALVED.get()), "impurity.two")


def _three() -> None:
    offer_values(_THREE_COUNTS, "4,4,4", "5,5,0", "10,0,0")
    caption = st.container()
    boxes, remark = st.columns([2, 3], vertical_alignment="bottom")
    with boxes:
        counts = count_inputs(_THREE_COUNTS, ["A rows", "B rows", "C rows"])
    with remark:
        show_text(
            "Each point is a mix of three classes: pure at a corner, even in the middle, where the shade is "
            "deepest. The green line joins the mixes that a measure finds as impure as yours.",
            "aside",
        )
    with caption:
        show_text(impurity_caption(counts), "lead")
    for column, measure in zip(st.columns(3), MEASURES, strict=True):
        with column:
            chart(triangle(counts, measure), f"impurity.triangle.{measure}")
            show_working(criterion_formula(counts, measure), f"impurity.three.{measure}")


def _numbers() -> None:
    offer_values(_NUMBERS, "4, 5, 5, 6", "2, 4, 5, 21")
    caption, (picture, side) = st.container(), st.columns([3, 2], gap="large")
    with side:
        text = typed("The targets of a node's rows", _NUMBERS, f"Up to {MOST_NUMBERS}, with commas between.")
        working = numbers_working(read_numbers(text))
        conclusion = note(
            "A leaf predicts its mean, so its variance is its mean squared error. "
            "Move one number far away and see its square take over."
        )
        title = heading("Variance: Σ (y − mean)² / n")
        show_working(lines(title, variance_formulas(working), conclusion), "impurity.numbers")
    with caption:
        show_text(variance_caption(working), "lead")
    with picture:
        chart(squares(working), "impurity.squares")
