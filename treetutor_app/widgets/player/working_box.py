"""Working in a framed box, in the player's style. Streamlit's own HTML drops MathML."""

import streamlit as st

from treetutor.player.browser_files import browser_source
from treetutor.text.markup import RichText

_STYLE = browser_source("player.css", "panel.css") + (
    ".player { display: block; height: auto; }.player .panel { border: 0; }"
)
_SCRIPT = 'export default (sheet) => { sheet.parentElement.querySelector("section").innerHTML = sheet.data; }'


def show_working_box(working: RichText, key: str) -> None:
    html = '<div class="player sheet"><div class="panel"><section></section></div></div>'
    st.components.v2.component("sheet", html=html, css=_STYLE, js=_SCRIPT)(
        key=f"sheet-{key}", data=working.html
    )
