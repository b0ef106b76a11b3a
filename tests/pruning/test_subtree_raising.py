"""Trials of subtree raising, and pruning a tree that is one long chain."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from treetutor import C45Classifier, C50Classifier, CARTClassifier
from treetutor.c50.pruning import local_pruning
from treetutor.jit.compiling import Kernel
from treetutor.pruning.pessimistic import ancestors, pruner, raising, recounting, summaries
from treetutor.pruning.pessimistic.confidence_limits import estimated_errors, pessimism_of
from treetutor.splitting.rows import NodeRows
from treetutor.tree.editing import children_of, take_split, tree_from_draft

C45, C50 = C45Classifier(), C50Classifier()
CART = CARTClassifier(pruning="pessimistic", subtree_raising=True)


def chain(n_levels, direction=1):
    """Runs of 30 rows of alternating class, and one row of missing values. Each split takes off one run."""
    runs = np.arange(30 * n_levels) // 30
    # Two columns in turn, since C5.0 raises no branch that tests its parent's attribute again.
    X = np.column_stack([(runs + 1) // 2, runs // 2]) * float(direction)
    X[len(X) // 2] = np.nan
    return X, runs % 2


def many_missing(n_levels):
    """A chain with a row in every run that lacks one value or the other."""
    X, y = chain(n_levels)
    X[3::60, 0] = X[33::60, 1] = np.nan
    return X, y


def many_blank(n_levels):
    X, y = chain(n_levels)
    X[3::30] = np.nan
    return X, y


def with_categories(n_levels):
    """A chain whose last run is split by a category."""
    X, y = chain(n_levels)
    is_other = (np.arange(len(y)) >= len(y) - 30) & (np.arange(len(y)) % 2 == 0)
    return pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "c": np.where(is_other, "p", "q")}), y + 2 * is_other


@pytest.mark.parametrize("table", [chain, many_missing, many_blank, with_categories])
@pytest.mark.parametrize("model", [C45, CART, C50], ids=str)
def test_pruning_a_chain_twice_as_deep_moves_about_four_times_the_rows(model, table, monkeypatch):
    moved, sized_for = [], Kernel.sized_for
    partition, child_for = recounting.partition, raising.child_for

    def counting(training, draft, node, node_rows, *flags):
        moved[-1] += len(node_rows.rows)
        return partition(training, draft, node, node_rows, *flags)

    def counting_one(*arguments):
        moved[-1] += 1
        return child_for(*arguments)

    def interpreting_pruners(kernel, *size):
        def run(*arguments):
            with monkeypatch.context() as patch:
                patch.setattr(recounting, "partition", counting)
                patch.setattr(raising, "child_for", counting_one)
                return kernel.interpreted(*arguments)

        return run if kernel in (pruner._prune, local_pruning._prune) else sized_for(kernel, *size)

    monkeypatch.setattr(Kernel, "sized_for", interpreting_pruners)
    for n_levels in (16, 32):
        moved.append(0)
        assert clone(model).fit(*table(n_levels)).tree_.depth >= n_levels - 2
    assert 0 < moved[1] < 4.2 * moved[0]


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("model", [C45, C45Classifier(subtree_raising=False), C50], ids=str)
def test_a_chain_four_times_as_deep_takes_about_four_times_the_memory(model, direction):
    def peak(n_levels):
        table = chain(n_levels, direction)
        tracemalloc.start()
        depth, most = clone(model).fit(*table).tree_.depth, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert depth >= n_levels - 2
        return most

    # Both outgrow the grower's first buffer, whose repacking is a step in memory. Loading code is left out.
    clone(model).fit(*chain(160, direction))
    assert peak(640) < 6 * peak(160)


@pytest.mark.parametrize("seed", range(8))
def test_an_ancestors_rows_come_back_as_they_were(seed):
    random = np.random.default_rng(seed)
    path = [NodeRows(random.permutation(30).astype(np.int32), np.ones(30), np.empty((0, 30)), np.zeros(1))]
    for _ in range(6):
        rows, fractions, *rest = path[-1]
        outcome = random.choice(3, len(rows), p=random.dirichlet([1, 4, 1]))
        divided, whole = outcome == 0, outcome == 1
        child = np.append(rows[divided], rows[whole]), np.append(fractions[divided] / 3, fractions[whole])
        path.append(NodeRows(*child, *rest))
    held = [ancestors.HeldRows(ancestors.new_rows(0, path[0]), np.empty(0), 0)]
    for node_rows in path:
        ancestors.hold_rows(held, node_rows)
    for node_rows in reversed(path):
        np.testing.assert_equal(ancestors.release_rows(held)[:2], node_rows[:2])


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize("model", [C45, CART], ids=str)
def test_a_trial_gives_the_estimate_of_really_raising_the_branch(model, seed, monkeypatch):
    monkeypatch.setattr(summaries, "MOST_INCOMPLETE_GROUPS", 2 if seed % 5 == 0 else 64)
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(120, 3)).round(1)).rename(columns=str)
    y = np.digitize(X.sum(axis=1) + random.normal(size=120), [-1, 1])
    if seed % 4 >= 2:
        X["0"] = (2 * X["0"]).round().astype(str)
    X = X.mask(random.random(X.shape) < (0.1, 0, 0.3)[seed % 3])
    learned = clone(model).fit(X, y, random.uniform(0.5, 2, 120) if seed % 2 else None).model_.training
    steps, pessimism = learned.steps, pessimism_of(learned.pruning)
    tried = np.flatnonzero(np.isfinite(steps.decisions["as_raised"]) & (steps.decisions["as_raised"] > 0))
    assert len(tried) > 0
    for number in tried:
        decision, draft = steps.decisions[number], steps.draft_before(number)
        children = draft.nodes[children_of(draft.nodes[decision.place])]
        heaviest = next(node for node in children if node.origin == decision.heaviest)
        take_split(draft, decision.place, heaviest)
        tree = tree_from_draft(recounting.recounted(draft, learned.table, learned.settings), steps.start)
        top = tree.nodes["origin"].tolist().index(decision.heaviest)
        tallies = [tree.arrays.tallies[node] for node in tree.walk(top) if tree.is_leaf(node)]
        estimates = [estimated_errors(one.sum(), one.sum() - one.max(), pessimism) for one in tallies]
        assert decision.as_raised == pytest.approx(sum(estimates))
