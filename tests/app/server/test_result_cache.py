import asyncio
import gc
import tracemalloc
import weakref
from functools import partial
from random import Random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from cachetools import TTLCache

from treetutor.data.encoded import encode
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import ForestSettings, GradientSettings
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.player.growing.story import GrowthStory
from treetutor.player.story import Position
from treetutor.pruning.learning import learn
from treetutor_app.server import caches, cleanup, lru, visitors
from treetutor_app.server.lru import ResultCache, blocks_of
from treetutor_app.server.streamlit_insides import ScriptRun
from treetutor_app.state.catalogue import load_builtin
from treetutor_app.state.sources import UPLOAD, File, Source

MEGABYTE = 1_000_000


def holding(megabytes, *others):
    return SimpleNamespace(array=np.zeros(int(megabytes * MEGABYTE), np.uint8), others=others)


def size_of(result):
    return sum(size for _, size in blocks_of(result))


def kept(cache, *keys):
    return [key for key in keys if cache.get(key, "ann")]


def played_story(table):
    learned = learn(table, Settings("cart"))
    replay = Replay(learned.table, learned.settings, learned.grown)
    story = GrowthStory("", replay, replay, False, False)
    story.chunk(Position(0))
    return story


@pytest.mark.parametrize(
    "make",
    [
        played_story,
        lambda table: fit_ensemble(table, ForestSettings(n_estimators=20)),
        lambda table: fit_ensemble(table, GradientSettings(n_estimators=20)),
    ],
)
def test_a_size_is_near_what_the_allocator_saw(make):
    table = load_builtin("moons", rows=3000, noise=0.6)
    make(encode(table.X, table.y))
    tracemalloc.start()
    try:
        made = make(encode(table.X, table.y))
        gc.collect()
        with_it, measured = tracemalloc.get_traced_memory()[0], size_of(made)
        del made
        gc.collect()
        freed = with_it - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert measured == pytest.approx(freed, rel=0.25)


def test_views_count_their_base_once_and_frames_their_text():
    array = np.zeros(MEGABYTE, np.uint8)
    assert size_of([array[:1], array[1:]]) == pytest.approx(MEGABYTE, rel=0.01)
    assert size_of(pd.DataFrame({"a": ["x" * 1000] * 1000})) == pytest.approx(MEGABYTE, rel=0.1)


def test_shared_memory_counts_once_and_the_least_recently_used_goes():
    cache, table = ResultCache(9.5 * MEGABYTE), holding(6)
    for name in "12345":
        cache.put(name, holding(1, table.array), "ann")
    cache.get("1", "ann")
    assert cache.trim({"ann"}, shown=())
    assert kept(cache, *"12345") == [*"145"]
    assert not cache.trim({"ann"}, shown=())


def test_a_result_that_grows_with_use_is_measured_again():
    cache, story = ResultCache(3 * MEGABYTE), holding(1)
    cache.put("old", holding(1), "ann")
    cache.put("story", story, "ann")
    assert not cache.trim({"ann"}, shown=())
    story.frames = holding(1.5)
    kept(cache, "story", "story")
    cache.trim({"ann"}, shown=())
    assert kept(cache, "old", "story") == ["story"]


def test_what_is_shown_stays_whatever_its_size_and_leaves_room_for_the_rest():
    cache, table = ResultCache(2 * MEGABYTE), holding(12)
    cache.put("table", table, "ann")
    for name in "123":
        cache.put(name, holding(0.9, table), "ann")
    cache.trim({"ann"}, shown={"table"})
    assert kept(cache, "table", *"123") == ["table", *"23"]
    cache.trim({"ann"}, shown=())
    assert not kept(cache, "table", *"123")


def test_a_result_that_is_neither_used_nor_shown_goes_after_half_an_hour(monkeypatch):
    clock = SimpleNamespace(minutes=0)
    monkeypatch.setattr(lru, "TTLCache", partial(TTLCache, timer=lambda: 60 * clock.minutes))
    cache, keys = ResultCache(MEGABYTE), ("unused", "used", "shown")
    for key in keys:
        cache.put(key, key, "ann")
    clock.minutes = 29
    cache.get("used", "ann")
    assert not cache.trim({"ann"}, shown={"shown"})
    clock.minutes = 31
    assert cache.trim({"ann"}, shown={"shown"})
    assert kept(cache, *keys) == ["used", "shown"]


@pytest.mark.parametrize("seed", range(3))
def test_the_memory_kept_alive_is_within_the_limit_after_each_trim(seed):
    random, cache, arrays = Random(seed), ResultCache(3 * MEGABYTE), []
    for number in range(100):
        found = cache.get(str(random.randrange(number - 8, number + 1)), "ann")
        made = holding(random.uniform(0.02, 0.4), *([found.result] if found else []))
        arrays.append(weakref.ref(made.array))
        cache.put(str(number), made, "ann")
        del made, found
        cache.trim({"ann"}, shown=())
        alive = sum(array().nbytes for array in arrays if array() is not None)
        assert 0 < alive <= 3 * MEGABYTE


def test_sweeping_goes_on_after_an_error_and_reports_it(monkeypatch, caplog):
    outcomes = iter([RuntimeError("measuring failed"), asyncio.CancelledError()])

    def fail(*_):
        raise next(outcomes)

    monkeypatch.setattr(cleanup, "_SECONDS_BETWEEN_SWEEPS", 0)
    monkeypatch.setattr(cleanup, "remove_absent_visitors", fail)
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cleanup.keep_sweeping())
    assert "measuring failed" in caplog.text


@pytest.fixture
def here(monkeypatch):
    """The sessions that are connected to a server with an empty cache."""
    cache, visits = ResultCache(MEGABYTE), {}
    for module in (caches, cleanup):
        monkeypatch.setattr(module, "results", cache)
    for module in (visitors, cleanup):
        monkeypatch.setattr(module, "visits", visits)
    return set()


def sweep_at(here, *minutes):
    for minute in minutes:
        cleanup.remove_absent_visitors(here.__contains__, 60 * minute)
        cleanup.trim_cache()
    gc.collect()


def arrive(monkeypatch, here, name):
    here.add(name)
    monkeypatch.setattr(visitors, "current_run", lambda: ScriptRun(name, "grow", False))


def test_an_upload_is_released_when_the_last_who_holds_it_has_been_away_long_enough(monkeypatch, here):
    def read_as(name):
        arrive(monkeypatch, here, name)
        with caches.new_screen():
            return weakref.ref(Source(UPLOAD, File("mine.csv", b"x,y\n1,a\n2,b\n3,a\n")).read())

    def is_held_after_sweeps_at(*minutes):
        sweep_at(here, *minutes)
        return table() is not None

    table = read_as("first")
    assert read_as("second")() is table()
    arrive(monkeypatch, here, "someone else")
    visitors.session()
    here.remove("first")
    assert is_held_after_sweeps_at(0, 3)
    here.remove("second")
    assert is_held_after_sweeps_at(4, 5)
    here.add("second")
    assert is_held_after_sweeps_at(5.5)
    here.remove("second")
    assert is_held_after_sweeps_at(6, 7)
    assert not is_held_after_sweeps_at(8)


def test_a_result_that_is_finished_after_its_maker_has_left_is_released(monkeypatch, here):
    arrive(monkeypatch, here, "gone")
    here.clear()
    with caches.new_screen():
        caches.shared("slow", lambda: sweep_at(here, 0, 2))
    assert cleanup.trim_cache()
    assert not caches.is_cached("slow")


def test_a_page_holds_its_results_until_the_next_page(monkeypatch, here):
    arrive(monkeypatch, here, "ann")
    with caches.new_screen():
        caches.shared("large", lambda: holding(2))
    sweep_at(here, 0)
    assert caches.is_cached("large")
    with caches.new_screen():
        sweep_at(here, 1)
    assert not caches.is_cached("large")
