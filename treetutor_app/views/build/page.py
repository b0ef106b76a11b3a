"""The Build page's player, and the views beneath it."""

import streamlit as st

from treetutor.explain.scores import Scores, score_table
from treetutor.growing.moves import MOST_MOVES
from treetutor.player.by_hand.story import BuildingStory
from treetutor.pruning.scores import scores
from treetutor.text.markup import RichText
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import hand_built, link
from treetutor_app.state.lecture import place
from treetutor_app.state.study import LoadedTable, Study, load_study
from treetutor_app.views.build.commands import (
    ASKS_FIRST,
    BuildState,
    build_state_for,
    handle_command,
    start_from,
)
from treetutor_app.widgets.controls import show_progress, show_text
from treetutor_app.widgets.player.playing import Tab, play, step_param, tabs
from treetutor_app.widgets.saving import saving_view
from treetutor_app.widgets.tabs import node_views, tree_views
from treetutor_app.widgets.tabs.accuracy import accuracy_view

_STEP = step_param("build_step")


def other_trees_remark(data: LoadedTable) -> None:
    if hand_built.has_other_trees(data):
        with st.sidebar:
            show_text(
                tr(
                    "Your tree for another table or target is kept. Choose that table and target again to "
                    "continue it."
                ),
                "aside",
            )


@st.fragment
def building_player(study: Study) -> None:
    """Show the player and its tabs. `study` has the algorithm's own tree."""
    # A rehearsal's tree would give the answer away.
    if place.take_arrival() is False and (opened := place.open_link()):
        with link.with_choices(opened.choices):
            moves = hand_built.moves_on(study.data)
        start_from(moves, study)
    with st.container(key="entry-problem"), show_progress(tr("Building the tree")):
        story = building_story(build_state_for(study))
    working, has_moves = story.working, bool(story.building.moves)
    export = Tab(tr("Export"), lambda: saving_view(_as_study(story, study)))
    play(story, _STEP, lambda command: handle_command(command, study), export.draw if has_moves else None)
    tested = None if working.tree.is_leaf(story.node) else working.tree.attribute(story.node).name
    choice = None if tested is None else working.schema.index_of(tested)
    views = {
        "thresholds": Tab(
            tr("Thresholds"),
            lambda: (
                show_text(tr("The gains are hidden until you choose a split."))
                if story.hides_gains
                else node_views.thresholds(working, choice)
            ),
        ),
    }
    if not study.data.schema.numeric:
        del views["thresholds"]
    if has_moves:
        views |= {
            "rules": Tab(tr("Rules"), lambda: tree_views.rules_view(_as_study(story, study))),
            "accuracy": Tab(tr("Accuracy"), lambda: accuracy_view(_as_study(story, study))),
        }
    tabs("build_tab", views, on_request={"export": export} if has_moves else None)


def _as_study(story: BuildingStory, study: Study) -> Study:
    """Load the hand-built tree as the other pages have it, finished and pruned."""
    try:
        with show_progress(tr("Finishing the tree")) as progress:
            own = load_study(study.data, progress, story.building.moves)
    except ValueError as error:
        show_text(str(error), "problem")
        st.stop()
    if own.learned.tree is not own.learned.grown:
        show_text(tr("This is your tree after pruning. The Prune page shows each step."), "notice")
    return own


def building_story(state: BuildState) -> BuildingStory:
    data, asks_first = state.study.data, ASKS_FIRST.get()
    problem = state.cursor.problem or (str(hand_built.DAMAGED) if hand_built.is_damaged(data) else "")
    _, first, last = place.span(lambda: len(hand_built.moves_on(data)), MOST_MOVES)
    key = digest(state.study.key, state.building.moves, state.node, state.cursor, asks_first, first, last)
    shown = (state.building, state.node, state.preview, asks_first, hand_built.can_undo(data))
    return BuildingStory(key, *shown, _scores(state), problem, range(first, last + 1))


def _scores(state: BuildState) -> RichText:
    study, learned, title = state.study, state.study.learned, state.study.settings.preset.title

    def measured(name: object, tree: Tree) -> tuple[int, Scores]:
        return tree.n_leaves, shared(digest("built scores", study.key, name), lambda: scores(learned, tree))

    own, trees = state.building, {}
    trees[tr("Your tree")] = measured(own.moves, own.tree)
    if state.preview and not ASKS_FIRST.get():
        trees[tr("With this split")] = measured(state.preview.moves, state.preview.tree)
    trees[tr("{algorithm}'s tree", algorithm=title)] = measured("grown", learned.grown)
    if learned.tree.n_leaves != learned.grown.n_leaves:
        trees[tr("{algorithm}'s pruned tree", algorithm=title)] = measured("pruned", learned.tree)
    return score_table(study.data.schema, trees)
