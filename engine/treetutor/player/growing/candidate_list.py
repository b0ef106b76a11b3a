"""The list beneath the tree: each attribute's candidate, drawn as its split beside its score."""

from treetutor.data.schema import Schema
from treetutor.explain.growing.candidates import narrow_figure, status_cell
from treetutor.explain.growing.captions import brief_answer
from treetutor.explain.growing.reasons import why_rejected
from treetutor.explain.growing.terms import score_title
from treetutor.explain.working import Candidate, Split, Working
from treetutor.player.panes.glyphs import Glyphs
from treetutor.text.markup import escape
from treetutor.text.messages import tr

_MAX_LISTED, _MAX_BRANCHES_DRAWN, _MAX_BRANCHES_NAMED = 50, 12, 4


def candidate_list(glyphs: Glyphs, working: Working) -> str:
    """List the candidates, best first. A row's `data-choice` is its attribute's index."""
    rows = [_row(glyphs, working, candidate) for candidate in working.candidates[:_MAX_LISTED]]
    gain = f"<th>{escape(tr('Gain'))}</th>" if working.uses_ratio else ""
    return _table(
        working.schema,
        _title(working.schema),
        f'{gain}<th colspan="2">{escape(str(score_title(working)))}</th>',
        rows,
    )


def attribute_list(schema: Schema, is_leaf: bool = False) -> str:
    """List the attributes before they are scored, or at a leaf where they never are."""
    score = "" if is_leaf else "?"
    rows = [
        f'<tr class="out"><td>{escape(name)}</td><td></td><td>{score}</td></tr>'
        for name in schema.names[:_MAX_LISTED]
    ]
    title = tr("No split is tried at this leaf") if is_leaf else tr("Attributes to try")
    return _table(schema, title, "<td></td>", rows)


def _title(schema: Schema) -> str:
    return (
        tr("Best cut of each attribute")
        if len(schema.numeric) == len(schema.attributes)
        else tr("Every split on offer")
    )


def _table(schema: Schema, title: str, scores: str, rows: list[str]) -> str:
    if (n_more := len(schema.attributes) - len(rows)) > 0:
        more = tr("and {n:,} more attribute", "and {n:,} more attributes", n=n_more)
        rows = [*rows, f'<tr class="out"><td colspan="5">{escape(more)}</td></tr>']
    # The list is as tall at every step, so that the tree stays where it is.
    n_categorical = len(schema.attributes) - len(schema.numeric)
    size = f"--lines:{len(schema.attributes) + 0.5 * n_categorical:g}"
    head = f'<thead><tr><th colspan="2">{escape(title)}</th>{scores}</tr></thead>'
    return f'<div class="candidates" style="{size}"><table>{head}<tbody>{"".join(rows)}</tbody></table></div>'


def _row(glyphs: Glyphs, working: Working, candidate: Candidate) -> str:
    name = escape(candidate.attribute.name)
    if not candidate.has_split:
        reason = escape(why_rejected(working, candidate))
        return f'<tr class="out"><td title="{name}">{name}</td><td colspan="4">{reason}</td></tr>'
    split = working.split(candidate.index)
    gain = f"<td>{narrow_figure(candidate.gain)}</td>" if working.uses_ratio else ""
    kind = "winner" if candidate is working.winner else "barred" if candidate.status else ""
    return (
        f'<tr class="{kind}" data-choice="{candidate.index}" tabindex="0">'
        f'<td title="{name}">{escape(split.name)}</td><td>{_branches(glyphs, working, split)}</td>{gain}'
        f'<td class="score">{status_cell(working, candidate).html}</td>'
        f"<td>{narrow_figure(candidate.score)}</td></tr>"
    )


def _branches(glyphs: Glyphs, working: Working, split: Split) -> str:
    filled = [pair for pair in zip(split.conditions, split.branches, strict=True) if pair[1].weight > 0]
    if len(filled) > _MAX_BRANCHES_DRAWN:
        return escape(tr("{n:,} branch", "{n:,} branches", n=len(filled)))
    is_named = split.attribute.is_category and len(filled) <= _MAX_BRANCHES_NAMED
    as_markers = glyphs.has_markers(working.totals) and len(filled) <= _MAX_BRANCHES_NAMED
    parts = []
    for condition, totals in filled:
        name = f"<small>{escape(brief_answer(condition))}</small>" if is_named else ""
        share = (
            f' style="flex:{totals.weight / split.known.weight:.2f}"'
            if totals.counts and not as_markers
            else ""
        )
        parts.append(f"<span{share}>{name}{glyphs.mix(totals, as_markers)}</span>")
    return f'<div class="sides{" few" * as_markers}">{"".join(parts)}</div>'
