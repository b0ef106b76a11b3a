"""A player whose step is part of the link, and tabs beneath it that draw only when open."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import streamlit as st

from treetutor.player.story import Position, Story
from treetutor_app.state import link
from treetutor_app.state.lecture import place
from treetutor_app.state.link import Bounded, Param, one_of
from treetutor_app.widgets.controls import value_args
from treetutor_app.widgets.player.component import mount_player
from treetutor_app.widgets.player.presenting import offer_views

# Whoever is looking at the finished tree goes on seeing the finished tree when a setting changes it.
LAST = 10**9
BEFORE_LAST = LAST - 1
_NAMED = {"last": LAST, "before_last": BEFORE_LAST}


def step_param(name: str) -> Param[int]:
    """Make the param for a player's step, which a link counts from 1."""
    return Param(
        name,
        0,
        lambda text: _NAMED[text] if text in _NAMED else Bounded(1, LAST)(text) - 1,
        lambda step: next((name for name, named in _NAMED.items() if named == step), str(step + 1)),
        is_view=True,
    )


def step_within(story: Story, step: int) -> int:
    """Return the story's step that a link's step means."""
    return min(step, max(len(story) - 1 - (step == BEFORE_LAST), 0))


def play(
    story: Story,
    step: Param[int],
    on_command: Callable[[str], None] = lambda _: None,
    export: Callable[[], None] | None = None,
) -> Position:
    """Show a story at the link's step. Call it inside a fragment, with whatever follows the step.

    `export` draws the downloads of the model, which the Share menu then offers.
    """
    last = len(story) - 1

    def linked() -> int:
        return step_within(story, step.get())

    def move(at: int) -> None:
        step.set(LAST if at >= last else max(at, 0))

    span = place.span(linked, last)
    if place.take_arrival():
        move(span.last)
    position = mount_player(
        step.name,
        story,
        linked(),
        span,
        move,
        on_command,
        # One player for each page: a second would show beside the first until the run ended.
        link.current_page(),
        export,
    )
    link.publish()
    return position


class Tab(NamedTuple):
    title: str
    draw: Callable[[], None]


def tabs(
    name: str,
    views: Mapping[str, Tab],
    merged: Mapping[str, str] | None = None,
    on_request: Mapping[str, Tab] | None = None,
) -> None:
    """Show tabs, and draw only the open one. Their keys are their names in a link, in every language.

    `merged` maps other names that links may hold to the tabs that have their contents. A tab `on_request` is
    there only while the link asks for it.
    """
    asked = link.values().get(name, "")
    asked = (merged or {}).get(asked, asked)
    views = {**views, **{key: tab for key, tab in (on_request or {}).items() if key == asked}}
    if not views:
        return
    param = Param(
        name, next(iter(views)), lambda text: one_of(views)((merged or {}).get(text, text)), is_view=True
    )
    offer_views(param, list(views))
    names = {view.title: link_name for link_name, view in views.items()}
    # Another set of tabs would open on its first, whatever the link says, if it kept the old key.
    key = f"{name}.{'.'.join(views)}"
    arguments = value_args(key, views[param.get()].title, lambda title: param.set(names[title]))
    for tab, view in zip(st.tabs(list(names), **arguments), views.values(), strict=True):
        if tab.open:
            with tab:
                view.draw()
