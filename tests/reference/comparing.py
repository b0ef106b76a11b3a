"""Our side of each recorded run, in the form that `programs` records."""

import math

import numpy as np

from treetutor.growing.settings import Settings
from treetutor.pruning.learning import cross_validated_path, learn
from treetutor.pruning.settings import Pruning

J48_PRUNINGS = {
    "j48": Pruning(),
    "j48_unpruned": Pruning("none"),
    "j48_no_raising": Pruning(subtree_raising=False),
    "j48_confidence_5": Pruning(confidence=0.05),
}


def cut_of(test):
    return [int(test.attribute), None if math.isnan(test.threshold) else float(test.threshold)]


def outline(tree):
    return [
        [None, None, tree.weight(node), tree.node_predictions[node]]
        if tree.is_leaf(node)
        else [*cut_of(tree.tests(node)[0]), None, None]
        for node in tree.walk()
    ]


def assert_same_rows(ours, theirs, rtol=1e-8, atol=1e-12):
    np.testing.assert_allclose(np.array(ours, float), np.array(theirs, float), rtol, atol, strict=True)


def check_j48(table, name, recorded):
    ours = outline(learn(table, Settings("c45"), J48_PRUNINGS[name]).tree)
    # Weka prints thresholds to six decimals and weights to two.
    assert_same_rows(ours, recorded["nodes"], atol=0.00501)
    assert_same_rows([row[:2] for row in ours], [row[:2] for row in recorded["nodes"]], atol=1e-6)


def learn_as_rpart(table, cp, split, leaf):
    settings = Settings("cart", min_samples_split=split, min_samples_leaf=leaf, max_depth=30)
    return learn(table, settings, Pruning(cp=cp))


def check_rpart_tree(learned, recorded):
    tree = learned.tree
    assert_same_rows(outline(tree), recorded["nodes"])
    splits = [node for node in tree.walk() if not tree.is_leaf(node)]
    for node, theirs in zip(splits, recorded.get("surrogates", [[]] * len(splits)), strict=True):
        ours = [[*cut_of(test), test.agreement] for test in tree.tests(node)[1:]]
        assert_same_rows(ours, theirs)
    columns = np.column_stack(list(learned.path.cp_table().values()))
    assert_same_rows(columns, [row[:3] for row in recorded["cp_table"]])


def check_rpart_cross_validation(learned, recorded):
    path = cross_validated_path(learned, fold_numbers=np.arange(learned.table.n_rows) % 10)
    columns = np.column_stack(list(path.cp_table().values()))
    assert_same_rows(columns, recorded["cp_table"])
