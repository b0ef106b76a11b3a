"""The split calculator: two splits from typed counts, each drawn as a chord under the curve."""

import streamlit as st

from treetutor.teaching.impurity.from_counts import MEASURES
from treetutor.teaching.impurity.input_parsing import read_split
from treetutor.teaching.impurity.splits import (
    TypedSplit,
    comparison_caption,
    scores_table,
    share_a_parent,
    split_formulas,
)
from treetutor.text.messages import Message, tr
from treetutor_app.state.link import one_of
from treetutor_app.views.impurity.controls import showing_errors, typed, view_param
from treetutor_app.views.impurity.figures import branch_areas, chord
from treetutor_app.widgets.controls import chart, pick, show_text
from treetutor_app.widgets.player.component import show_working
from treetutor_app.widgets.player.presenting import offer_scenes

_EXAMPLES = {
    Message("Mitchell’s example"): ("[21+, 5−] [8+, 30−]", "[18+, 33−] [11+, 2−]", "entropy"),
    Message("A tie in error rate"): ("[300+, 100−] [100+, 300−]", "[200+, 400−] [200+, 0−]", "error"),
    Message("No gain in error rate"): ("[40+, 0−] [40+, 20−]", "[50+, 10−] [30+, 10−]", "error"),
}
_OPENING = next(iter(_EXAMPLES.values()))
_SPLITS = {"A1": view_param("a1", _OPENING[0]), "A2": view_param("a2", _OPENING[1])}
_MEASURE = view_param("measure", _OPENING[2], one_of(MEASURES))
_OF_AN_EXAMPLE = (*_SPLITS.values(), _MEASURE)
_CURVED = Message(
    "Each grey point is a branch. The green line goes from the impurity of the parent down to the weighted "
    "impurity of the branches. Its length is the gain, which is never negative."
)
_STRAIGHT = Message(
    "The error rate is two straight lines. If all the branches lie on one of them, the gain is 0, even if "
    "a branch is pure. That is why trees use entropy or Gini impurity."
)
_AREAS = Message("Each bar is a branch. The gain is the distance between the two horizontal lines.")


def splits_view() -> None:
    offer_scenes(_OF_AN_EXAMPLE, list(_EXAMPLES.values()))
    caption, (*columns, side) = st.container(), st.columns([4, 4, 3], gap="medium")
    measure, splits = _MEASURE.get(), []
    for column, (name, param) in zip(columns, _SPLITS.items(), strict=True):
        with column, showing_errors():
            text = typed(
                tr("Branches of split {name}", name=name),
                param,
                tr(
                    "For each branch, type the number of rows of each class, in brackets. You can have "
                    "more than two branches or classes."
                ),
            )
            if not text.strip():
                show_text(tr("Type a split here, such as [2+, 3−] [4+, 0−] [3+, 2−]."), "aside")
                continue
            split = TypedSplit(name, read_split(text))
            draw = chord if len(split.parent) == 2 else branch_areas
            chart(draw(split, measure), f"impurity.{name}")
            show_working(split_formulas(split, measure), f"impurity.{name}")
            splits.append(split)
    with side:
        pick(tr("Impurity"), _MEASURE, MEASURES, measure)
        if splits:
            show_working(scores_table(splits, measure), "impurity.scoreboard")
            has_curve = any(len(split.parent) == 2 for split in splits)
            show_text(str(_AREAS if not has_curve else _STRAIGHT if measure == "error" else _CURVED), "aside")
        with st.container(gap="xsmall"):
            for title, example in _EXAMPLES.items():
                st.button(str(title), width="stretch", on_click=_open, args=example)
    if not share_a_parent(splits):
        # An example that was left in the other box is not what the visitor is asking about.
        examples = {text for example in _EXAMPLES.values() for text in example}
        splits = [split for split in splits if _SPLITS[split.name].get() not in examples] or splits
    if splits:
        with caption:
            show_text(comparison_caption(splits, measure), "lead")


def _open(*example: str) -> None:
    for param, text in zip(_OF_AN_EXAMPLE, example, strict=True):
        param.set(text)
