"""Wording for C5.0's growing: merging values, gain penalties, the gain floor and near ties."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.explain.working import Candidate, Working
from treetutor.growing.settings import Settings
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.gain_floor import NAMING_SHARE, branches_counted
from treetutor.splitting.merging import last_of_the_best
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    in_app_only,
    lines,
    note,
    table,
    tagged,
)
from treetutor.text.messages import all_named, named, rich, sentences, tr
from treetutor.text.numbers import format_count, format_number
from treetutor.tree.tree import Tree

_MAX_MERGES_LISTED = 12
_MAX_VALUES_NAMED = 3


class ValueGrouping(NamedTuple):
    """An attribute's groups after the two `joined` were merged. `score` is NaN if it was no candidate."""

    joined: tuple[tuple[str, ...], ...]
    are_alike: bool
    n_groups: int
    is_best: bool
    gain: float
    bits: float
    split_information: float
    score: float


def groupings_of(working: Working, candidate: Candidate) -> list[ValueGrouping]:
    """List the groupings that the grower tried: every value alone, then one after each merge."""
    merges = working.replay.merges(working.node, candidate.index)
    best = last_of_the_best(merges, working.examination.stats.tolerance)
    members: list[tuple[str, ...]] = [(name,) for name in candidate.attribute.levels]
    found = []
    for number, merge in enumerate(merges):
        joined = (members[merge.kept], members[merge.absorbed]) if number else ()
        if joined:
            members[merge.kept] += members[merge.absorbed]
        figures = {name: float(merge[name]) for name in ("gain", "bits", "split_information", "score")}
        found.append(
            ValueGrouping(joined, bool(merge.are_alike), int(merge.n_groups), number == best, **figures)
        )
    return found


def groups_caption(working: Working) -> RichText:
    assert working.winner is not None
    groupings = groupings_of(working, working.winner)
    best, name = next(each for each in groupings if each.is_best), named(working.winner.attribute.name)
    score = format_number(best.score)
    if not best.joined:
        apart = rich("The {n} values of {attribute} stay separate.", n=best.n_groups, attribute=name)
        if len(groupings) == 1:
            return sentences(apart, tr("No merge is allowed."))
        return sentences(
            apart,
            rich("Their gain ratio is **{score}**. Merging any into one branch would lower it.", score=score),
        )
    return sentences(
        rich(
            "The {count} values of {attribute} are merged into **{n} group**.",
            "The {count} values of {attribute} are merged into **{n} groups**.",
            count=groupings[0].n_groups,
            attribute=name,
            n=best.n_groups,
        ),
        rich(
            "This has the best gain ratio: **{score}**, against {unmerged} without merging.",
            score=score,
            unmerged=format_number(groupings[0].score),
        ),
    )


def merges_table(working: Working, candidate: Candidate) -> RichText:
    groupings, weight = groupings_of(working, candidate), working.totals.weight
    rows: list[TableRow] = []
    for number, each in enumerate(groupings):
        if not (number == 0 or each.is_best or number >= len(groupings) - _MAX_MERGES_LISTED):
            continue
        merged = " + ".join(map(_group, each.joined)) or tr("none yet")
        merged = tr("{groups} (same shares)", groups=merged) if each.are_alike else merged
        figures = [format_number(value) for value in (each.gain, each.bits / weight, each.split_information)]
        score = "–" if math.isnan(each.score) else format_number(each.score)
        cells = [merged, str(each.n_groups), *figures, score]
        rows.append(TableRow(cells, f'class="{"best" if each.is_best else ""}" style="--turn:{len(rows)}"'))
    n_hidden = len(groupings) - len(rows)
    header = [
        tr("Merged"),
        tr("Groups"),
        tr("Gain"),
        tr("Penalty"),
        tr("Split information"),
        tr("Gain ratio"),
    ]
    return lines(
        tagged("div", table(header, rows), 'class="merges"'),
        note(tr("{n} earlier merges are not listed.", n=n_hidden)) if n_hidden > 1 else NOTHING,
        note(
            tr("Values with the same class shares are merged first, all in one step."),
            tr("After that, each merge is the one that loses the least gain."),
            tr("Penalty = log₂(number of ways to form that many groups) ÷ {n}.", n=weight),
            tr("Gain ratio = (gain − penalty) ÷ split information."),
            tr("If several are best, the last is used."),
        ),
    )


def groups_section(working: Working) -> RichText:
    assert working.winner is not None
    title = heading(tr("Merging the values of {attribute}", attribute=working.winner.attribute.name))
    has_absent = working.split(working.winner.index).branches[-1].weight == 0
    absent = note(tr("Values that no row here has go to one last, empty branch.")) if has_absent else NOTHING
    return lines(title, merges_table(working, working.winner), absent)


def _group(values: tuple[str, ...]) -> str:
    if len(values) > _MAX_VALUES_NAMED:
        others = tr("{n:,} more", context="end of a list", n=len(values) - _MAX_VALUES_NAMED + 1)
        values = (*values[: _MAX_VALUES_NAMED - 1], others)
    return values[0] if len(values) == 1 else f"{{{', '.join(values)}}}"


def explain_penalty(working: Working, candidate: Candidate) -> tuple[RichText, RichText]:
    """Explain a candidate's gain penalty. Returns the reason and the formula."""
    title, rows = working.replay.settings.preset.title, maths.rows(working.totals.weight)
    if candidate.attribute.is_category:
        known = working.split(candidate.index).known.weight
        bits = candidate.penalty * known
        ways = format_count(round(2**bits)) if bits < 30 else f"2^{format_number(bits)}"
        why = tr(
            "{algorithm} subtracts a penalty for choosing among {ways} ways to form this many groups.",
            algorithm=title,
            ways=ways,
        )
        top = maths.log2(maths.number(ways)) if bits < 30 else maths.value(bits)
        return note(why), maths.fraction(maths.group(top), maths.rows(known))
    why = tr(
        "{algorithm} subtracts a penalty for choosing among {n} cut.",
        "{algorithm} subtracts a penalty for choosing among {n} cuts.",
        algorithm=title,
        n=candidate.n_tried,
    )
    cost = maths.fraction(maths.group(maths.log2(maths.rows(candidate.n_charged))), rows)
    return note(why, _cuts_counted(working, candidate)), cost


def _cuts_counted(working: Working, candidate: Candidate) -> str:
    if candidate.n_charged == candidate.n_tried:
        return ""
    if not working.replay.choices.charges_by_span:
        return tr(
            "It counts only {n}, because the others lie between nearly equal values.", n=candidate.n_charged
        )
    column, record = working.column(candidate.index), working.examination.candidates[candidate.index]
    return tr(
        "It counts only {n}: the range of the values, {span}, divided by the distance "
        "between the two values at this cut, {distance}.",
        n=candidate.n_charged,
        span=float(np.nanmax(column) - np.nanmin(column)),
        distance=float(record.high - record.low),
    )


def minimum_gain_note(working: Working) -> RichText:
    """Say what gain a candidate must reach to be chosen, and how that minimum is calculated."""
    choices, found = working.replay.choices, working.examination
    if math.isnan(found.average_gain):
        return NOTHING
    n_tests = sum(one.status <= CandidateStatus.BELOW_AVERAGE for one in working.candidates)
    naming = f"log₂({n_tests}) ÷ {format_count(working.totals.weight)}"
    if choices.floor_of_average == 1:
        made_of = tr(
            "That is the only usable gain.", "That is the average of the {n} usable gains.", n=n_tests
        )
    elif choices.floor_of_average == 0:
        formula = f"{NAMING_SHARE} × {naming}"
        made_of = tr(
            "That is {formula}, because the table has at least 1,000 rows per class.", formula=formula
        )
    else:
        made_of = tr(
            "That is {share} × the average gain, {gain}, plus {formula}.",
            share=choices.floor_of_average,
            gain=format_number(found.average_gain),
            formula=f"{format_count(choices.floor_of_naming)} × {naming}",
        )
    minimum = format_number(found.gain_floor)
    return note(
        tr("To be chosen, a split must reach 99.9% of the minimum gain, {gain}.", gain=minimum), made_of
    )


def why_near_tie_is_won(working: Working) -> RichText | None:
    """Say why the best split beat another with as high a gain ratio, or return None."""
    assert working.winner is not None
    winner, replay = working.winner, working.replay

    def count(one: Candidate) -> int:
        return branches_counted(replay.training, replay.choices, one.index, working.examination.candidates)

    tolerance = working.examination.stats.tolerance
    if rivals := [one for one in working.tied if count(one) > count(winner)]:
        reason = tr(
            "C5.0 counts fewer branches for it: {fewer} against {more}.",
            fewer=count(winner),
            more=min(map(count, rivals)),
        )
    elif rivals := [one for one in working.tied if one.gain < winner.gain - tolerance]:
        reason = tr("Its gain is higher.")
    else:
        return None
    names, value = all_named((one.attribute.name for one in rivals), 3), format_number(winner.score)
    return sentences(
        rich("Its gain ratio, **{value}**, ties with {others}.", value=value, others=names), reason
    )


def finishing_caption(grown: Tree, final: Tree, settings: Settings) -> RichText:
    if final.n_leaves == grown.n_leaves:
        opening = rich(
            "After C5.0’s pruning, the tree still has **{n} leaf**.",
            "After C5.0’s pruning, the tree still has **{n} leaves**.",
            n=final.n_leaves,
        )
    else:
        opening = rich(
            "C5.0’s pruning changes the tree from {before} leaves to **{n} leaf**.",
            "C5.0’s pruning changes the tree from {before} leaves to **{n} leaves**.",
            before=grown.n_leaves,
            n=final.n_leaves,
        )
    if settings.rules:
        return sentences(opening, in_app_only(tr("The rule set below is made from it.")))
    if settings.trials > 1:
        return sentences(opening, in_app_only(tr("Boosting continues below.")))
    has_thresholds = any(not final.schema.attributes[index].is_category for index in final.tested_attributes)
    moved = tr("Each threshold is now a value from the table.") if has_thresholds else ""
    return sentences(opening, moved, in_app_only(tr("The Prune page shows why.")))
