"""Working outside the player, in the player's style. Streamlit's own HTML drops MathML."""

from pathlib import Path

import streamlit as st

from treetutor.explain.writing import Written

_STYLE = (Path(__file__).parent / "browser" / "player.css").read_text(encoding="utf-8") + (
    ".player { display: block; height: auto; }.player .panel { border: 0; }"
)
_SCRIPT = 'export default (sheet) => { sheet.parentElement.querySelector("section").innerHTML = sheet.data; }'


def show_sheet(working: Written, key: str) -> None:
    html = '<div class="player sheet"><div class="panel"><section></section></div></div>'
    st.components.v2.component("sheet", html=html, css=_STYLE, js=_SCRIPT)(
        key=f"sheet-{key}", data=working.html
    )
