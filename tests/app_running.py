"""Running a page without a browser. The player's JavaScript does not run, but all its steps are made."""

import re

from pydantic import TypeAdapter
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from plain_text import plain
from treetutor.data.editing.link_encoding import bytes_to_link_text
from treetutor.growing.moves import Move
from treetutor_app.server.caches import digest
from treetutor_app.state.catalogue import load_builtin


def _script(page, params, is_unfolded):
    from contextlib import nullcontext
    from unittest.mock import patch

    import streamlit as st

    from treetutor_app import shell
    from treetutor_app.state import link

    if "link" not in st.session_state:
        link.restore(params, page)
    with (
        patch("treetutor_app.widgets.expanders._was_opened", lambda _: True) if is_unfolded else nullcontext()
    ):
        shell.main()


def run_page(page="grow", *, is_unfolded=True, **params):
    """The page as a link with these params would open it, but with its folds open. Fails on any exception."""
    texts = {name: str(value) for name, value in params.items()}
    script = AppTest.from_function(_script, args=(page, texts, is_unfolded), default_timeout=180)
    if "lang" in texts:
        script.query_params["lang"] = texts["lang"]
    return _without_errors(script.run())


def built(*moves, data="playtennis"):
    """The link of a tree with these moves."""
    name = f"built_{digest(data, load_builtin(data).target)[:6]}"
    return {"data": data, name: bytes_to_link_text(TypeAdapter(tuple[Move, ...]).dump_json(moves))}


def go_to(app, page):
    """As the menu does: it asks for the page, with an empty address."""
    app._page_hash, app.query_params = calc_hash(page), {}
    assert _without_errors(app.run()).session_state["link"].page == page
    return app


def with_choices(app, **choices):
    """As a widget or the player would make them, but leaving the page's example an example."""
    app.session_state["link"].values.update(choices)
    app.session_state["link"].is_ahead_of_address = True
    return _without_errors(app.run())


def press(app, label):
    return _without_errors(next(button for button in app.button if button.label == label).click().run())


def choose(app, label, title):
    box = next(box for box in app.selectbox if box.label == label)
    return box.set_value(title if isinstance(box.value, str | None) else box.options.index(title)).run()


def _without_errors(app):
    assert not app.exception, [(error.message, error.stack_trace) for error in app.exception]
    return app


def open_tabs(app):
    """The link names of the open tabs, and of views within them. A tab widget's key ends in all its names."""
    titles, names = [tab.label for tab in app.tabs], set()
    for key, title in app.session_state.items():
        if re.match(r"widget\.\w*tab\.", key) and title in titles:
            names.add(key.split(".")[2:][titles.index(title)])
        elif re.match(r"widget\.\w*tab\.within\.", key):
            names.add(title)
    return names


def words_on(app):
    """All the text that was shown with `words`."""
    bodies = [element.proto.body for element in app.get("html")]
    return [plain(body) for body in bodies if 'class="words' in body]


def said(app):
    return " ".join(words_on(_without_errors(app)))


def problems_on(app):
    return [element.proto.body for element in app.get("html") if "words problem" in element.proto.body]


def upload(app, name, content, place="sidebar"):
    uploader = next(one for one in app.file_uploader if place in one.key)
    uploader.set_value((name, content.encode() if isinstance(content, str) else content, "text/csv")).run()
    return _without_errors(app)


def step_shown(data):
    """The HTML that a player shows at the step that it opens on."""
    frame = data["frames"][str(data["cue"]["step"])]
    parts = [frame["caption"], frame["status"], *(data["panels"][frame[key]] for key in ("panel", "beneath"))]
    preview = data["previews"][frame["previews"]].get(str(frame["chosen"]))
    return [*parts, *([re.sub(r"<\$\d+>", "", preview["working"])] if preview else [])]


def components_on(app):
    """The page's own, without the presenter that every page has."""
    return [one for one in app.get("bidi_component") if one.key not in ("presenter", "language-script")]


def open_share_menu(monkeypatch):
    """Have every player offer the work file, as its Share menu does. AppTest cannot click there."""
    from treetutor_app.state import sources
    from treetutor_app.widgets import saving
    from treetutor_app.widgets.player import playing

    def mount_and_offer(*arguments, mount=playing.mount_player, **options):
        position = mount(*arguments, **options)
        saving.work_file_button(sources.current())
        return position

    monkeypatch.setattr(playing, "mount_player", mount_and_offer)
