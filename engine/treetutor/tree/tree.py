"""An immutable tree: its shape, its tests and its predictions."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

import numpy as np

from treetutor.data.schema import Attribute, Floats, Integers, Records, Schema
from treetutor.jit.compiling import without_enums
from treetutor.properties import cached_property
from treetutor.text.language import ENGLISH, using_language
from treetutor.tree import routing
from treetutor.tree.arrays import NODE, NONE, TEST, MissingPolicy, Record, Stop, TreeArrays
from treetutor.tree.compact import (
    CompactTree,
    compact_tree_of,
    descend_compact_trees,
    descend_in_batches,
    read_only_view,
)
from treetutor.tree.conditions import ABOVE_ALL, Condition, level_conditions, threshold_conditions
from treetutor.tree.decision_rule import DecisionRule

# Fewer rows do not repay making the compact tree.
_FEWEST_ROWS_FOR_BATCHES = 100


def _cells_read(n_rows: int) -> int:
    """The size of a prediction job: a row's path through a tree costs about ten cells of growing."""
    return 10 * n_rows


def decide(schema: Schema, outputs: Floats, decision_rule: DecisionRule | None = None) -> Floats:
    """From class shares to a class, by default the first of the largest; a mean stays as it is."""
    if schema.is_regression:
        return outputs[:, 0]
    return (decision_rule or DecisionRule()).classes_of(outputs).astype(np.float64)


class ReachedNodes(NamedTuple):
    """The nodes where rows stop. A row that a missing value divides appears once for each of them."""

    rows: Integers
    nodes: Integers
    shares: Floats


@dataclass(frozen=True, eq=False)
class Tree:
    """A decision tree. `criterion` names the impurity in its nodes: entropy, gini, error or variance.

    If it `is_weighted`, its rows had weights that were not repeats, so a node's weight is no count of rows.
    """

    schema: Schema
    arrays: TreeArrays
    criterion: str
    decision_rule: DecisionRule = field(default_factory=DecisionRule)
    is_weighted: bool = False
    incomplete: tuple[int, ...] = ()  # the attributes whose default branches are worth drawing

    def __post_init__(self) -> None:
        # Arrays come back from compiled code without attribute access to their fields.
        arrays = self.arrays._replace(nodes=self.arrays.nodes.view(NODE), tests=self.arrays.tests.view(TEST))
        object.__setattr__(self, "arrays", without_enums(arrays))
        for array in arrays:
            if isinstance(array, np.ndarray):
                array.setflags(write=False)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Pickle the fields alone, so that a copy goes through `__post_init__` and has no cached values."""
        return type(self), tuple(getattr(self, one.name) for one in fields(self))

    @property
    def nodes(self) -> Records:
        return self.arrays.nodes

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_leaves(self) -> int:
        return int((self.nodes["n_children"] == 0).sum())

    @property
    def depth(self) -> int:
        return int(self.nodes["depth"].max())

    def children(self, node: int) -> range:
        first = int(self.nodes["first_child"][node])
        return range(first, first + int(self.nodes["n_children"][node]))

    def parent(self, node: int) -> int:
        return int(self.nodes["parent"][node])

    def is_leaf(self, node: int) -> bool:
        return not self.nodes["n_children"][node]

    def weight(self, node: int) -> float:
        return float(self.nodes["weight"][node])

    def impurity(self, node: int) -> float:
        return float(self.nodes["impurity"][node])

    def stop(self, node: int) -> Stop:
        return Stop(int(self.nodes["stop"][node]))

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        path = [node]
        while path[-1]:
            path.append(self.parent(path[-1]))
        return path[::-1]

    def walk(self, start: int = 0) -> Iterator[int]:
        """A subtree's nodes, each before its children."""
        stack = [start]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(self.children(node)))

    def walk_upwards(self) -> list[int]:
        """Every node, each after its children."""
        order, stack = [], [0]
        firsts, counts = self.nodes["first_child"].tolist(), self.nodes["n_children"].tolist()
        while stack:
            order.append(node := stack.pop())
            stack.extend(range(firsts[node], firsts[node] + counts[node]))
        return order[::-1]

    @property
    def splits(self) -> Records:
        """The split of each node that has children, in the order of the nodes."""
        return self.arrays.tests.take(self.nodes["first_test"][self.nodes["n_children"] > 0])

    @cached_property
    def tested_attributes(self) -> list[int]:
        return list(map(int, np.unique(self.splits["attribute"])))

    def tests(self, node: int) -> Records:
        """The node's split, then its surrogates."""
        first = self.nodes["first_test"][node]
        return self.arrays.tests[first : first + self.nodes["n_tests"][node]]

    def attribute(self, node: int) -> Attribute:
        return self.schema.attributes[int(self.arrays.tests["attribute"][self.nodes["first_test"][node]])]

    def conditions(self, node: int) -> list[Condition]:
        """The condition on the branch to each child."""
        return self.conditions_of(self.tests(node)[0], len(self.children(node)))

    def conditions_of(self, test: Record, n_branches: int) -> list[Condition]:
        attribute = self.schema.attributes[test.attribute]
        has_defaults = self.arrays.missing_policy == MissingPolicy.DEFAULT_BRANCH
        if attribute.is_category:
            branches = self.arrays.level_branches[test.first_level : test.first_level + len(attribute.levels)]
            groups = level_conditions(attribute, branches.tolist(), n_branches)
            return [replace(one, isolates_missing=has_defaults and not one.levels) for one in groups]
        neighbours = (float(test.low), float(test.high))
        sides = threshold_conditions(attribute, float(test.threshold), neighbours, self.arrays.strict)
        if has_defaults and test.threshold == ABOVE_ALL:
            sides = [replace(one, isolates_missing=True) for one in sides]
        return sides[::-1] if test.low_branch else sides

    def condition_into(self, node: int) -> Condition:
        parent = self.parent(node)
        return self.conditions(parent)[node - self.children(parent).start]

    def takes_missing(self, node: int) -> bool:
        """Whether this is the default branch of a split on an attribute that has missing values."""
        parent = self.parent(node)
        if not self.incomplete or self.tests(parent)[0].attribute not in self.incomplete:
            return False
        return bool(node == self.children(parent)[self.fallback_branch[parent]])

    @cached_property
    def outputs(self) -> Floats:
        """Each node's class shares, or its mean. An empty leaf has its parent's."""
        weights = self.nodes["weight"]
        source = np.where(weights > 0, np.arange(self.n_nodes), self.nodes["parent"])
        outputs: Floats = self.arrays.tallies[source] / weights[source, None]
        return outputs

    @cached_property
    def node_predictions(self) -> Floats:
        """Each node's class index, or its mean."""
        return self.decide(self.outputs)

    @cached_property
    def node_labels(self) -> Integers:
        """Each node's class as the programs print it: the first of a tie, even where the root's would win."""
        return self.decision_rule.without_favourite.classes_of(self.outputs)

    def prediction(self, node: int) -> str | float:
        value = float(self.node_predictions[node])
        return value if self.schema.is_regression else self.schema.classes[int(value)]

    @cached_property
    def fallback_branch(self) -> Integers:
        """For each node, the branch of a row that no test can place: under surrogates, the larger child."""
        nodes, policy = self.nodes, self.arrays.missing_policy
        is_inner = nodes["n_children"] > 0
        if policy == MissingPolicy.FRACTIONS or len(nodes) == 1:
            return np.full(len(nodes), NONE, np.int64)
        # Leaves point anywhere, so their places are clipped, and what is found there is not used.
        if policy == MissingPolicy.DEFAULT_BRANCH:
            larger = self.arrays.tests["larger_branch"].take(nodes["first_test"], mode="clip")
            return np.where(is_inner, larger, np.int64(NONE))
        weights, first = nodes["weight"], nodes["first_child"]
        left, right = weights.take(first, mode="clip"), weights[1:].take(first, mode="clip")
        return np.where(is_inner & (left != right), right > left, np.int64(NONE))

    def predict_outputs(self, values: Floats) -> Floats:
        return self.mix(self.outputs, values)

    def mix(self, amounts: Floats, values: Floats) -> Floats:
        """For each row, the amounts of the nodes that it reaches, weighted by its shares."""
        nodes, unfinished = self._route_in_batches(values)
        mixed: Floats = amounts.take(nodes, axis=0)
        mixed[unfinished] = self._mix_remaining(amounts, values, nodes, unfinished)
        return mixed

    def decide(self, outputs: Floats) -> Floats:
        return decide(self.schema, outputs, self.decision_rule)

    def predict(self, values: Floats) -> Floats:
        """Class indices or numbers for encoded rows."""
        nodes, unfinished = self._route_in_batches(values)
        predicted: Floats = self.node_predictions.take(nodes)
        if len(unfinished):
            predicted[unfinished] = self.decide(self._mix_remaining(self.outputs, values, nodes, unfinished))
        return predicted

    @cached_property
    def compact(self) -> CompactTree:
        return compact_tree_of(self.arrays, self.fallback_branch)

    def _route_in_batches(self, values: Floats) -> tuple[Integers, Integers]:
        """The node that each row gets to, and the rows that must go on from there."""
        self.require_every_attribute(values)
        n_rows = values.shape[1]
        if n_rows < max(_FEWEST_ROWS_FOR_BATCHES, self.n_nodes // 4):
            return np.zeros(n_rows, np.int64), np.arange(n_rows)
        descend_compact_trees.expect(_cells_read(n_rows))
        nodes = descend_in_batches([self.compact], values)[0]
        return nodes, np.flatnonzero((self.nodes["n_children"] > 0).take(nodes))

    def _mix_remaining(self, amounts: Floats, values: Floats, nodes: Integers, rows: Integers) -> Floats:
        if len(rows) == 0:
            return amounts[:0]
        mix = routing.mix_outputs.sized_for(_cells_read(len(rows)))
        return mix(self.arrays, self.fallback_branch, amounts, read_only_view(values), rows, nodes)

    def reached_nodes(self, values: Floats) -> ReachedNodes:
        self.require_every_attribute(values)
        return ReachedNodes(
            *routing.list_reached_nodes.sized_for(_cells_read(values.shape[1]))(
                self.arrays, self.fallback_branch, values
            )
        )

    def require_every_attribute(self, values: Floats) -> None:
        """Raise ValueError for an array of another shape, which compiled code would read past the end of."""
        if len(values) != len(self.schema.attributes):
            raise ValueError(f"Expected {len(self.schema.attributes)} attributes, but got {len(values)}.")

    def to_dict(self) -> dict[str, Any]:
        """The nodes as plain values, root first. They are the same in every language."""
        with using_language(ENGLISH):
            nodes = [self._describe(node) for node in range(self.n_nodes)]
        return {
            "target": self.schema.target,
            "classes": list(self.schema.classes),
            "measure": self.criterion,
            "nodes": nodes,
        }

    def _describe(self, node: int) -> dict[str, Any]:
        conditions = [] if self.is_leaf(node) else self.conditions(node)
        has_threshold = bool(conditions) and conditions[0].operator != "in"
        return {
            "weight": self.weight(node),
            "counts": None if self.schema.is_regression else self.arrays.tallies[node].tolist(),
            "impurity": self.impurity(node),
            "prediction": self.schema.classes[self.node_labels[node]]
            if self.schema.classes
            else self.prediction(node),
            "children": list(self.children(node)),
            "attribute": conditions[0].attribute.name if conditions else None,
            "threshold": conditions[0].threshold if has_threshold else None,
            "branches": [str(condition) for condition in conditions],
        }
