"""The list beneath the tree: each attribute's candidate, drawn as its split beside its score."""

from treetutor.data.schema import Schema
from treetutor.explain.growing.candidates import narrow_figure, status_cell
from treetutor.explain.growing.captions import brief_answer
from treetutor.explain.growing.conventions import ConventionCommand, why_negative
from treetutor.explain.growing.reasons import why_rejected
from treetutor.explain.growing.terms import score_title
from treetutor.explain.short_names import ROOM_IN_A_SENTENCE, short_column
from treetutor.explain.working import Candidate, Split, Working
from treetutor.player.panes.glyphs import Glyphs
from treetutor.text.markup import escape, joined, tagged
from treetutor.text.messages import tr
from treetutor.text.shortening import text_width

_MAX_LISTED, _MAX_BRANCHES_DRAWN, _MAX_BRANCHES_NAMED = 50, 12, 4
_ROOM_FOR_A_NAME, _ROOM_FOR_BRANCH_NAMES = 26, 24
_LINES_OF_A_REMARK = 2


def candidate_list(glyphs: Glyphs, working: Working) -> str:
    """List the candidates, best first. A row's `data-choice` is its attribute's index."""
    schema, listed = working.schema, working.candidates[:_MAX_LISTED]
    is_numeric = len(schema.numeric) == len(schema.attributes)
    title = tr("Best cut of each attribute") if is_numeric else tr("Candidate splits")
    gain = tr("Net gain") if any(one.penalty > 0 for one in listed) else tr("Gain")
    scores = [gain] * working.uses_ratio + [str(score_title(working))]
    rows = [_row(glyphs, working, one) for one in listed]
    negative = next((place for place, one in enumerate(listed) if one.penalty and one.gain < 0), None)
    if negative is not None:
        command = f'data-command="{ConventionCommand.NO_PENALTY}"'
        button = tagged("button", tr("Switch to ID3 with the gain ratio"), command)
        aside = tagged("aside", joined([tagged("span", why_negative(working)), button]))
        rows.insert(negative, f'<tr><td colspan="4">{aside.html}</td></tr>')
    return _table(working, title, scores, rows)


def attribute_list(working: Working, is_leaf: bool = False) -> str:
    """List the attributes before they are scored, or at a leaf where they never are."""
    schema, score = working.schema, "" if is_leaf else "?"
    rows = [
        f'<tr class="out">{_name(schema, name, room=ROOM_IN_A_SENTENCE)}<td></td><td>{score}</td></tr>'
        for name in schema.names[:_MAX_LISTED]
    ]
    if is_leaf:
        return _table(working, tr("No split is tried at a leaf"), [], rows, "unscored")
    return _table(working, tr("Attributes to try"), [tr("Gain")], rows, "unscored")


def _table(working: Working, title: str, scores: list[str], rows: list[str], kind: str = "") -> str:
    schema = working.schema
    if (n_more := len(schema.attributes) - _MAX_LISTED) > 0:
        more = tr("and {n:,} more attribute", "and {n:,} more attributes", n=n_more)
        rows = [*rows, f'<tr class="out"><td colspan="4">{escape(more)}</td></tr>']
    # The list is as tall at every step, so that the tree stays where it is.
    has_remark = working.replay.choices.guards_thresholds and bool(schema.numeric)
    n_lines = _LINES_OF_A_REMARK * has_remark + 1.5 * len(schema.attributes) - 0.5 * len(schema.numeric)
    head = f'<th colspan="2">{escape(title)}</th>' + "".join(f"<th>{escape(one)}</th>" for one in scores)
    return (
        f'<div class="offers candidates {kind}" style="--lines:{n_lines:g}"><table>'
        f"<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def _name(schema: Schema, name: str, answer: str = "", room: int = _ROOM_FOR_A_NAME) -> str:
    """Shorten the attribute's name, never its threshold."""
    short = short_column(schema, name, max(room - len(answer), 8))
    whole = "" if short == name else f' title="{escape(name)}"'
    return f'<td{whole}><span class="name">{escape(short)}</span>{answer and " " + escape(answer)}</td>'


def _row(glyphs: Glyphs, working: Working, candidate: Candidate) -> str:
    schema, name = working.schema, candidate.attribute.name
    if not candidate.has_split:
        reason = escape(why_rejected(working, candidate))
        return f'<tr class="out">{_name(schema, name)}<td colspan="3">{reason}</td></tr>'
    split = working.split(candidate.index)
    answer = "" if candidate.attribute.is_category else split.conditions[0].answer
    gain = f"<td>{narrow_figure(candidate.gain)}</td>" if working.uses_ratio else ""
    kind = "winner" if candidate is working.winner else "barred" if candidate.status else ""
    return (
        f'<tr class="{kind}" data-choice="{candidate.index}" tabindex="0">{_name(schema, name, answer)}'
        f'<td>{_branches(glyphs, working, split)}</td>{gain}<td class="score">'
        f"{status_cell(working, candidate).html}<span>{narrow_figure(candidate.score)}</span></td></tr>"
    )


def _branches(glyphs: Glyphs, working: Working, split: Split) -> str:
    filled = [pair for pair in zip(split.conditions, split.branches, strict=True) if pair[1].weight > 0]
    if len(filled) > _MAX_BRANCHES_DRAWN:
        return escape(tr("{n:,} branch", "{n:,} branches", n=len(filled)))
    as_markers = glyphs.has_markers(working.totals) and len(filled) <= _MAX_BRANCHES_NAMED
    names = [brief_answer(condition) for condition, _ in filled]
    is_named = (
        split.attribute.is_category and as_markers and text_width("".join(names)) <= _ROOM_FOR_BRANCH_NAMES
    )
    parts = []
    for name, (_, totals) in zip(names, filled, strict=True):
        is_sized = totals.counts and not as_markers
        share = f' style="flex:{100 * totals.weight / split.known.weight:.0f}"' if is_sized else ""
        title = f' title="{escape(name)}"' if split.attribute.is_category else ""
        words = f"<small>{escape(name)}</small>" if is_named else ""
        parts.append(f"<span{share}{title}>{words}{glyphs.mix(totals, as_markers)}</span>")
    few = f' few" style="--marks:{split.known.weight:.0f};--branches:{len(filled)}' if as_markers else ""
    return f'<div class="sides{few}">{"".join(parts)}</div>'
