"""The visitor's language: the link's `lang`, or else their browser's.

It is fixed for a session, so nothing that the session or the browser keeps can be in another language. The
menu changes it by loading the page afresh.
"""

import streamlit as st

from treetutor.text.language import ENGLISH, PSEUDO, follow_visitors, languages
from treetutor_app.server import visitors
from treetutor_app.state import link

_KEY = "language"


def choose_language() -> None:
    """Make this visitor's language the current one in their pages, fragments and callbacks."""
    if _KEY not in st.session_state:
        asked = _offered(st.query_params.get(link.LANGUAGE), PSEUDO)
        st.session_state[_KEY] = asked or _offered(st.context.locale) or ENGLISH
        link.keep_language(asked)
    visitors.visit().language = st.session_state[_KEY]
    follow_visitors(visitors.language)


def _offered(tag: str | None, *unlisted: str) -> str | None:
    """Return the language of a tag such as "ko-KR", if there is a catalogue for it."""
    code = (tag or "").lower().replace("_", "-").partition("-")[0]
    return code if code in (*languages(), *unlisted) else None
