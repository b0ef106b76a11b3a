"""Trees and logic: a tree as a formula, and the relations that need more than one."""

import streamlit as st

from treetutor.explain.scores import leaf_count
from treetutor.teaching.limits.foil.families import RELATIONS
from treetutor.teaching.limits.foil.relations import learn_both_ways
from treetutor.teaching.limits.foil.story import FoilStory
from treetutor.teaching.limits.foil.wording import why_no_tree_can
from treetutor.teaching.limits.formula import formula_of
from treetutor.text.messages import tr
from treetutor_app.state import link
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.limits.controls import (
    choice,
    chosen_table,
    depth_slider,
    run,
    stopping_on_error,
)
from treetutor_app.widgets.controls import pick, show_progress, show_text
from treetutor_app.widgets.player.component import show_working
from treetutor_app.widgets.player.playing import play, step_param
from treetutor_app.widgets.player.static_tree import show_static_tree

DEPTH = Param("limits_formula_depth", 3, Bounded(1, 4))
CLASS = link.verbatim("limits_class")
STEP = step_param("limits_step")

_TABLES = ("playtennis", "contact-lenses", "watermelon", "iris", "titanic")


def formula_view() -> None:
    key, table = chosen_table("limits_formula_table", _TABLES)
    depth = depth_slider(DEPTH)
    classes = dict(zip(table.schema.original.classes, table.schema.classes, strict=True))
    label = classes.get(CLASS.get(), "")
    with stopping_on_error(), show_progress(tr("Growing the tree")):
        found = run(("formula", key, depth, label), lambda: formula_of(table, depth, label))
    with st.sidebar:
        pick(
            tr("Class"),
            CLASS,
            classes,
            table.schema.translation.inverse.label(table.schema.target, found.label),
        )
    show_text(found.conclusion, "lead")
    picture, formula = st.columns([3, 2])
    with picture:
        show_static_tree(
            found.tree, tr("{model}, with {leaves}", model="ID3", leaves=leaf_count(found.tree.n_leaves))
        )
    with formula:
        show_working(found.written(), "formula")


def relations_view() -> None:
    relation = choice(tr("Relation"), "limits_relation", {name: one.title for name, one in RELATIONS.items()})
    learners = run(("relations", relation), lambda: learn_both_ways(relation))
    show_text(learners.conclusion, "lead")
    with st.container(key="foil"):
        _player(run(("foil", relation), lambda: FoilStory(f"foil.{relation}", learners)))
    show_text(tr("Why a tree cannot learn this relation"), "title")
    show_text(why_no_tree_can(learners))
    show_static_tree(
        learners.tree, tr("{model}, with {leaves}", model="CART", leaves=leaf_count(learners.tree.n_leaves))
    )


@st.fragment
def _player(story: FoilStory) -> None:
    play(story, STEP)
