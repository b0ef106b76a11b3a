"""The rules that a tree proposes: one for each node, simplified from the path to it."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from treetutor.c50.rules.rule_set import RuleCondition, VotingRule
from treetutor.c50.rules.simplifying import Conditions, RowSet, as_row_set, log2_factorial, simplify
from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.jit.cancelling import checkpoint
from treetutor.tree.tree import Tree

LEAST_LIFT = 0.95
_ROUNDING = 1e-9
_WORDS_PER_CELL = 30


class CandidateRule(NamedTuple):
    rule: VotingRule
    bits: float
    rows: RowSet


class RuleGenerator:
    """Makes a simplified rule of each node's path. `table` holds the training rows alone."""

    def __init__(self, table: EncodedTable, n_attributes: int) -> None:
        self.table, self.total = table, float(table.weights.sum())
        self._attribute_bits = math.log2(max(n_attributes, 1))
        self._rows_meeting = cache(lambda requirement: as_row_set(requirement.is_met(table.values)))
        self._value_weights = cache(self._weigh_values)

    def candidates(self, tree: Tree) -> list[CandidateRule]:
        table, requirements = self.table, _requirements_into(tree)
        if not requirements:
            return []
        everything = as_row_set(np.ones(table.n_rows, np.bool_))
        conditions = Conditions(
            parents=tree.nodes["parent"].astype(np.int64),
            failing=np.zeros((tree.n_nodes, len(everything)), np.uint32),
            bits=np.zeros(tree.n_nodes),
            weights=table.weights.copy() if (table.weights != 1).any() else np.zeros(0),
            everything=everything,
            total=self.total,
        )
        for node, requirement in requirements.items():
            conditions.failing[node] = as_row_set(~requirement.is_met(table.values))
            conditions.bits[node] = self._bits_of(requirement)
        rows_of_class = cache(lambda label: as_row_set(table.targets == label))
        class_weights = np.bincount(table.targets.astype(np.int64), table.weights, len(table.schema.classes))
        simplify_path = simplify.sized_for(conditions.failing.size * tree.depth**2 // _WORDS_PER_CELL)

        found: dict[tuple[frozenset[RuleCondition], int], CandidateRule] = {}
        for node in tree.walk_upwards()[:-1]:
            checkpoint()
            if tree.weight(node) < 1 - _ROUNDING:
                continue
            label = int(tree.node_labels[node])
            path, rows, cover, correct, pays = simplify_path(
                conditions, node, rows_of_class(label), class_weights[label]
            )
            rule = VotingRule(tuple(requirements[step] for step in path), label, float(cover), float(correct))
            if pays and cover >= 1 - _ROUNDING and rule.confidence >= LEAST_LIFT * tree.outputs[0, label]:
                bits = sum(conditions.bits[path].tolist()) - log2_factorial(len(path))
                found.setdefault((frozenset(rule.requirements), label), CandidateRule(rule, bits, rows))
        return [self._with_covered_levels(candidate) for candidate in found.values()]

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

    def _with_covered_levels(self, candidate: CandidateRule) -> CandidateRule:
        def shrunk(requirement: RuleCondition) -> RuleCondition:
            if len(requirement.levels) < 2:
                return requirement
            alone = {level: requirement._replace(levels=(level,)) for level in requirement.levels}
            met = (
                level for level, each in alone.items() if (self._rows_meeting(each) & candidate.rows).any()
            )
            return requirement._replace(levels=tuple(met))

        requirements = tuple(map(shrunk, candidate.rule.requirements))
        return candidate._replace(rule=candidate.rule._replace(requirements=requirements))


def _requirements_into(tree: Tree) -> dict[int, RuleCondition]:
    """For each node but the root, what a row must meet to get there from its parent."""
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
    return into
