import sqlite3

import pytest

from treetutor_app.server import warming


def test_only_one_at_a_time_compiles_a_stage(monkeypatch, tmp_path):
    monkeypatch.setattr(warming, "_LONGEST_WAIT_SECONDS", 0)
    monkeypatch.setattr(warming, "Path", lambda _: tmp_path)
    with warming.one_process_at_a_time("first"):
        with warming.one_process_at_a_time("second"):
            assert (tmp_path / "compiling-second.lock").exists()
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            warming.one_process_at_a_time("first").__enter__()
    with warming.one_process_at_a_time("first"):
        assert (tmp_path / "compiling-first.lock").exists()
