"""Views of the node that the player is at: its rows and its thresholds."""

import numpy as np

from treetutor.explain.growing.captions import node_title
from treetutor.explain.working import Candidate, Working
from treetutor.splitting.choices import Cuts
from treetutor.text.messages import Message, named, sentences, tr
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.charts.gains import threshold_curve
from treetutor_app.widgets.charts.style import MOST_POINTS
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.grids import rows_shown, show_rows


def _titled(title: str, working: Working) -> str:
    return f"{title} · {node_title(working.tree, working.node)}"


def rows_view(data: LoadedTable, working: Working, choice: int | None) -> None:
    """Show the node's rows with all their columns, and mark the column of the candidate `choice`."""
    picked = _picked(_scored(working), choice)
    show_text(_titled(tr("Rows"), working), "title")
    frame = data.table.frame
    if not len(working.rows):
        show_text(tr("No training row reaches this node."))
        return
    positions = np.argsort(working.rows)[: rows_shown(len(frame.columns))]
    rows = frame.iloc[working.rows[positions]]
    table, own = working.replay.table, {}
    if (working.fractions < 1).any():
        own[tr("Fraction here")] = working.fractions
    if working.tree.is_weighted:
        own[tr("Weight")] = table.weights[working.rows]
    if working.schema.target != data.schema.target:
        own[tr("Residual")] = table.targets[working.rows]
    rows = rows.copy()
    for name, column in own.items():
        while name in rows:
            name += " "
        rows.insert(0, name, [float(f"{cell:.4g}") for cell in column[positions]])
    show_rows(rows, working.schema, picked.attribute.name if picked else None)
    if len(rows) < len(working.rows):
        show_text(
            tr("These are the first {shown} of {n} rows.", shown=len(rows), n=len(working.rows)), "aside"
        )


def thresholds(working: Working, choice: int | None) -> None:
    numeric = [candidate for candidate in _scored(working) if not candidate.attribute.is_category]
    picked, replay = _picked(numeric, choice), working.replay
    if picked is None:
        show_text(tr("This node has no candidate split on a numeric attribute. Go to a node that has one."))
        return
    is_random = replay.choices.cuts == Cuts.RANDOM
    title = (
        Message("The random threshold of {attribute}")
        if is_random
        else Message("Every threshold of {attribute}")
    )
    show_text(_titled(title.tr(attribute=named(picked.attribute.name)), working), "title")
    chart(threshold_curve(working, picked), "thresholds")
    remarks = [tr("To see another numeric attribute, click it in the list above.")] * (len(numeric) > 1)
    if replay.table.bins and picked.index in replay.table.bins.merged:
        remarks.append(
            tr("This attribute has too many values to try, so the thresholds lie between its bins.")
        )
    if picked.penalty:
        remarks.append(
            tr(
                "These are the gains before {algorithm} subtracts its penalty for trying many thresholds.",
                algorithm=replay.settings.preset.title,
            )
        )
    if len(working.rows) > MOST_POINTS:
        remarks.append(
            tr(
                "All thresholds were scored, but the chart shows a sample of {n:,} rows and thresholds.",
                n=MOST_POINTS,
            )
        )
    show_text(sentences(*remarks), "aside")


def _scored(working: Working) -> list[Candidate]:
    return [one for one in working.candidates if one.has_split] if working.was_searched else []


def _picked(candidates: list[Candidate], choice: int | None) -> Candidate | None:
    return next((one for one in candidates if one.index == choice), candidates[0] if candidates else None)
