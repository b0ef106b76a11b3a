"""Wording that compares a split or a tree made by hand with the algorithm's."""

from treetutor.explain.growing.reasons import why_rejected
from treetutor.explain.growing.terms import score_name
from treetutor.explain.working import Candidate, Working
from treetutor.growing.by_hand.partial_tree import PartialTree
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.criteria import split_information, x_log_x
from treetutor.text.markup import NOTHING, RichText, strong
from treetutor.text.messages import Message, rich, sentences, tr
from treetutor.text.numbers import format_distinct, format_number

FOLDS_REPEAT_CHOICES = Message(
    "Each fold keeps the splits that you chose, and repeats only the counting, the algorithm's splits and "
    "the pruning. You saw all the training rows when you chose, so these scores can be too good, "
    "and can favour your splits."
)


def skipped_moves_note(building: PartialTree) -> RichText:
    """Say how many choices by hand the table or the settings do not allow, if any."""
    if not building.unfit:
        return NOTHING
    skipped = tr(
        "{n} of your choices does not fit this table and these settings. It is kept, but not used.",
        "{n} of your choices do not fit this table and these settings. They are kept, but not used.",
        n=len(building.unfit),
    )
    return sentences(skipped, building.unfit[0][1])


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
    """Compare the split chosen by hand with the algorithm's best, in whole sentences."""
    own, winner, title = own_candidate(working), working.winner, working.replay.settings.preset.title
    tried = working.by_attribute[own.index]
    was_tried = matching_candidate(working) is not None
    score = str(score_name(working))
    ours = (tried if was_tried else own).score
    if winner is None:
        return rich(
            "Its {score} is **{value}**, but {algorithm} allows no split here.",
            score=score,
            value=format_number(ours),
            algorithm=title,
        )
    if was_tried and tried is winner:
        return rich(
            "It is {algorithm}'s best split too, with a {score} of **{value}**.",
            algorithm=title,
            score=score,
            value=format_number(ours),
        )
    # Only a split that was searched for has a penalty, so both are measured without it.
    best = winner.score if was_tried else _score_without_penalty(working, winner)
    if not was_tried and (winner.penalty or tried.penalty > 0):
        score = tr("{score} before penalties", score=score)
    is_tie = abs(ours - best) <= working.examination.stats.tolerance
    value, to_beat = (format_number(ours),) * 2 if is_tie else format_distinct(ours, best)
    if is_tie:
        message = Message("Its {score}, **{value}**, **ties** with {algorithm}'s best split, {rival}.")
    elif ours < best:
        message = Message(
            "Its {score}, {value}, is **{difference}** less than the {best} of {algorithm}'s best split, "
            "{rival}."
        )
    else:
        message = Message(
            "Its {score}, **{value}**, is more than the {best} of {algorithm}'s best split, {rival}, but "
            "the algorithm's rules do not allow it."
        )
    compared = message.rich(
        score=score,
        value=value,
        best=to_beat,
        difference=format_number(best - ours),
        algorithm=title,
        rival=_rival_name(working, own, winner),
    )
    is_barred = was_tried and tried.status and (is_tie or ours > best)
    return sentences(
        compared, rich("Reason: {reason}.", reason=why_rejected(working, tried)) if is_barred else ""
    )


def _score_without_penalty(working: Working, candidate: Candidate) -> float:
    if not candidate.penalty:
        return candidate.score
    return (candidate.gain + candidate.penalty) / (candidate.split_information if working.uses_ratio else 1)


def _rival_name(working: Working, own: Candidate, winner: Candidate) -> RichText:
    if winner.index == own.index and own.attribute.is_category:
        return rich("another grouping of the same attribute")
    return strong(working.split(winner.index).name)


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
