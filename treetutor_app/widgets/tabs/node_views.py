"""Views of the node that the player is at: its gains, its rows and its thresholds."""

import numpy as np
import streamlit as st

from treetutor.explain.growing.captions import node_location
from treetutor.explain.growing.reasons import why_leaf
from treetutor.explain.working import Candidate, Working
from treetutor.splitting.choices import Cuts
from treetutor.text.markup import say
from treetutor.text.numbers import counted, format_count
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.charts.gains import MOST_BARS, gain_bars, threshold_curve
from treetutor_app.widgets.charts.style import MOST_POINTS
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.grids import rows_shown, show_rows


def gain_and_rows(data: LoadedTable, working: Working, choice: int | None) -> None:
    scored, where = _scored(working), node_location(working.tree, working.node)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        show_text(f"Candidates {where}", "title")
        if scored:
            st.html(gain_bars(working, scored))
        else:
            show_text(say("There are none to compare. {}", why_leaf(working)))
        if len(scored) > MOST_BARS:
            show_text(f"The best {MOST_BARS} of {len(scored)} are drawn.", "aside")
    with right:
        picked = _picked(scored, choice)
        rows_view(data, working, picked.attribute.name if picked else None)


def rows_view(data: LoadedTable, working: Working, highlighted: str | None) -> None:
    show_text(f"Rows {node_location(working.tree, working.node)}", "title")
    frame = data.table.frame
    if not len(working.rows):
        show_text("No training row comes this way.")
        return
    positions = np.argsort(working.rows)[: rows_shown(len(frame.columns))]
    rows = frame.iloc[working.rows[positions]]
    table, own = working.replay.table, {}
    if (working.fractions < 1).any():
        own["Part here"] = working.fractions
    if working.tree.is_weighted:
        own["Weight"] = table.weights[working.rows]
    if working.schema.target != data.schema.target:
        own["Residual"] = table.targets[working.rows]
    rows = rows.copy()
    for name, column in own.items():
        while name in rows:
            name += " "
        rows.insert(0, name, [float(f"{cell:.4g}") for cell in column[positions]])
    show_rows(rows, working.schema, highlighted)
    if len(rows) < len(working.rows):
        show_text(f"The first {len(rows)} of {counted(len(working.rows), 'row')}.", "aside")


def thresholds(working: Working, choice: int | None) -> None:
    numeric = [candidate for candidate in _scored(working) if not candidate.attribute.is_category]
    picked, where = _picked(numeric, choice), node_location(working.tree, working.node)
    if picked is None:
        show_text(f"No number was cut {where}. Step to a node that has a numeric candidate.")
        return
    which = "The random cut" if working.replay.choices.cuts == Cuts.RANDOM else "Every cut"
    show_text(f"{which} of {picked.attribute.name} {where}", "title")
    chart(threshold_curve(working, picked), "thresholds")
    remarks = ["Click another numeric candidate in the player to see its cuts."] if len(numeric) > 1 else []
    if working.replay.table.bins and picked.index in working.replay.table.bins.merged:
        remarks.append("It has too many values to try them all, so these are the cuts between its bins.")
    if picked.penalty:
        remarks.append(
            f"These are the gains before {working.replay.settings.preset.title}'s charge for its cuts."
        )
    if len(working.rows) > MOST_POINTS:
        remarks.append(f"A sample of {format_count(MOST_POINTS)} rows and cuts is drawn; all were scored.")
    show_text(" ".join(remarks), "aside")


def _scored(working: Working) -> list[Candidate]:
    return [one for one in working.candidates if one.has_split] if working.was_searched else []


def _picked(candidates: list[Candidate], choice: int | None) -> Candidate | None:
    return next((one for one in candidates if one.index == choice), candidates[0] if candidates else None)
