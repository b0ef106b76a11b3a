import asyncio
import gc
import tracemalloc
import weakref
from random import Random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from treetutor.data.encoded import encode
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import ForestSettings, GradientSettings
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor_app.catalogue import load_builtin
from treetutor_app.player.growth import GrowthStory
from treetutor_app.player.story import Position
from treetutor_app.server import caches, departures, visitors
from treetutor_app.server.sizes import measure
from treetutor_app.server.store import Store
from treetutor_app.server.streamlit_insides import Run
from treetutor_app.sources import UPLOAD, File, Source

MEGABYTE = 1_000_000


def holding(megabytes, *others):
    return SimpleNamespace(array=np.zeros(int(megabytes * MEGABYTE), np.uint8), others=others)


def played_story(table):
    learned = learn(table, Settings("cart"))
    replay = Replay(learned.table, learned.settings, learned.grown)
    story = GrowthStory("", replay, replay, False, False)
    story.reel(Position(0))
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
        with_it, measured = tracemalloc.get_traced_memory()[0], measure(made).n_bytes
        del made
        gc.collect()
        freed = with_it - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert measured == pytest.approx(freed, rel=0.25)


def test_views_count_their_base_once_and_frames_their_text():
    array = np.zeros(MEGABYTE, np.uint8)
    assert measure([array[:1], array[1:]]).n_bytes == pytest.approx(MEGABYTE, rel=0.01)
    assert measure(pd.DataFrame({"a": ["x" * 1000] * 1000})).n_bytes == pytest.approx(MEGABYTE, rel=0.1)


def test_shared_memory_counts_once_and_goes_last():
    store, table = Store(10 * MEGABYTE), holding(6)
    store.keep("table", table, "a")
    for name in "12345":
        store.keep(name, holding(1, table.array), "a")
    assert [key for key in ("table", *"12345") if store.find(key, "a")] == ["table", *"345"]
    assert store.n_bytes == pytest.approx(9 * MEGABYTE, rel=0.02)


def test_a_result_larger_than_the_store_stays_until_the_next():
    store = Store(MEGABYTE)
    store.keep("large", holding(2), "a")
    assert store.find("large", "a")
    store.keep("small", holding(0.1), "a")
    assert not store.find("large", "a")


def test_a_result_that_grows_with_use_is_measured_again():
    store, story = Store(3 * MEGABYTE), holding(1)
    store.keep("old", holding(1), "a")
    store.keep("story", story, "a")
    story.frames = holding(1.5)
    store.measure_again()
    assert store.n_bytes == pytest.approx(2.5 * MEGABYTE, rel=0.02)
    assert not store.find("old", "a")


@pytest.mark.parametrize("seed", range(5))
def test_the_memory_kept_alive_is_never_more_than_the_count_or_the_limit(seed):
    random, store, arrays = Random(seed), Store(3 * MEGABYTE), []
    for number in range(300):
        user = random.choice("abc")
        found = store.find(str(random.randrange(number - 8, number + 1)), user)
        depth = found.result.depth + 1 if found else 0
        made = holding(random.uniform(0.02, 0.4), *([found.result] if 0 < depth < 4 else []))
        made.depth = depth % 4
        arrays.append(weakref.ref(made.array))
        store.keep(str(number), made, user)
        del made, found
        if random.random() < 0.1:
            store.release({random.choice("abc")}, -1)
        alive = sum(array().nbytes for array in arrays if array() is not None)
        assert alive <= store.n_bytes <= store.most_bytes


def test_sweeping_goes_on_after_an_error_and_reports_it(monkeypatch, caplog):
    outcomes = iter([RuntimeError("measuring failed"), asyncio.CancelledError()])

    def fail(*_):
        raise next(outcomes)

    monkeypatch.setattr(departures, "_SECONDS_BETWEEN_SWEEPS", 0)
    monkeypatch.setattr(departures, "take_leavers", fail)
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(departures.keep_sweeping())
    assert "measuring failed" in caplog.text


def test_an_upload_is_released_when_the_last_who_holds_it_has_been_away_long_enough(monkeypatch):
    here, store = {"first", "second"}, Store(MEGABYTE)
    monkeypatch.setattr(departures, "visits", {name: visitors.Visit() for name in here})
    for module in (caches, departures):
        monkeypatch.setattr(module, "results", store)

    def read_as(name):
        monkeypatch.setattr(visitors, "session", lambda: name)
        return weakref.ref(Source(UPLOAD, File("mine.csv", b"x,y\n1,a\n2,b\n3,a\n")).read())

    def is_held_after_sweeps_at(*minutes):
        for minute in minutes:
            departures.release(departures.take_leavers(here.__contains__, 60 * minute), 60 * minute)
        gc.collect()
        return table() is not None

    table = read_as("first")
    assert read_as("second")() is table()
    here.remove("first")
    assert is_held_after_sweeps_at(0, 3)
    here.remove("second")
    assert is_held_after_sweeps_at(4, 5)
    here.add("second")
    assert is_held_after_sweeps_at(5.5)
    here.remove("second")
    assert is_held_after_sweeps_at(6, 7)
    assert not is_held_after_sweeps_at(8)
    assert store.n_bytes == 0


def test_a_result_that_is_finished_after_its_maker_has_left_is_released(monkeypatch):
    store = Store(MEGABYTE)
    for module in (caches, departures):
        monkeypatch.setattr(module, "results", store)
    monkeypatch.setattr(visitors, "current_run", lambda: Run("gone", "grow", False))
    monkeypatch.setattr(visitors, "visits", {})
    monkeypatch.setattr(departures, "visits", visitors.visits)

    def sweep_twice():
        for now in (0, departures.SECONDS_TO_RECONNECT):
            departures.release(departures.take_leavers(lambda _: False, now), now)

    with caches.new_screen():
        caches.shared("slow", sweep_twice)
    assert store.n_bytes > 0
    sweep_twice()
    assert store.n_bytes == 0


def test_what_is_on_screen_stays_counted_and_other_results_make_room():
    store = Store(10 * MEGABYTE)
    table = holding(3)
    store.keep("table", table, "ann")
    store.keep("model", holding(3, table), "ann", is_shown=True)
    for number in range(5):
        store.keep(f"other {number}", holding(3), "bob")
    assert 9 * MEGABYTE < store.n_bytes < 10 * MEGABYTE
    assert [bool(store.find(key, "")) for key in ("other 3", "table", "model")] == [False, True, True]
    store.clear_screen("ann")
    store.keep("large", holding(9), "bob")
    assert not store.find("model", "")
    assert not store.find("table", "")


def test_screens_that_fill_the_store_leave_a_little_room_and_go_with_their_visitors():
    store = Store(10 * MEGABYTE)
    store.keep("shown", holding(12), "ann", is_shown=True)
    for number in range(4):
        store.keep(f"small {number}", holding(0.9), "ann")
    assert [bool(store.find(f"small {number}", "ann")) for number in range(4)] == [False, False, True, True]
    store.release(set(), unused_since=float("inf"))
    assert store.find("shown", "ann")
    assert store.n_bytes < 12.1 * MEGABYTE
    store.release({"ann"}, 0)
    assert store.n_bytes == 0
    assert not store._screens
