"""Starting the real server and driving it in Chromium, for browser tests, benchmarks and screenshots."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

from treetutor_app.sitemap import MENUS

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PROJECTOR = {"width": 1366, "height": 768}
PATIENCE_MS = 120_000


@contextmanager
def serving(environment=None):
    with server_process(environment) as (address, _):
        yield address


@contextmanager
def server_process(environment=None):
    """The `treetutor` command, run from an empty folder. Yields its address and its process's id."""
    with socket.socket() as probe:
        probe.bind(("localhost", 0))
        port = probe.getsockname()[1]
    command = [
        sys.executable,
        "-c",
        "from treetutor_app.cli import main; main()",
        "--port",
        str(port),
        "--no-browser",
    ]
    with tempfile.TemporaryDirectory() as folder:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        try:
            _wait_for(port, server)
            yield f"http://localhost:{port}", server.pid
        finally:
            server.terminate()
            server.wait(30)


def _wait_for(port, server):
    for _ in range(PATIENCE_MS // 50):
        assert server.poll() is None, "the server stopped"
        with socket.socket() as probe:
            if probe.connect_ex(("localhost", port)) == 0:
                return
        time.sleep(0.05)
    raise TimeoutError("the server did not start")


class Visitor:
    """One person with their own browser session."""

    def __init__(self, browser, address, **options):
        self.context = browser.new_context(base_url=address, **{"viewport": PROJECTOR, **options})
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.script_errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.script_errors.append(error))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.caption = self.page.locator(".player .caption")
        self.panel = self.page.locator(".player .panel")

    def open(self, path="/"):
        self.page.goto(path)
        self.page.wait_for_selector("[data-node], .words, h1, [data-testid=stException]", state="attached")
        self.settle()
        return self

    def settle(self):
        """Until the player has reported its step and the page has finished with it."""
        for _ in range(2):
            self.page.wait_for_timeout(250)
            self.page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
        if self.page.locator("[class*=st-key-player-]").count():
            self.page.wait_for_selector(".player[data-at]:not(.waiting)")
        assert self.page.locator("[data-testid=stException]").count() == 0
        assert self.page.get_by_text("Page not found").count() == 0
        assert not self.script_errors

    def press(self, key, times=1):
        for _ in range(times):
            self.page.keyboard.press(key)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.click()

    def go_to(self, title):
        menu = next(str(menu) for menu, pages in MENUS.items() if title in map(str, pages.values()))
        self.page.get_by_test_id("stTopNavSection").filter(has_text=menu).first.click()
        self.page.get_by_test_id("stTopNavDropdownLink").filter(has_text=title).click()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def upload(self, name, content, within="body"):
        uploader = self.page.locator(f"{within} input[type=file]")
        if not uploader.count():
            self.page.get_by_role("button", name="Upload your own table").first.click()
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            uploader.first.set_input_files(
                {"name": name, "mimeType": "application/octet-stream", "buffer": content}
            )
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        return started.value.path().read_bytes()

    def node(self, number):
        return self.page.locator(f'[data-node="{number}"]')

    def screenshot(self, path, **options):
        self.page.screenshot(path=path, **options)
