"""From each node's path to a rule: conditions are dropped while the rule gets no worse or costs too much."""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treetutor.c50.rules.rule_set import RuleCondition, VotingRule
from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats
from treetutor.jit.cancelling import checkpoint
from treetutor.splitting.criteria import x_log_x
from treetutor.tree.tree import Tree

# A bit that describes a rule counts for this much of a bit that describes its exceptions.
THEORY_SHARE = 0.23
LEAST_LIFT = 0.95
_ROUNDING = 1e-9

# One bit a row, so that sets of rows are intersected 64 rows at a time.
RowSet = NDArray[np.uint64]


class Proposal(NamedTuple):
    rule: VotingRule
    bits: float
    rows: RowSet


def as_row_set(flags: Flags) -> RowSet:
    return np.packbits(np.pad(flags, (0, -len(flags) % 64))).view(np.uint64)


def as_flags(rows: RowSet, n_rows: int) -> Flags:
    return np.unpackbits(rows.view(np.uint8), axis=-1, count=n_rows).view(np.bool_)


def log2_factorial(count: int) -> float:
    return math.lgamma(count + 1) / math.log(2)


class RuleMaker:
    """Makes a simplified rule of each node's path. `table` holds the training rows alone."""

    def __init__(self, table: EncodedTable, n_attributes: int) -> None:
        self.table, self.total = table, float(table.weights.sum())
        self._is_weighted = bool((table.weights != 1).any())
        self._everything = as_row_set(np.ones(table.n_rows, np.bool_))
        self._attribute_bits = math.log2(max(n_attributes, 1))
        self._rows_meeting = cache(lambda requirement: as_row_set(requirement.is_met(table.values)))
        self._rows_of_class = cache(lambda label: as_row_set(table.targets == label))
        self._value_weights = cache(self._weigh_values)
        self._bits = cache(self._bits_of)

    def proposals(self, tree: Tree) -> list[Proposal]:
        found: dict[tuple[frozenset[RuleCondition], int], Proposal] = {}
        for node, path in _paths(tree):
            checkpoint()
            if tree.weight(node) < 1 - _ROUNDING:
                continue
            label = int(tree.node_labels[node])
            proposal = self._simplified(path, label)
            if proposal and proposal.rule.confidence >= LEAST_LIFT * tree.outputs[0, label]:
                found.setdefault((frozenset(proposal.rule.requirements), label), proposal)
        return [self._with_covered_levels(proposal) for proposal in found.values()]

    def _simplified(self, path: list[RuleCondition], label: int) -> Proposal | None:
        """Drop conditions from a path. None if what is left does not pay for its own description."""
        of_class = self._rows_of_class(label)
        class_weight = float(self._weigh(of_class))
        while True:
            variants = self._all_but_each(path)
            cover, correct = self._weigh(variants), self._weigh(variants & of_class)
            *without, rate = (cover - correct + 1) / (cover + 2)
            bits = sum(map(self._bits, path)) - log2_factorial(len(path))
            pays = THEORY_SHARE * bits <= self._bits_saved(cover[-1], correct[-1], class_weight)
            weakest = max(index for index, each in enumerate(without) if each <= min(without) + 1e-12)
            if len(path) == 1 or (pays and without[weakest] > rate + 1e-12):
                break
            path = path[:weakest] + path[weakest + 1 :]
        rule = VotingRule(tuple(path), label, float(cover[-1]), float(correct[-1]))
        return Proposal(rule, bits, variants[-1].copy()) if pays and rule.cover >= 1 - _ROUNDING else None

    def _all_but_each(self, path: list[RuleCondition]) -> RowSet:
        """The rows that meet all requirements but the first, all but the second, and so on; then all."""
        meeting = [self._rows_meeting(each) for each in path]
        variants = np.empty((len(path) + 1, len(self._everything)), np.uint64)
        variants[0] = self._everything
        for index, rows in enumerate(meeting):
            np.bitwise_and(variants[index], rows, out=variants[index + 1])
        later = self._everything.copy()
        for index in range(len(path) - 1, 0, -1):
            later &= meeting[index]
            variants[index - 1] &= later
        return variants

    def _weigh(self, rows: RowSet) -> Floats:
        if self._is_weighted:
            return np.asarray(as_flags(rows, self.table.n_rows) @ self.table.weights)
        return np.asarray(np.bitwise_count(rows).sum(axis=-1, dtype=np.int32), np.float64)

    def _bits_saved(self, cover: float, correct: float, class_weight: float) -> float:
        """The bits that knowing the rule saves in telling its class from the rest."""

        def bits(of_class: float, weight: float) -> float:
            return x_log_x(weight) - x_log_x(of_class) - x_log_x(weight - of_class)

        return (
            bits(class_weight, self.total)
            - bits(correct, cover)
            - bits(class_weight - correct, self.total - cover)
        )

    def _weigh_values(self, attribute: int) -> Floats:
        column = self.table.values[attribute]
        is_known = ~np.isnan(column)
        codes = np.unique(column[is_known], return_inverse=True)[1]
        return np.asarray(np.bincount(codes, self.table.weights[is_known]), np.float64)

    def _bits_of(self, requirement: RuleCondition) -> float:
        weights = self._value_weights(requirement.attribute)
        n_values, n_named = len(weights), len(requirement.levels)
        if n_named == 0:
            bits = 1 + math.log2(n_values - 1) / 2 if n_values > 2 else 0.0
        elif n_named == 1:
            bits = float(weights / self.total @ np.log2(self.total / weights))
        else:
            bits = math.log2(math.comb(n_values, min(n_named, n_values - 1)))
        return self._attribute_bits + bits

    def _with_covered_levels(self, proposal: Proposal) -> Proposal:
        def shrunk(requirement: RuleCondition) -> RuleCondition:
            if len(requirement.levels) < 2:
                return requirement
            alone = {level: requirement._replace(levels=(level,)) for level in requirement.levels}
            met = (level for level, each in alone.items() if (self._rows_meeting(each) & proposal.rows).any())
            return requirement._replace(levels=tuple(met))

        requirements = tuple(map(shrunk, proposal.rule.requirements))
        return proposal._replace(rule=proposal.rule._replace(requirements=requirements))


def _paths(tree: Tree) -> Iterator[tuple[int, list[RuleCondition]]]:
    """Each node but the root, after its children, with what a row must meet to get there."""
    into: dict[int, RuleCondition] = {}
    for node in np.flatnonzero(tree.nodes["n_children"]).tolist():
        test = tree.tests(node)[0]
        attribute, n_levels = int(test.attribute), len(tree.attribute(node).levels)
        branches = tree.arrays.level_branches[test.first_level : test.first_level + n_levels]
        for branch, child in enumerate(tree.children(node)):
            if n_levels:
                into[child] = RuleCondition(attribute, tuple(np.flatnonzero(branches == branch).tolist()))
            else:
                into[child] = RuleCondition(attribute, (), float(test.threshold), bool(branch))
    for node in tree.walk_upwards()[:-1]:
        yield node, [into[step] for step in tree.path(node)[1:]]
