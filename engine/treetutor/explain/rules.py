"""A tree as if-then rules, one for each leaf. All figures are measured on the training rows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from treetutor.data.schema import Attribute
from treetutor.text.messages import Message, tr
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree

AND = Message("AND", context="in a rule")


@dataclass(frozen=True)
class Clause:
    """All that a path asks of one attribute: a set of values, or a bound on either side."""

    attribute: Attribute
    among: Condition | None = None
    lower: Condition | None = None
    upper: Condition | None = None

    def narrowed(self, new: Condition) -> "Clause":
        if new.operator == "in":
            allowed = set((self.among or new).levels)
            return replace(self, among=replace(new, levels=tuple(filter(allowed.__contains__, new.levels))))
        if new.operator in ("≤", "<"):
            return self if self.upper and self.upper.threshold < new.threshold else replace(self, upper=new)
        return self if self.lower and self.lower.threshold > new.threshold else replace(self, lower=new)

    def __str__(self) -> str:
        if self.lower and self.upper:
            if self.lower.isolates_missing or self.upper.isolates_missing:
                return str(self.lower)
            return f"{self.lower.written} {'<' if self.lower.operator == '>' else '≤'} {self.upper}"
        return str(self.among or self.lower or self.upper)


@dataclass(frozen=True)
class Rule:
    """The rule of one leaf. `weight` counts the rows that reach it, and `coverage` is their share.

    A rule for classes has an `accuracy`; one for numbers has a `spread`, the standard deviation around
    its mean. A rule that covers no row has neither.
    """

    node: int
    clauses: tuple[Clause, ...]
    prediction: str | float
    weight: float
    coverage: float
    accuracy: float | None
    spread: float | None

    @property
    def premise(self) -> str:
        return premise_of(self.clauses)


def premise_of(clauses: Iterable[Clause]) -> str:
    return f" {AND} ".join(map(str, clauses)) or tr("any row")


def rules_of(tree: Tree) -> list[Rule]:
    """Return a rule for each leaf, from left to right."""
    rules = []
    waiting: list[tuple[int, dict[str, Clause]]] = [(0, {})]
    while waiting:
        node, clauses = waiting.pop()
        if tree.is_leaf(node):
            rules.append(_rule(tree, node, tuple(clauses.values())))
            continue
        attribute = tree.attribute(node)
        so_far = clauses.get(attribute.name, Clause(attribute))
        for child, condition in zip(tree.children(node)[::-1], tree.conditions(node)[::-1], strict=True):
            waiting.append((child, clauses | {attribute.name: so_far.narrowed(condition)}))
    return rules


def accuracy_at(tree: Tree, node: int) -> float | None:
    if tree.schema.is_regression or not tree.weight(node):
        return None
    return float(tree.outputs[node, int(tree.node_predictions[node])])


def spread_at(tree: Tree, node: int) -> float | None:
    return math.sqrt(max(tree.impurity(node), 0)) if tree.schema.is_regression and tree.weight(node) else None


def _rule(tree: Tree, leaf: int, clauses: tuple[Clause, ...]) -> Rule:
    weight = tree.weight(leaf)
    return Rule(
        node=leaf,
        clauses=clauses,
        prediction=tree.prediction(leaf),
        weight=weight,
        coverage=weight / tree.weight(0),
        accuracy=accuracy_at(tree, leaf),
        spread=spread_at(tree, leaf),
    )
