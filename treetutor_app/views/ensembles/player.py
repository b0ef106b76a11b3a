"""An ensemble page's player: the rounds with the page's tabs, or else one of its trees being grown."""

from collections.abc import Callable, Mapping

import streamlit as st

from treetutor.explain.ensembles.members import member_title
from treetutor.explain.working import Working
from treetutor.player.ensembles.members import MemberStory
from treetutor.player.ensembles.story import OPEN_COMMAND, EnsembleStory
from treetutor.player.story import Story
from treetutor.text.messages import tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import link
from treetutor_app.state.ensembles import EnsembleStudy
from treetutor_app.views.ensembles.assessment import accuracy_view, boosted_importance_view
from treetutor_app.views.ensembles.members import members_view, open_member, opened_param
from treetutor_app.views.ensembles.tabs import chosen_regions, export_view
from treetutor_app.widgets.controls import select
from treetutor_app.widgets.player.playing import Tab, play, step_param, tabs
from treetutor_app.widgets.tabs import node_views

Views = Mapping[str, Tab]
# Makes the story of one tree from a key and the tree's number, for a method that does not grow as CART does.
TreeStory = Callable[[str, int], Story]

_MOST_MEMBERS_OFFERED = 500
# A tree may be opened from far down the page.
_SCROLL_TO_TOP = """export default ({ parentElement }) => {
  const element = parentElement.host ?? parentElement;
  if (!element.hasScrolled) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  element.hasScrolled = true;
}"""


@st.fragment
def ensemble_player(
    study: EnsembleStudy,
    story: EnsembleStory,
    views: Callable[[int, int], Views],
    tree_story: TreeStory | None = None,
) -> None:
    """Draw the player and its tabs, or the tree that the visitor opened.

    `views(n_rounds, number)` gives the algorithm's own tabs, for the tree with that number.
    """
    page, opened = study.page, opened_param(study.page).get()
    if opened is not None:
        _member_player(study, min(opened, len(study.ensemble.trees)) - 1, tree_story)
        return

    def on_command(command: str) -> None:
        name, _, number = command.partition(" ")
        if name == OPEN_COMMAND and number.isdecimal():
            open_member(page, int(number[:9]))

    step = play(story, step_param(page.named("step")), on_command).step
    n_rounds, number = story.rounds_at(step), story.tree_at(step)
    every = dict(views(n_rounds, number))
    every["trees"] = Tab(tr("Trees"), lambda: members_view(study, n_rounds, number))
    every.setdefault("importance", Tab(tr("Importance"), lambda: boosted_importance_view(study)))
    every["accuracy"] = Tab(tr("Accuracy"), lambda: accuracy_view(study))
    tabs(page.named("tab"), every | {"export": Tab(tr("Export"), lambda: export_view(study))})
    link.publish()


def _member_player(study: EnsembleStudy, number: int, tree_story: TreeStory | None) -> None:
    page, ensemble, key = (
        study.page,
        study.ensemble,
        digest("member", study.key, number, chosen_regions(study).axes),
    )
    story = shared(key, lambda: tree_story(key, number) if tree_story else MemberStory(key, ensemble, number))
    nearby = range(len(ensemble.trees))[
        max(0, number - _MOST_MEMBERS_OFFERED) : number + _MOST_MEMBERS_OFFERED
    ]
    with st.container(key="member"):
        with st.container(horizontal=True):
            st.button(
                tr("Back to the ensemble"), icon=":material/arrow_back:", on_click=opened_param(page).clear
            )
            titles = {other: member_title(ensemble, other) for other in nearby}
            options = {
                "label_visibility": "collapsed",
                "width": 160 if ensemble.trees_per_round == 1 else 300,
            }
            select(
                tr("Tree"),
                page.named("tree"),
                titles,
                number,
                lambda other: open_member(page, other),
                **options,
            )
        position = play(story, step_param(page.named("tree_step")))
    views = {"export": Tab(tr("Export"), lambda: export_view(study))}
    if isinstance(story, MemberStory):
        working = Working(story.grown, story.node_at(position.step) or 0)
        gain = Tab(
            tr("Gain and rows"), lambda: node_views.gain_and_rows(study.data, working, position.choice)
        )
        views = {"gain": gain} | views
    tabs(page.named("tree_tab"), views)
    st.components.v2.component("scroll_to_top", js=_SCROLL_TO_TOP)(key="member-in-view")
    link.publish()
