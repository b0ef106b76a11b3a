"""Remakes the README's picture from the running app."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

DOCS = Path(__file__).resolve().parent
sys.path.append(str(DOCS.parent / "tests"))
from driving import CHROMIUM, Visitor, serving  # noqa: E402

with serving() as address, sync_playwright() as playwright:
    visitor = Visitor(playwright.chromium.launch(executable_path=CHROMIUM), address)
    visitor.open("/?step=9").screenshot(DOCS / "grow.png")
