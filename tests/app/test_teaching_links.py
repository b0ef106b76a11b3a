"""Each link in the page on teaching opens on what the page says it shows."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from app_running import open_tabs, run_page, step_shown
from treetutor_app.state.lecture.place import EXAMPLE

MANUAL = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
LINKS = re.findall(r"`(/[^`]+)`(.*)", MANUAL)


def test_the_lecture_page_opens_on_these_links():
    listed = re.findall(r"^\| \d+ \| (.+?) \| `(.+?)`", MANUAL, re.MULTILINE)
    assert listed == [(stop.title, stop.link) for stop in EXAMPLE]


def on_screen(app):
    """Of a player, only the step that it opens on."""
    shown = [str(one.proto) for kind in ("html", "button", "plotly_chart") for one in app.get(kind)]
    for component in app.get("bidi_component"):
        if component.proto.component_name == "working":
            shown.append(json.loads(component.proto.json))
        elif component.proto.component_name == "player":
            shown += step_shown(json.loads(component.proto.json))
    return " ".join(shown)


@pytest.mark.parametrize(("link", "remark"), LINKS, ids=[link for link, _ in LINKS])
def test_a_link_shows_the_figures_beside_it(link, remark):
    address = urlsplit(link)
    params = dict(parse_qsl(address.query))
    app = run_page(address.path[1:], **params)
    shown, promised = on_screen(app), re.findall(r"\*\*(.+?)\*\*", remark)
    assert promised
    assert [words for words in promised if words not in shown] == []
    for tab in (value for name, value in params.items() if name.endswith("tab")):
        assert open_tabs(app) == {"regions" if tab == "thresholds" else tab}
