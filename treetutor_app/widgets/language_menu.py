"""The menu of languages, which also tells the browser the page's language."""

import streamlit as st

from treetutor.text.language import ENGLISH, PSEUDO, current_language, languages
from treetutor.text.messages import tr
from treetutor_app.locations import STATIC
from treetutor_app.state import link

_SCRIPT = (STATIC / "language.js").read_text(encoding="utf-8")


def language_menu() -> None:
    """Offer each language under its own name. With English alone there is no menu."""
    current = current_language()
    codes = dict.fromkeys([*languages(), current])
    data = {
        "current": current,
        "param": link.LANGUAGE,
        "label": tr("Language"),
        "names": {code: _own_name(code) for code in codes} if len(codes) > 1 else {},
    }
    menu = st.components.v2.component("language", js=_SCRIPT, isolate_styles=False)
    menu(key="language-script", data=data)


def translation_notice() -> None:
    """Say, beneath a translated page, who wrote the translation and how to correct it."""
    if (code := current_language()) not in (ENGLISH, PSEUDO):
        st.container(key="translation-notice").caption(
            tr(
                "This translation, including the names in the built-in tables, was written by a language "
                "model, and no person has reviewed it. To correct it, edit {file}.",
                file=f"treetutor/text/locales/{code}.po",
            )
        )


def _own_name(code: str) -> str:
    from babel import Locale

    return code if code == PSEUDO else Locale.parse(code).language_name or code
