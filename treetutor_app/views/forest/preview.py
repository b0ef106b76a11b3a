"""A large forest's first trees, to look at while the others grow."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from treetutor.explain.forest.trees import errors_table
from treetutor.text.markup import RichText, heading, lines
from treetutor.text.messages import tr
from treetutor_app.server.caches import is_cached
from treetutor_app.state.ensemble_settings import FOREST
from treetutor_app.state.ensembles import settings_in_use, study_key, study_with
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.forest.page import forest_story
from treetutor_app.widgets.player.component import show_working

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
    title = heading(tr("The first {n} of {total} trees", n=_FIRST_TREES, total=n_trees))
    plots = RichText("", f'<div class="data first-trees">{story.comparison()}</div>')
    with place:
        show_working(
            lines(title, plots, errors_table(first.ensemble, story.errors, _FIRST_TREES)), "first-trees"
        )
    yield
    place.empty()
