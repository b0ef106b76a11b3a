"""Ctrl-C raises KeyboardInterrupt, and leaves the process as it was."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from treetutor.jit.interrupts import deferring_interrupts

COMPILING = """
import signal
from numba.core import event
from treetutor.jit.compiling import Kernel

@Kernel
def entry():
    return 42

class Press(event.Listener):
    def on_start(self, started):
        signal.raise_signal(signal.SIGINT)

    def on_end(self, ended):
        print("versions compiled:", len(ended.data["dispatcher"].signatures))

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with event.install_listener("numba:compile", Press()):
        entry.compiled()()
except KeyboardInterrupt:
    print("interrupted")
print(entry.compiled()())
"""


def lines_printed_by(script):
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.slow
def test_every_kind_of_work_can_be_interrupted_at_any_moment():
    *presses, last = lines_printed_by(Path(__file__).with_name("interrupted_program.py"))
    assert len(presses) == 21
    assert all(line.endswith("interrupted, with threads: 1") for line in presses)
    assert last == "usable: True"


@pytest.mark.slow
def test_compiling_gives_way_and_can_be_started_again(tmp_path, monkeypatch):
    # A cache that outlives the test would leave nothing to compile.
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "entry.py").write_text(COMPILING)
    assert lines_printed_by(tmp_path / "entry.py") == ["versions compiled: 0", "interrupted", "42"]


@pytest.fixture
def on_termination():
    before = signal.getsignal(signal.SIGTERM)
    yield lambda handler: signal.signal(signal.SIGTERM, handler)
    signal.signal(signal.SIGTERM, before)


def terminate_midway(steps):
    with deferring_interrupts():
        signal.raise_signal(signal.SIGTERM)
        steps.append("went on")


def test_what_a_programs_own_handler_raises_comes_afterwards(on_termination):
    def leave(*_):
        steps.append("handled")
        sys.exit(3)

    steps = []
    on_termination(leave)
    with pytest.raises(SystemExit, match="3"):
        terminate_midway(steps)
    assert steps == ["handled", "went on"]
    assert signal.getsignal(signal.SIGTERM) is leave


def test_a_handler_that_a_handler_installs_is_kept(on_termination):
    on_termination(lambda *_: on_termination(signal.SIG_IGN))
    terminate_midway([])
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_IGN


def test_other_threads_leave_the_handlers_alone(on_termination):
    on_termination(print)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(deferring_interrupts()(signal.getsignal), signal.SIGTERM).result() is print
