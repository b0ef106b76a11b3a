"""Which story, step and pane go with each part of a lesson. Nothing is fitted to find that out."""

from typing import NamedTuple

from treetutor_app.sitemap import HOME, PREDICT, PRUNE
from treetutor_app.state import link
from treetutor_app.state.carry_over import TAKES_EXAMPLE
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES
from treetutor_app.views.lessons.course.lesson import Address, Lesson, LessonPicture, Pane
from treetutor_app.views.lessons.scenes.still_pages import STILL_PAGES
from treetutor_app.widgets.player.playing import step_param

# The pages that have a player, and what their links call the step and the tab.
_PREFIXES = {HOME: "", PRUNE: "prune_", PREDICT: "predict_"} | {
    path: page.named("") for path, page in ENSEMBLE_PAGES.items()
}
# The tabs that a player does not already show.
_TABS_SHOWN = {(HOME, "rules"), (HOME, "accuracy"), ("forest", "importance")}
_ROOT_IS_SPLIT = "4"


class Subject(NamedTuple):
    """What one story is about: a page's choices, and the `view` that stands in for its player, if any."""

    page: str
    choices: tuple[tuple[str, str], ...]
    view: str = ""


class Scene(NamedTuple):
    """A step of a story, from 0 or as `playing.LAST`. A screen too small for every pane shows `pane`."""

    subject: Subject
    step: int
    pane: Pane | None


def storyboard(lesson: Lesson) -> list[Scene]:
    """List the scene of the lesson's opening, and then that of each part. Empty if there is none at all.

    A part shows its own address, or else its link's. Without a scene, it keeps the one before.
    """
    given = [_opening(lesson.picture) if lesson.picture else None]
    for part in lesson.parts:
        address = part.show or (part.link.address if part.link else None)
        given.append(scene_at(address, part.pane) if address else None)
    scenes = [one for one in given if one][:1]
    for scene in given if scenes else ():
        scenes.append(scene or scenes[-1])
    return scenes[1:]


def scene_at(address: Address, pane: Pane | None = None) -> Scene | None:
    """Return what an address shows, or None if a lesson has no picture of that."""
    page, choices, prefix = address.page, dict(address.choices), _PREFIXES.get(address.page, "")
    with link.with_choices(choices):
        step = step_param(f"{prefix}step").get()
    choices.pop(f"{prefix}step", None)
    tab = choices.pop(f"{prefix}tab", "")
    subject = Subject(page, tuple(sorted(choices.items())), tab if (page, tab) in _TABS_SHOWN else "")
    if page in _PREFIXES or page == "data" or (page, *subject.choices) in STILL_PAGES:
        return Scene(subject, step, pane)
    return None


def _opening(picture: LessonPicture) -> Scene | None:
    page, choices, shows = picture.address.page, picture.address.choices, picture.shows
    if shows == "impurity":
        return Scene(Subject(HOME, tuple(sorted(choices.items())), shows), 0, None)
    step = _ROOT_IS_SPLIT if shows in ("gains", "thresholds") else "last"
    if page not in ENSEMBLE_PAGES:
        page = PRUNE if shows == "errors" else HOME
    prefix = _PREFIXES[page]
    # Only the settings that the address names are used, as on the card.
    own = {TAKES_EXAMPLE.name: "no"} if page == PRUNE and not {"pruning", "split"} <= choices.keys() else {}
    address = Address(page, {**choices, **own, f"{prefix}step": step, f"{prefix}tab": ""})
    return scene_at(address, "rows" if shows in ("regions", "thresholds") else "tree")
