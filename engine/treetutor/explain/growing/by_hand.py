"""Wording that compares a split or a tree made by hand with the algorithm's."""

from collections.abc import Mapping

from treetutor.data.schema import Schema
from treetutor.explain.growing.reasons import why_rejected
from treetutor.explain.scores import Scores, format_score, has_costs, rows_of, score_name
from treetutor.explain.working import Candidate, Working
from treetutor.growing.by_hand.partial_tree import PartialTree
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.criteria import split_information, x_log_x
from treetutor.text.markup import NOTHING, RichText, TableRow, say, strong, table
from treetutor.text.numbers import counted, format_count, format_distinct, format_number

FOLDS_REPEAT_CHOICES = (
    "Each fold or trial repeats your choices by hand, and redoes only the counts, the algorithm’s part and "
    "the pruning. You chose while looking at the rows that it holds out, so its scores can be too good, "
    "and can favour keeping your splits."
)


def skipped_moves_note(building: PartialTree) -> RichText:
    """Say how many choices by hand the table or the settings do not allow, if any."""
    if not building.unfit:
        return NOTHING
    choices, reason = counted(len(building.unfit), "choice"), building.unfit[0][1]
    return say("Kept, but not applied with this table and these settings: {}, as {}.", choices, reason)


def compare_scores_table(schema: Schema, trees: Mapping[str, tuple[int, Scores]]) -> RichText:
    """Tabulate trees' scores on the same rows. `trees` maps a title to a leaf count and scores."""
    measured = next(iter(trees.values()))[1]
    name = score_name(schema, has_costs(measured))
    header = ["", "Leaves", *(rows_of(role, score) for role, score in measured.items())]
    header[2] = f"{name[0].upper()}{name[1:]} on {header[2]}"
    if len(measured) == 1:
        header[2] += ", not on new ones"
    rows = [
        TableRow([title, format_count(n_leaves), *(format_score(schema, score) for score in scores.values())])
        for title, (n_leaves, scores) in trees.items()
    ]
    return table(header, rows)


def own_candidate(working: Working) -> Candidate:
    """Score the node's own test as a candidate, with no penalty for a search."""
    split, gain = working.own_split, float(working.tree.nodes["gain"][working.node])
    terms = sum(x_log_x(branch.weight) for branch in split.branches)
    information = split_information(terms, split.missing_weight, working.totals.weight)
    index, test = working.schema.index_of(split.attribute.name), working.tree.tests(working.node)[0]
    return Candidate(
        index=index,
        attribute=split.attribute,
        status=CandidateStatus.VALID,
        gain=gain,
        penalty=0.0,
        split_information=information,
        score=gain / information if working.uses_ratio else gain,
        threshold=float(test.threshold),
        minimum=0.0,
        n_tried=1,
        n_charged=1,
    )


def matching_candidate(working: Working) -> Candidate | None:
    """Return the algorithm's candidate for the node's attribute, if it splits the rows the same way."""
    tried = working.by_attribute[working.tree.tests(working.node)[0].attribute]
    return tried if tried.has_split and _divide_alike(working, tried.index) else None


def compare_with_best(working: Working) -> RichText:
    """Return a clause that compares the split chosen by hand with the algorithm's best."""
    own, winner, title = own_candidate(working), working.winner, working.replay.settings.preset.title
    tried = working.by_attribute[own.index]
    was_tried = matching_candidate(working) is not None
    score = "gain ratio" if working.uses_ratio else "gain"
    if winner is None:
        value = strong(format_number((tried if was_tried else own).score))
        return say("its {} is {}, but {} allows no split here", score, value, title)
    ours, best = tried.score, winner.score
    if not was_tried:
        # Only a split that was searched for is charged, so both are measured without the charge.
        ours, best = own.score, _score_without_penalty(working, winner)
        score += " before charges" if winner.penalty or tried.penalty > 0 else ""
    if was_tried and tried is winner:
        return say("it is {}’s best too, with a {} of {}", title, score, strong(format_number(best)))
    rival = say("{}’s best, {}", title, _rival_name(working, own, winner))
    barred = say(" ({})", why_rejected(working, tried)) if was_tried and tried.status else NOTHING
    if abs(ours - best) <= working.examination.stats.tolerance:
        return say(
            "its {}, {}, {} with {}{}", score, strong(format_number(ours)), strong("ties"), rival, barred
        )
    written, to_beat = format_distinct(ours, best)
    if ours < best:
        cost = strong(format_number(best - ours))
        return say("its {}, {}, is {} short of the {} of {}", score, written, cost, to_beat, rival)
    return say(
        "its {}, {}, is above the {} of {}, but {}’s rules pass it over{}",
        *(score, strong(written), to_beat, rival, title, barred),
    )


def _score_without_penalty(working: Working, candidate: Candidate) -> float:
    if not candidate.penalty:
        return candidate.score
    return (candidate.gain + candidate.penalty) / (candidate.split_information if working.uses_ratio else 1)


def _rival_name(working: Working, own: Candidate, winner: Candidate) -> str:
    is_regrouped = winner.index == own.index and own.attribute.is_category
    return "another grouping of it" if is_regrouped else working.split(winner.index).name


def _divide_alike(working: Working, index: int) -> bool:
    other = working.split(index)
    if not other.attribute.is_category:
        test, found = working.tree.tests(working.node)[0], working.examination.candidates[index]
        return bool(test.low == found.low)
    present = set(working.levels_present(index))
    ours, theirs = (
        {frozenset(present.intersection(one.levels)) for one in split.conditions} - {frozenset()}
        for split in (working.own_split, other)
    )
    return ours == theirs
