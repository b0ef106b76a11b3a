"""What a clicker does once a page's player has run out, or where there is none."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import streamlit as st

from treetutor.text.messages import tr
from treetutor_app.state import link
from treetutor_app.state.lecture import place
from treetutor_app.state.link import Param
from treetutor_app.widgets.player.lecture_button import report_addition
from treetutor_app.widgets.player.presenter import PresenterBar, mount_presenter

_PAGES_OF_SCENES = ("impurity", "limits")
_SCENES, _COMMAND, _N_OBEYED = "presenter.dials", "presenter.order", "presenter.n_obeyed"
_SAME_VIEW = "presenter.is_same_view"
_DIRECTIONS = {"next": 1, "back": -1}


class _Scenes(NamedTuple):
    """Scenes for a clicker to go through, each a value for every param. Scenes of views are tabs."""

    params: Sequence[Param[Any]]
    scenes: Sequence[tuple[Any, ...]]
    is_of_views: bool

    def position(self) -> int:
        """Return the index of the present scene, or −1 if the visitor has chosen other values."""
        values = tuple(param.get() for param in self.params)
        return self.scenes.index(values) if values in self.scenes else -1

    def go_to(self, position: int) -> None:
        for param, value in zip(self.params, self.scenes[position], strict=True):
            param.set(value)

    def reach(self) -> range:
        """Return the scenes within reach. A lecture's link with values of its own has none."""
        _, first, last = place.span(self.position, len(self.scenes) - 1)
        return range(first, last + 1) if first >= 0 else range(0)


def offer_scenes(params: Sequence[Param[Any]], scenes: Sequence[tuple[Any, ...]]) -> None:
    """Give the clicker values to go through, the defaults first. Call it before they are read."""
    scene_list = _Scenes(params, scenes, is_of_views=False)
    st.session_state[_SCENES].append(scene_list)
    if place.take_arrival() and scene_list.reach():
        scene_list.go_to(scene_list.reach()[-1])


def offer_values(param: Param[Any], *others: Any) -> None:
    offer_scenes([param], [(value,) for value in dict.fromkeys((param.default, *others))])


def offer_views(param: Param[Any], names: Sequence[str]) -> None:
    """Let the clicker go on from a view's last scene to the next view, outside a lecture."""
    if link.current_page() in _PAGES_OF_SCENES:
        st.session_state[_SCENES].append(_Scenes([param], [(name,) for name in names], is_of_views=True))


def presenter(page: str) -> None:
    """Carry out the clicker's command, and show the presenter."""
    # This runs before the page and after callbacks, so that no widget can alter the link that it opens.
    state = st.session_state
    if (command := state.pop(_COMMAND, None)) is not None:
        state[_N_OBEYED], state[_SAME_VIEW] = state.get(_N_OBEYED, 0) + 1, False
        _handle_command(command, state.get(_SCENES, []))
    state[_SCENES] = []
    place.sync_with_address()
    report_addition()
    number, opened = place.number(), place.open_link()
    bar = PresenterBar(
        page=page,
        link=number,
        title=_title(number) if number else "",
        opens_on_chart=bool(opened and opened.opens_on_chart),
        has_scenes=page in _PAGES_OF_SCENES,
        is_same_view=state.get(_SAME_VIEW, False),
        n_obeyed=state.get(_N_OBEYED, 0),
    )
    mount_presenter(bar, lambda command: state.__setitem__(_COMMAND, command))


def _title(number: int) -> str:
    links = place.lecture_links()
    title = links[number - 1].heading
    return tr("{number} of {total} · {title}", number=number, total=len(links), title=title)


def _handle_command(command: str, scene_lists: list[_Scenes]) -> None:
    number, (verb, _, rest) = place.number(), command.partition(" ")
    if verb == "leave":
        place.leave()
    elif verb == "open" and rest.isdecimal():
        _open(int(rest[:9]))
    elif direction := _DIRECTIONS.get(verb):
        for scene_list in reversed(scene_lists):
            position = scene_list.position()
            if (
                position >= 0
                and position + direction in scene_list.reach()
                and not (number and scene_list.is_of_views)
            ):
                scene_list.go_to(position + direction)
                st.session_state[_SAME_VIEW] = not scene_list.is_of_views
                return
        if number:
            _open(number + direction, at_end=direction < 0)


def _open(number: int, at_end: bool = False) -> None:
    if 1 <= number <= len(place.lecture_links()):
        place.go_to(number, at_end)
        st.rerun()
    if place.number():
        st.toast(tr("That was the last link.") if number > 0 else tr("This is the first link."))
