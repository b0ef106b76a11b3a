"""Work is done in threads whose clocks the tests move, so that nothing here depends on real time."""

import itertools
import threading
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from types import SimpleNamespace

import pytest
from streamlit.runtime.scriptrunner import StopException
from streamlit.testing.v1 import AppTest

from app_running import run_page, words_on
from treetutor.checkpoints import at_checkpoints, checkpoint
from treetutor.data.encoded import encode
from treetutor.ensembles import members
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor_app import affording, study
from treetutor_app.catalogue import load_builtin
from treetutor_app.server import queueing
from treetutor_app.server.caches import shared
from treetutor_app.server.property_locks import lock_each_object_alone
from treetutor_app.server.queueing import AbandonedError, Queue, Status, Task, TooLongError
from treetutor_app.settings import HandEdits

PATIENCE = 60
spent = threading.local()


@pytest.fixture
def clocks(monkeypatch):
    ticks = itertools.count()
    fake = SimpleNamespace(
        thread_time=lambda: getattr(spent, "seconds", 0), monotonic=lambda: next(ticks) / 100
    )
    monkeypatch.setattr(queueing, "time", fake)
    monkeypatch.setattr(queueing, "_SECONDS_BETWEEN_LOOKS", 0.005)
    monkeypatch.setattr(queueing, "short_queue", Queue(1))
    monkeypatch.setattr(queueing, "long_queue", Queue(1))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


class Visitor:
    """Asks for work of 100 steps, which stands still at step `held_at` until `go_on` is set."""

    def __init__(self, seconds, key=None, held_at=None, is_large=False, counts_steps=True, inner_key=None):
        self.status, self.is_here, self.steps, self.go_on = Status(), True, 0, threading.Event()
        self.result = Future()

        def make(task):
            for step in range(1, 101):
                self.steps, spent.seconds = step, step * seconds / 100
                if step == held_at:
                    assert self.go_on.wait(PATIENCE)
                task.report(step, 100) if counts_steps else task.check()
            return shared(inner_key, lambda: "made again") if inner_key else [seconds]

        def ask():
            try:
                with queueing.task(lambda: Task(self, lambda: is_large)) as task:
                    made = shared(key or new_key(), lambda: make(task))
                self.result.set_result(made)
            except BaseException as error:
                self.result.set_exception(error)

        threading.Thread(target=ask, daemon=True).start()
        if held_at:
            until(lambda: self.steps == held_at)

    def begin(self):
        pass

    def show(self, status):
        self.status = status
        return self.is_here

    def finish(self):
        self.go_on.set()
        return self.result.result(PATIENCE)


def new_key():
    return uuid.uuid4().hex


def queued(place, *arguments, **options):
    visitor = Visitor(*arguments, **options)
    until(lambda: visitor.status.place == place)
    return visitor


def test_long_work_waits_in_order_while_shorter_work_passes(clocks):
    first = Visitor(60, held_at=10)
    second, third = queued(1, 60), queued(2, 60)
    assert second.steps == third.steps == 2
    middling = Visitor(5, held_at=50)
    another = queued(1, 5)
    assert Visitor(1.5).finish() == [1.5]
    assert middling.finish() == another.finish() == [5]
    assert second.steps == 2
    assert first.finish() == second.finish() == third.finish() == [60]


def test_work_on_a_large_table_does_not_start_before_its_turn(clocks):
    first = Visitor(0, held_at=1, is_large=True)
    second = queued(1, 0, is_large=True)
    assert second.steps == 0
    assert Visitor(0.1).finish() == [0.1]
    assert first.finish() == second.finish() == [0]


def test_work_that_counts_no_steps_is_queued_once_it_has_proved_long(clocks):
    first = Visitor(100, held_at=50, counts_steps=False)
    second = queued(1, 100, counts_steps=False)
    assert second.steps < 10
    assert first.finish() == second.finish() == [100]


def test_abandoned_work_stops_and_the_queue_moves_up(clocks):
    first = Visitor(60, held_at=10)
    second, third = queued(1, 60), queued(2, 60)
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
    until(lambda: follower.status == Status(9, 100))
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
    outer = Visitor(60, held_at=10, inner_key=key)
    inner = queued(1, 50, key)
    assert outer.finish() == inner.finish() == [50]


def test_a_slow_property_is_computed_once_and_holds_up_no_other_object(monkeypatch):
    monkeypatch.setattr(cached_property, "__get__", cached_property.__get__)
    lock_each_object_alone()
    computed, go_on = [], threading.Event()

    class Model:
        @cached_property
        def errors(self):
            computed.append(self)
            return self is small or go_on.wait(PATIENCE)

    large, small = Model(), Model()
    with ThreadPoolExecutor(3) as pool:
        asked = [pool.submit(lambda: large.errors) for _ in range(3)]
        until(lambda: computed)
        assert small.errors
        go_on.set()
        assert all(one.result() for one in asked)
    assert computed == [large, small]


def test_work_that_has_its_turn_never_waits_for_a_property_whose_maker_is_queued(clocks, monkeypatch):
    monkeypatch.setattr(cached_property, "__get__", cached_property.__get__)
    lock_each_object_alone()
    watcher = SimpleNamespace(begin=lambda: None, show=lambda _: True)
    first, second = (Task(watcher, lambda: True) for _ in range(2))

    class Model:
        @cached_property
        def voters(self):
            with queueing.task(lambda: second) as task, task.doing(queueing.Job(task)):
                return []

    def ask_in_turn():
        with queueing.task(lambda: first), first.doing(queueing.Job(first)):
            behind = pool.submit(lambda: model.voters)
            until(lambda: second.status.place)
            return model.voters, behind

    model = Model()
    with ThreadPoolExecutor(2) as pool:
        try:
            voters, behind = pool.submit(ask_in_turn).result(5)
        finally:
            first.leave_queue()
        assert behind.result(PATIENCE) is voters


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
    with members.in_order(lambda number: -number, 500, 2) as results:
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
    with pytest.raises(AbandonedError), at_checkpoints(abandon), members.in_order(endless, 2, 2) as results:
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
    assert any("the most that the app gives to one piece of work" in text for text in words_on(app))
    assert not app.tabs


@pytest.mark.parametrize(
    ("limit", "params", "message"),
    [
        ("MOST_CELLS_TIMES_TRIALS", {"trials": 29}, "of 600 cells the app boosts at most 1 tree, not 29."),
        (
            "MOST_NODES_TIMES_ROWS",
            {"rules": "yes"},
            "On 150 rows the app makes rules from a tree of at most 4",
        ),
    ],
)
def test_c50_past_its_limits_is_refused(monkeypatch, limit, params, message):
    monkeypatch.setattr(affording, limit, 700)
    app = run_page(data="iris", algorithm="c50", seed=8765, **params)
    assert any(message in text for text in words_on(app))


def test_rules_past_the_limit_are_refused_on_compare_too(monkeypatch):
    monkeypatch.setattr(affording, "MOST_NODES_TIMES_ROWS", 700)
    app = run_page("compare", data="iris", compare_a="c50", compare_a_rules="yes", compare_a_seed=8765)
    assert any("the app makes rules from a tree of at most" in text for text in words_on(app))


def _fragment_clicked_during_its_work():
    import streamlit as st
    from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx

    from treetutor_app.panels.widgets import working_on

    @st.fragment
    def tab():
        runs = st.session_state.setdefault("runs", [])
        runs.append("begun")
        with working_on("Working") as progress:
            if len(runs) == 1:
                get_script_run_ctx().script_requests.request_rerun(RerunData(fragment_id="any"))
            progress(1, 2)
        runs.append("ended")

    tab()


def test_a_click_in_a_fragment_does_not_wait_for_its_work(clocks):
    app = AppTest.from_function(_fragment_clicked_during_its_work, default_timeout=PATIENCE).run()
    assert not app.exception
    assert app.session_state["runs"] == ["begun", "begun", "ended"]
