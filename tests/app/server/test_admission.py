"""Pages start one after another, and none waits long for another."""

import threading

import pytest

from treetutor_app.server import admission

PATIENCE = 30


def _page_in_thread():
    ran = threading.Event()
    threading.Thread(target=admission.run_in_order()(ran.set), daemon=True).start()
    return ran


@pytest.fixture
def long_head_start(monkeypatch):
    monkeypatch.setattr(admission, "_HEAD_START_SECONDS", 2 * PATIENCE)


def test_a_page_waits_until_the_one_ahead_stands_aside(long_head_start):
    with admission.run_in_order():
        behind = _page_in_thread()
        assert not behind.wait(0.1)
        admission.release_turn()
        assert behind.wait(PATIENCE)


def test_a_page_that_fails_lets_the_next_start(long_head_start):
    with pytest.raises(ZeroDivisionError), admission.run_in_order():
        raise ZeroDivisionError
    assert _page_in_thread().wait(PATIENCE)


def test_a_slow_page_is_overtaken():
    with admission.run_in_order():
        assert _page_in_thread().wait(PATIENCE)
