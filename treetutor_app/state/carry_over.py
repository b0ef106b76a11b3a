"""What the next page gets when the visitor leaves one by the menu: the table and the model on screen.

A link is completed by its page's example wherever it says nothing. Once the visitor has stepped or changed
anything, a move by the menu writes what was on screen into the link, and no page adds its example to that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st

from treetutor.data.schema import Schema
from treetutor_app.sitemap import BUILD, COMPARE, PREDICT, PRUNE
from treetutor_app.state import hand_built, link, set_ups, settings, sources
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES, EnsemblePage
from treetutor_app.state.set_ups import MODEL, PageChoices
from treetutor_app.state.study import LoadedTable

# When it is off, a page adds nothing to the link's own choices. A copied address needs that said.
TAKES_EXAMPLE = link.switch("example", True)
# The other pages' examples are only a table, which a link that has been carried over always names.
_PAGES_THAT_SUGGEST = (PRUNE, BUILD, COMPARE)


@dataclass
class _Screen:
    """What the last page with a table showed. `built` names the param of its hand-built tree.

    `before_adding` and `after_adding` are Compare's set-ups around the last time a model joined them.
    """

    page: str = ""
    schema: Schema | None = None
    built: str = ""
    model: str = MODEL.default
    compared: Sequence[PageChoices] = ()
    before_adding: dict[str, str] = field(default_factory=dict)
    after_adding: dict[str, str] | None = None


def _screen() -> _Screen:
    screen: _Screen = st.session_state.setdefault("on_screen", _Screen())
    return screen


def note_table(data: LoadedTable) -> None:
    screen = _screen()
    screen.page, screen.schema, screen.built = link.current_page(), data.schema, hand_built.param_name(data)
    screen.compared = ()


def note_model(page: EnsemblePage | None) -> None:
    """Record which model is on screen: this page's ensemble, or the tree if `page` is None."""
    _screen().model = page.path if page else MODEL.default


def note_set_ups(compared: Sequence[PageChoices]) -> None:
    _screen().compared = compared


def carry_over(next_page: str) -> None:
    screen = _screen()
    if screen.page == link.current_page() and link.has_choices():
        _keep_what_is_shown(screen)
    if not link.is_chosen(sources.DATA.name):
        screen.schema, screen.model = None, MODEL.default
        return
    if next_page in _PAGES_THAT_SUGGEST:
        TAKES_EXAMPLE.set(False)
    if screen.schema and next_page == PREDICT:
        set_ups.predict_with(ENSEMBLE_PAGES.get(screen.model))
    if screen.schema and next_page == COMPARE:
        _add_to_comparison(screen, _model_name(screen, screen.schema))


def _keep_what_is_shown(screen: _Screen) -> None:
    """Write the table and model on screen into the link."""
    # Of Compare's set-ups, that is the model that the visitor came with, or else the first.
    chosen = set_ups.explicit_set_ups()
    sources.DATA.set(sources.DATA.get())
    if screen.page == BUILD and link.is_chosen(screen.built):
        hand_built.SHOWN.set(True)
    if screen.compared and screen.schema and not set_ups.slot_of(_model_name(screen, screen.schema)):
        screen.compared[0].apply()
        note_model(screen.compared[0].model.page)
    # Those that Compare opened on suit this table alone, and it will open on them again.
    set_ups.replace_set_ups(chosen)


def _model_name(screen: _Screen, schema: Schema) -> str:
    if page := ENSEMBLE_PAGES.get(screen.model):
        return page.method
    if hand_built.SHOWN.get() and link.is_chosen(screen.built):
        return set_ups.BY_HAND
    return settings.growing_settings(schema).algorithm


def _add_to_comparison(screen: _Screen, model: str) -> None:
    """Add the model to Compare. It replaces the last one added, unless the set-ups have changed since."""
    if set_ups.explicit_set_ups() == screen.after_adding:
        set_ups.replace_set_ups(screen.before_adding)
    screen.before_adding = set_ups.explicit_set_ups()
    set_ups.add(model)
    screen.after_adding = set_ups.explicit_set_ups()
