import os

import pytest
from playwright.sync_api import expect, sync_playwright

from driving import CHROMIUM, PATIENCE_MS, Visitor, serving
from treetutor_app.server.warm_up import compile_kernels

expect.set_options(timeout=PATIENCE_MS / 2)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        stop = pytest.fail if os.environ.get("TREETUTOR_REQUIRE_BROWSER") else pytest.skip
        stop("browser tests need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="package")
def address(browser):
    # The server would compile at a low priority, and a test with a large table could time out meanwhile.
    compile_kernels()
    with serving() as address:
        yield address


@pytest.fixture
def visit(browser, address):
    """Each call opens a path as a new visitor. None of them may reach beyond the server."""
    visitors = []

    def open_as_new_visitor(path="/", **options):
        visitors.append(Visitor(browser, address, **options))
        return visitors[-1].open(path)

    yield open_as_new_visitor
    for visitor in visitors:
        visitor.context.close()
        assert [url for url in visitor.requests if not url.startswith((address, "data:", "blob:"))] == []
