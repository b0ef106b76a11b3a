"""Views of the node that the player is at: its gains, its rows and its thresholds."""

import numpy as np
import streamlit as st

from treetutor.explain.captions import place
from treetutor.explain.numbers import amount, counted
from treetutor.explain.reasons import why_leaf
from treetutor.explain.working import Candidate, Working
from treetutor.explain.writing import say
from treetutor_app.figures.gains import MOST_BARS, gain_bars, threshold_curve
from treetutor_app.figures.style import MOST_POINTS
from treetutor_app.panels.grids import rows_shown, show_rows
from treetutor_app.panels.widgets import chart, words
from treetutor_app.study import Study


def gain_and_rows(study: Study, working: Working, choice: int | None) -> None:
    scored, where = _scored(working), place(working.tree, working.node)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        words(f"Candidates {where}", "title")
        if scored:
            chart(gain_bars(working, scored), "gains")
        else:
            words(say("There are none to compare: {}.", why_leaf(working)))
        if len(scored) > MOST_BARS:
            words(f"The best {MOST_BARS} of {len(scored)} are drawn.", "aside")
    with right:
        words(f"Rows {where}", "title")
        _rows(study, working, _picked(scored, choice))


def _rows(study: Study, working: Working, picked: Candidate | None) -> None:
    frame = study.data.table.frame
    if not len(working.rows):
        words("No training row comes this way.")
        return
    positions = np.argsort(working.rows)[: rows_shown(len(frame.columns))]
    rows = frame.iloc[working.rows[positions]]
    if (working.fractions < 1).any():
        rows = rows.copy()
        name = "Part here"
        while name in rows:
            name += " "
        rows.insert(0, name, working.fractions[positions].round(3))
    show_rows(rows, working.schema, picked.attribute.name if picked else None)
    if len(rows) < len(working.rows):
        words(f"The first {len(rows)} of {counted(len(working.rows), 'row')}.", "aside")


def thresholds(working: Working, choice: int | None) -> None:
    numeric = [candidate for candidate in _scored(working) if not candidate.attribute.is_category]
    picked, where = _picked(numeric, choice), place(working.tree, working.node)
    if picked is None:
        words(f"No number was cut {where}. Step to a node that has a numeric candidate.")
        return
    words(f"Every cut of {picked.attribute.name} {where}", "title")
    chart(threshold_curve(working, picked), "thresholds")
    remarks = ["Click another numeric candidate in the player to see its cuts."] if len(numeric) > 1 else []
    if picked.penalty:
        remarks.append(
            f"These are the gains before {working.replay.settings.preset.title}'s charge for its cuts."
        )
    if len(working.rows) > MOST_POINTS:
        remarks.append(f"A sample of {amount(MOST_POINTS)} rows and cuts is drawn; all were scored.")
    words(" ".join(remarks), "aside")


def _scored(working: Working) -> list[Candidate]:
    return (
        [candidate for candidate in working.candidates if candidate.has_split] if working.was_searched else []
    )


def _picked(candidates: list[Candidate], choice: int | None) -> Candidate | None:
    return next((one for one in candidates if one.index == choice), candidates[0] if candidates else None)
