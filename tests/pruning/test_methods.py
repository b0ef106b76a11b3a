"""Each method against a naive version of it, or against scikit-learn."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from pruning import naive
from pruning.tables import chain_table, noisy_table, table_with_rows_from
from treetutor.data.encoded import EncodedTable
from treetutor.data.presorting import Presorted
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.pruning.curves import size_curve
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role, split_rows
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Stage

KINDS = list(itertools.product(["id3", "c45", "cart"], [0, 3], [0.0, 0.15]))
every_kind = pytest.mark.parametrize(("algorithm", "classes", "missing"), KINDS)


def collapsed(learned):
    return learned.steps.tree_before(learned.steps.count_before(Stage.EARLY_STOPPING))


@every_kind
@pytest.mark.parametrize("equal_error", ["prune", "keep"])
def test_reduced_error(algorithm, classes, missing, equal_error):
    table = noisy_table(1, classes=classes, missing=missing)
    learned = learn(
        table, Settings(algorithm, max_depth=6), Pruning("reduced_error", equal_error=equal_error)
    )
    validation = learned.roles == Role.VALIDATION
    expected = naive.reduced_error(collapsed(learned), table, validation, equal_error == "prune")
    assert naive.split_origins(learned.tree) == naive.split_origins(expected)
    assert learned.tree.n_leaves < learned.grown.n_leaves


@every_kind
def test_early_stopping(algorithm, classes, missing):
    table = noisy_table(2, classes=classes, missing=missing)
    learned = learn(table, Settings(algorithm, max_depth=6), Pruning("none", early_stopping=True))
    expected = naive.early_stopping(collapsed(learned), table, learned.roles == Role.VALIDATION)
    assert naive.split_origins(learned.tree) == naive.split_origins(expected)


@every_kind
def test_each_tree_of_the_path_has_the_least_cost_for_its_alpha(algorithm, classes, missing):
    table, settings = (
        noisy_table(3, rows=60, classes=classes, missing=missing),
        Settings(algorithm, max_depth=4),
    )
    first = learn(table, settings, Pruning(ccp_alpha=1e-3, risk="errors"))
    for index, leaves in enumerate(first.path.leaves):
        alpha = first.path.alpha_for(index)
        learned = learn(table, settings, Pruning(ccp_alpha=alpha, risk="errors"), grown=first)
        expected = naive.least_cost_subtree(collapsed(first), alpha)
        assert naive.split_origins(learned.tree) == naive.split_origins(expected)
        assert (learned.path.chosen, learned.tree.n_leaves) == (index, leaves)


@pytest.mark.parametrize(("classes", "criterion"), [(0, "variance"), (3, "gini"), (2, "entropy")])
def test_impurity_path_and_ccp_alpha_equal_scikit_learns(classes, criterion):
    table = noisy_table(4, rows=300, classes=classes, numeric=4, levels=(), decimals=4)
    # Uneven weights leave no two splits tied, which scikit-learn would settle at random.
    table = table.with_weights(np.random.default_rng(0).uniform(0.5, 2, table.n_rows))
    model = DecisionTreeClassifier(criterion=criterion) if classes else DecisionTreeRegressor()
    data = (table.values.T, table.targets, table.weights)
    theirs = model.set_params(min_samples_leaf=5, random_state=0).cost_complexity_pruning_path(*data)
    settings = Settings("cart", criterion, min_samples_leaf=5)

    ours = learn(table, settings, Pruning("cost_complexity", ccp_alpha=0.0))
    assert ours.tree is ours.grown
    # scikit-learn repeats an α at which several nodes go.
    is_last = np.append(np.diff(theirs.ccp_alphas) > 1e-14, True)
    np.testing.assert_allclose(ours.path.alphas[::-1], theirs.ccp_alphas[is_last], atol=1e-12)
    np.testing.assert_allclose(ours.path.risks[::-1], theirs.impurities[is_last], atol=1e-12)
    for alpha in (0.003, 0.02):
        tree = learn(table, settings, Pruning(ccp_alpha=alpha)).tree
        model.set_params(ccp_alpha=alpha).fit(*data)
        np.testing.assert_allclose(tree.predict(table.values), model.predict(table.values.T))


def naive_cross_validation(table, settings, fold_numbers, prunings):
    losses = np.zeros((len(prunings), table.n_rows))
    for fold in np.unique(fold_numbers):
        held_out = fold_numbers == fold
        tree = learn(table.keeping(~held_out), settings, Pruning("none")).tree
        for row, prune in zip(losses, prunings, strict=True):
            row[held_out] = naive.losses(prune(tree), table, held_out)
    return losses.mean(axis=1), losses.std(axis=1) / np.sqrt(table.n_rows)


@every_kind
def test_cross_validated_alpha(algorithm, classes, missing):
    table, settings = (
        noisy_table(5, rows=80, classes=classes, missing=missing),
        Settings(algorithm, max_depth=3),
    )
    fold_numbers = np.arange(table.n_rows) % 4
    learned = learn(table, settings, Pruning("cost_complexity"), fold_numbers=fold_numbers)
    alphas = np.minimum(learned.path.typical_alphas, 1e6)
    prunings = [lambda tree, alpha=alpha: naive.least_cost_subtree(tree, alpha) for alpha in alphas]
    errors, spreads = naive_cross_validation(table, settings, fold_numbers, prunings)
    np.testing.assert_allclose(learned.path.cross_validated.errors, errors)
    np.testing.assert_allclose(learned.path.cross_validated.standard_errors, spreads)

    best = errors.round(10).argmin()
    assert learned.tree.n_leaves == learned.path.leaves[errors <= errors[best] + spreads[best]].min()
    lowest = learn(table, settings, Pruning("cost_complexity", choice="minimum"), fold_numbers=fold_numbers)
    assert lowest.tree.n_leaves == learned.path.leaves[best]


@every_kind
def test_cross_validated_depth(algorithm, classes, missing):
    table, settings = noisy_table(6, classes=classes, missing=missing), Settings(algorithm, max_depth=6)
    fold_numbers = np.arange(table.n_rows) % 3
    learned = learn(table, settings, Pruning("depth"), fold_numbers=fold_numbers)
    prunings = [
        lambda tree, depth=depth: naive.with_leaves_at(tree, np.flatnonzero(tree.nodes["depth"] == depth))
        for depth in range(collapsed(learned).depth + 1)
    ]
    errors, _ = naive_cross_validation(table, settings, fold_numbers, prunings)
    np.testing.assert_allclose(learned.depth_scores.cross_validated.errors, errors)
    assert learned.tree.depth == errors.round(10).argmin()
    assert learned.tree.n_leaves == learned.depth_scores.leaves[learned.tree.depth]


@pytest.mark.parametrize("missing", [0.0, 0.1])
def test_only_a_table_with_gaps_gets_surrogates(missing):
    tree = grow(noisy_table(7, missing=missing), Settings("cart"))
    assert (tree.nodes["n_tests"].max() > 1) == (missing > 0)


def test_balanced_class_weights_give_scikit_learns_tree():
    table = noisy_table(8, rows=400, classes=5, levels=(), decimals=4)
    table = replace(table, targets=np.minimum(table.targets, 2))
    model = DecisionTreeClassifier(class_weight="balanced", max_depth=3).fit(table.values.T, table.targets)
    tree = learn(table, Settings("cart", max_depth=3, class_weight="balanced")).tree
    np.testing.assert_allclose(tree.predict_outputs(table.values)[:, :3], model.predict_proba(table.values.T))


@pytest.mark.parametrize(
    "pruning",
    [
        Pruning("pessimistic"),
        Pruning("reduced_error", early_stopping=True),
        Pruning("cost_complexity", folds=2),
        Pruning("depth", folds=2),
        Pruning(cp=0.0),
    ],
)
@pytest.mark.slow
def test_a_chain_deeper_than_the_recursion_limit(pruning):
    table = chain_table(1500)
    roles = np.append(np.zeros(1490, int), np.ones(10, int))
    learned = learn(table, Settings("cart"), pruning, roles)
    assert learned.grown.depth == 1489
    assert size_curve(learned).leaves[[0, -1]].tolist() == [1490, 1]


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("method", ["reduced_error", "pessimistic", "cost_complexity", "depth"])
def test_test_rows_influence_nothing(algorithm, method):
    table = noisy_table(9)
    roles = split_rows(table, validation=0, test=0.3)
    is_test = roles == Role.TEST
    other = noisy_table(10, missing=0.2)
    changed = table_with_rows_from(table, other, is_test)
    settings, pruning = Settings(algorithm, class_weight="balanced"), Pruning(method, folds=3)
    first, second = (learn(each, settings, pruning, roles) for each in (table, changed))
    assert first.tree.to_dict() == second.tree.to_dict()
    assert first.steps.decisions.tolist() == second.steps.decisions.tolist()


@every_kind
@pytest.mark.parametrize("seed", range(3))
def test_rows_of_weight_zero_are_as_good_as_absent(algorithm, classes, missing, seed):
    table = noisy_table(seed, classes=classes, missing=missing, decimals=2)
    kept = np.random.default_rng(seed).random(table.n_rows) < 0.6
    values = table.values_of(kept)
    only_kept = EncodedTable(
        table.schema, values, table.targets[kept], table.weights[kept], Presorted(values, [0, 1, 2])
    )
    settings = Settings(algorithm, max_depth=6)
    assert learn(table.keeping(kept), settings).tree.to_dict() == learn(only_kept, settings).tree.to_dict()
