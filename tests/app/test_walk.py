"""A walk over every page with every table, algorithm, language and seeded settings: none gives a traceback.

Each visit notes which choices the page reads, and the next changes some of those, so that the walk finds
the settings that only other settings bring out. TREETUTOR_WALK=N takes each page through N tables,
and begins the list again in other languages.
"""

import inspect
import os
import random

import pytest

from app_running import run_page
from treetutor.growing.algorithms import ALGORITHMS
from treetutor.text.language import languages
from treetutor_app.sitemap import PAGES
from treetutor_app.state import link
from treetutor_app.state.catalogue import CATALOGUE
from treetutor_app.widgets.player import playing

N_WALKS = int(os.environ.get("TREETUTOR_WALK", "1"))
JUNK = ["", "none", "-1", "0", "nan", "1e999", "9" * 40, "[" * 3000, "{}", "<b>脐部</b>", "1,2/3", "\x00"]
# The largest values are allowed, but would only make the walk slow.
LARGEST_STEP = 12


@pytest.fixture
def seen(monkeypatch):
    """For each choice that a page has read, some values that it takes."""
    choices, get_or, show_tabs = {}, link.Param.get_or, playing.st.tabs

    def noting(param, default):
        choices.setdefault(param.name, values_of(param))
        return get_or(param, default)

    def noting_tabs(titles, *, key="", **options):
        if key:
            choices[key.split(".")[1]] = key.split(".")[2:]
        return show_tabs(titles, key=key or None, **options)

    monkeypatch.setattr(link.Param, "get_or", noting)
    monkeypatch.setattr(playing.st, "tabs", noting_tabs)
    return choices


def values_of(param):
    if isinstance(param.parse, link.Bounded):
        low, high = param.parse.low, min(param.parse.high, param.parse.low + LARGEST_STEP)
        return [low, type(low)((low + high) / 2), high]
    if inspect.isfunction(param.parse) and "allowed" in (
        known := inspect.getclosurevars(param.parse).nonlocals
    ):
        return sorted(known["allowed"])
    return ["yes", "no"] if isinstance(param.default, bool) else [1, 3, 9, "last"]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("walk", range(N_WALKS))
def test_no_link_gives_a_traceback(page, walk, seen):
    draw, tables = random.Random(f"{page} {walk}"), list(CATALOGUE)
    table = tables[(walk + 2 * list(PAGES).index(page)) % len(tables)]
    lap, start = divmod(walk, len(tables))
    language = languages()[(lap + start + list(PAGES).index(page)) % len(languages())]
    choices = {"data": table}
    for algorithm in draw.sample(sorted(ALGORITHMS), len(ALGORITHMS)):
        choices |= {"data": table, "algorithm": algorithm}
        assert run_page(page, lang=language, **choices).main.children, choices
        changed = [name for name in sorted(seen) if name.endswith("tab") or draw.random() < 0.2]
        choices |= {name: draw.choice(seen[name]) for name in changed}
    choices |= {name: draw.choice(JUNK) for name in sorted(seen) if draw.random() < 0.3}
    assert run_page(page, lang=language, **choices).main.children, choices
