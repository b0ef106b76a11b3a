"""Worked figures from the books, recomputed at full precision, against what a node's working shows."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from treetutor.data.encoded import encode
from treetutor.explain.working import Working
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor_app.state.catalogue import load_builtin

FIGURES = json.loads(Path(__file__).with_name("textbook_figures.json").read_text(encoding="utf-8"))


def columns_of(figure):
    if isinstance(figure["table"], str):
        table = load_builtin(figure["table"])
        asked = [name for name in [figure.get("attribute")] if name and name not in table.X]
        return table.frame[[*table.X, *asked]], table.y
    # Bare counts: an attribute's branches, each with its rows of two classes.
    columns = {
        name: [
            str(branch)
            for label in (0, 1)
            for branch, counts in enumerate(branches)
            for _ in range(counts[label])
        ]
        for name, branches in figure["table"].items()
    }
    totals = np.sum(next(iter(figure["table"].values())), axis=0)
    return pd.DataFrame(columns), pd.Series(["yes"] * totals[0] + ["no"] * totals[1])


def working_for(figure, criterion):
    X, y = columns_of(figure)
    keep = np.ones(len(X), bool)
    for name, value in figure.get("where", {}).items():
        keep &= X[name] == value
    table, settings = encode(X, y, keep), Settings("id3", criterion)
    return Working(Replay(table, settings, grow(table, settings)), 0)


def split_of(working, figure):
    index = working.schema.index_of(figure.get("attribute", "x"))
    if "threshold" in figure:
        return working.split_at(index, figure["threshold"])
    return working.split_off(index, figure["left"]) if "left" in figure else working.split(index)


def nested(tree, node=0):
    if tree.is_leaf(node):
        return tree.prediction(node)
    branches = zip(tree.conditions(node), tree.children(node), strict=True)
    return {
        tree.attribute(node).name: {condition.answer: nested(tree, child) for condition, child in branches}
    }


def answer(figure):
    quantity = figure["quantity"]
    criteria = {"gini": "gini", "weighted_gini": "gini", "split_sse": "variance"}
    criteria |= dict.fromkeys(("gain_ratio", "split_information"), "gain_ratio")
    working = working_for(figure, figure.get("criterion") or criteria.get(quantity, "entropy"))
    index = working.schema.index_of(figure["attribute"]) if "attribute" in figure else 0
    candidate = working.by_attribute[index]
    match quantity:
        case "class_counts":
            return list(working.totals.counts)
        case "branch_counts":
            split = working.split(index)
            return {c.answer: list(b.counts) for c, b in zip(split.conditions, split.branches, strict=True)}
        case "entropy" | "gini":
            return working.totals.impurity
        case "information_gain" | "information_gain_missing":
            assert candidate.threshold == figure.get("threshold") or "threshold" not in figure
            return candidate.gain
        case "split_information":
            return candidate.split_information
        case "gain_ratio":
            return candidate.score
        case "weighted_entropy" | "weighted_gini":
            return split_of(working, figure).weighted_impurity
        case "split_sse":
            return split_of(working, figure).weighted_impurity * working.totals.weight
        case "candidate_count":
            return candidate.n_tried
        case "best_threshold":
            return candidate.threshold
        case "boundary_thresholds":
            return sorted(working.tree.arrays.tests["threshold"])
        case "preferred_split":
            return "tie" if working.tied else working.winner.attribute.name
        case "fractional_weights":
            tree = working.tree
            return {tree.condition_into(c).answer: tree.weight(c) / tree.weight(0) for c in tree.children(0)}
        case "id3_tree":
            return nested(working.tree)
    raise KeyError(quantity)


@pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: figure["quantity"])
def test_the_working_gives_the_books_figure(figure):
    is_exact = figure["quantity"] in ("branch_counts", "id3_tree", "preferred_split")
    assert answer(figure) == (figure["value"] if is_exact else pytest.approx(figure["value"], abs=1e-6))
