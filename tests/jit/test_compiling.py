import subprocess
import sys

import pytest

from treetutor.jit import compiling
from treetutor.jit.cancelling import at_checkpoints

ENTRY = """
from callee import answer
from treetutor.jit.compiling import Kernel

@Kernel
def entry():
    return answer()

print(entry.compiled()())
"""
CALLEE = "from treetutor.jit.compiling import jitable\n\n@jitable\ndef answer():\n    return {}\n"
COMPILED_AS = """
from treetutor.jit.compiling import compiled_as

def twin():
    return {}

@compiled_as(lambda: twin)
def answer():
    pass
"""
TIERS = """
import sys
from treetutor.jit import compiling
from treetutor.jit.compiling import ResumableKernel, compile_if_slow, jitable

@jitable(hot=True)
def inner(count):
    total = 0
    for number in range(count):
        total += number
    return total

@ResumableKernel
def outer(count, n_idle):
    for _ in range(n_idle):
        compile_if_slow()
        inner(count)
    return inner(count)

def with_every_notice():
    sys.stderr, compiling._LONGEST_UNANNOUNCED_SECONDS = sys.stdout, 0
    return outer.compiled()(4, 0)

def compiled():
    return [kernel.interpreted.__name__ for kernel in (inner, outer) if kernel._compiled]
"""


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))


def run(*arguments, folder=None):
    return subprocess.run(
        [sys.executable, "-B", *arguments], cwd=folder, capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.slow
@pytest.mark.parametrize("callee", [CALLEE, COMPILED_AS], ids=["jitable", "compiled_as"])
def test_editing_a_function_in_another_file_is_noticed_despite_the_cache(callee, tmp_path):
    (tmp_path / "entry.py").write_text(ENTRY)
    for value in (1, 2):
        (tmp_path / "callee.py").write_text(callee.format(value))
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


def tiers_after(job, folder, ending=""):
    """The job's result in a new process, and the functions that it has compiled."""
    (folder / "tiers.py").write_text(TIERS + ending)
    return run("-c", f"from tiers import *; print({job}); print(*compiled())", folder=folder).splitlines()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("job", "compiled"),
    [
        ("outer.sized_for(10)(4, 0)", ""),
        ("outer.sized_for(10**9)(4, 0)", "inner"),
        ("outer.sized_for(10**9)(4, 10**9)", "inner outer"),
    ],
)
def test_a_job_compiles_only_what_it_repays(job, compiled, tmp_path):
    assert tiers_after(job, tmp_path) == ["6", compiled]


@pytest.mark.slow
def test_what_is_cached_is_loaded_for_a_job_that_would_not_repay_compiling_it(tmp_path):
    tiers_after("outer.compiled()(4, 0)", tmp_path)
    assert tiers_after("outer.sized_for(10**9)(4, 0)", tmp_path) == ["6", "outer"]


@pytest.mark.slow
def test_compiling_says_so_and_loading_does_not(tmp_path):
    assert "compiling its engine" in tiers_after("with_every_notice()", tmp_path)[0]
    assert tiers_after("with_every_notice()", tmp_path)[0] == "6"
    # numba compiles again after any change to the function's file.
    assert "compiling its engine" in tiers_after("with_every_notice()", tmp_path, "# A comment.")[0]


def test_waiting_for_another_process_to_compile_can_be_abandoned(monkeypatch, mode_by_size):
    def leave():
        raise TimeoutError

    monkeypatch.setattr(compiling.warming, "is_under_way", True)
    monkeypatch.setattr(compiling.Kernel, "cache_files", lambda kernel: None)
    kernel = compiling.Kernel(lambda: 42)
    assert kernel.sized_for(10)() == 42
    with at_checkpoints(leave), pytest.raises(TimeoutError):
        kernel._call_first()


@pytest.mark.slow
def test_with_no_folder_to_write_to_it_compiles_all_the_same(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")
    (tmp_path / "cache").write_text("A file is in the folder's place.")
    assert tiers_after("outer.compiled()(4, 0)", tmp_path) == ["6", "outer"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("nbi", lambda data: b""),
        ("nbi", lambda data: data[:-20]),
        ("nbc", lambda data: data[: len(data) // 2]),
        ("nbc", lambda data: data[:200] + bytes(1000) + data[1200:]),
    ],
)
def test_a_damaged_cache_is_mended(suffix, damage, tmp_path):
    tiers_after("outer.compiled()(4, 0), inner.compiled()(1)", tmp_path)
    damaged = {file: damage(file.read_bytes()) for file in tmp_path.glob(f"cache/*/*.{suffix}")}
    for file, data in damaged.items():
        file.write_bytes(data)
    assert tiers_after("outer.compiled()(4, 0)", tmp_path) == ["6", "outer"]
    assert len(damaged) == 2
    assert all(file.read_bytes() != data for file, data in damaged.items())
