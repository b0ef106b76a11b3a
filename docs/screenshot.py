"""Remakes the README's animation of a split from the running app."""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

DOCS = Path(__file__).resolve().parent
sys.path.append(str(DOCS.parent / "tests"))
from driving import CHROMIUM, Visitor, serving  # noqa: E402

# The rows travel faster than screenshots are taken, so they are stopped and moved by hand.
PRESS_NEXT_AND_PAUSE = """(player) => {
  player.querySelector('[data-action="next"]').click();
  window.trips = player.querySelector(".scene").getAnimations({ subtree: true });
  for (const trip of trips) trip.pause();
}"""

with serving() as address, sync_playwright() as playwright:
    visitor = Visitor(playwright.chromium.launch(executable_path=CHROMIUM), address).open("/")
    page, player = visitor.page, visitor.page.locator(".player")
    frames, durations = [], []

    def shoot(milliseconds):
        page.mouse.move(0, 0)
        page.wait_for_timeout(400)
        frames.append(Image.open(io.BytesIO(player.screenshot())).convert("RGB"))
        durations.append(milliseconds)

    shoot(1500)
    visitor.press("ArrowRight", 2)
    shoot(2000)
    page.locator(".beneath tr", has_text="Wind").click()
    shoot(1500)
    visitor.press("ArrowRight")
    shoot(2000)
    player.evaluate(PRESS_NEXT_AND_PAUSE)
    for time in range(0, 470, 36):
        page.evaluate("(time) => trips.forEach((trip) => (trip.currentTime = time))", time)
        shoot(70)
    page.evaluate("trips.forEach((trip) => trip.finish())")
    shoot(2500)

palette = frames[3].quantize(128, Image.Quantize.FASTOCTREE)
first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
first.save(DOCS / "grow.gif", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
