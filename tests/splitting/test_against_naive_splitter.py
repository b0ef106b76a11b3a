"""At every node, the grower's figures against a splitter that tries everything and shares no code with it."""

import math
from itertools import combinations, pairwise

import numpy as np
import pytest

from random_tables import random_table
from treetutor.data import presorting
from treetutor.explain.working import Working
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings


def impurity(measure, targets, weights):
    if measure == "variance":
        return np.average((targets - np.average(targets, weights=weights)) ** 2, weights=weights)
    shares = [weights[targets == label].sum() / weights.sum() for label in set(targets)]
    return {
        "entropy": -sum(share * math.log2(share) for share in shares),
        "gini": 1 - sum(share**2 for share in shares),
        "error": 1 - max(shares),
    }[measure]


def partitions(column, is_category, is_binary):
    present = sorted(set(column))
    if not is_category:
        return [[column <= low, column > low] for low, _ in pairwise(present)]
    if not is_binary:
        return [[column == value for value in present]]
    subsets = (subset for size in range(1, len(present)) for subset in combinations(present, size))
    return [[np.isin(column, subset), ~np.isin(column, subset)] for subset in subsets]


def best_gain(measure, column, targets, weights, fractions, is_category, is_binary):
    known = ~np.isnan(column)
    whole, column, targets, weights = weights.sum(), column[known], targets[known], weights[known]
    gains = []
    for parts in partitions(column, is_category, is_binary) if known.any() else []:
        if (is_binary or not is_category) and min(fractions[known][part].sum() for part in parts) < 1 - 1e-9:
            continue
        left = sum(weights[part].sum() * impurity(measure, targets[part], weights[part]) for part in parts)
        gains.append((weights.sum() * impurity(measure, targets, weights) - left) / whole)
    return max(gains, default=None)


def rows_of_children(tree, table, node, fractions):
    """Each child's fraction of every row, by reading the branch conditions as a person would."""
    attribute = tree.attribute(node)
    column = table.values[table.schema.index_of(attribute.name)]
    masks = [
        np.isin(column, [attribute.levels.index(level) for level in condition.levels])
        if attribute.is_category
        else (column <= condition.threshold if condition.operator == "≤" else column > condition.threshold)
        for condition in tree.conditions(node)
    ]
    sizes = np.array([(fractions * table.weights)[mask].sum() for mask in masks])
    return [
        fractions * (mask + np.isnan(column) * size / sizes.sum())
        for mask, size in zip(masks, sizes, strict=True)
    ]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("measure", ["entropy", "gini", "error", "variance"])
@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_every_gain_and_every_winner(algorithm, measure, seed, monkeypatch):
    if seed >= 8:  # as in a large table, the column with few values is counted
        monkeypatch.setattr(presorting, "few_values", lambda *_: 6)
    missing = algorithm == "id3" and seed % 2 == 1
    table = random_table(seed, regression=measure == "variance", missing=missing, weighted=seed % 3 == 0)
    settings = Settings(algorithm, measure)
    tree = grow(table, settings)
    replay, reaching = Replay(table, settings, tree), {0: np.ones(table.n_rows)}
    for node in tree.walk():
        here = reaching[node] > 0
        targets, weights = table.targets[here], (table.weights * reaching[node])[here]
        assert tree.weight(node) == pytest.approx(weights.sum())
        if here.any():
            assert tree.impurity(node) == pytest.approx(impurity(measure, targets, weights), abs=1e-9)
        if tree.is_leaf(node):
            continue
        working, gains = Working(replay, node), {}
        used = [tree.attribute(above) for above in tree.path(node)[:-1]] if algorithm == "id3" else []
        for candidate, column in zip(working.by_attribute, table.values[:, here], strict=True):
            attribute = candidate.attribute
            kind = (attribute.is_category, algorithm == "cart")
            expected = best_gain(measure, column, targets, weights, reaching[node][here], *kind)
            if expected is None or (attribute.is_category and attribute in used):
                assert not candidate.has_split
            else:
                assert candidate.gain == pytest.approx(expected, abs=1e-9)
                gains[attribute] = expected
        best = [attribute for attribute, gain in gains.items() if gain > max(gains.values()) - 1e-10]
        assert [tree.attribute(node), *(one.attribute for one in working.tied)] == best
        reaching |= dict(
            zip(tree.children(node), rows_of_children(tree, table, node, reaching[node]), strict=True)
        )
