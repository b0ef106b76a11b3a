"""The table of a node's candidates, and the working for each of them."""

from itertools import combinations

import numpy as np

from treetutor.explain.c50 import growing
from treetutor.explain.counts import class_counts, format_size, format_target
from treetutor.explain.growing import formulas
from treetutor.explain.growing.by_hand import matching_candidate, own_candidate
from treetutor.explain.growing.captions import brief_answer
from treetutor.explain.growing.reasons import why_rejected
from treetutor.explain.rare_categories import count_rare, rare_search
from treetutor.explain.short_names import short_column
from treetutor.explain.working import Candidate, Split, Totals, Working
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.choices import Categories, Cuts, Ranking
from treetutor.splitting.groupings import MOST_LEVELS_FOR_EVERY_SUBSET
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
    listed,
    note,
    paragraph,
    say,
    strong,
    table,
    tagged,
)
from treetutor.text.numbers import MEASURE_NAMES, MEASURE_SYMBOLS, format_count, format_number
from treetutor.tree.conditions import write_value

_MAX_BRANCHES = 12
_LONGEST_NAME = 24
_MAX_LEVELS_TO_LIST_GROUPINGS = 4


def candidates_table(working: Working) -> RichText:
    """Tabulate the candidates. Each row carries its attribute's index, for the player to select by."""
    gain = "Net gain" if any(one.penalty > 0 for one in working.candidates) else "Gain"
    header = ["Attribute", "Left over", gain, *(["Split info", "Ratio"] if working.uses_ratio else []), ""]
    rows, write = [], _narrow_figure if working.uses_ratio else format_number
    for candidate in working.candidates:
        if not candidate.has_split:
            name = _named(working, candidate.attribute.name, candidate)
            rows.append(TableRow([name, why_rejected(working, candidate)], 'class="out"'))
            continue
        split = working.split(candidate.index)
        figures = [split.weighted_impurity, candidate.gain]
        if working.uses_ratio:
            figures += [candidate.split_information, candidate.score]
        cells = [
            _named(working, split.name, candidate),
            *map(write, figures),
            status_cell(working, candidate),
        ]
        kind = "winner" if candidate is working.winner else "barred" if candidate.status else ""
        rows.append(TableRow(cells, f'class="{kind}" data-choice="{candidate.index}" tabindex="0"'))
    return table(header, rows)


def _named(working: Working, title: str, candidate: Candidate) -> Part:
    """Shorten a long attribute name in the HTML, where it would fill the table. Plain text keeps it."""
    name = candidate.attribute.name
    short = short_column(working.schema, name, _LONGEST_NAME)
    if short == name or not title.startswith(name):
        return title
    shown = tagged("span", RichText(name, escape(short)), f'title="{escape(name)}"')
    return say("{}{}", shown, title.removeprefix(name))


def _narrow_figure(bits: float) -> str:
    """Write a tiny value as "≈ 0", so that it does not widen its column."""
    return "≈ 0" if 0 < abs(bits) < 1e-4 else format_number(bits)


def status_cell(working: Working, candidate: Candidate) -> RichText:
    """Show a candidate's score as a bar, or say briefly why it cannot win."""
    if candidate.status != CandidateStatus.VALID:
        brief = {
            CandidateStatus.BELOW_AVERAGE: "low gain",
            CandidateStatus.PENALISED: "no gain",
            CandidateStatus.NO_GAIN: "no gain",
            CandidateStatus.TOO_MANY_BRANCHES: "barred",
            CandidateStatus.MANY_VALUED: "barred",
        }
        reason = why_rejected(working, candidate)
        return RichText(reason, f'<small title="{reason}">{brief[candidate.status]}</small>')
    top = working.top_score
    length = 100 * candidate.score / top if top > 0 else 0
    word = "winner" if candidate is working.winner else "tied" if candidate in working.tied else ""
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
    aside = say(", not counting many-valued {}", listed(many, 3)) if many else NOTHING
    return note("To win, a gain must be at least the average, {}{}.", format_number(average), aside)


def candidate_section(working: Working, candidate: Candidate) -> RichText:
    split = working.split(candidate.index)
    return lines(
        heading(f"Working for {candidate.attribute.name}"),
        _scoring(working, candidate, split),
        _search(working, candidate),
        branch_formulas(working, split),
    )


def own_section(working: Working) -> RichText:
    """Work out the score of a split that was chosen by hand."""
    split, candidate = working.own_split, matching_candidate(working) or own_candidate(working)
    return lines(heading(f"Working for {split.name}, chosen by hand"), _scoring(working, candidate, split))


def _scoring(working: Working, candidate: Candidate, split: Split) -> RichText:
    blocks = [branches_listed(working, split)]
    if split.missing_weight:
        blocks.append(
            note(
                "It is missing in {}, so the gain is found on the rest, {}, and scaled by their share.",
                format_size(working.tree, split.missing_weight),
                _described(working, split.known),
            )
        )
    blocks.append(formulas.gain_formula(working, candidate, split))
    if candidate.penalty:
        why, cost = growing.explain_penalty(working, candidate)
        blocks += [why, formulas.penalty_formula(candidate, cost)]
    if working.uses_ratio:
        blocks.append(formulas.ratio_formulas(working, candidate, split))
    if candidate.status != CandidateStatus.VALID:
        blocks.append(note("It cannot win: {}.", why_rejected(working, candidate)))
    return lines(*blocks)


def _described(working: Working, totals: Totals) -> RichText:
    tree, rows = working.tree, format_size(working.tree, totals.weight)
    impurity = f"{MEASURE_SYMBOLS[tree.measure]} = {format_number(totals.impurity) if totals.impurity else 0}"
    if working.schema.is_regression:
        return say("{}, mean {}, {}", rows, format_target(tree, totals.mean), impurity)
    counts = rows if len(totals.counts) > 8 else class_counts(working.schema, totals.counts)
    return say("{}, {}", counts, impurity)


def branches_listed(working: Working, split: Split) -> RichText:
    filled = [pair for pair in zip(split.conditions, split.branches, strict=True) if pair[1].weight > 0]
    # Without the colon, "≤ 6.5 6 rows" runs two numbers together.
    form = "{}: {}" if working.schema.is_regression else "{} {}"
    parts = [
        tagged("span", say(form, strong(brief_answer(condition)), _described(working, totals)))
        for condition, totals in filled[:_MAX_BRANCHES]
    ]
    if len(filled) > _MAX_BRANCHES:
        parts.append(tagged("span", f"and {len(filled) - _MAX_BRANCHES} more branches"))
    return tagged("p", joined([say("  {}", part) for part in parts], "\n"), 'class="branches"')


def branch_formulas(working: Working, split: Split) -> RichText:
    mixed = [pair for pair in zip(split.conditions, split.branches, strict=True) if pair[1].impurity > 0]
    if not mixed:
        return NOTHING
    if working.schema.is_regression:
        squares = format_number(split.weighted_impurity * split.known.weight)
        return note("The squared error left in the branches adds up to {}.", squares)
    blocks = [
        lines(paragraph("{}:", brief_answer(condition)), formulas.impurity_formula(working.tree, totals))
        for condition, totals in mixed[:_MAX_BRANCHES]
    ]
    return collapsible(f"The {MEASURE_NAMES[working.tree.measure]} of each mixed branch", *blocks)


def _search(working: Working, candidate: Candidate) -> RichText:
    """Say how the attribute's candidate was found among its possible splits."""
    if working.replay.choices.cuts == Cuts.RANDOM:
        return _random_draw(working, candidate)
    if count_rare(working, candidate):
        return rare_search(working, candidate)
    if candidate.n_tried == 1:
        return NOTHING
    if not candidate.attribute.is_category:
        return _cuts(working, candidate)
    if candidate.index in working.replay.grouped:
        summary = f"The best of {candidate.n_tried} groupings, found by merging values"
        return collapsible(summary, growing.merges_table(working, candidate))
    levels = working.levels_present(candidate.index)
    if working.replay.choices.categories == Categories.ONE_AGAINST_REST:
        method, sizes = "each value against the rest", [1]
    else:
        sizes = list(range(1, len(levels) // 2 + 1))
        if len(working.schema.classes) <= 2:
            key = "mean" if working.schema.is_regression else "class share"
            method = f"the cuts of the values in order of {key}"
        elif len(levels) <= MOST_LEVELS_FOR_EVERY_SUBSET:
            method = "every subset"
        else:
            method = "the values in order of each class's share, a shortcut that can miss the best subset"
    summary = f"The best of {candidate.n_tried} groupings tried: {method}"
    if len(levels) > _MAX_LEVELS_TO_LIST_GROUPINGS:
        return note("{}.", summary)
    groups = [
        g for size in sizes for g in combinations(levels, size) if 2 * size < len(levels) or levels[0] in g
    ]
    splits = [working.split_off(candidate.index, group) for group in groups]
    rows = [
        TableRow([*(side.answer for side in one.conditions), format_number(one.weighted_impurity)])
        for one in splits
    ]
    shows_more = len(rows) > candidate.n_tried
    every = note("For comparison, all {} groupings:", format_count(len(rows))) if shows_more else NOTHING
    return collapsible(summary, every, table(["One side", "The other", "Left over"], rows))


def _cuts(working: Working, candidate: Candidate) -> RichText:
    _, gains = working.cut_gains(candidate.index)
    n_best = int((gains >= gains.max() - working.examination.stats.tolerance).sum())
    tie = f": {n_best} of them tie, and the lowest is taken" if n_best > 1 else ""
    bins = working.replay.table.bins if working.replay.choices.cuts == Cuts.BINNED else None
    where = " between bins" if bins and candidate.index in bins.merged else ""
    return note("The best of {} cuts{}{}.", format_count(candidate.n_tried), where, tie)


def _random_draw(working: Working, candidate: Candidate) -> RichText:
    if candidate.attribute.is_category:
        return note("This one grouping was drawn at random; no other was tried.")
    column = working.column(candidate.index)
    ends = (write_value(candidate.attribute, float(end)) for end in (np.nanmin(column), np.nanmax(column)))
    return note("This one cut was drawn at random between {} and {}; no other was tried.", *ends)
