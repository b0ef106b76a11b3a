"""The controls in the Build page's panel. Each sends a verb, and then its number or its value."""

from enum import StrEnum

import numpy as np

from treetutor.explain.growing.candidates import status_cell
from treetutor.explain.growing.reasons import why_rejected
from treetutor.explain.working import Candidate, Working
from treetutor.growing.moves import Move
from treetutor.player.by_hand import drafts
from treetutor.text.markup import (
    NOTHING,
    Part,
    RichText,
    TableRow,
    escape,
    joined,
    lines,
    note,
    table,
    tagged,
)
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number

_MAX_VALUES_TO_GROUP = 60


class BuildAction(StrEnum):
    GO = "go"
    NEXT = "next"
    TRY = "try"
    THRESHOLD = "threshold"
    CUT = "cut"
    GROUP = "group"
    SPLIT = "split"
    BEST = "best"
    LEAF = "leaf"
    FINISH = "finish"
    FINISH_ALL = "finish_all"
    TAKE_BACK = "take_back"
    UNDO = "undo"
    RESET = "reset"
    ASK = "ask"


def button(label: str, verb: BuildAction, attributes: str = "", is_on: bool = True) -> RichText:
    return tagged("button", label, f'data-command="{verb}" {attributes}{"" if is_on else " disabled"}')


def attribute_table(working: Working, can_choose: bool, hides_gains: bool) -> RichText:
    """List the attributes in the table's order, which hides the best and stays still on a click."""
    gain = (
        tr("Net gain")
        if any(one.penalty > 0 for one in working.by_attribute) and not hides_gains
        else tr("Gain")
    )
    header = [tr("Attribute"), gain, *([tr("Gain ratio")] if working.uses_ratio else []), ""]
    tested = None if working.tree.is_leaf(working.node) else working.tree.attribute(working.node)
    rows = []
    for one in working.by_attribute:
        if not drafts.can_split(working, one.index):
            reason = tr("only one value here") if one.has_split else why_rejected(working, one)
            rows.append(TableRow([one.attribute.name, reason], 'class="out"'))
            continue
        cells = [*"?" * (len(header) - 2), ""] if hides_gains else _figures(working, one)
        kind = "tried" * (one.attribute == tested) + " winner" * (one is working.winner and not hides_gains)
        sends = f' data-command="{BuildAction.TRY} {one.index}" tabindex="0"' if can_choose else ""
        rows.append(TableRow([one.attribute.name, *cells], f'class="{kind}"{sends}'))
    return table(header, rows)


def _figures(working: Working, candidate: Candidate) -> list[Part]:
    if not candidate.has_split:
        return [why_rejected(working, candidate)]
    figures = [candidate.gain, *[candidate.score] * working.uses_ratio]
    return [*map(format_number, figures), status_cell(working, candidate)]


def split_editor(working: Working, draft: Move) -> RichText:
    """Make the controls for a draft's threshold or groups. `working` has the draft applied."""
    index = working.schema.index_of(draft.attribute)
    form = drafts.split_kind(working, index)
    if form == "each value":
        return NOTHING
    controls = _threshold(working, index) if form == "threshold" else _groups(draft, form == "any groups")
    return tagged("section", controls)


def _threshold(working: Working, index: int) -> RichText:
    condition, values = working.own_split.conditions[0], drafts.distinct_values(working, index)
    cut = int(np.searchsorted(values, working.tree.tests(working.node)[0].low))
    written, typed, dragged = map(escape, (condition.written, tr("Threshold"), tr("Move the threshold")))
    fields = (
        f"<label>{escape(condition.attribute.name)} {escape(condition.operator)} "
        f'<input data-sends="{BuildAction.THRESHOLD}" aria-label="{typed}" '
        f'size="10" value="{written}"></label>'
        f'<input type="range" data-sends="{BuildAction.CUT}" aria-label="{dragged}"'
        f' aria-valuetext="{written}" min="0" max="{len(values) - 2}" value="{cut}">'
    )
    return tagged("div", RichText(str(condition), fields), 'class="fields"')


def _groups(draft: Move, may_add_branch: bool) -> RichText:
    n_offered = min(len(draft.groups) + may_add_branch, _MAX_VALUES_TO_GROUP + 1)
    values = drafts.grouped_values(draft)
    fields = []
    for number, (level, own) in enumerate(list(values.items())[:_MAX_VALUES_TO_GROUP]):
        options = "".join(
            f'<option value="{branch}"{" selected" * (branch == own)}>{branch + 1}</option>'
            for branch in sorted({own, *range(n_offered)})
        )
        label = escape(tr("Branch for {category}", category=level))
        menu = f'<select data-sends="{BuildAction.GROUP} {number}" aria-label="{label}">'
        fields.append(tagged("label", joined([level, RichText("", f"{menu}{options}</select>")], " ")))
    n_fixed = len(values) - len(fields)
    return lines(
        note(tr("Choose a branch for each category.")),
        tagged("div", joined(fields), 'class="fields"'),
        note(tr("{n} more category cannot be moved.", "{n} more categories cannot be moved.", n=n_fixed))
        if n_fixed
        else NOTHING,
    )
