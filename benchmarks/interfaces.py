"""The app in Chromium and the command line, timed as a user waits for them."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from _timing import best_time
from playwright.sync_api import sync_playwright
from sklearn.datasets import make_classification

from treetutor_app.sitemap import PAGES

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
from driving import CHROMIUM, Visitor, serving  # noqa: E402

# From the key press to the frame after the one that paints it.
TIME_STEPS = """async (count) => {
  const times = [];
  for (let step = 0; step < count; step++) {
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    const player = document.querySelector("[class*=st-key-player]");
    const root = [...player.querySelectorAll("*")].find((element) => element.shadowRoot).shadowRoot;
    while (root.querySelector(".waiting")) await new Promise(requestAnimationFrame);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - start);
    await new Promise((done) => setTimeout(done, 100));
  }
  return times;
}"""
# From the last click or key to the frame after the script has finished.
WATCH_RUN = """() => {
  const app = document.querySelector("[data-testid=stApp]");
  let clicked;
  for (const kind of ["click", "keydown"]) addEventListener(kind, () => (clicked = performance.now()), true);
  window.runTime = new Promise((done) => {
    const finish = () => app.dataset.testScriptState === "notRunning" &&
      requestAnimationFrame(() => done(performance.now() - clicked));
    new MutationObserver(finish).observe(app, { attributeFilter: ["data-test-script-state"] });
  });
}"""
SECONDS_TO_LOAD_THE_ENGINE = 15
BYTES_FETCHED = "performance.getEntriesByType('resource').reduce((sum, one) => sum + one.transferSize, 0)"


def report(what, seconds):
    print(f"| {what} | {seconds:.2f} s |", flush=True)


def time_launch(browser, what, environment=None):
    start = time.perf_counter()
    with serving(environment) as address:
        visitor = Visitor(browser, address)
        visitor.page.goto("/")
        visitor.node(0).wait_for()
        report(what, time.perf_counter() - start)
        visitor.context.close()


def time_first_upload(browser, table):
    """An upload as soon as a new installation shows its first page, while the engine is being compiled."""
    with tempfile.TemporaryDirectory() as cache, serving(os.environ | {"NUMBA_CACHE_DIR": cache}) as address:
        visitor = Visitor(browser, address).open("/")
        visitor.click("Upload your own table")
        file = {"name": "first.csv", "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
        uploader, grown = visitor.page.locator("input[type=file]"), visitor.page.locator(".player .goal")
        time_until(
            f"First upload, nothing compiled, {len(table):,} × 20",
            lambda: uploader.set_input_files(file),
            grown.filter(has_text="label"),
        )
        visitor.context.close()


def time_until(what, action, shown):
    start = time.perf_counter()
    action()
    shown.wait_for()
    report(what, time.perf_counter() - start)


def time_steps(visitor, what, path):
    visitor.open(path)
    nodes = visitor.page.locator(".counter").inner_text().split()[-1]
    times = sorted(visitor.page.evaluate(TIME_STEPS, 120))
    median, slow = statistics.median(times), times[int(0.95 * len(times))]
    print(f"| A step on {what} ({nodes} nodes) | {median:.0f} ms; 95% within {slow:.0f} ms |", flush=True)


def time_pages(browser, large):
    with serving() as address:
        visitor = Visitor(browser, address).open("/?data=xor&rows=20000")
        page = visitor.page
        visitor.open("/?step=4")
        time.sleep(5)
        changed = visitor.caption.filter(has_text="gain ratio")
        time_until("PlayTennis: ID3 to C4.5", page.get_by_role("radio", name="C4.5").click, changed)
        time_instability(visitor)
        time_steps(visitor, "German credit", "/?data=german-credit&algorithm=c45")
        time_steps(visitor, "noisy XOR", "/?data=xor&rows=20000&noise=1&algorithm=cart&step=5000")
        visitor.open("/?algorithm=cart")
        page.get_by_role("button", name="Upload your own table").click()
        uploader, grown = page.locator("input[type=file]"), visitor.caption.filter(has_text="100,000 rows")
        time_until("Upload of 100,000 × 20 to its tree", lambda: uploader.set_input_files(large), grown)


def time_instability(visitor):
    """The dearest change on a textbook table: it grows trees and forests, and maps them."""
    visitor.open("/limits?limits_tab=instability")
    seconds = []
    for _ in range(5):
        visitor.page.evaluate(WATCH_RUN)
        visitor.page.get_by_role("slider").first.press("ArrowRight")
        seconds.append(visitor.page.evaluate("window.runTime") / 1000)
        visitor.settle()
    report("Instability: one more row changed, the median of five", statistics.median(seconds))


def time_each_page(browser, large):
    """From choosing the page to the end of its run, for a visitor who is the first to ask for it."""
    print("\n| Page | Opens in | With 100,000 × 20 | Sent for that |\n|---|---|---|---|")
    with serving() as address:
        small, big, sent = Visitor(browser, address), Visitor(browser, address), []
        big.page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda frame: sent.append(len(frame)))
        )
        small.open("/data")
        big.open("/data?algorithm=cart").upload(large.name, large.read_bytes())
        for title in (title for title in map(str, PAGES.values()) if title != "Data"):
            sent.clear()
            quick, slow = (seconds_to_open(visitor, title) for visitor in (small, big))
            print(f"| {title} | {quick:.2f} s | {slow:.2f} s | {sum(sent) / 1e6:.2f} MB |", flush=True)


def time_first_visits(browser):
    """A browser with nothing cached, on a settled server that has shown the page before."""
    print("\n| First visit | To the player | To the chart or grid beneath it | Fetched |\n|---|---|---|---|")
    with serving() as address:
        time.sleep(SECONDS_TO_LOAD_THE_ENGINE)
        for path, beneath in (("grow", "canvas"), ("prune", ".main-svg")):
            Visitor(browser, address).open(f"/{path}").context.close()
            visitor, start = Visitor(browser, address), time.perf_counter()
            visitor.page.goto(f"/{path}", wait_until="commit")
            visitor.node(0).wait_for()
            to_player = time.perf_counter() - start
            visitor.page.wait_for_selector(beneath, state="attached")
            to_all, n_bytes = time.perf_counter() - start, visitor.page.evaluate(BYTES_FETCHED)
            print(
                f"| {PAGES[path]} | {to_player:.2f} s | {to_all:.2f} s | {n_bytes / 1e6:.1f} MB |", flush=True
            )
            visitor.context.close()


def seconds_to_open(visitor, title):
    visitor.page.evaluate(WATCH_RUN)
    visitor.go_to(title)
    seconds = visitor.page.evaluate("window.runTime") / 1000
    visitor.settle()
    return seconds


def time_command(what, *arguments):
    command = [Path(sys.executable).with_name("treetutor"), *arguments]
    report(what, best_time(lambda: subprocess.run(command, check=True, capture_output=True), 3))


def time_other_commands(folder, large):
    for size, file in (("iris", ROOT / "datasets" / "iris.csv"), ("100,000 × 20", large)):
        model = folder / "model.json"
        time_command(f"`treetutor inspect`, {size}", "inspect", file)
        time_command(f"`treetutor explain`, {size}", "explain", file)
        time_command(
            f"`treetutor grow`, C4.5, saved, {size}",
            "grow",
            file,
            "--algorithm",
            "c45",
            "--format",
            "json",
            "--out",
            model,
        )
        time_command(f"`treetutor predict`, {size}", "predict", model, file)
    options = ["--topic", "id3", "--seed", "7", "--variants", "30", "--out", folder / "sheets"]
    time_command("`treetutor worksheet`, 30 variants", "worksheet", *options)


def main():
    subprocess.run([sys.executable, "-m", "treetutor_app.server.warm_up"], check=True, capture_output=True)
    print("| What | Time |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        X, y = make_classification(100_000, 20, n_informative=10, random_state=2)
        large = Path(folder, "large.csv")
        table = pd.DataFrame(X.round(4)).add_prefix("x").assign(label=y)
        table.to_csv(large, index=False)
        time_command("`treetutor grow`, PlayTennis", "grow", ROOT / "datasets" / "playtennis.csv")
        time_command("`treetutor grow`, CART, 100,000 × 20", "grow", large, "--algorithm", "cart")
        time_other_commands(Path(folder), large)
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        time_launch(
            browser, "First launch to PlayTennis, nothing compiled", os.environ | {"NUMBA_CACHE_DIR": folder}
        )
        for n_rows in (1_000, 20_000):
            time_first_upload(browser, table[:n_rows])
        time_launch(browser, "Later launch to PlayTennis")
        time_pages(browser, large)
        time_each_page(browser, large)
        time_first_visits(browser)


if __name__ == "__main__":
    main()
