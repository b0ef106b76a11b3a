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
    lines,
    listed,
    note,
    say,
    strong,
    table,
)
from treetutor.text.numbers import counted, format_count, format_number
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
    best, name = next(each for each in groupings if each.is_best), strong(working.winner.attribute.name)
    n_groups = str(best.n_groups)
    if len(groupings) == 1:
        return say("The {} values of {} that are here stay apart: no merge is allowed.", n_groups, name)
    if not best.joined:
        return say(
            "The {} values of {} stay apart: no merge scores as well as their {}.",
            *(n_groups, name, strong(format_number(best.score))),
        )
    return say(
        "The {} values of {} are merged two groups at a time, and {} score best: {} against {} unmerged.",
        *(str(groupings[0].n_groups), name, strong(counted(best.n_groups, "group"))),
        *(strong(format_number(best.score)), format_number(groupings[0].score)),
    )


def merges_table(working: Working, candidate: Candidate) -> RichText:
    groupings, weight = groupings_of(working, candidate), working.totals.weight
    rows: list[TableRow] = []
    for number, each in enumerate(groupings):
        if not (number == 0 or each.is_best or number >= len(groupings) - _MAX_MERGES_LISTED):
            continue
        merged = " + ".join(map(_group, each.joined)) + (" (alike)" if each.are_alike else "")
        figures = [format_number(value) for value in (each.gain, each.bits / weight, each.split_information)]
        score = "–" if math.isnan(each.score) else format_number(each.score)
        cells = [merged or "none yet", str(each.n_groups), *figures, score]
        rows.append(TableRow(cells, f'class="{"best" if each.is_best else ""}" style="--turn:{len(rows)}"'))
    n_hidden = len(groupings) - len(rows)
    return lines(
        table(["Merged", "Groups", "Gain", "Charge", "Split info", "Score"], rows),
        note("{} are not listed.", counted(n_hidden, "earlier merge")) if n_hidden > 1 else NOTHING,
        note(
            "Values with the same class shares merge first, and are scored together; then each merge is the "
            "one that loses least gain. Charge = log₂(ways to form that many groups) ÷ {}. "
            "Score = (gain − charge) ÷ split info; the last of the best is taken.",
            format_count(weight),
        ),
    )


def groups_section(working: Working) -> RichText:
    assert working.winner is not None
    title = heading(f"Merging the values of {working.winner.attribute.name}")
    has_absent = working.split(working.winner.index).branches[-1].weight == 0
    absent = note("Values that no row here has share a last, empty branch.") if has_absent else NOTHING
    return lines(title, merges_table(working, working.winner), absent)


def _group(values: tuple[str, ...]) -> str:
    if len(values) > _MAX_VALUES_NAMED:
        values = (*values[: _MAX_VALUES_NAMED - 1], f"{len(values) - _MAX_VALUES_NAMED + 1} more")
    return values[0] if len(values) == 1 else f"{{{', '.join(values)}}}"


def explain_penalty(working: Working, candidate: Candidate) -> tuple[RichText, RichText]:
    """Explain a candidate's gain penalty. Returns the reason and the formula."""
    title, rows = working.replay.settings.preset.title, maths.rows(working.totals.weight)
    if candidate.attribute.is_category:
        known = working.split(candidate.index).known.weight
        bits = candidate.penalty * known
        ways = format_count(round(2**bits)) if bits < 30 else f"2^{format_number(bits)}"
        why = note("{} charges for having picked one of {} ways to form this many groups:", title, ways)
        top = maths.log2(maths.number(ways)) if bits < 30 else maths.value(bits)
        return why, maths.fraction(maths.group(top), maths.rows(known))
    if candidate.n_charged == candidate.n_tried:
        why = note(
            "{} charges for having picked the best of {} cuts:", title, format_count(candidate.n_tried)
        )
    elif not working.replay.choices.charges_by_span:
        why = note(
            "{} tried {} cuts, but charges for only {}. The others fall between nearly equal values.",
            *(title, format_count(candidate.n_tried), format_count(candidate.n_charged)),
        )
    else:
        column, record = working.column(candidate.index), working.examination.candidates[candidate.index]
        span, gap = float(np.nanmax(column) - np.nanmin(column)), float(record.high - record.low)
        why = note(
            "{} tried {} cuts, but charges for only {}: the values' range, {}, over the gap at this cut, {}.",
            *(
                title,
                format_count(candidate.n_tried),
                format_count(candidate.n_charged),
                format_count(span),
                format_count(gap),
            ),
        )
    return why, maths.fraction(maths.group(maths.log2(maths.rows(candidate.n_charged))), rows)


def minimum_gain_note(working: Working) -> RichText:
    """Say what gain a candidate must reach to win, and how that floor is calculated."""
    choices, found = working.replay.choices, working.examination
    if math.isnan(found.average_gain):
        return NOTHING
    n_tests = sum(one.status <= CandidateStatus.BELOW_AVERAGE for one in working.candidates)
    naming = f"log₂({n_tests}) ÷ {format_count(working.totals.weight)}"
    if choices.floor_of_average == 1:
        made_of = f"the average of the {n_tests} usable gains" if n_tests > 1 else "the only usable gain"
    elif choices.floor_of_average == 0:
        made_of = f"{NAMING_SHARE} × {naming}, as the table has 1,000 rows a class or more"
    else:
        made_of = (
            f"{format_count(choices.floor_of_average)} × the average gain, "
            f"{format_number(found.average_gain)}, "
            f"plus {format_count(choices.floor_of_naming)} × {naming}"
        )
    return note(
        "To win, a gain must reach 99.9% of the floor, {}: {}.", format_number(found.gain_floor), made_of
    )


def why_near_tie_is_won(working: Working) -> RichText | None:
    """Return a clause on why the winner beat a rival with as high a gain ratio, or None."""
    assert working.winner is not None
    winner, replay = working.winner, working.replay

    def count(one: Candidate) -> int:
        return branches_counted(replay.training, replay.choices, one.index, working.examination.candidates)

    tolerance = working.examination.stats.tolerance
    if simpler := [one for one in working.tied if count(one) > count(winner)]:
        names = listed([one.attribute.name for one in simpler], 3)
        counts = (str(count(winner)), str(min(map(count, simpler))))
        return say(
            "is level with that of {}, and C5.0 counts fewer branches for it: {} to {}", names, *counts
        )
    if poorer := [one for one in working.tied if one.gain < winner.gain - tolerance]:
        names = listed([one.attribute.name for one in poorer], 3)
        return say("is level with that of {}, and its gain is higher", names)
    return None


def finishing_caption(grown: Tree, final: Tree, settings: Settings) -> RichText:
    size = strong(counted(final.n_leaves, "leaf", "leaves"))
    if final.n_leaves == grown.n_leaves:
        opening = say("After pruning and tidying the tree still has {}", size)
    else:
        opening = say("Pruning and tidying take the tree from {} to {}", format_count(grown.n_leaves), size)
    if settings.rules or settings.trials > 1:
        sequel = "the rule set is read from it" if settings.rules else "boosting goes on"
        return say("{}; {} below.", opening, sequel)
    has_thresholds = any(not final.schema.attributes[index].is_category for index in final.tested_attributes)
    moved = ", with each threshold on a value of the table" if has_thresholds else ""
    return say("{}{}; the Prune page shows why.", opening, moved)
