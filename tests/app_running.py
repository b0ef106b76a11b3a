"""Running a page without a browser. The player's JavaScript does not run, but all its steps are made."""

import html
import re

from streamlit.testing.v1 import AppTest


def _script(page, params, is_unfolded):
    from contextlib import nullcontext
    from unittest.mock import patch

    import streamlit as st

    from treetutor_app import link, shell

    if "link" not in st.session_state:
        link.restore(params, page)
    with patch("treetutor_app.panels.folds._was_opened", lambda _: True) if is_unfolded else nullcontext():
        shell.main()


def run_page(page="grow", *, is_unfolded=True, **params):
    """The page as a link with these params would open it, but with its folds open. Fails on any exception."""
    texts = {name: str(value) for name, value in params.items()}
    app = AppTest.from_function(_script, args=(page, texts, is_unfolded), default_timeout=180).run()
    assert not app.exception, [(error.message, error.stack_trace) for error in app.exception]
    return app


def words_on(app):
    """All the text that was shown with `words`."""
    bodies = [element.proto.body for element in app.get("html")]
    return [html.unescape(re.sub("<[^>]+>", "", body)) for body in bodies if 'class="words' in body]


def upload(app, name, content, place="sidebar"):
    uploader = next(one for one in app.file_uploader if place in one.key)
    uploader.set_value((name, content.encode() if isinstance(content, str) else content, "text/csv")).run()
    assert not app.exception, [(error.message, error.stack_trace) for error in app.exception]
    return app


def components_on(app):
    """The page's own, without the presenter that every page has."""
    return [one for one in app.get("bidi_component") if one.proto.component_name != "presenter"]
