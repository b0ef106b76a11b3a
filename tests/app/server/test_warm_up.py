import pytest
from filelock import FileLock, Timeout

from treetutor_app.server import warm_up


def test_only_one_at_a_time_compiles_a_stage(monkeypatch, tmp_path):
    monkeypatch.setattr(warm_up, "Path", lambda _: tmp_path)
    other_server = FileLock(tmp_path / "compiling-first.lock", blocking=False)
    with warm_up.one_process_at_a_time("first"), pytest.raises(Timeout):
        other_server.acquire()
    with other_server, warm_up.one_process_at_a_time("second"):
        assert other_server.is_locked
