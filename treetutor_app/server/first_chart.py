"""Holding back a visitor's first chart until their first player is on screen.

Loading plotly blocks a browser for about a second, and the player above the chart would wait for that.
"""

import time

import streamlit as st

from treetutor_app.server import admission

_SECONDS_TO_PAINT = 0.8
_NOT_BEFORE = "first_chart.not_before"


def note_player() -> None:
    if st.context.url:
        st.session_state.setdefault(_NOT_BEFORE, admission.asked_at() + _SECONDS_TO_PAINT)


def before_chart() -> None:
    if (seconds := st.session_state.setdefault(_NOT_BEFORE, 0) - time.monotonic()) > 0:
        admission.stand_aside()
        time.sleep(seconds)
