"""Choosing among the proposed rules: cover each class, then add or drop rules while the message shortens.

The message describes the rules, and then the training rows that they get wrong.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treetutor.c50.rules.proposing import THEORY_SHARE, Proposal, RuleMaker, as_flags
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


class RuleSelection(NamedTuple):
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
        np.flatnonzero(as_flags(each.rows, table.n_rows)).astype(np.int32) for each in proposals
    ]
    is_chosen = cover_classes(proposals, covers, table, float(settings.min_samples_leaf or 0))
    if proposals:
        selection = _new_selection(tree, table, proposals, covers, is_chosen)
        is_chosen = _hill_climb.sized_for(len(selection.rows_of_rule.entries))(selection)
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


def _new_selection(
    tree: Tree, table: EncodedTable, proposals: list[Proposal], covers: list[Integers], is_chosen: Flags
) -> RuleSelection:
    n_classes, total = len(table.schema.classes), float(table.weights.sum())
    rate = (leaf_errors(tree)[tree.nodes["n_children"] == 0].sum() + n_classes - 1) / (total + n_classes)
    rate = _ERROR_RATE_INSTEAD if rate > _HIGHEST_ERROR_RATE else rate
    rows, sizes = np.concatenate(covers), list(map(len, covers))
    rules = np.repeat(np.arange(len(covers), dtype=np.int32), sizes)[np.argsort(rows, kind="stable")]
    return RuleSelection(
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
def _hill_climb(selection: RuleSelection) -> Flags:
    errors = 0.0
    for row in range(len(selection.truth)):
        for rule in list_of(selection.rules_of_row, row):
            if selection.is_chosen[rule]:
                selection.votes[row, selection.predictions[rule]] += selection.rule_votes[rule]
        errors += selection.weights[row] * is_wrong(selection, row, 0, 0)
        count_changes(selection, row, 1.0)
    rule = best_change(selection, errors, NONE)
    while rule != NONE:
        errors += selection.changes[rule]
        toggle(selection, rule)
        rule = best_change(selection, errors, rule)
    return selection.is_chosen


@jitable(allocates=True)
def list_of(lists: Lists, index: int) -> Integers:
    return lists.entries[lists.starts[index] : lists.starts[index + 1]]


@jitable
def vote_if_toggled(selection: RuleSelection, rule: int) -> int:
    return int(-selection.rule_votes[rule] if selection.is_chosen[rule] else selection.rule_votes[rule])


@jitable
def is_wrong(selection: RuleSelection, row: int, label: int, more_votes: int) -> int:
    """1 if the row is misvoted or uncovered, were this class to get more votes."""
    winner, most = NONE, 0
    for candidate in range(selection.votes.shape[1]):
        votes = selection.votes[row, candidate] + (more_votes if candidate == label else 0)
        if votes > most:
            winner, most = candidate, votes
    return int(winner != selection.truth[row])


@jitable(allocates=True)
def count_changes(selection: RuleSelection, row: int, sign: float) -> None:
    """Add this row's part to the change of every rule that covers it, or take it out again."""
    now = is_wrong(selection, row, 0, 0)
    for rule in list_of(selection.rules_of_row, row):
        then = is_wrong(selection, row, selection.predictions[rule], vote_if_toggled(selection, rule))
        selection.changes[rule] += sign * selection.weights[row] * (then - now)


@jitable(allocates=True)
def toggle(selection: RuleSelection, rule: int) -> None:
    rows, vote = list_of(selection.rows_of_rule, rule), vote_if_toggled(selection, rule)
    for row in rows:
        count_changes(selection, row, -1.0)
    selection.is_chosen[rule] = not selection.is_chosen[rule]
    for row in rows:
        selection.votes[row, selection.predictions[rule]] += vote
        count_changes(selection, row, 1.0)


@jitable
def best_change(selection: RuleSelection, errors: float, previous: int) -> int:
    """The rule to add or drop next, or NONE. Dropping one also wins a tie."""
    n_rules, bits = 0, 0.0
    for rule in range(len(selection.is_chosen)):
        if selection.is_chosen[rule]:
            n_rules, bits = n_rules + 1, bits + selection.rule_bits[rule]
    best, shortest = NONE, message_length(selection, n_rules, bits, errors)
    for rule in range(len(selection.is_chosen)):
        step = -1 if selection.is_chosen[rule] else 1
        if rule == previous or (step == 1 and errors < 1e-9):
            continue
        new_bits = bits + step * selection.rule_bits[rule]
        length = message_length(selection, n_rules + step, new_bits, errors + selection.changes[rule])
        if length < shortest or (length == shortest and step == -1):
            best, shortest = rule, length
    return best


@jitable
def message_length(selection: RuleSelection, n_rules: int, bits: float, errors: float) -> int:
    """The description length, in hundredths of a bit. Any order of the rules will do, which saves bits."""
    theory = THEORY_SHARE * max(bits - math.lgamma(n_rules + 1) / math.log(2), 0.0)
    return math.floor(
        100 * (theory + selection.bits_without_errors + errors * selection.bits_per_error) + 0.5
    )
