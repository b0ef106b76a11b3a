"""Four ways to read an impurity: as surprise, as a code's length, as deviance, as wrong labels."""

import streamlit as st

from treetutor.teaching.impurity import node_wording as wording
from treetutor.teaching.impurity.input_parsing import MOST_CLASSES, Counts, read_counts
from treetutor.teaching.impurity.meanings import Event, simulate_mislabelling
from treetutor.text.messages import Message, tr
from treetutor_app.state.link import Bounded
from treetutor_app.views.impurity import meaning_figures as figures
from treetutor_app.views.impurity.controls import TWO_COUNTS, count_inputs, pictures, typed, view_param
from treetutor_app.widgets.controls import bounds, chart, param_args, show_text
from treetutor_app.widgets.player.component import show_working
from treetutor_app.widgets.player.presenting import offer_values

_MOST_OUTCOMES = 1_000_000_000
_WAYS = view_param("ways", 1, Bounded(1, _MOST_OUTCOMES))
_OUTCOMES = view_param("outcomes", 8, Bounded(1, _MOST_OUTCOMES))
_CLASSES = view_param("classes", "10, 5, 3, 2")
_CLAIM = view_param("claim", 0.3, Bounded(0.01, 0.99))
_DRAWS = view_param("draws", 2000, Bounded(10, 100_000))
_SEED = view_param("seed", 0, Bounded(0, 9999))


def meanings_view() -> None:
    pictures(
        "meaning",
        {
            "surprise": (tr("Surprise"), _surprise),
            "code": (tr("Code length"), _code),
            "deviance": (tr("Deviance"), _deviance),
            "gini": (tr("Gini impurity"), _wrong_labels),
        },
    )


def _surprise() -> None:
    offer_values(_WAYS, 2, 4, 8)
    caption, (curve, bars, side) = st.container(), st.columns([3, 4, 4], gap="medium")
    with side:
        with st.container(horizontal=True):
            st.number_input(tr("Outcomes in your event"), **bounds(_WAYS), **param_args(_WAYS))
            st.number_input(tr("All outcomes"), **bounds(_OUTCOMES), **param_args(_OUTCOMES))
        event = Event(Message("Your event"), _WAYS.get(), _OUTCOMES.get())
        if event.chance > 1:
            raise ValueError(tr("An event cannot have more outcomes than there are in total."))
        show_working(wording.surprise_formulas(event), "impurity.surprise")
    with caption:
        show_text(wording.surprise_caption(event), "lead")
    with curve:
        chart(figures.surprise_curve(event), "impurity.surprise")
    with bars:
        chart(figures.surprise_bars(event), "impurity.events")


def _typed_classes() -> Counts:
    return read_counts(
        typed(
            tr("Rows of each class"),
            _CLASSES,
            tr("Type up to {maximum} numbers, with commas between them.", maximum=MOST_CLASSES),
        )
    )


def _code() -> None:
    offer_values(_CLASSES, "8, 4, 2, 2")
    caption, (picture, side) = st.container(), st.columns([5, 6], gap="large")
    with side:
        counts = _typed_classes()
        show_working(wording.code_working(counts), "impurity.code")
    with caption:
        show_text(wording.code_caption(counts), "lead")
    with picture:
        chart(figures.code_tree(counts), "impurity.code")
        show_text(
            tr(
                "Huffman’s method joins the two smallest groups until only one is left. With the counts 8, "
                "4, 2, 2, the mean length equals the entropy."
            ),
            "aside",
        )


def _deviance() -> None:
    offer_values(_CLAIM, 0.5, 0.64, 0.79, 0.95)
    caption, (picture, side) = st.container(), st.columns([3, 2], gap="large")
    with side:
        counts = count_inputs(TWO_COUNTS, "+−")
        st.slider(tr("Predicted probability of +, q"), step=0.01, **bounds(_CLAIM), **param_args(_CLAIM))
        claim = round(_CLAIM.get(), 2)
        show_working(wording.deviance_formulas(counts, claim), "impurity.deviance")
    with caption:
        show_text(wording.deviance_caption(counts, claim), "lead")
    with picture:
        chart(figures.deviance_curve(counts, claim), "impurity.deviance")


def _wrong_labels() -> None:
    offer_values(_DRAWS, 20, 200, 20_000)
    caption, (square, running, side) = st.container(), st.columns(3, gap="medium")
    with side:
        counts = _typed_classes()
        with st.container(horizontal=True):
            st.number_input(tr("Number of draws"), step=1000, **bounds(_DRAWS), **param_args(_DRAWS))
            st.number_input(tr("Random seed"), **bounds(_SEED), **param_args(_SEED))
        n_wrong = simulate_mislabelling(counts, _DRAWS.get(), _SEED.get())
        show_working(wording.mislabelling_formulas(counts, n_wrong[-1], len(n_wrong)), "impurity.labels")
    with caption:
        show_text(wording.mislabelling_caption(counts, n_wrong[-1], len(n_wrong)), "lead")
    with square:
        chart(figures.pairs_square(counts), "impurity.pairs")
    with running:
        chart(figures.running_share(counts, n_wrong), "impurity.draws")
