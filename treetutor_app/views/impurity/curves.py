"""The impurity of one node: two classes on a chart, three on a triangle, numbers as squares."""

import streamlit as st

from treetutor.explain.growing.formulas import variance_formulas
from treetutor.teaching.impurity.from_counts import MEASURES, numbers_working
from treetutor.teaching.impurity.input_parsing import MOST_NUMBERS, read_numbers
from treetutor.teaching.impurity.node_wording import criterion_formula, impurity_caption, variance_caption
from treetutor.text.markup import heading, lines, note
from treetutor.text.messages import tr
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
        {
            "two": (tr("Two classes"), _two),
            "three": (tr("Three classes"), _three),
            "numbers": (tr("Numeric target"), _numbers),
        },
    )


def _two() -> None:
    offer_values(TWO_COUNTS, "7,7", "14,0", "13,1", "11,3")
    caption, (picture, side) = st.container(), st.columns([3, 2], gap="large")
    with side:
        counts = count_inputs(TWO_COUNTS, "+−")
        show_working(lines(*(criterion_formula(counts, measure) for measure in MEASURES)), "impurity.two")
        st.toggle(tr("Halve the entropy, to compare the shapes"), **param_args(_HALVED))
    with caption:
        show_text(impurity_caption(counts), "lead")
    with picture:
        chart(three_curves(counts, _HALVED.get()), "impurity.two")


def _three() -> None:
    offer_values(_THREE_COUNTS, "4,4,4", "5,5,0", "10,0,0")
    caption = st.container()
    boxes, remark = st.columns([2, 3], vertical_alignment="bottom")
    with boxes:
        counts = count_inputs(_THREE_COUNTS, "ABC")
    with remark:
        show_text(
            tr(
                "Each point is a mix of three classes. The corners are pure, and a stronger colour means a "
                "higher impurity. The green line joins all the mixes that have the same impurity as yours."
            ),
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
        text = typed(
            tr("Target values in the node"),
            _NUMBERS,
            tr("Type up to {maximum} numbers, with commas between them.", maximum=MOST_NUMBERS),
        )
        working = numbers_working(read_numbers(text))
        conclusion = note(
            tr(
                "A leaf predicts the mean of its rows, so its variance is also its mean squared error. One "
                "number that is far from the mean can cause most of the variance."
            )
        )
        title = heading(tr("Variance: Σ (y − mean)² / n"))
        show_working(lines(title, variance_formulas(working), conclusion), "impurity.numbers")
    with caption:
        show_text(variance_caption(working), "lead")
    with picture:
        chart(squares(working), "impurity.squares")
