"""One tree as it is written in a saved model, and the checks that make a read one safe to run.

Compiled routing trusts every index. So none is read from the file: attributes and categories are given
by name, and the arrays are built here, from a shape that has been checked to be a tree.
"""

import math
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from treetutor.data.schema import Attribute, Schema
from treetutor.export.saved.document import MODEL, SavedRecord, damaged, require
from treetutor.growing.algorithms import ALGORITHMS
from treetutor.growing.buffers.tree_builder import MOST_TREE_BYTES
from treetutor.tree.arrays import NODE, NONE, TEST, MissingPolicy, Record, Stop, TreeArrays
from treetutor.tree.conditions import LAST_DATE
from treetutor.tree.decision_rule import DecisionRule
from treetutor.tree.tree import Tree

_Amount = Annotated[float, Field(ge=0)]
_Index = Annotated[int, Field(ge=0, lt=2**31)]
_Side = Annotated[int, Field(ge=0, le=1)]

_STOPS = {stop.name.lower(): stop for stop in Stop}
_EARLIEST = datetime(1, 1, 1, tzinfo=UTC).timestamp()
# Sums of fractional rows agree only this closely.
_ROUNDING = 1e-6
# C5.0 empties a very light branch, and may then merge it away.
_LOST_TO_A_BRANCH = ALGORITHMS["c50"].least_branch


class _TestFigures(SavedRecord):
    """The fields of a test's record that are saved just as they are, unless they are 0."""

    low_branch: _Side = 0
    larger_branch: _Side = 0
    agreement: _Amount = 0.0


class _SavedTest(_TestFigures):
    """A split or a surrogate. It has either `branches`, or `threshold` and `between`."""

    attribute: str
    branches: list[list[str]] | None = None
    threshold: float | None = None
    between: tuple[float, float] | None = None


class _NodeFigures(SavedRecord):
    """The fields of a node's record that are saved just as they are."""

    weight: _Amount
    impurity: float
    gain: float = 0.0
    turn: _Index
    origin: _Index


class _SavedNode(_NodeFigures):
    id: int
    counts: list[_Amount] | None = None
    sum: float | None = None
    stop: str = "not_stopped"
    children: list[_Index] = Field(default_factory=list)
    tests: list[_SavedTest] = Field(default_factory=list)


class SavedTree(SavedRecord):
    measure: Literal["entropy", "gini", "error", "variance"]
    gaps: Literal["fractions", "surrogates", "default_branch"]
    strict: bool
    weighted: bool = False
    wins_ties: str | None = None
    costs: list[list[_Amount]] | None = None
    nodes: list[_SavedNode] = Field(min_length=1)


def describe_tree(tree: Tree) -> dict[str, Any]:
    decision_rule = tree.decision_rule
    return {
        "measure": tree.criterion,
        "gaps": MissingPolicy(tree.arrays.missing_policy).name.lower(),
        "strict": bool(tree.arrays.strict),
        **({"weighted": True} if tree.is_weighted else {}),
        **({"wins_ties": tree.schema.classes[decision_rule.favourite]} if decision_rule.favourite else {}),
        **({"costs": decision_rule.costs.tolist()} if decision_rule.has_costs else {}),
        "nodes": [_describe_node(tree, node) for node in range(tree.n_nodes)],
    }


def _describe_node(tree: Tree, node: int) -> dict[str, Any]:
    tally, children = tree.arrays.tallies[node].tolist(), list(tree.children(node))
    described: dict[str, Any] = {"id": node}
    if children:
        tests = [_describe_test(tree, test, len(children)) for test in tree.tests(node)]
        described |= {"tests": tests, "children": children}
    else:
        described["stop"] = tree.stop(node).name.lower()
    described |= {"sum": tally[0]} if tree.schema.is_regression else {"counts": tally}
    return described | {name: tree.nodes[name][node].item() for name in _NodeFigures.model_fields}


def _describe_test(tree: Tree, test: Record, n_branches: int) -> dict[str, Any]:
    attribute = tree.schema.attributes[test.attribute]
    described: dict[str, Any] = {"attribute": attribute.name}
    if attribute.is_category:
        described["branches"] = [condition.levels for condition in tree.conditions_of(test, n_branches)]
    else:
        described |= {"threshold": test.threshold, "between": [test.low, test.high]}
    return described | {name: test[name].item() for name in _TestFigures.model_fields if test[name]}


def build_tree(saved: SavedTree, schema: Schema) -> Tree:
    fits_target = (saved.measure == "variance") == schema.is_regression
    require(fits_target, f"the measure {saved.measure} does not fit its target")
    policy = MissingPolicy[saved.gaps.upper()]
    attributes = {name: index for index, name in enumerate(schema.names)}
    nodes, tallies = np.zeros(len(saved.nodes), NODE), []
    nodes["parent"] = NONE
    tests = np.zeros(sum(len(node.tests) for node in saved.nodes), TEST)
    n_tests, max_branches = 0, max((len(each.levels) for each in schema.attributes), default=0)
    max_branches = max(max_branches, 2)
    level_branches: list[int] = []
    for index, node in enumerate(saved.nodes):
        record = nodes[index]
        _require(node.id == index and node.stop in _STOPS, index, "has a wrong id or reason to stop")
        _require((record.parent == NONE) == (index == 0), index, "has no parent")
        tallies.append(_tally(node, schema))
        for name in _NodeFigures.model_fields:
            record[name] = getattr(node, name)
        record.stop = _STOPS[node.stop]
        if not node.children and not node.tests:
            continue
        _check_split(node, saved, policy, max_branches)
        children = nodes[node.children[0] : node.children[-1] + 1]
        _require(bool((children["parent"] == NONE).all()), index, "shares a child with another node")
        children["parent"], children["depth"] = index, record.depth + 1
        record.first_child, record.n_children = node.children[0], len(children)
        record.first_test, record.n_tests = n_tests, len(node.tests)
        for test in node.tests:
            _require(test.attribute in attributes, index, "tests an unknown attribute")
            tests[n_tests].attribute = attributes[test.attribute]
            _fill_test(tests[n_tests], test, node, schema, level_branches)
            n_tests += 1
    arrays = TreeArrays(
        nodes, np.array(tallies), tests, np.array(level_branches, np.int32), policy, saved.strict
    )
    return Tree(schema, arrays, saved.measure, _decision_rule(saved, schema), saved.weighted)


def _decision_rule(saved: SavedTree, schema: Schema) -> DecisionRule:
    require(saved.wins_ties in (None, *schema.classes), "ties go to an unknown class")
    decision_rule = DecisionRule(0 if saved.wins_ties is None else schema.classes.index(saved.wins_ties))
    if saved.costs is None:
        return decision_rule
    if {len(saved.costs), *map(len, saved.costs)} != {len(schema.classes) or None}:
        raise damaged(MODEL, "it needs a cost for each pair of classes")
    return decision_rule._replace(costs=np.array(saved.costs, np.float64))


def is_possible(attribute: Attribute, threshold: float) -> bool:
    """Whether a threshold is in range: a date must lie in the years 1 to 9999."""
    return attribute.kind != "date" or _EARLIEST <= threshold <= LAST_DATE


def _require(holds: bool, node: int, fault: str) -> None:
    if not holds:
        raise damaged(MODEL, f"node {node} {fault}")


def _tally(node: _SavedNode, schema: Schema) -> list[float]:
    _require(node.weight > 0 or (node.id > 0 and not node.children), node.id, "has no rows")
    if schema.is_regression:
        mean = math.nan if node.sum is None else node.sum / (node.weight or 1)
        _require(math.isfinite(mean) and node.counts is None, node.id, "needs a sum of targets")
        return [node.sum or 0.0]
    counts = node.counts or []
    _require(len(counts) == len(schema.classes) and node.sum is None, node.id, "needs a count for each class")
    adds_up = math.isclose(sum(counts), node.weight, rel_tol=_ROUNDING)
    _require(adds_up, node.id, "has counts that do not add up to its weight")
    return counts


def _check_split(node: _SavedNode, saved: SavedTree, policy: MissingPolicy, max_branches: int) -> None:
    _require(bool(node.children and node.tests), node.id, "needs both tests and children, or neither")
    first, count = node.children[0], len(node.children)
    in_order = (
        node.children == list(range(first, first + count)) and node.id < first <= len(saved.nodes) - count
    )
    _require(in_order, node.id, "must have adjacent children that come after it")
    weight = sum(child.weight for child in saved.nodes[first : first + count])
    if policy != MissingPolicy.FRACTIONS:
        _require(count == 2, node.id, "must have two children")
        # A row that no test can place stays behind.
        weight = max(weight, node.weight)
    elif 0 < weight < node.weight < weight + _LOST_TO_A_BRANCH * max_branches:
        weight = node.weight
    _require(
        math.isclose(weight, node.weight, rel_tol=_ROUNDING), node.id, "differs in weight from its children"
    )


def _fill_test(
    record: Record, test: _SavedTest, node: _SavedNode, schema: Schema, level_branches: list[int]
) -> None:
    attribute = schema.attributes[record.attribute]
    for name in _TestFigures.model_fields:
        record[name] = getattr(test, name)
    if attribute.is_category:
        record.first_level, record.threshold, record.low, record.high = len(level_branches), *[math.nan] * 3
        level_branches += _branches_of_levels(test, node, attribute)
        _require(8 * len(level_branches) <= MOST_TREE_BYTES, node.id, "makes the tree too large")
        return
    if test.threshold is None or test.between is None or test.branches is not None or len(node.children) != 2:
        raise damaged(MODEL, f"node {node.id} needs a threshold, its neighbours and two children")
    _require(is_possible(attribute, test.threshold), node.id, "has an impossible date")
    record.first_level, record.threshold = NONE, test.threshold
    record.low, record.high = test.between


def _branches_of_levels(test: _SavedTest, node: _SavedNode, attribute: Attribute) -> list[int]:
    groups = test.branches or []
    _require(
        len(groups) == len(node.children) and test.threshold is None, node.id, "needs values for each child"
    )
    branch_of = {level: branch for branch, group in enumerate(groups) for level in group}
    are_sound = len(branch_of) == sum(map(len, groups)) and branch_of.keys() <= set(attribute.levels)
    _require(are_sound, node.id, "lists an unknown value, or one value twice")
    return [branch_of.get(level, NONE) for level in attribute.levels]
