"""The memory budget: what is refused, when, and what the visitor is told."""

import asyncio
import gzip
import io
import itertools
import sys

import pandas as pd
import psutil
import pytest
from starlette.requests import Request
from streamlit.runtime.scriptrunner import RerunException, StopException

from app_running import run_page, upload, words_on
from treetutor.data.formats import delimited
from treetutor.data.limits import MEGABYTE
from treetutor.data.reader import read_table
from treetutor_app.locations import MEMORY_VARIABLE
from treetutor_app.server import memory, memory_limits, queueing, visitors
from treetutor_app.server.caches import new_screen
from treetutor_app.server.memory import OverBudgetError, reading_within_budget
from treetutor_app.server.receiving import ReceiveWithinBudget, why_dropped

# 3.6 kB of text, which would fit, but 1,800 cells, which do not.
CSV = b"a,b,c\n" + b"1,2,x\n3,4,y\n" * 300
ROOM = 50_000


@pytest.fixture
def tight(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: ROOM)
    monkeypatch.setattr(memory, "return_freed_memory", lambda: None)
    monkeypatch.setattr(memory, "ALWAYS_GRANTED", ROOM // 4)
    monkeypatch.setattr(memory, "_reserved", {})


def saved_by(writer):
    getattr(pd.read_csv(io.BytesIO(CSV)), writer)(file := io.BytesIO(), index=False)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["csv", "gz", "to_parquet", "to_excel"])
def test_a_table_that_will_not_fit_is_refused_before_it_is_parsed(kind, tight, monkeypatch):
    content = {"csv": CSV, "gz": gzip.compress(CSV)}.get(kind) or saved_by(kind)
    for parser in ("treetutor.data.formats.workbook._grid", "pyarrow.parquet.ParquetFile.read"):
        monkeypatch.setattr(parser, None)
    monkeypatch.setattr(delimited, "_parse", None)
    with pytest.raises(OverBudgetError, match="enough memory") as caught, reading_within_budget("one"):
        read_table(content)
    assert caught.value.layout is None
    assert not memory._reserved


def test_a_table_keeps_its_share_until_its_page_is_drawn_and_small_ones_go_on(tight):
    def read(session, n_bytes):
        with reading_within_budget(session):
            return len(read_table(CSV[:n_bytes]).X)

    assert read("first", 1506) == 250
    with pytest.raises(OverBudgetError):
        read("second", 1506)
    assert read("third", 126) == 20
    memory.release("first")
    assert read("second", 1506) == 250


def test_the_page_says_why_and_keeps_its_table_but_not_the_file(tight):
    app = upload(run_page(), "large.csv", CSV)
    assert "large.csv cannot be used yet. The server does not have enough memory" in " ".join(words_on(app))
    assert app.session_state["refusal"].source.file.content == b""
    assert upload(app, "smaller.csv", CSV[:1506]).session_state["link"].values["data"] == "upload"
    assert not memory._reserved


@pytest.mark.parametrize("copies", [1, 10])
def test_a_file_with_no_room_is_dropped_as_it_arrives(copies, tight):
    body = b'--x\r\nContent-Disposition: form-data; name="f"; filename="a.csv"\r\n\r\n%b\r\n--x--\r\n'
    body, files = io.BytesIO(body % (CSV * copies)), {}
    headers = [
        (b"content-type", b"multipart/form-data; boundary=x"),
        (b"content-length", b"%d" % len(body.getvalue())),
    ]

    async def receive():
        return {"type": "http.request", "body": (chunk := body.read(50)), "more_body": bool(chunk)}

    async def app(scope, receive, send):
        async with Request(scope, receive).form() as form:
            files[form["f"].filename] = await form["f"].read()

    scope = {"type": "http", "method": "PUT", "path": "/_stcore/upload_file/a/b", "headers": headers}
    asyncio.run(ReceiveWithinBudget(app)(scope, receive, None))
    assert why_dropped(files["a.csv"]).free == ROOM if copies > 1 else files == {"a.csv": CSV}
    assert not memory._reserved


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/", {"memory.max": "700\n"}),
        ("0::/a/b", {"a/b/memory.max": "max\n", "a/memory.max": "700\n"}),
        ("5:cpu:/a\n4:memory:/docker/hidden\n0::/", {"memory/memory.limit_in_bytes": "700\n"}),
    ],
)
def test_a_containers_cap_is_found(groups, files, tmp_path):
    for name, text in {
        "proc/self/cgroup": groups,
        **{f"sys/fs/cgroup/{k}": v for k, v in files.items()},
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(memory_limits.cgroup_caps(tmp_path)) == [700]
    assert list(memory_limits.cgroup_caps(tmp_path / "elsewhere")) == []


@pytest.mark.skipif(sys.platform != "linux", reason="caps are read on Linux")
@pytest.mark.parametrize("limit", ["budget", "cgroup", "rlimit"])
def test_each_limit_bounds_what_is_free(limit, monkeypatch):
    usage, spare = psutil.Process().memory_info(), 100 * MEGABYTE
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: usage)
    monkeypatch.setenv(MEMORY_VARIABLE, str((usage.rss + spare) // MEGABYTE if limit == "budget" else 10**9))
    if limit == "cgroup":
        monkeypatch.setattr(memory_limits, "cgroup_caps", lambda: [(usage.rss + spare) * 4 / 3])
    if limit == "rlimit":
        monkeypatch.setattr("resource.getrlimit", lambda _: (usage.vms + spare * 4 / 3, -1))
    assert memory_limits.free_bytes() == pytest.approx(spare, abs=MEGABYTE)


@pytest.mark.parametrize(
    ("is_heavy", "growth", "free", "is_refused"),
    [
        (True, MEGABYTE, ROOM, True),
        (True, 0, ROOM, False),
        (True, MEGABYTE, 100 * MEGABYTE, False),
        (False, MEGABYTE, ROOM, False),
    ],
)
def test_a_forest_is_stopped_only_if_it_is_heavy_and_grows_into_the_last_of_the_budget(
    is_heavy, growth, free, is_refused, tight, monkeypatch
):
    monkeypatch.setattr(queueing, "_SECONDS_BETWEEN_MEMORY_CHECKS", -1)
    monkeypatch.setattr(memory, "bytes_in_use", itertools.count(0, growth).__next__)
    monkeypatch.setattr(memory, "free_bytes", lambda: free)
    monkeypatch.setattr(queueing, "LIGHT_SECONDS", -1 if is_heavy else queueing.MOST_SECONDS)
    seed = 7000 + 4 * is_heavy + 2 * is_refused + bool(growth)
    app = run_page("forest", forest_n_estimators=3, forest_random_state=seed)
    assert any("not have enough memory" in text for text in words_on(app)) == is_refused


@pytest.mark.parametrize(("ending", "is_kept"), [(StopException(), False), (RerunException(None), True)])
def test_a_page_that_stops_gives_back_what_its_upload_reserved(ending, is_kept, tight):
    memory.reserve(visitors.session(), ROOM)
    with pytest.raises(type(ending)), new_screen():
        raise ending
    assert bool(memory._reserved) == is_kept


def test_work_leaves_alone_what_other_visitors_have_reserved(tight, monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 100 * MEGABYTE)
    memory.reserve("uploader", 50 * MEGABYTE)
    assert memory.has_outgrown_budget("another", 0)
    assert not memory.has_outgrown_budget("uploader", 0)
