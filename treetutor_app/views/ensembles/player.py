"""An ensemble page's player: the rounds with the page's tabs, or else one member with its full working."""

from collections.abc import Callable, Mapping

import streamlit as st

from treetutor.explain.ensembles.members import member_title
from treetutor.explain.working import Working
from treetutor.player.ensembles.members import MemberStory
from treetutor.player.ensembles.rounds import RoundsStory
from treetutor.text.messages import tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import link
from treetutor_app.state.ensemble_settings import EnsemblePage
from treetutor_app.state.ensembles import EnsembleStudy
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.ensembles.assessment import accuracy_view, boosted_importance_view
from treetutor_app.views.ensembles.tabs import export_view
from treetutor_app.widgets.controls import select
from treetutor_app.widgets.player.playing import LAST, Tab, play, step_param, tabs
from treetutor_app.widgets.tabs import node_views

Views = Mapping[str, Tab]

_MOST_MEMBERS_OFFERED = 500


@st.fragment
def ensemble_player(study: EnsembleStudy, story: RoundsStory, views: Callable[[int], Views]) -> None:
    """Draw the player and its tabs, or the tree that the visitor opened.

    `views(n_rounds)` gives the method's own tabs.
    """
    page, opened = study.page, _opened(study.page).get()
    if opened is not None:
        _member_player(study, min(opened, len(study.ensemble.trees)) - 1)
        return
    step = play(story, step_param(page.named("step"))).step
    _open_button(study, story.round_to_open(step))
    own = dict(views(story.rounds_at(step)))
    own.setdefault("importance", Tab(tr("Importance"), lambda: boosted_importance_view(study)))
    last = {
        "accuracy": Tab(tr("Accuracy"), lambda: accuracy_view(study)),
        "export": Tab(tr("Export"), lambda: export_view(study)),
    }
    tabs(page.named("tab"), own | last)
    link.publish()


def open_member(page: EnsemblePage, number: int) -> None:
    """Open a tree in the player, from a widget's callback. Trees are numbered from 0, as in the library."""
    _opened(page).set(number + 1)
    step_param(page.named("tree_step")).clear()


def _opened(page: EnsemblePage) -> Param[int | None]:
    """The link's parameter for the open tree, which counts from 1."""
    return Param(page.named("tree"), None, Bounded(1, LAST), is_view=True)


def _open_button(study: EnsembleStudy, in_round: int) -> None:
    per_round = study.ensemble.trees_per_round
    first = in_round * per_round
    label = f"Open tree {in_round + 1}" if per_round == 1 else f"Open the trees of round {in_round + 1}"
    st.button(
        f"{label} with {'its' if per_round == 1 else 'their'} working",
        icon=":material/account_tree:",
        key="open_member",
        on_click=open_member,
        args=(study.page, first),
    )


def _member_player(study: EnsembleStudy, number: int) -> None:
    page, ensemble, key = study.page, study.ensemble, digest("member", study.key, number)
    story = shared(key, lambda: MemberStory(key, ensemble, number))
    position = play(story, step_param(page.named("tree_step")))
    first = max(0, number - _MOST_MEMBERS_OFFERED)
    nearby = range(first, min(len(ensemble.trees), number + _MOST_MEMBERS_OFFERED))
    with st.container(horizontal=True):
        st.button("Back to all the trees", icon=":material/arrow_back:", on_click=_opened(page).clear)
        titles = {other: member_title(ensemble, other) for other in nearby}
        options = {"label_visibility": "collapsed", "width": 300}
        select("Tree", page.named("tree"), titles, number, lambda other: open_member(page, other), **options)
    working = Working(story.grown, story.node_at(position.step) or 0)
    views = {
        "gain": Tab(
            tr("Gain and rows"), lambda: node_views.gain_and_rows(study.data, working, position.choice)
        )
    }
    if study.schema.numeric:
        views["thresholds"] = Tab(tr("Thresholds"), lambda: node_views.thresholds(working, position.choice))
    tabs(page.named("tree_tab"), views | {"export": Tab(tr("Export"), lambda: export_view(study))})
    link.publish()
