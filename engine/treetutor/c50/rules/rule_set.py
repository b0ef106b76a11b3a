"""A C5.0 rule set: rules that may overlap, each voting with its confidence, and a default class."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treetutor.c50.voting import VotingModel
from treetutor.data.schema import Flags, Floats, Schema
from treetutor.tree.conditions import Condition, threshold_conditions
from treetutor.tree.decision_rule import DecisionRule
from treetutor.tree.tree import Tree

VOTE_UNITS = 1000


class RuleCondition(NamedTuple):
    """A rule's condition: some categories, or one side of a threshold. A missing value meets none."""

    attribute: int
    levels: tuple[int, ...] = ()
    threshold: float = 0.0
    is_above: bool = False

    def is_met(self, values: Floats) -> Flags:
        column = values[self.attribute]
        if self.levels:
            return np.isin(column, self.levels)
        return np.asarray(column > self.threshold if self.is_above else column <= self.threshold)

    def condition(self, schema: Schema) -> Condition:
        attribute = schema.attributes[self.attribute]
        if self.levels:
            return Condition(attribute, "in", tuple(attribute.levels[level] for level in self.levels))
        # A rule serves every row, so its threshold is written in full.
        neighbours = (self.threshold, math.nextafter(self.threshold, math.inf))
        return threshold_conditions(attribute, self.threshold, neighbours, False)[self.is_above]


class VotingRule(NamedTuple):
    """A rule. `cover` counts the training rows that meet it, and `correct` those of its class."""

    requirements: tuple[RuleCondition, ...]
    prediction: int
    cover: float
    correct: float

    @property
    def confidence(self) -> float:
        return (self.correct + 1) / (self.cover + 2)

    @property
    def vote(self) -> int:
        """The confidence in thousandths."""
        return math.floor(VOTE_UNITS * self.confidence + 0.5 + 1e-9)

    def fires(self, values: Floats) -> Flags:
        return np.asarray(np.logical_and.reduce([each.is_met(values) for each in self.requirements]))


@dataclass(frozen=True, eq=False)
class RuleSet(VotingModel):
    """Rules that vote, read from `tree`. The `default` class also wins a tie."""

    tree: Tree
    rules: tuple[VotingRule, ...]
    default: int

    @property
    def schema(self) -> Schema:
        return self.tree.schema

    @property
    def decision_rule(self) -> DecisionRule:
        return DecisionRule(self.default)

    @property
    def prior(self) -> Floats:
        return np.asarray(np.eye(1, len(self.schema.classes), self.default)[0])

    def lift(self, rule: VotingRule) -> float:
        """The confidence, as a multiple of the class's share of all training rows."""
        return rule.confidence / float(self.tree.outputs[0, rule.prediction])

    def conditions(self, rule: VotingRule) -> list[Condition]:
        return [each.condition(self.schema) for each in rule.requirements]

    def votes(self, values: Floats) -> Floats:
        votes = np.zeros((values.shape[1], len(self.schema.classes)))
        for rule in self.rules:
            votes[rule.fires(values), rule.prediction] += rule.vote
        return votes / VOTE_UNITS
