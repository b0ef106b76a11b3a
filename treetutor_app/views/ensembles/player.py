"""An ensemble page's player: the rounds with the page's tabs, or else one of its trees being grown."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import streamlit as st

from treetutor.explain.ensembles.members import member_title
from treetutor.explain.working import Working
from treetutor.player.ensembles.members import MemberStory
from treetutor.player.ensembles.story import OPEN_COMMAND, EnsembleStory
from treetutor.player.story import Story
from treetutor.text.messages import tr
from treetutor_app.server.caches import cached_view, digest, shared
from treetutor_app.state import link
from treetutor_app.state.ensemble_settings import EnsemblePage
from treetutor_app.state.ensembles import EnsembleStudy
from treetutor_app.state.link import Bounded, Param, one_of
from treetutor_app.views.ensembles.assessment import accuracy_view, boosted_importance_view
from treetutor_app.views.ensembles.tabs import chosen_regions, export_view, regions_view
from treetutor_app.widgets.controls import select, value_args
from treetutor_app.widgets.player.playing import LAST, Tab, play, step_param, tabs
from treetutor_app.widgets.tabs import node_views


class Views(NamedTuple):
    """An algorithm's own tabs, and the views that share the tab of theory and experiments."""

    tabs: Mapping[str, Tab]
    theory: Mapping[str, Tab]


# Makes the story of one tree from a key and the tree's number, for a method that does not grow as CART does.
TreeStory = Callable[[str, int], Story]

_MOST_MEMBERS_OFFERED = 500
# The page may have been scrolled down to the tabs.
_SCROLL_TO_TOP = """export default ({ parentElement }) => {
  const element = parentElement.host ?? parentElement;
  if (!element.hasScrolled) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  element.hasScrolled = true;
}"""


def opened_param(page: EnsemblePage) -> Param[int | None]:
    """The link's parameter for the open tree, which counts from 1."""
    return Param(page.named("tree"), None, Bounded(1, LAST), is_view=True)


def open_member(page: EnsemblePage, number: int) -> None:
    """Open a tree in the player, from a widget's callback. Trees are numbered from 0, as in the library."""
    opened_param(page).set(number + 1)
    step_param(page.named("tree_step")).clear()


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

    export = Tab(tr("Export"), partial(export_view, study))
    step = play(story, step_param(page.named("step")), on_command, export.draw).step
    n_rounds, name = story.rounds_at(step), page.named("tab")
    own, theory = views(n_rounds, story.tree_at(step))
    every, merged = dict(own), {"trees": "accuracy"}
    importance = every.pop("importance", Tab(tr("Importance"), partial(boosted_importance_view, study)))
    if theory:
        first = next(iter(theory))
        every[first] = Tab(tr("Theory and experiments"), partial(_one_of_views, name, theory))
        merged |= dict.fromkeys(theory, first)
    every["importance"] = importance
    every["accuracy"] = Tab(tr("Accuracy and regions"), partial(_accuracy_and_regions, study, n_rounds))
    tabs(name, every, merged, on_request={"export": export})
    link.publish()


def _one_of_views(name: str, views: Mapping[str, Tab]) -> None:
    """Offer several views within a tab. In a link, each is named as a tab of its own would be."""
    param = Param(name, next(iter(views)), one_of(views), is_view=True)
    st.segmented_control(
        tr("Show"),
        list(views),
        format_func={key: view.title for key, view in views.items()}.__getitem__,
        required=True,
        label_visibility="collapsed",
        **value_args(f"{name}.within.{'.'.join(views)}", param.get(), param.set),
    )
    views[param.get()].draw()


def _accuracy_and_regions(study: EnsembleStudy, n_rounds: int) -> None:
    accuracy_view(study)
    key = digest("together", study.key, chosen_regions(study).axes, n_rounds)
    cached_view(key, lambda: regions_view(study, n_rounds))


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
        export = Tab(tr("Export"), partial(export_view, study))
        position = play(story, step_param(page.named("tree_step")), export=export.draw)
    views = {}
    if isinstance(story, MemberStory):
        working = Working(story.grown, story.node_at(position.step) or 0)
        views["gain"] = Tab(tr("Rows"), lambda: node_views.rows_view(study.data, working, position.choice))
    tabs(page.named("tree_tab"), views, on_request={"export": export})
    st.components.v2.component("scroll_to_top", js=_SCROLL_TO_TOP)(key="member-in-view")
    link.publish()
