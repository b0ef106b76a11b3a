import subprocess
import sys

import pytest

from random_tables import random_table
from treetutor.growing.buffers.tree_builder import NO_LEAF_RECORD
from treetutor.growing.grower import grow_arrays
from treetutor.growing.settings import Settings
from treetutor.growing.setup import prepare
from treetutor.jit import compiling

ENTRY = """
from callee import answer
from treetutor.jit.compiling import Kernel

@Kernel
def entry():
    return answer()

print(entry.compiled()())
"""
CALLEE = "from treetutor.jit.compiling import jitable\n\n@jitable\ndef answer():\n    return {}\n"


def run(*arguments, folder=None):
    return subprocess.run(
        [sys.executable, "-B", *arguments], cwd=folder, capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.slow
def test_editing_a_function_in_another_file_is_noticed_despite_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "entry.py").write_text(ENTRY)
    for value in (1, 2):
        (tmp_path / "callee.py").write_text(CALLEE.format(value))
        assert run("entry.py", folder=tmp_path).split() == [str(value)]
    assert list(tmp_path.glob("cache/*/*.nbi"))


def test_a_textbook_table_is_grown_and_explained_without_numba():
    script = """
import sys
from treetutor.data.encoded import encode
from treetutor.explain.working import Working
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor_app.state.catalogue import load_builtin

table = load_builtin("playtennis")
encoded = encode(table.X, table.y)
working = Working(Replay(encoded, Settings(), grow(encoded, Settings())), 1)
print(working.winner.attribute.name, "numba" in sys.modules)
"""
    assert run("-c", script).split() == ["Humidity", "False"]


@pytest.mark.slow
def test_an_interpreted_job_that_runs_long_is_started_again_compiled(monkeypatch, mode_by_size):
    monkeypatch.setattr(compiling, "_PATIENCE_SECONDS", -1)
    kernel = compiling.Kernel(grow_arrays.interpreted)
    arguments = (*prepare(random_table(0), Settings()), NO_LEAF_RECORD)
    assert len(kernel.sized_for(1)(*arguments).nodes) == len(kernel.interpreted(*arguments).nodes)
    assert kernel.sized_for(1) is kernel.compiled()


def test_a_kernel_waits_only_for_itself_while_another_process_compiles():
    warming, awaited = compiling.Warming(), []
    warming.is_under_way = True

    def reports():
        yield "first"
        warming.wait_for("first")
        awaited.extend(map(warming.is_awaited, ("first", "second")))

    warming.follow(reports())
    assert awaited == [False, True]
    assert not warming.is_awaited("second")
