"""Work is done in threads whose clocks the tests move, so that nothing here depends on real time."""

import threading
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from types import SimpleNamespace
from typing import ClassVar

import pytest
from streamlit.runtime.scriptrunner import StopException
from streamlit.testing.v1 import AppTest

from app_running import run_page, words_on
from treetutor.data.encoded import encode
from treetutor.ensembles import members
from treetutor.growing.settings import Settings
from treetutor.jit.cancelling import at_checkpoints, checkpoint
from treetutor.pruning.learning import learn
from treetutor_app.server import queueing, visitors
from treetutor_app.server.caches import shared
from treetutor_app.server.queueing import AbandonedError, TaskStatus, TooLongError
from treetutor_app.state import quotas, study
from treetutor_app.state.catalogue import load_builtin
from treetutor_app.state.settings import HandEdits

PATIENCE = 60
spent = threading.local()


@pytest.fixture
def clocks(monkeypatch):
    """On each thread, time passes as its work says, and a little at every look at the clock."""

    def monotonic():
        spent.looks = getattr(spent, "looks", 0) + 1
        return getattr(spent, "seconds", 0) + spent.looks / 100

    fake = SimpleNamespace(thread_time=lambda: getattr(spent, "seconds", 0), monotonic=monotonic)
    monkeypatch.setattr(queueing, "time", fake)
    monkeypatch.setattr(queueing, "_SECONDS_BETWEEN_UPDATES", 0.005)
    monkeypatch.setattr(queueing, "_TASKS_AT_ONCE", 1)
    monkeypatch.setattr(queueing, "_queue", [])


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


class Visitor:
    """Asks for work of 100 steps, which stands still at step `held_at` until `go_on` is set."""

    finished: ClassVar = []

    def __init__(self, seconds, key=None, held_at=None, is_large=False, counts_steps=True, inner_key=None):
        self.status, self.is_here, self.steps, self.go_on = TaskStatus(), True, 0, threading.Event()
        self.result = Future()

        def make(task):
            for step in range(1, 101):
                self.steps, spent.seconds = step, step * seconds / 100
                if step == held_at:
                    assert self.go_on.wait(PATIENCE)
                task.report(step, 100) if counts_steps else task.check()
            self.finished.append(self)
            return shared(inner_key, lambda: "made again") if inner_key else [seconds]

        def ask():
            try:
                with visitors.waiting(draw=self.draw, is_large=lambda: is_large) as task:
                    made = shared(key or new_key(), lambda: make(task))
                self.result.set_result(made)
            except BaseException as error:
                self.result.set_exception(error)

        threading.Thread(target=ask, daemon=True).start()
        if held_at:
            until(lambda: self.steps == held_at)

    def draw(self, status):
        self.status = status
        if not self.is_here:
            raise StopException

    def finish(self):
        self.go_on.set()
        return self.result.result(PATIENCE)


def new_key():
    return uuid.uuid4().hex


def queued(place, *arguments, **options):
    visitor = Visitor(*arguments, **options)
    until(lambda: len(queueing._queue) == place + 1)
    return visitor


@pytest.mark.parametrize("counts_steps", [True, False])
def test_heavy_work_runs_one_at_a_time_while_light_work_passes(clocks, counts_steps):
    first = Visitor(60, held_at=10, counts_steps=counts_steps)
    second = queued(1, 60, counts_steps=counts_steps)
    assert Visitor(1.5).finish() == [1.5]
    # Its fourth step, of 0.6 s each, took it past the 2 s that count as light.
    assert second.steps == 4
    assert first.finish() == second.finish() == [60]


def test_short_work_does_not_wait_for_the_end_of_long_work(clocks):
    long = Visitor(100, held_at=10)
    short = queued(1, 0.5, is_large=True)
    assert (long.finish(), short.finish()) == ([100], [0.5])
    assert Visitor.finished[-2:] == [short, long]


def test_work_on_a_large_table_does_not_start_before_its_turn(clocks):
    first = Visitor(0, held_at=1, is_large=True)
    second = queued(1, 0, is_large=True)
    until(lambda: second.status.place == 1)
    assert second.steps == 0
    assert Visitor(0.1).finish() == [0.1]
    assert first.finish() == second.finish() == [0]


def test_abandoned_work_stops_and_the_queue_moves_up(clocks):
    first = Visitor(60, held_at=10)
    second, third = queued(1, 60), queued(2, 60, is_large=True)
    until(lambda: third.status.place == 2)
    second.is_here = False
    with pytest.raises(StopException):
        second.finish()
    until(lambda: third.status.place == 1)
    third.is_here = first.is_here = False
    for visitor in (third, first):
        with pytest.raises(StopException):
            visitor.finish()
        assert visitor.steps < 100
    assert Visitor(60).finish() == [60]


@pytest.mark.parametrize("who_leaves", ["maker", "follower"])
def test_of_two_who_wait_for_the_same_work_one_may_leave(clocks, who_leaves):
    key = new_key()
    maker = Visitor(60, key, held_at=10)
    follower = Visitor(60, key)
    until(lambda: follower.status == TaskStatus(9, 100))
    if who_leaves == "follower":
        follower.is_here = False
        with pytest.raises(StopException):
            follower.finish()
        assert maker.finish() == [60]
    else:
        maker.is_here = False
        assert maker.finish() is follower.finish()
    assert follower.steps == 0


def test_a_follower_takes_over_when_the_first_maker_fails(clocks):
    key = new_key()
    maker = Visitor(1000, key, held_at=2)
    follower = Visitor(1, key)
    until(lambda: follower.status.total)
    with pytest.raises(TooLongError):
        maker.finish()
    assert maker.steps == 2
    assert follower.finish() == [1]


def test_work_that_needs_a_result_queued_behind_it_lets_that_pass(clocks):
    key = new_key()
    outer = Visitor(60, held_at=100, inner_key=key)
    inner = queued(1, 50, key)
    assert outer.finish() == inner.finish() == [50]


def test_a_download_on_a_large_table_waits_for_its_turn(clocks, monkeypatch):
    monkeypatch.setattr(visitors, "is_on_large_table", lambda: True)
    first = Visitor(1, held_at=1, is_large=True)
    until(lambda: first.steps)
    with ThreadPoolExecutor() as threads:
        download = threads.submit(visitors.queued(lambda: "page"))
        until(lambda: len(queueing._queue) == 2)
        assert not download.done()
        first.finish()
        assert download.result(PATIENCE) == "page"
    assert not queueing._queue


def test_rules_of_a_tree_pruned_by_hand_are_made_while_the_visitor_is_told_to_wait():
    table = load_builtin("iris")
    learned = learn(encode(table.X, table.y), Settings("c50", rules=True))
    whole = study.Study("", "", "", None, learned.settings, learned.pruning, learned)
    assert "predictor" in vars(study._edited(whole, HandEdits((2,), ())).learned)


def test_threads_keep_only_a_little_ahead_of_their_reader(monkeypatch):
    submitted = []

    class Pool(ThreadPoolExecutor):
        def submit(self, *call):
            submitted.append(call)
            return super().submit(*call)

    monkeypatch.setattr(members, "ThreadPoolExecutor", Pool)
    monkeypatch.setattr(members.os, "cpu_count", lambda: 2)
    with members.map_in_threads(lambda number: -number, 500, 2) as results:
        assert next(results) == 0
        assert len(submitted) < 20
        assert list(results) == [-number for number in range(1, 500)]


def test_work_begun_on_other_threads_is_abandoned_with_its_reader(monkeypatch):
    ends, both_begun = [], threading.Barrier(3, timeout=PATIENCE)

    def endless(number):
        both_begun.wait()
        try:
            for _ in range(100 * PATIENCE):
                checkpoint()
                time.sleep(0.01)
        except BaseException:  # not an Exception, which numba would take for a fault in a kernel
            ends.append(number)

    def abandon():
        both_begun.wait()
        raise AbandonedError

    monkeypatch.setattr(members.os, "cpu_count", lambda: 2)
    with (
        pytest.raises(AbandonedError),
        at_checkpoints(abandon),
        members.map_in_threads(endless, 2, 2) as results,
    ):
        next(results)
    assert sorted(ends) == [0, 1]


@pytest.mark.parametrize("option", [{"trials": 5}, {"rules": True}, {"winnow": True}])
def test_the_long_parts_of_c50_can_be_abandoned(option):
    def abandon():
        raise AbandonedError

    table = load_builtin("iris")
    with at_checkpoints(abandon), pytest.raises(AbandonedError):
        _ = learn(encode(table.X, table.y), Settings("c50", **option)).predictor


def test_work_past_the_limit_stops_the_page_with_a_message(monkeypatch):
    monkeypatch.setattr(queueing, "MOST_SECONDS", -1)
    app = run_page("forest", forest_random_state=8765)
    assert any("the app's limit for one task" in text for text in words_on(app))
    assert not app.tabs


@pytest.mark.parametrize(
    ("limit", "params", "message"),
    [
        (
            "MOST_CELLS_TIMES_TRIALS",
            {"trials": 29},
            "of 600 cells, the app allows at most 1 round of boosting, not 29.",
        ),
        (
            "MOST_NODES_TIMES_ROWS",
            {"rules": "yes"},
            "On 150 rows, the app makes rules from a tree of at most 4",
        ),
    ],
)
def test_c50_past_its_limits_is_refused(monkeypatch, limit, params, message):
    monkeypatch.setattr(quotas, limit, 700)
    app = run_page(data="iris", algorithm="c50", seed=8765, **params)
    assert any(message in text for text in words_on(app))


def test_rules_past_the_limit_are_refused_on_compare_too(monkeypatch):
    monkeypatch.setattr(quotas, "MOST_NODES_TIMES_ROWS", 700)
    app = run_page("compare", data="iris", compare_a="c50", compare_a_rules="yes", compare_a_seed=8765)
    assert any("the app makes rules from a tree of at most" in text for text in words_on(app))


def _fragment_clicked_during_its_work():
    import streamlit as st
    from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx

    from treetutor_app.widgets.controls import show_progress

    @st.fragment
    def tab():
        runs = st.session_state.setdefault("runs", [])
        runs.append("begun")
        with show_progress("Working") as progress:
            if len(runs) == 1:
                get_script_run_ctx().script_requests.request_rerun(RerunData(fragment_id="any"))
            progress(1, 2)
        runs.append("ended")

    tab()


def test_a_click_in_a_fragment_does_not_wait_for_its_work(clocks):
    app = AppTest.from_function(_fragment_clicked_during_its_work, default_timeout=PATIENCE).run()
    assert not app.exception
    assert app.session_state["runs"] == ["begun", "begun", "ended"]
