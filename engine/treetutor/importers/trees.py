"""A stored tree as one of our trees. Compiled routing trusts every index, so all are checked here."""

from dataclasses import replace

import numpy as np

from treetutor.data.schema import Floats, Integers, Records, Schema
from treetutor.growing.buffers.tree_builder import MOST_TREE_BYTES
from treetutor.importers.stored import StoredModel, StoredTree
from treetutor.tree.arrays import NODE, NONE, TEST, MissingPolicy, Stop, TreeArrays
from treetutor.tree.conditions import ABOVE_ALL
from treetutor.tree.tree import Tree
from treetutor.tree.valued import ValueTree


def build_tree(model: StoredModel, stored: StoredTree) -> Tree:
    """Number the nodes level by level. A node's `origin` is its number in the library."""
    levels = _levels(stored)
    order, schema = np.concatenate(levels), model.table_schema
    splits = np.flatnonzero(stored.left[order] >= 0)
    nodes = np.zeros(len(order), NODE)
    nodes["origin"], nodes["turn"] = order, np.arange(len(order))
    nodes["depth"] = np.repeat(np.arange(len(levels)), list(map(len, levels)))
    nodes["parent"] = np.append(NONE, splits.repeat(2))
    nodes["weight"], nodes["gain"], nodes["stop"] = (
        stored.size[order],
        stored.gain[order],
        Stop.NO_VALID_SPLIT,
    )
    nodes["first_child"][splits] = 1 + 2 * np.arange(len(splits))
    nodes["first_test"][splits] = np.arange(len(splits))
    nodes["n_children"][splits], nodes["n_tests"][splits], nodes["stop"][splits] = 2, 1, Stop.NOT_STOPPED
    tests, level_branches = _tests(model, stored, order[splits])
    values = stored.value[order]
    arrays = TreeArrays(nodes, values, tests, level_branches, MissingPolicy.DEFAULT_BRANCH, model.strict)
    is_weighted = model.size_is_cover or bool((stored.size % 1).any())
    criterion = model.training.criterion
    if model.start or stored.impurity is None or criterion is None:
        schema = Schema(schema.attributes, "residual") if model.start else schema
        return ValueTree(schema, arrays, "variance", is_weighted=is_weighted)
    nodes["impurity"] = np.maximum(stored.impurity[order], 0)
    tallies = values * nodes["weight"][:, None]
    if not schema.classes:
        # The library subtracts sums over the parent's rows, so a pure node's variance is not quite 0.
        squares = nodes["weight"] * (nodes["impurity"] + values[:, 0] ** 2)
        rounding = 8 * np.finfo(float).eps * squares[np.maximum(nodes["parent"], 0)]
        nodes["impurity"][nodes["weight"] * nodes["impurity"] <= rounding] = 0
    if schema.classes and not is_weighted:
        tallies = np.where(np.abs(tallies - tallies.round()) < 1e-9, tallies.round(), tallies)
    return Tree(schema, arrays._replace(tallies=tallies), criterion, is_weighted=is_weighted)


def with_neighbours(tree: Tree, distinct: list[Floats]) -> Tree:
    """Put each threshold between the nearest of these sorted values, so that it is written short."""
    tests = tree.arrays.tests.copy()
    for attribute in np.unique(tests["attribute"][tests["first_level"] == NONE]):
        own, values = tests["attribute"] == attribute, distinct[attribute]
        above = np.searchsorted(values, tests["threshold"][own], "left" if tree.arrays.strict else "right")
        tests["low"][own], tests["high"][own] = values[above - 1], values[above]
    return replace(tree, arrays=tree.arrays._replace(tests=tests))


def _levels(stored: StoredTree) -> list[Integers]:
    levels: list[Integers] = [np.zeros(1, np.int64)]
    n_nodes, n_found = len(stored.left), 1
    while len(splits := levels[-1][stored.left[levels[-1]] >= 0]):
        children = np.column_stack([stored.left[splits], stored.right[splits]]).ravel()
        n_found += len(children)
        if n_found > n_nodes or not 0 < children.min() <= children.max() < n_nodes:
            raise ValueError("its nodes do not form a tree")
        levels.append(children)
    return levels


def _tests(model: StoredModel, stored: StoredTree, splits: Integers) -> tuple[Records, Integers]:
    tests, attributes = np.zeros(len(splits), TEST), stored.attribute[splits]
    if ((attributes < 0) | (attributes >= len(model.attributes))).any():
        raise ValueError("a node tests an unknown attribute")
    tests["attribute"], tests["first_level"] = attributes, NONE
    tests["larger_branch"] = stored.missing_left[splits] == 0
    tests["low"], tests["threshold"], tests["high"] = _thresholds(model, stored.threshold[splits])
    categorical = [index for index, attribute in enumerate(model.attributes) if attribute.is_category]
    branches, n_entries = [np.zeros(0, bool)], 0
    for index in np.flatnonzero(np.isin(attributes, categorical)):
        test, node = tests[index], int(splits[index])
        codes = np.arange(len(model.attributes[test.attribute].levels))
        # LightGBM puts a threshold on the codes of an ordered category.
        left = stored.left_levels.get(node, codes[codes <= test.threshold])
        branches.append(~np.isin(codes, left))
        test.first_level, test.low, test.threshold, test.high = n_entries, *[np.nan] * 3
        n_entries += len(codes)
        if 8 * n_entries * len(model.trees) > MOST_TREE_BYTES:
            raise ValueError("its splits on categories are too large")
    return tests, np.concatenate(branches).astype(np.int32)


def _thresholds(model: StoredModel, given: Floats) -> tuple[Floats, Floats, Floats]:
    """Each threshold for double-precision values, between two numbers that it may be rounded to in writing.

    A library that first rounds a value to single precision turns at the midpoint of two such numbers.
    """
    if not model.single_precision:
        # Only a tree that is not boosted is exported as code, which needs every digit.
        margin = np.abs(given) * (1e-7 if model.start else 1e-14)
        return given - margin, given, given + margin
    limit = np.finfo(np.float32).max / 2
    nearest = given.clip(-limit, limit).astype(np.float32)
    goes_right = np.full(len(given), True) if model.strict else nearest > given
    last_left = np.where(goes_right, np.nextafter(nearest, -np.inf), nearest)
    step = np.nextafter(last_left, np.inf).astype(np.float64) - last_left
    middle = last_left + step / 2
    is_left = middle.astype(np.float32) == last_left
    moved = np.where(
        is_left == model.strict, np.nextafter(middle, np.inf if model.strict else -np.inf), middle
    )
    moved = np.where(given < ABOVE_ALL, moved, ABOVE_ALL)
    return (moved, moved, moved + step) if model.strict else (moved - 2 * step, moved, moved + step)
