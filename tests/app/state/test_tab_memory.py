"""A reloaded tab gets its uploads back, and nobody else does. The browser's part is played by hand."""

import gc

import pytest
from streamlit.testing.v1 import AppTest

from treetutor_app.server import visitors
from treetutor_app.state import tab_memory
from treetutor_app.state.tab_memory import RestoreStatus


def _script(sizes, offered):
    import streamlit as st

    from treetutor_app.state import sources, tab_memory

    for size in sizes:
        sources._keep_upload(sources.Source(sources.UPLOAD, sources.File(str(size), b"x" * size)))
    if offered is not None:
        tab_memory._take_over(tab_memory._tab(), {"secret": offered})
    st.session_state["names"] = [one.file.name for one in sources._uploads()]
    st.session_state["secret"] = tab_memory._tab().holdings.secret
    st.session_state["recall"] = tab_memory.restore_status()


def session(sizes=(), offered=None):
    app = AppTest.from_function(_script, args=(sizes, offered), default_timeout=60).run()
    assert not app.exception
    return app.session_state


def test_only_the_secret_brings_an_upload_back():
    first = session([10])
    assert session(offered=first["secret"])["names"] == ["10"]
    assert session(offered="")["recall"] == RestoreStatus.NOT_LOST
    for wrong in (first["secret"][:-1], session()["secret"], ["x"], {"a": 1}, 7):
        assert session(offered=wrong)["names"] == []


def test_once_the_server_stops_waiting_the_secret_is_worth_nothing(monkeypatch):
    first = session([10])
    monkeypatch.setattr(visitors, "visits", {})
    monkeypatch.setattr(visitors, "session", lambda: "another")
    late = session(offered=first["secret"])
    assert (late["names"], late["recall"]) == ([], RestoreStatus.LOST)


def test_nothing_outlives_its_sessions():
    secret = session([10])["secret"]
    gc.collect()
    assert secret not in tab_memory._by_secret


@pytest.mark.parametrize(
    ("sizes", "kept"),
    [
        ([1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2]),
        ([1, 2, 1], [1, 2]),
        ([1, 6_000_000, 3_000_000, 3_000_001, 9_000_000], [9_000_000, 3_000_001, 1]),
    ],
)
def test_earlier_uploads_are_kept_within_bounds(sizes, kept):
    assert session(sizes)["names"] == list(map(str, kept))
