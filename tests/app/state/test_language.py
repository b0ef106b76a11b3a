"""Each visitor has their own language, wherever their code runs."""

from types import SimpleNamespace

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from app_running import go_to, run_page
from treetutor.data.parallel import ROWS_WORTH_THREADS, for_each_column
from treetutor.text.language import PSEUDO, current_language, using_language
from treetutor.text.messages import tr
from treetutor_app.server import caches


def script():
    import streamlit as st

    from treetutor.text.language import current_language
    from treetutor_app.state.language import choose_language

    choose_language()
    st.text(current_language())
    st.button("Go", on_click=lambda: st.session_state.update(in_callback=current_language()))


@pytest.mark.parametrize(
    ("asked", "browser", "expected"),
    [
        (None, "ko-KR", "ko"),
        (None, "fr-FR", "en"),
        (None, None, "en"),
        ("en", "ko-KR", "en"),
        ("KO", "en-US", "ko"),
        ("../x", "ko", "ko"),
    ],
)
def test_the_link_chooses_and_else_the_browser(asked, browser, expected, locales, monkeypatch):
    (locales / "ko.po").touch()
    monkeypatch.setattr(st, "context", SimpleNamespace(locale=browser))
    app = AppTest.from_function(script, default_timeout=60)
    app.query_params = {"lang": asked} if asked else {}
    assert app.run().text[0].value == expected
    assert app.button[0].click().run().session_state["in_callback"] == expected
    assert current_language() == "en"


def test_the_language_stays_in_the_address_but_is_no_choice():
    app = go_to(run_page("impurity", lang=PSEUDO), "lecture")
    assert app.query_params["lang"] in (PSEUDO, [PSEUDO])
    assert "lang" not in app.session_state["link"].values


def test_a_shared_result_is_kept_for_each_language():
    def title():
        return caches.shared(caches.digest("a title"), lambda: tr("Root"))

    assert title() == "Root"
    with using_language(PSEUDO):
        assert title() == "Ŕööţ"
    assert title() == "Root"


def test_the_language_follows_work_onto_other_threads():
    with using_language(PSEUDO):
        assert for_each_column(tr, ["Root"], ROWS_WORTH_THREADS) == ["Ŕööţ"]
