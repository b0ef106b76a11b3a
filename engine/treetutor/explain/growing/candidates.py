"""The table of a node's candidates, and the working for each of them."""

from itertools import combinations

import numpy as np

from treetutor.explain.c50 import growing
from treetutor.explain.counts import class_counts, format_size, format_target
from treetutor.explain.growing import formulas
from treetutor.explain.growing.by_hand import matching_candidate, own_candidate
from treetutor.explain.growing.captions import brief_answer
from treetutor.explain.growing.reasons import why_rejected
from treetutor.explain.growing.sections import more_branches
from treetutor.explain.growing.terms import IMPURITY_NAMES, WEIGHTED_TITLES
from treetutor.explain.rare_categories import count_rare, rare_search
from treetutor.explain.short_names import short_column
from treetutor.explain.working import Candidate, Split, Totals, Working
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.choices import Categories, Cuts, Ranking
from treetutor.splitting.groupings import MOST_LEVELS_FOR_EVERY_SUBSET
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    Part,
    RichText,
    TableRow,
    collapsible,
    escape,
    heading,
    joined,
    lines,
    note,
    paragraph,
    strong,
    table,
    tagged,
)
from treetutor.text.messages import all_named, named, rich, sentences, tr
from treetutor.text.numbers import CRITERION_SYMBOLS, format_number
from treetutor.tree.conditions import write_value

_MAX_BRANCHES, _MAX_CLASSES_COUNTED = 12, 8
_LONGEST_NAME = 24
_MAX_LEVELS_TO_LIST_GROUPINGS = 4


def candidates_table(working: Working, with_thresholds: bool = True) -> RichText:
    """Tabulate the candidates. Each row carries its attribute's index, for the player to select by."""
    gain = tr("Net gain") if any(one.penalty > 0 for one in working.candidates) else tr("Gain")
    ratio = [tr("Split information"), tr("Gain ratio")] if working.uses_ratio else []
    header = [tr("Attribute"), str(WEIGHTED_TITLES[working.tree.criterion]), gain, *ratio, ""]
    rows, write = [], narrow_figure if working.uses_ratio else format_number
    for candidate in working.candidates:
        if not candidate.has_split:
            name = candidate_title(working, candidate.attribute.name, candidate)
            rows.append(TableRow([name, why_rejected(working, candidate)], 'class="out"'))
            continue
        split = working.split(candidate.index)
        figures = [split.weighted_impurity, candidate.gain]
        if working.uses_ratio:
            figures += [candidate.split_information, candidate.score]
        cells = [
            candidate_title(working, split.name if with_thresholds else candidate.attribute.name, candidate),
            *map(write, figures),
            status_cell(working, candidate),
        ]
        kind = "winner" if candidate is working.winner else "barred" if candidate.status else ""
        choice = f' data-choice="{candidate.index}" tabindex="0"' * with_thresholds
        rows.append(TableRow(cells, f'class="{kind}"{choice}'))
    return table(header, rows)


def candidate_title(working: Working, title: str, candidate: Candidate) -> Part:
    """Shorten a long attribute name in the HTML, where it would fill the table. Plain text keeps it."""
    name = candidate.attribute.name
    short = short_column(working.schema, name, _LONGEST_NAME)
    if short == name or not title.startswith(name):
        return title
    shown = tagged("span", RichText(name, escape(short)), f'title="{escape(name)}"')
    return joined([shown, title.removeprefix(name)])


def narrow_figure(bits: float) -> str:
    """Write a tiny value as "≈ 0", so that it does not widen its column."""
    return "≈ 0" if 0 < abs(bits) < 1e-4 else format_number(bits)


def status_cell(working: Working, candidate: Candidate) -> RichText:
    """Show a candidate's score as a bar, or say briefly why it cannot win."""
    if candidate.status != CandidateStatus.VALID:
        brief, reason = tr("not allowed"), why_rejected(working, candidate)
        if candidate.status == CandidateStatus.BELOW_AVERAGE:
            brief = tr("low gain")
        elif candidate.status in (CandidateStatus.PENALISED, CandidateStatus.NO_GAIN):
            brief = tr("no gain")
        return RichText(reason, f'<small title="{escape(reason)}">{escape(brief)}</small>')
    top = working.top_score
    length = 100 * candidate.score / top if top > 0 else 0
    word = tr("best") if candidate is working.winner else tr("tied") if candidate in working.tied else ""
    return RichText(word, f'<span class="bar" style="width:{length:.0f}%"></span>')


def selection_note(working: Working) -> RichText:
    """Say what gain a candidate must reach to win, in C4.5 and C5.0."""
    if working.has_floor:
        return growing.minimum_gain_note(working)
    average = working.examination.average_gain
    if working.replay.choices.ranking != Ranking.RATIO_AMONG_AVERAGE_GAIN or np.isnan(average):
        return NOTHING
    many = [
        one.attribute.name
        for one in working.candidates
        if working.replay.training.many_valued[one.index] and one.has_split
    ]
    rule = tr(
        "To be chosen, a split must have at least the average gain, {gain}.", gain=format_number(average)
    )
    if not many:
        return note(rule)
    return note(
        rule,
        rich("The average leaves out attributes with very many values: {names}.", names=all_named(many, 3)),
    )


def candidate_section(working: Working, candidate: Candidate) -> RichText:
    split = working.split(candidate.index)
    return lines(
        heading(tr("Gain of {split}", split=split.name)),
        branches_listed(working, split),
        scoring(working, candidate, split),
        search_note(working, candidate),
        branch_formulas(working, split),
    )


def own_section(working: Working) -> RichText:
    """Calculate the score of a split that was chosen by hand."""
    split, candidate = working.own_split, matching_candidate(working) or own_candidate(working)
    title = heading(tr("Gain of {split}, chosen by hand", split=split.name))
    return lines(title, branches_listed(working, split), scoring(working, candidate, split))


def scoring(working: Working, candidate: Candidate, split: Split) -> RichText:
    """Calculate a candidate's gain, then any penalty and gain ratio."""
    blocks = [formulas.gain_formula(working, candidate, split), missing_values_note(working, split)]
    if candidate.penalty:
        why, cost = growing.explain_penalty(working, candidate)
        blocks += [why, formulas.penalty_formula(candidate, cost)]
    if working.uses_ratio:
        blocks.append(formulas.ratio_formulas(working, candidate, split))
    if candidate.status != CandidateStatus.VALID:
        blocks.append(
            note(tr("It cannot be chosen. Reason: {reason}.", reason=why_rejected(working, candidate)))
        )
    return lines(*blocks)


def missing_values_note(working: Working, split: Split) -> RichText:
    if not split.missing_weight:
        return NOTHING
    return note(
        rich(
            "{attribute} is missing in {rows}.",
            attribute=named(split.attribute.name),
            rows=format_size(working.tree, split.missing_weight),
        ),
        tr(
            "The gain is calculated on the other rows ({figures}), and multiplied by their share.",
            figures=_described(working, split.known),
        ),
    )


def _described(working: Working, totals: Totals) -> str:
    tree, rows = working.tree, format_size(working.tree, totals.weight)
    if working.schema.is_regression:
        rows = tr("{rows}, mean {mean}", rows=rows, mean=format_target(tree, totals.mean))
    elif len(totals.counts) <= _MAX_CLASSES_COUNTED:
        rows = class_counts(working.schema, totals.counts)
    return f"{rows}, {CRITERION_SYMBOLS[tree.criterion]} = {maths.value(totals.impurity).text}"


def branches_listed(working: Working, split: Split) -> RichText:
    filled = [pair for pair in zip(split.conditions, split.branches, strict=True) if pair[1].weight > 0]
    # Without the colon, "≤ 6.5 6 rows" runs two numbers together.
    gap = ": " if working.schema.is_regression else " "
    parts = [
        tagged("span", joined([strong(brief_answer(condition)), _described(working, totals)], gap))
        for condition, totals in filled[:_MAX_BRANCHES]
    ]
    if len(filled) > _MAX_BRANCHES:
        parts.append(tagged("span", more_branches(len(filled) - _MAX_BRANCHES)))
    return tagged("p", joined([joined(["  ", part]) for part in parts], "\n"), 'class="branches"')


def branch_formulas(working: Working, split: Split) -> RichText:
    mixed = [pair for pair in zip(split.conditions, split.branches, strict=True) if pair[1].impurity > 0]
    if not mixed:
        return NOTHING
    if working.schema.is_regression:
        squares = format_number(split.weighted_impurity * split.known.weight)
        return note(tr("The sum of squared errors in the branches is {total}.", total=squares))
    blocks = [
        lines(paragraph(f"{brief_answer(condition)}:"), formulas.impurity_formula(working.tree, totals))
        for condition, totals in mixed[:_MAX_BRANCHES]
    ]
    name = IMPURITY_NAMES[working.tree.criterion]
    return collapsible(tr("The {impurity} of each impure branch", impurity=name), *blocks)


def search_note(working: Working, candidate: Candidate) -> RichText:
    """Say how the attribute's candidate was found among its possible splits."""
    if working.replay.choices.cuts == Cuts.RANDOM:
        return _random_draw(working, candidate)
    if count_rare(working, candidate):
        return rare_search(working, candidate)
    if candidate.n_tried == 1:
        return NOTHING
    if not candidate.attribute.is_category:
        return _cuts(working, candidate)
    summary = tr("This is the best of {n} groupings.", n=candidate.n_tried)
    if candidate.index in working.replay.grouped:
        return collapsible(
            sentences(summary, tr("They were found by merging values.")),
            growing.merges_table(working, candidate),
        )
    levels = working.levels_present(candidate.index)
    method = sentences(summary, _grouping_method(working, len(levels)))
    if len(levels) > _MAX_LEVELS_TO_LIST_GROUPINGS:
        return note(method)
    largest = 1 if working.replay.choices.categories == Categories.ONE_AGAINST_REST else len(levels) // 2
    splits = [
        working.split_off(candidate.index, group)
        for size in range(1, largest + 1)
        for group in combinations(levels, size)
        if 2 * size < len(levels) or levels[0] in group
    ]
    rows = [
        TableRow([*(side.answer for side in one.conditions), format_number(one.weighted_impurity)])
        for one in splits
    ]
    every = note(tr("For comparison, here are all {n} groupings.", n=len(rows)))
    header = [tr("One side"), tr("The other side"), str(WEIGHTED_TITLES[working.tree.criterion])]
    return collapsible(method, every if len(rows) > candidate.n_tried else NOTHING, table(header, rows))


def _grouping_method(working: Working, n_levels: int) -> str:
    if working.replay.choices.categories == Categories.ONE_AGAINST_REST:
        return tr("Each value was tried against the rest.")
    if working.schema.is_regression:
        return tr("The values were sorted by their mean, and each cut of that order was tried.")
    if len(working.schema.classes) <= 2:
        return tr("The values were sorted by class share, and each cut of that order was tried.")
    if n_levels <= MOST_LEVELS_FOR_EVERY_SUBSET:
        return tr("Every subset of the values was tried.")
    return tr("The values were sorted by each class’s share in turn, which can miss the best subset.")


def _cuts(working: Working, candidate: Candidate) -> RichText:
    _, gains = working.cut_gains(candidate.index)
    n_best = int((gains >= gains.max() - working.examination.stats.tolerance).sum())
    tie = tr("{n} of them tie, and the lowest threshold is used.", n=n_best) if n_best > 1 else ""
    bins = working.replay.table.bins if working.replay.choices.cuts == Cuts.BINNED else None
    if bins and candidate.index in bins.merged:
        return note(tr("This is the best of {n} cuts between bins.", n=candidate.n_tried), tie)
    return note(tr("This is the best of {n} cuts.", n=candidate.n_tried), tie)


def _random_draw(working: Working, candidate: Candidate) -> RichText:
    alone = tr("No other was tried.")
    if candidate.attribute.is_category:
        return note(tr("This grouping was drawn at random."), alone)
    column = working.column(candidate.index)
    low, high = (
        write_value(candidate.attribute, float(end)) for end in (np.nanmin(column), np.nanmax(column))
    )
    return note(tr("This cut was drawn at random between {low} and {high}.", low=low, high=high), alone)
