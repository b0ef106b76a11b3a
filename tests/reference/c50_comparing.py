"""Our side of a C5.0 run, against the record that `c50_program` makes."""

import math

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import RuleSet


def is_same_tree(tree, theirs, node=0):
    """Branches may come in any order, and empty ones do not count."""
    attribute, threshold, weight, label, children = theirs
    if not math.isclose(tree.weight(node), weight, rel_tol=1e-4, abs_tol=1e-3):
        return False
    ours = [child for child in tree.children(node) if tree.weight(child) > 0]
    if not ours or not children:
        return not ours and tree.node_labels[node] == label
    test = tree.tests(node)[0]
    return (
        (test.attribute, len(ours)) == (attribute, len(children))
        and (threshold is None or math.isclose(test.threshold, threshold, rel_tol=1e-6))
        and all(any(is_same_tree(tree, branch, child) for child in ours) for branch in children)
    )


def is_same_model(predictor, recorded):
    if isinstance(predictor, RuleSet):
        rules = [
            [rule.prediction, rule.cover, rule.correct, len(rule.requirements)] for rule in predictor.rules
        ]
        return (sorted(rules), predictor.default) == (recorded["rules"], recorded["default"])
    trees = predictor.trees if isinstance(predictor, BoostedTrees) else [predictor]
    return len(trees) == len(recorded["trees"]) and all(map(is_same_tree, trees, recorded["trees"]))


def predictions(predictor, table):
    return "".join(chr(ord("a") + int(label)) for label in predictor.predict(table.values))
