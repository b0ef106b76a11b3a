"""The compiling process belongs to its server."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

# The compiling process inherits this one's output, so the pipe closes only when both have ended.
SERVER = """
import subprocess, time
from treetutor_app.server import warm_up

def watch(compiler):
    try:
        print("ended with", compiler.wait(2), flush=True)
    except subprocess.TimeoutExpired:
        print("running", flush=True)

warm_up._load_kernels = watch
with warm_up.warming_up():
    try:
        time.sleep(600)
    except KeyboardInterrupt:
        pass
"""


@pytest.mark.parametrize(
    "end", [lambda server: server.kill(), lambda server: os.killpg(server.pid, signal.SIGINT)]
)
def test_it_ignores_the_working_folder_and_ends_silently_with_the_server(end, tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit(7)")
    server = subprocess.Popen(
        [sys.executable, "-P", "-c", "import signal; signal.signal(2, signal.default_int_handler)" + SERVER],
        cwd=tmp_path,
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    first_line = server.stdout.readline()
    end(server)
    assert (first_line, server.communicate(timeout=30)[0]) == ("running\n", "")
