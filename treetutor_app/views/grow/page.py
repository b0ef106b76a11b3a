"""The Grow page's player, and the views beneath it that follow the step."""

import streamlit as st

from treetutor.explain.growing.conventions import ConventionCommand
from treetutor.explain.working import Working
from treetutor.player.growing.story import GrowthStory
from treetutor.player.panes.listing import MAX_ROWS_LISTED
from treetutor.text.messages import tr
from treetutor_app.server.caches import cached_view, digest, shared
from treetutor_app.state import link
from treetutor_app.state.settings import GROWING
from treetutor_app.state.study import Study
from treetutor_app.widgets.controls import param_args, value_args
from treetutor_app.widgets.player.playing import LAST, Tab, play, step_param, tabs
from treetutor_app.widgets.saving import saving_view
from treetutor_app.widgets.tabs import node_views, tree_views
from treetutor_app.widgets.tabs.accuracy import accuracy_view
from treetutor_app.widgets.tabs.c50_views import c50_views
from treetutor_app.widgets.tabs.regions import regions_view

STEP = step_param("step")
BY_NODE = link.switch("by_node", is_view=True)
DETAILED = link.switch("detailed", is_view=True)
_SETTINGS_CHANGED = "grow.settings_changed"
_ATTRIBUTES_THAT_FIT = 4


def view_settings(study: Study) -> None:
    def change_pace(by_node: bool) -> None:
        node = growth_story(study).node_at(STEP.get())
        BY_NODE.set(by_node)
        STEP.set(LAST if node is None else growth_story(study).step_of(node))

    pace_help = tr("Each press of Next finishes a whole node, without the steps of its calculation.")
    st.toggle(tr("One step per node"), help=pace_help, **value_args(BY_NODE.name, BY_NODE.get(), change_pace))
    if study.data.schema.is_regression or study.data.schema.numeric:
        detail_help = tr(
            "Each node shows a histogram with its threshold, or for regression its spread and mean."
        )
        st.toggle(tr("Detailed nodes"), help=detail_help, **param_args(DETAILED))


@st.fragment
def growth_player(study: Study) -> None:
    story = growth_story(study)
    position = play(story, STEP, _follow_the_books, export=lambda: saving_view(study))
    if st.session_state.pop(_SETTINGS_CHANGED, False):
        st.rerun()
    node = story.node_at(position.step)
    working = Working(study.grown, node or 0)

    def regions_and_thresholds() -> None:
        top, bottom = st.container(), st.container()
        if link.values().get("tab") == "thresholds":
            top, bottom = bottom, top
        with top:
            regions_view(study, story.tree_at(position.step), None if node is None else working.rows)
        if study.data.schema.numeric:
            with bottom:
                node_views.thresholds(working, position.choice)

    views = {
        "rows": Tab(
            tr("Rows"),
            lambda: cached_view(
                digest("rows", study.key, working.node, position.choice),
                lambda: node_views.rows_view(study.data, working, position.choice),
            ),
        ),
        "regions": Tab(tr("Regions and thresholds"), regions_and_thresholds),
        "rules": Tab(tr("Rules"), lambda: tree_views.rules_view(study)),
        "accuracy": Tab(tr("Accuracy"), lambda: accuracy_view(study)),
        "graphviz": Tab(tr("Graphviz"), lambda: tree_views.graphviz_view(study)),
    }
    on_request = {"export": Tab(tr("Export"), lambda: saving_view(study))}
    # Without a number there are no regions to see, and the player lists a small table whole.
    if not study.data.schema.numeric:
        on_request["regions"] = views.pop("regions")
        n_rows, n_attributes = len(study.data.table.frame), len(study.data.schema.attributes)
        if n_rows <= MAX_ROWS_LISTED and n_attributes <= _ATTRIBUTES_THAT_FIT:
            on_request["rows"] = views.pop("rows")
    if study.settings.rules:
        del views["rules"]
    tabs("tab", c50_views(study) | views, {"thresholds": "regions", "gain": "rows"}, on_request)


def _follow_the_books(command: str) -> None:
    """Change to the settings that give a textbook's figures. Only ID3 does without the penalty."""
    if command == ConventionCommand.MIDPOINT:
        GROWING["threshold"].set("midpoint")
    elif command == ConventionCommand.NO_PENALTY:
        link.update({"algorithm": "id3", "criterion": "gain_ratio", "threshold": None, "ratio_rule": None})
    st.session_state[_SETTINGS_CHANGED] = True


def growth_story(study: Study) -> GrowthStory:
    view = (BY_NODE.get(), DETAILED.get())
    key = digest("growth", study.key, view)
    return shared(key, lambda: GrowthStory(key, study.grown, study.final, *view))
