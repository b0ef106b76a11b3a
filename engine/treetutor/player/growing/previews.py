"""The candidate that is being looked at, in all three panes."""

from collections.abc import Sequence

from treetutor.drawing.cards import Trial, TrialMarkup, edge_thickness, trial_cards
from treetutor.explain.counts import class_counts, format_size, format_target
from treetutor.explain.growing import candidates, conventions, formulas
from treetutor.explain.growing.captions import brief_answer, candidate_caption, moved_cut_caption
from treetutor.explain.working import Candidate, Split, Totals, Working
from treetutor.player.growing.cuts import Positions, cut_view, positions_of
from treetutor.player.growing.data_views import grouping_view
from treetutor.player.growing.impurity_chart import branches_chart
from treetutor.player.panes import charts
from treetutor.player.panes.data_pane import DataPane
from treetutor.player.panes.slots import Slots
from treetutor.player.story import Preview
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, joined, lines, tagged
from treetutor.text.messages import rich, tr
from treetutor.text.numbers import format_count, format_number

_MAX_CHILDREN, _MAX_CLASSES_COUNTED, _MAX_CLASSES_IN_A_BAR = 30, 5, 12


def preview(pane: DataPane, working: Working, candidate: Candidate) -> Preview:
    positions, slots, split = positions_of(working, candidate), Slots(), working.split(candidate.index)
    if candidate.attribute.is_category:
        data = grouping_view(pane, working, split)
    else:
        data = cut_view(pane, working, candidate.index, positions, slots)
    chart = RichText("", branches_chart(working, positions, slots))
    calculation = lines(
        heading(tr("Gain of {split}", split=split.name)),
        _unlike_the_books(working, candidate),
        formulas.general_gain(working.tree.criterion),
        candidates.scoring(working, candidate, split),
        chart,
        candidates.search_note(working, candidate),
        candidates.selection_note(working),
        candidates.branch_formulas(working, split),
    )
    children = _children(pane, working, positions, slots)
    shown = Preview(candidate_caption(working, candidate).html, data, children, calculation.html)
    if len(positions.splits) == 1:
        return shown
    condition, gain = positions.condition(slots), slots.text(map(format_number, positions.gains))
    moved = lines(
        heading(rich("Gain of {split}", split=condition)),
        formulas.general_gain(working.tree.criterion),
        _moved_gain(working, positions.splits, gain, slots),
        candidates.missing_values_note(working, split),
        chart,
    )
    return shown._replace(
        slots=slots.columns,
        best=positions.best,
        moved_caption=moved_cut_caption(working, candidate, condition, gain).html,
        moved_working=moved.html,
    )


def _moved_gain(working: Working, splits: Sequence[Split], gain: RichText, slots: Slots) -> RichText:
    sides = [
        (
            maths.number(slots.text(format_count(one.weight) for one in totals).html),
            maths.number(slots.text(map(_impurity, totals)).html),
        )
        for totals in zip(*(split.branches for split in splits), strict=True)
    ]
    return formulas.gain_equation(working, splits[0], sides, maths.number(gain.html))


def _impurity(totals: Totals) -> str:
    return format_number(totals.impurity) if totals.impurity else "0"


def _unlike_the_books(working: Working, candidate: Candidate) -> RichText:
    """Say why C4.5's threshold is not a textbook's, with a button that gives the textbook's."""
    if not (reason := conventions.why_not_midpoint(working, candidate)):
        return NOTHING
    button = tagged("button", tr("Use midpoints"), f'data-command="{conventions.ConventionCommand.MIDPOINT}"')
    return tagged("aside", joined([tagged("span", reason), button]))


def _children(pane: DataPane, working: Working, positions: Positions, slots: Slots) -> str:
    split = positions.splits[positions.best]
    trials = []
    for branch, (condition, totals) in enumerate(zip(split.conditions, split.branches, strict=True)):
        mean = totals.mean if working.schema.is_regression else None
        markup = _moving_child(pane, working, positions, branch, slots) if positions.splits[1:] else None
        trials.append(
            Trial(brief_answer(condition), totals.weight, totals.counts, totals.impurity, mean, markup)
        )
    question = tr("{attribute}?", attribute=split.attribute.name)
    return trial_cards(working.tree, question, trials[:_MAX_CHILDREN])


def _moving_child(
    pane: DataPane, working: Working, positions: Positions, branch: int, slots: Slots
) -> TrialMarkup:
    splits = positions.splits
    tree, schema, totals = working.tree, working.schema, [one.branches[branch] for one in splits]
    is_counted = 0 < len(schema.classes) <= _MAX_CLASSES_COUNTED
    facts = [
        [class_counts(schema, one.counts) if is_counted else format_size(tree, one.weight) for one in totals]
    ]
    if schema.is_regression:
        facts.append([format_target(tree, one.mean) for one in totals])
    facts.append([_impurity(one) for one in totals])
    present = [style for style in pane.glyphs.styles if splits[0].known.counts[style.code] > 0]
    bars, start, ends = [], "0", [0.0] * len(totals)
    for style in present if len(present) <= _MAX_CLASSES_IN_A_BAR else ():
        ends = [
            end + 100 * one.counts[style.code] / one.weight for end, one in zip(ends, totals, strict=True)
        ]
        end = slots.place(ends)
        bars.append(charts.rectangle(start, 1, end, 9, f'fill="{style.colour}"'))
        start = end
    strip = f'<g transform="translate(-.5) scale(.01 1)">{"".join(bars)}</g>' if bars else ""
    label = positions.answer(branch, slots)
    thickness = slots.place(edge_thickness(tree, one.weight) for one in totals)
    return TrialMarkup(label.html, [slots.text(values).html for values in facts], strip, thickness)
