"""Decides how kernels run, and which tests `--quick` runs.

Left alone, a kernel is interpreted until it has done enough work and compiled from then on, so its mode would
depend on the order of the tests. Here it is always compiled, or with `--quick` always interpreted.
"""

import pytest

from treetutor.jit.compiling import Kernel

SIZED_FOR = Kernel.sized_for
# In table cells. A test that gives its kernels more than this in all is too slow to interpret.
QUICK_CELLS = 12_000


class TooLargeError(Exception):
    pass


class Interpreter:
    """Stands in for the choice of a mode, and stops a test that has too much work for it."""

    cells = 0

    def sized_for(self, kernel, cells):
        self.cells += cells
        if self.cells > QUICK_CELLS:
            raise TooLargeError
        return kernel.interpreted

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self):
        self.cells = 0

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item):
        report = yield
        if report.failed and self.cells > QUICK_CELLS:
            report.outcome, report.longrepr = "skipped", (str(item.path), 0, "too large to interpret")
        return report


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


def pytest_collection_modifyitems(config, items):
    """The quick tier is the first case of each test that is not marked slow."""
    if config.getoption("quick"):
        first_cases = {}
        for item in items:
            if not item.get_closest_marker("slow"):
                first_cases.setdefault((item.path, item.originalname), item)
        items[:] = first_cases.values()


@pytest.fixture
def mode_by_size(monkeypatch):
    """Kernels choose their mode as they do for users."""
    monkeypatch.setattr(Kernel, "sized_for", SIZED_FOR)
