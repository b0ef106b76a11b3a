"""The methods as the books state them: cut a copy, predict everything again, compare."""

import numpy as np

from treetutor.tree.tree import Tree


def with_leaves_at(tree, nodes):
    """Keeps the node numbers, unlike the engine's own editing."""
    records = tree.nodes.copy()
    records["n_children"][list(nodes)] = 0
    return Tree(tree.schema, tree.arrays._replace(nodes=records), tree.criterion)


def splits(tree):
    return [node for node in tree.walk() if not tree.is_leaf(node)]


def split_origins(tree):
    return sorted(tree.nodes["origin"][splits(tree)].tolist())


def losses(tree, table, rows):
    predicted, actual = tree.predict(table.values_of(rows)), table.targets[rows]
    return (predicted - actual) ** 2 if table.schema.is_regression else (predicted != actual) * 1.0


def reduced_error(tree, table, rows, prunes_if_equal):
    for node in sorted(splits(tree), key=lambda node: (-tree.nodes["depth"][node], node)):
        smaller = with_leaves_at(tree, [node])
        saved = losses(tree, table, rows).sum() - losses(smaller, table, rows).sum()
        if saved > (-1e-9 if prunes_if_equal else 1e-9):
            tree = smaller
    return tree


def early_stopping(grown, table, rows):
    closed = set(splits(grown))
    for node in splits(grown):
        before, after = (with_leaves_at(grown, leaves) for leaves in (closed, closed - {node}))
        if losses(after, table, rows).sum() < losses(before, table, rows).sum() - 1e-9:
            closed.remove(node)
    return with_leaves_at(grown, closed)


def least_cost_subtree(tree, alpha):
    """The smallest subtree that minimises errors per row + α × leaves, by dynamic programming."""
    costs, cut = {}, []
    for node in reversed(list(tree.walk())):
        weight, tally = tree.weight(node), tree.arrays.tallies[node]
        errors = weight * tree.impurity(node) if tree.schema.is_regression else weight - tally.max()
        as_leaf = errors / tree.weight(0) + alpha
        as_subtree = np.inf if tree.is_leaf(node) else sum(costs[child] for child in tree.children(node))
        costs[node] = min(as_leaf, as_subtree)
        if as_leaf <= as_subtree + 1e-12:
            cut.append(node)
    return with_leaves_at(tree, cut)
