"""Choosing among the proposed rules: cover each class, then add or drop rules while the message shortens.

The message describes the rules, and then the training rows that they get wrong.
"""

import math
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treetutor.c50.rules.candidate_rules import CandidateRule, RuleGenerator
from treetutor.c50.rules.rule_set import RuleSet
from treetutor.c50.rules.simplifying import THEORY_SHARE, as_flags, log2_factorial
from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers
from treetutor.growing.settings import Settings
from treetutor.jit.compiling import Kernel, jitable
from treetutor.tree.arrays import NONE
from treetutor.tree.editing import leaf_errors
from treetutor.tree.tree import Tree

_HIGHEST_ERROR_RATE, _ERROR_RATE_INSTEAD = 0.5, 0.45


class RaggedArray(NamedTuple):
    """List i is `entries[starts[i] : starts[i + 1]]`."""

    starts: Integers
    entries: Integers


class RuleSelection(NamedTuple):
    rows_of_rule: RaggedArray
    rules_of_row: RaggedArray
    predictions: Integers
    rule_votes: Integers
    rule_bits: Floats
    order_bits: Floats  # log₂ n!, for each number of rules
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
    candidates = RuleGenerator(table, n_attributes).candidates(tree)
    covers: list[Integers] = [
        np.flatnonzero(as_flags(each.rows, table.n_rows)).astype(np.int32) for each in candidates
    ]
    is_chosen = cover_classes(candidates, covers, table, float(settings.min_samples_leaf or 0))
    if candidates:
        selection = _new_selection(tree, table, candidates, covers, is_chosen)
        is_chosen = _hill_climb.sized_for(len(selection.rows_of_rule.entries))(selection)
    uncovered = table.weights.copy()
    for index in np.flatnonzero(is_chosen):
        uncovered[covers[index]] = 0
    left = np.bincount(table.targets.astype(np.int64), uncovered, len(table.schema.classes))
    default = int(np.argmax((left + 1) / (left.sum() + 2.001) + tree.outputs[0]))
    rules = [candidates[index].rule for index in np.flatnonzero(is_chosen)]
    return RuleSet(tree, tuple(sorted(rules, key=lambda rule: (rule.prediction, -rule.vote))), default)


def cover_classes(
    candidates: list[CandidateRule], covers: list[Integers], table: EncodedTable, least: float
) -> Flags:
    """A first choice: for each class, its surest rules that get clearly more new rows right than wrong."""
    is_chosen = np.zeros(len(candidates), np.bool_)
    by_class: defaultdict[int, list[int]] = defaultdict(list)
    for index in sorted(range(len(candidates)), key=lambda index: -candidates[index].rule.vote):
        by_class[candidates[index].rule.prediction].append(index)
    for label, by_vote in by_class.items():
        uncovered, is_of_class = table.weights.copy(), table.targets == label
        remaining, false_positives = uncovered @ is_of_class, 0.0
        for index in by_vote:
            rule, rows = candidates[index].rule, covers[index]
            if rule.correct < least or remaining <= false_positives:
                continue
            right, wrong = uncovered[rows] @ is_of_class[rows], uncovered[rows] @ ~is_of_class[rows]
            if right - wrong > least:
                is_chosen[index], uncovered[rows] = True, 0
                remaining, false_positives = remaining - right, false_positives + wrong
    return is_chosen


def _new_selection(
    tree: Tree, table: EncodedTable, candidates: list[CandidateRule], covers: list[Integers], is_chosen: Flags
) -> RuleSelection:
    n_classes, total = len(table.schema.classes), float(table.weights.sum())
    rate = (leaf_errors(tree)[tree.nodes["n_children"] == 0].sum() + n_classes - 1) / (total + n_classes)
    rate = _ERROR_RATE_INSTEAD if rate > _HIGHEST_ERROR_RATE else rate
    rows, sizes = np.concatenate(covers), list(map(len, covers))
    rules = np.repeat(np.arange(len(covers), dtype=np.int32), sizes)[np.argsort(rows, kind="stable")]
    return RuleSelection(
        rows_of_rule=RaggedArray(np.cumsum([0, *sizes]), rows),
        rules_of_row=RaggedArray(np.cumsum(np.append(0, np.bincount(rows, minlength=table.n_rows))), rules),
        predictions=np.array([each.rule.prediction for each in candidates]),
        rule_votes=np.array([each.rule.vote for each in candidates]),
        rule_bits=np.array([each.bits + math.log2(len(each.rule.requirements)) for each in candidates]),
        order_bits=np.array(list(map(log2_factorial, range(len(candidates) + 1)))),
        is_chosen=is_chosen,
        truth=table.targets.astype(np.int64),
        weights=table.weights,
        votes=np.zeros((table.n_rows, n_classes), np.int64),
        changes=np.zeros(len(candidates)),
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
        errors += selection.weights[row] * int(leader(selection, row, NONE)[0] != selection.truth[row])
        count_changes(selection, row, 1.0)
    rule = best_change(selection, errors, NONE)
    while rule != NONE:
        errors += selection.changes[rule]
        toggle(selection, rule)
        rule = best_change(selection, errors, rule)
    return selection.is_chosen


@jitable(allocates=True)
def list_of(lists: RaggedArray, index: int) -> Integers:
    return lists.entries[lists.starts[index] : lists.starts[index + 1]]


@jitable
def vote_if_toggled(selection: RuleSelection, rule: int) -> int:
    return int(-selection.rule_votes[rule] if selection.is_chosen[rule] else selection.rule_votes[rule])


@jitable
def leader(selection: RuleSelection, row: int, excluded: int) -> tuple[int, int]:
    """The first of the classes with most votes for a row, or NONE if there are no votes; and its votes."""
    winner, most = NONE, 0
    for candidate in range(selection.votes.shape[1]):
        if selection.votes[row, candidate] > most and candidate != excluded:
            winner, most = candidate, selection.votes[row, candidate]
    return winner, most


@jitable(allocates=True)
def count_changes(selection: RuleSelection, row: int, sign: float) -> None:
    """Add this row's part to the change of every rule that covers it, or take it out again."""
    first, truth = leader(selection, row, NONE), selection.truth[row]
    second = leader(selection, row, first[0])
    for rule in list_of(selection.rules_of_row, row):
        label = selection.predictions[rule]
        votes = selection.votes[row, label] + vote_if_toggled(selection, rule)
        rival, rival_votes = second if label == first[0] else first
        winner = label if (votes > rival_votes) | ((votes == rival_votes) & (label < rival)) else rival
        change = int(winner != truth) - int(first[0] != truth)
        selection.changes[rule] += sign * selection.weights[row] * change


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
    theory = THEORY_SHARE * max(bits - selection.order_bits[n_rules], 0.0)
    return math.floor(
        100 * (theory + selection.bits_without_errors + errors * selection.bits_per_error) + 0.5
    )
