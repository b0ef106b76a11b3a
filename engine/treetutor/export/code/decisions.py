"""A tree as nested lists of cases, which is what the Python and SQL exports write out.

Languages limit nesting. So where a tree is deep, a node's largest branch is not nested: once the other
branches have had their turn, it carries on in the same list. Every nested branch then holds at most half
of the nodes, and a million nodes need no more than twenty levels.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from treetutor.data.schema import Schema
from treetutor.data.table import Column
from treetutor.export.model import columns_to_read
from treetutor.tree.arrays import NONE, MissingPolicy
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree

# Trees up to this depth are written as they are drawn.
_PLAIN_NESTING = 8
_MICROSECONDS = 1_000_000
_SURROGATE_POLICY = "A missing value goes where the model sends it: by surrogates, then to the larger side."
_DEFAULT_BRANCH_POLICY = "A missing value goes where the model sends it: down each split's default branch."


def routing_policy(tree: Tree) -> str:
    """Say where missing values go, in a tree that does not divide rows."""
    has_defaults = tree.arrays.missing_policy == MissingPolicy.DEFAULT_BRANCH
    return _DEFAULT_BRANCH_POLICY if has_defaults else _SURROGATE_POLICY


class NodeRouting(NamedTuple):
    """A node's routing. A row takes the branch of the first condition it meets, else `default` or NONE."""

    node: int
    conditions: list[tuple[Condition, int]]
    default: int
    has_surrogates: bool


class BranchTest(NamedTuple):
    """A test that holds for the rows that take this branch of the fork or, if `negated`, for the others."""

    fork: NodeRouting
    branch: int
    negated: bool = False

    @property
    def condition(self) -> Condition:
        """The split's own condition for the branch, which is the whole story without surrogates."""
        return self.fork.conditions[self.branch][0]


class LeafAnswer(NamedTuple):
    """A prediction. It is None where the model divides the row among branches."""

    value: str | float | None


class Cases(NamedTuple):
    """An if-elif-else chain: the first guard that holds decides."""

    cases: list[tuple[BranchTest, "Cases | LeafAnswer"]]
    otherwise: "Cases | LeafAnswer"


def tree_cases(tree: Tree) -> Cases | LeafAnswer:
    """Convert a tree to nested cases."""
    sizes, heights = [1] * tree.n_nodes, [0] * tree.n_nodes
    for node in range(tree.n_nodes - 1, 0, -1):
        parent = tree.parent(node)
        sizes[parent] += sizes[node]
        heights[parent] = max(heights[parent], heights[node] + 1)

    def decide(node: int, nesting: int) -> Cases | LeafAnswer:
        """Convert a subtree. It recurses once for each level of nesting, not of the tree."""
        if tree.is_leaf(node):
            return LeafAnswer(tree.prediction(node))
        cases: list[tuple[BranchTest, Cases | LeafAnswer]] = []
        while True:
            fork, children = _fork(tree, node), tree.children(node)
            is_deep = heights[node] > 1 and nesting + heights[node] > _PLAIN_NESTING
            last = max(children, key=sizes.__getitem__) - children.start if is_deep else fork.default
            cases += [
                (_guard(fork, branch), decide(child, nesting + 1))
                for branch, child in enumerate(children)
                if branch != last
            ]
            stranded = LeafAnswer(
                None if tree.arrays.missing_policy == MissingPolicy.FRACTIONS else tree.prediction(node)
            )
            if last == NONE:
                return Cases(cases, stranded)
            if not is_deep:
                otherwise = decide(children[last], nesting + 1)
                return Cases(cases, otherwise) if cases else otherwise
            if fork.default == NONE:
                cases.append((BranchTest(fork, last, negated=True), stranded))
            node = children[last]

    return decide(0, 0)


def tested_in(tree: Tree) -> set[int]:
    """Return the attributes of the splits and of their surrogates."""
    return {int(test.attribute) for node in range(tree.n_nodes) for test in tree.tests(node)}


def tested_columns(schema: Schema, recorded: Sequence[Column], tested: set[int]) -> list[Column]:
    """Return how each tested attribute is read, with the labels that the model knows."""
    columns = {column.name: column for column in columns_to_read(schema, recorded)}
    attributes = (schema.attributes[index] for index in sorted(tested))
    return [replace(columns[each.name], labels=each.levels) for each in attributes]


def date_condition(condition: Condition) -> tuple[str, str]:
    """Rewrite a test on a date as "<" or ">=" and a whole microsecond, which text holds exactly."""
    threshold, includes_threshold = condition.threshold, condition.operator in ("<", "≥")

    def is_above(microseconds: int) -> bool:
        seconds = float(microseconds) / _MICROSECONDS
        return seconds >= threshold if includes_threshold else seconds > threshold

    # Far from 1970, one float stands for dozens of microseconds.
    nearby = range(round(threshold * _MICROSECONDS) - 1000, round(threshold * _MICROSECONDS) + 1000)
    first = datetime(1970, 1, 1) + timedelta(microseconds=nearby[bisect_left(nearby, True, key=is_above)])
    written = first.isoformat(" ", "microseconds").rstrip("0").rstrip(".").removesuffix(" 00:00:00")
    return "<" if condition.operator in ("≤", "<") else ">=", written


def ascii_operator(condition: Condition) -> str:
    return condition.operator.replace("≤", "<=").replace("≥", ">=")


def _fork(tree: Tree, node: int) -> NodeRouting:
    tests, n_branches = tree.tests(node), len(tree.children(node))
    conditions = [
        (condition, branch)
        for test in tests
        for branch, condition in enumerate(tree.conditions_of(test, n_branches))
    ]
    default = int(tree.fallback_branch[node])
    filled = [branch for branch, child in enumerate(tree.children(node)) if tree.weight(child)]
    if tree.arrays.missing_policy == MissingPolicy.FRACTIONS and len(filled) == 1:
        # Empty branches get no share, so the row is not divided after all.
        default = filled[0]
    return NodeRouting(node, conditions, default, len(tests) > 1)


def _guard(fork: NodeRouting, branch: int) -> BranchTest:
    """Return a branch's guard. A default branch is one of two here, so it is "not the other"."""
    return BranchTest(fork, 1 - branch, negated=True) if branch == fork.default else BranchTest(fork, branch)
