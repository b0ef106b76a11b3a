"""A large forest's first trees, to look at while the others grow."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from treetutor.player.ensembles.rounds import HEIGHT, WIDTH
from treetutor.text.numbers import format_count
from treetutor_app.server.caches import is_cached
from treetutor_app.state.ensemble_settings import FOREST
from treetutor_app.state.ensembles import settings_in_use, study_key, study_with
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.forest.page import forest_story
from treetutor_app.widgets.player.panes import Pane, show_panes

_FIRST_TREES = 5
# About two seconds of growing and scoring. The first trees are grown twice, so a smaller forest does without.
_FEWEST_CELLS_TIMES_TREES, _FEWEST_TREES = 40_000_000, 4 * _FIRST_TREES


@contextmanager
def first_trees_shown(data: LoadedTable) -> Iterator[None]:
    """Show a large forest's first trees while it grows. Each has its own seed, so they are the same trees."""
    settings = settings_in_use(FOREST, data)
    n_trees = settings.n_estimators or 0
    is_long = n_trees >= _FEWEST_TREES and n_trees * data.encoded.values.size >= _FEWEST_CELLS_TIMES_TREES
    if not is_long or is_cached(study_key(data, settings)):
        yield
        return
    first = study_with(FOREST, data, settings.with_rounds(_FIRST_TREES))
    story, place = forest_story(first), st.empty()
    title = f"The first {_FIRST_TREES} of {format_count(n_trees)} trees"
    if len(data.schema.attributes) > 2:
        title += ", drawn with the other attributes at typical values"
    with place:
        show_panes([Pane(title, *story.preview())], (WIDTH, HEIGHT), WIDTH, "first-trees", data.schema)
    yield
    place.empty()
