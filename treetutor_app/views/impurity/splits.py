"""The split calculator: two splits from typed counts, each drawn as a chord under the curve."""

import streamlit as st

from treetutor.teaching.impurity.from_counts import MEASURES
from treetutor.teaching.impurity.input_parsing import read_split
from treetutor.teaching.impurity.splits import TypedSplit, comparison_caption, scores_table, split_formulas
from treetutor_app.state.link import one_of
from treetutor_app.views.impurity.controls import segments, showing_errors, typed, view_param
from treetutor_app.views.impurity.figures import branch_areas, chord
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.player.component import show_working
from treetutor_app.widgets.player.presenting import offer_scenes

_EXAMPLES = {
    "Mitchell's A1 and A2": ("[21+, 5−] [8+, 30−]", "[18+, 33−] [11+, 2−]", "entropy"),
    "400 of each class: error ties": ("[300+, 100−] [100+, 300−]", "[200+, 400−] [200+, 0−]", "error"),
    "Error sees no gain at all": ("[40+, 0−] [40+, 20−]", "[50+, 10−] [30+, 10−]", "error"),
}
_OPENING = next(iter(_EXAMPLES.values()))
_SPLITS = {"A1": view_param("a1", _OPENING[0]), "A2": view_param("a2", _OPENING[1])}
_MEASURE = view_param("measure", _OPENING[2], one_of(MEASURES))
_OF_AN_EXAMPLE = (*_SPLITS.values(), _MEASURE)
_HOW_TO_TYPE = "Each branch's rows of each class, in brackets. There can be more branches, and more classes."
_CURVED = (
    "Each grey branch sits on the curve. Their average, weighted by rows, lies on the chord between them, "
    "straight below the parent. The curve bulges, so the drop is never negative."
)
_STRAIGHT = (
    "Error is two straight lines. A chord along one of them drops nothing, and a pure branch earns "
    "nothing extra. That is why trees are grown by entropy or Gini."
)
_AREAS = "More than two classes have no one curve. The gain is the gap between the two level lines."


def splits_view() -> None:
    offer_scenes(_OF_AN_EXAMPLE, list(_EXAMPLES.values()))
    caption, (*columns, side) = st.container(), st.columns([4, 4, 3], gap="medium")
    measure, splits = _MEASURE.get(), []
    for column, (name, param) in zip(columns, _SPLITS.items(), strict=True):
        with column, showing_errors():
            text = typed(f"{name}'s branches", param, _HOW_TO_TYPE)
            if not text.strip():
                show_text("Type a split here, such as [2+, 3−] [4+, 0−] [3+, 2−].", "aside")
                continue
            split = TypedSplit(name, read_split(text))
            draw = chord if len(split.parent) == 2 else branch_areas
            chart(draw(split, measure), f"impurity.{name}")
            show_working(split_formulas(split, measure), f"impurity.{name}")
            splits.append(split)
    with side:
        segments("Measure", _MEASURE, MEASURES)
        if splits:
            show_working(scores_table(splits, measure), "impurity.scoreboard")
            has_curve = any(len(split.parent) == 2 for split in splits)
            show_text(_AREAS if not has_curve else _STRAIGHT if measure == "error" else _CURVED, "aside")
        with st.container(gap="xsmall"):
            for title, example in _EXAMPLES.items():
                st.button(title, width="stretch", on_click=_open, args=example)
    if splits:
        with caption:
            show_text(comparison_caption(splits, measure), "lead")


def _open(*example: str) -> None:
    for param, text in zip(_OF_AN_EXAMPLE, example, strict=True):
        param.set(text)
