"""Decides how kernels run, and which tests `--quick` runs.

Left alone, a kernel is interpreted until it has done enough work and compiled from then on, so its mode would
depend on the order of the tests. Here it is always compiled, or with `--quick` always interpreted.
"""

from pathlib import Path
from unittest.mock import patch

import pytest

from treetutor.jit.compiling import Kernel
from treetutor.text import language

# In table cells. With `--quick`, a test that gives its kernels more than this in all is skipped.
QUICK_CELLS = 6_000
TESTS = Path(__file__).parent
SIZED_FOR = Kernel.sized_for


class TooLargeError(pytest.skip.Exception, Exception):
    """Skips a test. It is also an `Exception`, since any other kind would hang a page that is running."""


class Interpreter:
    """Interprets every kernel, and skips a test that has too much work for that."""

    cells = 0

    def sized_for(self, kernel, cells):
        self.cells += cells
        if self.cells > QUICK_CELLS:
            raise TooLargeError("too large to interpret")
        return kernel.interpreted

    def pytest_runtest_logstart(self):
        self.cells = 0


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="first cases only, with nothing slow or compiled")


def pytest_configure(config):
    if config.getoption("quick"):
        interpreter = Interpreter()
        config.pluginmanager.register(interpreter)
        Kernel.sized_for = lambda kernel, cells: interpreter.sized_for(kernel, cells)
        Kernel.compiled = lambda kernel: interpreter.sized_for(kernel, QUICK_CELLS + 1)
    else:
        Kernel.sized_for = lambda kernel, cells: kernel.compiled()


def pytest_ignore_collect(collection_path, config):
    """Of the app's tests, the quick tier has only the one that opens every page."""
    is_of_app = collection_path == TESTS / "browser" or collection_path.parent == TESTS / "app"
    if config.getoption("quick") and is_of_app and collection_path.name != "test_shell.py":
        return True


def pytest_collection_modifyitems(config, items):
    """The quick tier is the first case of each test that is not marked slow."""
    if config.getoption("quick"):
        first_cases = {}
        for item in items:
            if not item.get_closest_marker("slow"):
                first_cases.setdefault((item.path, item.originalname), item)
        items[:] = first_cases.values()


@pytest.fixture
def in_both_modes():
    """Runs a job with every kernel interpreted, and then with every kernel compiled."""

    def run(job):
        for choose in (lambda kernel, cells: kernel.interpreted, lambda kernel, cells: kernel.compiled()):
            with patch.object(Kernel, "sized_for", choose):
                result = job()
            yield result

    return run


@pytest.fixture
def mode_by_size(monkeypatch):
    """Kernels choose their mode as they do for users."""
    monkeypatch.setattr(Kernel, "sized_for", SIZED_FOR)


@pytest.fixture
def locales(tmp_path, monkeypatch):
    """An empty folder stands in for the catalogues."""
    monkeypatch.setattr(language, "LOCALES", tmp_path)
    language.languages.cache_clear()
    language.translations.cache_clear()
    yield tmp_path
    language.languages.cache_clear()
    language.translations.cache_clear()
