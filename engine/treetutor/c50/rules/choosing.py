"""Choosing among the proposed rules: cover each class, then add or drop rules while the message shortens.

The message describes the rules, and then the training rows that they get wrong.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treetutor.c50.rules.proposing import THEORY_SHARE, Proposal, RuleMaker, unpacked
from treetutor.c50.rules.rule_set import RuleSet
from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers
from treetutor.growing.settings import Settings
from treetutor.jit.compiling import Kernel, jitable
from treetutor.tree.arrays import NONE
from treetutor.tree.editing import leaf_errors
from treetutor.tree.tree import Tree

_HIGHEST_ERROR_RATE, _ERROR_RATE_INSTEAD = 0.5, 0.45


class Lists(NamedTuple):
    """List i is `entries[starts[i] : starts[i + 1]]`."""

    starts: Integers
    entries: Integers


class Election(NamedTuple):
    rows_of_rule: Lists
    rules_of_row: Lists
    predictions: Integers
    rule_votes: Integers
    rule_bits: Floats
    is_chosen: Flags
    truth: Integers
    weights: Floats
    votes: Integers  # by row and class
    changes: Floats  # for each rule, the errors that adding or dropping it would add
    bits_per_error: float
    bits_without_errors: float


def make_rule_set(tree: Tree, table: EncodedTable, settings: Settings) -> RuleSet:
    trains = table.weights > 0
    table = replace(
        table, values=table.values_of(trains), targets=table.targets[trains], weights=table.weights[trains]
    )
    n_attributes = len(table.values) - len(settings.winnowed)
    proposals = RuleMaker(table, n_attributes).proposals(tree)
    covers: list[Integers] = [
        np.flatnonzero(unpacked(each.rows, table.n_rows)).astype(np.int32) for each in proposals
    ]
    is_chosen = cover_classes(proposals, covers, table, float(settings.min_samples_leaf or 0))
    if proposals:
        election = _election(tree, table, proposals, covers, is_chosen)
        is_chosen = _climb.sized_for(len(election.rows_of_rule.entries))(election)
    uncovered = table.weights.copy()
    for index in np.flatnonzero(is_chosen):
        uncovered[covers[index]] = 0
    left = np.bincount(table.targets.astype(np.int64), uncovered, len(table.schema.classes))
    default = int(np.argmax((left + 1) / (left.sum() + 2.001) + tree.outputs[0]))
    rules = [proposals[index].rule for index in np.flatnonzero(is_chosen)]
    return RuleSet(tree, tuple(sorted(rules, key=lambda rule: (rule.prediction, -rule.vote))), default)


def cover_classes(
    proposals: list[Proposal], covers: list[Integers], table: EncodedTable, least: float
) -> Flags:
    """A first choice: for each class, its surest rules that get clearly more new rows right than wrong."""
    is_chosen = np.zeros(len(proposals), np.bool_)
    by_vote = sorted(range(len(proposals)), key=lambda index: -proposals[index].rule.vote)
    for label in range(len(table.schema.classes)):
        uncovered, is_of_class = table.weights.copy(), table.targets == label
        remaining, false_positives = uncovered @ is_of_class, 0.0
        for index in by_vote:
            rule, rows = proposals[index].rule, covers[index]
            if rule.prediction != label or rule.correct < least or remaining <= false_positives:
                continue
            right, wrong = uncovered[rows] @ is_of_class[rows], uncovered[rows] @ ~is_of_class[rows]
            if right - wrong > least:
                is_chosen[index], uncovered[rows] = True, 0
                remaining, false_positives = remaining - right, false_positives + wrong
    return is_chosen


def _election(
    tree: Tree, table: EncodedTable, proposals: list[Proposal], covers: list[Integers], is_chosen: Flags
) -> Election:
    n_classes, total = len(table.schema.classes), float(table.weights.sum())
    rate = (leaf_errors(tree)[tree.nodes["n_children"] == 0].sum() + n_classes - 1) / (total + n_classes)
    rate = _ERROR_RATE_INSTEAD if rate > _HIGHEST_ERROR_RATE else rate
    rows, sizes = np.concatenate(covers), list(map(len, covers))
    rules = np.repeat(np.arange(len(covers), dtype=np.int32), sizes)[np.argsort(rows, kind="stable")]
    return Election(
        rows_of_rule=Lists(np.cumsum([0, *sizes]), rows),
        rules_of_row=Lists(np.cumsum(np.append(0, np.bincount(rows, minlength=table.n_rows))), rules),
        predictions=np.array([each.rule.prediction for each in proposals]),
        rule_votes=np.array([each.rule.vote for each in proposals]),
        rule_bits=np.array([each.bits + math.log2(len(each.rule.requirements)) for each in proposals]),
        is_chosen=is_chosen,
        truth=table.targets.astype(np.int64),
        weights=table.weights,
        votes=np.zeros((table.n_rows, n_classes), np.int64),
        changes=np.zeros(len(proposals)),
        bits_per_error=math.log2((1 - rate) / rate * (n_classes - 1)),
        bits_without_errors=-total * math.log2(1 - rate),
    )


@Kernel
def _climb(election: Election) -> Flags:
    errors = 0.0
    for row in range(len(election.truth)):
        for rule in list_of(election.rules_of_row, row):
            if election.is_chosen[rule]:
                election.votes[row, election.predictions[rule]] += election.rule_votes[rule]
        errors += election.weights[row] * is_wrong(election, row, 0, 0)
        count_changes(election, row, 1.0)
    rule = best_change(election, errors, NONE)
    while rule != NONE:
        errors += election.changes[rule]
        toggle(election, rule)
        rule = best_change(election, errors, rule)
    return election.is_chosen


@jitable(allocates=True)
def list_of(lists: Lists, index: int) -> Integers:
    return lists.entries[lists.starts[index] : lists.starts[index + 1]]


@jitable
def vote_if_toggled(election: Election, rule: int) -> int:
    return int(-election.rule_votes[rule] if election.is_chosen[rule] else election.rule_votes[rule])


@jitable
def is_wrong(election: Election, row: int, label: int, more_votes: int) -> int:
    """1 if the row is misvoted or uncovered, were this class to get more votes."""
    winner, most = NONE, 0
    for candidate in range(election.votes.shape[1]):
        votes = election.votes[row, candidate] + (more_votes if candidate == label else 0)
        if votes > most:
            winner, most = candidate, votes
    return int(winner != election.truth[row])


@jitable(allocates=True)
def count_changes(election: Election, row: int, sign: float) -> None:
    """Add this row's part to the change of every rule that covers it, or take it out again."""
    now = is_wrong(election, row, 0, 0)
    for rule in list_of(election.rules_of_row, row):
        then = is_wrong(election, row, election.predictions[rule], vote_if_toggled(election, rule))
        election.changes[rule] += sign * election.weights[row] * (then - now)


@jitable(allocates=True)
def toggle(election: Election, rule: int) -> None:
    rows, vote = list_of(election.rows_of_rule, rule), vote_if_toggled(election, rule)
    for row in rows:
        count_changes(election, row, -1.0)
    election.is_chosen[rule] = not election.is_chosen[rule]
    for row in rows:
        election.votes[row, election.predictions[rule]] += vote
        count_changes(election, row, 1.0)


@jitable
def best_change(election: Election, errors: float, previous: int) -> int:
    """The rule to add or drop next, or NONE. Dropping one also wins a tie."""
    n_rules, bits = 0, 0.0
    for rule in range(len(election.is_chosen)):
        if election.is_chosen[rule]:
            n_rules, bits = n_rules + 1, bits + election.rule_bits[rule]
    best, shortest = NONE, message_length(election, n_rules, bits, errors)
    for rule in range(len(election.is_chosen)):
        step = -1 if election.is_chosen[rule] else 1
        if rule == previous or (step == 1 and errors < 1e-9):
            continue
        new_bits = bits + step * election.rule_bits[rule]
        length = message_length(election, n_rules + step, new_bits, errors + election.changes[rule])
        if length < shortest or (length == shortest and step == -1):
            best, shortest = rule, length
    return best


@jitable
def message_length(election: Election, n_rules: int, bits: float, errors: float) -> int:
    """In hundredths of a bit. The rules may be sent in any order, which saves log2 of the orders."""
    theory = THEORY_SHARE * max(bits - math.lgamma(n_rules + 1) / math.log(2), 0.0)
    return math.floor(100 * (theory + election.bits_without_errors + errors * election.bits_per_error) + 0.5)
