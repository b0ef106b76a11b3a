"""AdaBoost and gradient boosting against scikit-learn and against naive arithmetic."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble
from sklearn.metrics import log_loss, mean_absolute_error
from sklearn.tree import DecisionTreeClassifier

import treetutor
from ensembles.tables import encoded, mixed, numbers
from treetutor.data.encoded import encode
from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.medians import quantile
from treetutor.ensembles.reweighting import StopReason
from treetutor.ensembles.settings import AdaBoostSettings, GradientSettings


def stages(method, X):
    return np.array(list(method(X)))


@pytest.mark.parametrize(("n_classes", "depth", "rate"), [(2, 1, 1.0), (2, 2, 0.5), (4, 1, 1.0), (3, 2, 0.7)])
def test_adaboost_equals_scikit_learns_round_by_round(n_classes, depth, rate):
    X, y, weights = numbers(n_classes)
    shared = {"n_estimators": 25, "learning_rate": rate}
    ours = treetutor.AdaBoostClassifier(max_depth=depth, **shared).fit(X, y, weights)
    theirs = ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), **shared).fit(X, y, weights)
    assert ours.ensemble_.errors == pytest.approx(theirs.estimator_errors_)
    assert ours.ensemble_.alphas == pytest.approx(theirs.estimator_weights_)
    assert np.array_equal(stages(ours.staged_predict, X), stages(theirs.staged_predict, X))
    assert (ours.ensemble_.staged_errors(ours.ensemble_.training) <= ours.ensemble_.error_bounds).all()


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("init", [None, "zero"])
def test_log_loss_equals_scikit_learns_round_by_round(n_classes, init):
    X, y, weights = numbers(n_classes)
    ours, theirs = (
        module.GradientBoostingClassifier(n_estimators=15, init=init).fit(X, y, weights)
        for module in (treetutor, ensemble)
    )
    expected = stages(theirs.staged_predict_proba, X)
    assert stages(ours.staged_predict_proba, X) == pytest.approx(expected)
    losses = [log_loss(y, stage, sample_weight=weights) for stage in expected]
    assert ours.ensemble_.staged_losses(ours.ensemble_.training)[1:] == pytest.approx(losses)


@pytest.mark.parametrize("loss", ["squared_error", "absolute_error", "huber"])
def test_regression_equals_scikit_learns_round_by_round(loss):
    X, y, weights = numbers(0)
    ours, theirs = (
        module.GradientBoostingRegressor(loss=loss, n_estimators=15, init="zero", min_samples_leaf=5).fit(
            X, y, weights
        )
        for module in (treetutor, ensemble)
    )
    assert stages(ours.staged_predict, X) == pytest.approx(stages(theirs.staged_predict, X))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


def test_huber_without_weights_equals_scikit_learns():
    X, y, _ = numbers(0)
    ours, theirs = (
        module.GradientBoostingRegressor(loss="huber", n_estimators=15, max_depth=2).fit(X, y)
        for module in (treetutor, ensemble)
    )
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    step, delta = ours.ensemble_.step(0), ours.ensemble_.delta
    by_row = [miss**2 / 2 if miss <= delta else delta * miss - delta**2 / 2 for miss in abs(y - step.after)]
    assert ours.ensemble_.staged_losses(ours.ensemble_.training)[1] == pytest.approx(np.mean(by_row))


@pytest.mark.parametrize("n_rows", [1, 2, 7, 10])
def test_medians_are_numpys(n_rows):
    amounts, weights = np.random.default_rng(n_rows).normal(size=n_rows), np.full(n_rows, 0.1)
    assert quantile(amounts, weights, 0.5, "middle") == pytest.approx(np.median(amounts))
    assert quantile(amounts, weights, 0.9) == np.quantile(amounts, 0.9, method="inverted_cdf")


@pytest.mark.parametrize(
    ("loss", "scale"),
    [("linear", lambda x: x), ("square", np.square), ("exponential", lambda x: 1 - np.exp(-x))],
)
def test_adaboost_r2_follows_drucker(loss, scale):
    table = mixed(0)
    boosted = fit_adaboost(table, AdaBoostSettings(n_estimators=8, loss=loss))
    answers = np.array([tree.predict(table.values) for tree in boosted.trees])
    weights = np.full(table.n_rows, 1 / table.n_rows)
    for answer, worked in zip(answers, boosted.rounds(), strict=True):
        losses = scale(abs(table.targets - answer) / abs(table.targets - answer).max())
        beta = weights @ losses / (1 - weights @ losses)
        assert worked.weights == pytest.approx(weights)
        assert (worked.beta, worked.alpha) == pytest.approx((beta, max(np.log(1 / beta), 0)))
        weights = weights * beta ** (1 - losses) / (weights @ beta ** (1 - losses))
    for upto, outputs in enumerate(boosted.staged_outputs(table.values), 1):
        medians = np.quantile(answers[:upto], 0.5, 0, method="inverted_cdf", weights=boosted.alphas[:upto])
        assert outputs[:, 0] == pytest.approx(medians)


def small(columns, y):
    return encode(pd.DataFrame(columns), pd.Series(y))


@pytest.mark.parametrize(
    ("columns", "y", "ending", "expected"),
    [
        ({"x": [1, 2, 3, 4]}, list("aabb"), StopReason.PERFECT, [0, 0, 1, 1]),
        ({"x": [1, 2, 3]}, list("aaa"), StopReason.PERFECT, [0, 0, 0]),
        ({"x": [1, 2, 3]}, [0.1, 0.1, 0.1], StopReason.PERFECT, [0.1, 0.1, 0.1]),
        (
            {"x": [0, 0, 1, 1], "z": [0, 1, 0, 1]},
            list("abba"),
            StopReason.NO_BETTER_THAN_CHANCE,
            [0, 0, 0, 0],
        ),
        ({"x": [0, 0, 0]}, list("abc"), StopReason.NO_BETTER_THAN_CHANCE, [0, 0, 0]),
    ],
)
def test_a_run_that_ends_in_round_one_leaves_a_usable_model(columns, y, ending, expected):
    table = small(columns, y)
    boosted = fit_adaboost(table, AdaBoostSettings())
    assert (boosted.n_rounds, boosted.ending, boosted.round(0).ending) == (1, ending, ending)
    assert boosted.predict(table.values) == pytest.approx(expected)


def test_a_later_perfect_tree_outvotes_the_rest():
    table = small({"x": [1, 2, 3, 4, 5, 6, 7, 8]}, list("aababbbb"))
    runs = (fit_adaboost(table, AdaBoostSettings(max_depth=2, criterion=name)) for name in ("gini", "error"))
    boosted = next(run for run in runs if run.n_rounds > 1 and run.ending == StopReason.PERFECT)
    assert boosted.alphas[-1] > sum(boosted.alphas[:-1])
    assert (boosted.staged_errors(table)[-1], boosted.error_bounds[-1]) == (0, 0)


def test_a_class_without_training_rows_changes_nothing():
    X, y, _ = numbers(4)
    table, without = encoded(X, y).keeping(y != 1), encoded(X[y != 1], y[y != 1])
    for fit, settings in [(fit_adaboost, AdaBoostSettings()), (fit_gradient_boosting, GradientSettings())]:
        outputs = fit(table, settings).predict_outputs(table.values)
        assert outputs[:, [0, 2, 3]] == pytest.approx(fit(without, settings).predict_outputs(table.values))


def test_a_row_that_stays_at_an_even_split_gets_that_nodes_value():
    table = small({"x": [1, 2, 3, 4, np.nan]}, [0.0, 0.0, 10.0, 10.0, 15.0])
    settings = GradientSettings(n_estimators=1, max_depth=1, learning_rate=1, start="zero")
    assert fit_gradient_boosting(table, settings).predict(table.values).tolist() == [0, 0, 10, 10, 7]


def test_a_leafs_value_comes_from_the_rounds_sample_alone():
    table = mixed(3)
    boosted = fit_gradient_boosting(table, GradientSettings(n_estimators=3, subsample=0.5))
    step, wanted = boosted.step(7), table.targets == boosted.classes[1]
    chances = boosted.predict_outputs(table.values, upto=2)[:, boosted.classes[1]]
    rows = step.in_sample & (step.nodes == step.nodes[0])
    newton = (wanted - chances)[rows].sum() / (chances * (1 - chances))[rows].sum()
    assert step.in_sample.sum() == 60
    assert step.updates[0] == pytest.approx(0.1 * 2 / 3 * newton)
    assert np.array_equal(step.after, boosted.totals(table.values)[:, 1])


def test_early_stopping_waits_for_its_patience_after_the_best_round():
    settings = GradientSettings(learning_rate=0.5, n_iter_no_change=4, validation_fraction=0.25, tol=0)
    boosted = fit_gradient_boosting(mixed(2), settings)
    assert boosted.stopped_early
    assert boosted.n_rounds == boosted.best_round(boosted.validation) + 4
    assert (boosted.training.weights.sum(), boosted.validation.weights.sum()) == (90, 30)


def test_residuals_that_run_away_are_reported():
    with pytest.raises(ValueError, match="Lower the learning rate"):
        fit_gradient_boosting(mixed(0), GradientSettings(learning_rate=10, n_estimators=500))


def test_the_absolute_loss_is_the_mean_absolute_error():
    X, y, weights = numbers(0)
    model = treetutor.GradientBoostingRegressor(loss="absolute_error", n_estimators=4).fit(X, y, weights)
    expected = [mean_absolute_error(y, stage, sample_weight=weights) for stage in model.staged_predict(X)]
    assert model.ensemble_.staged_losses(encoded(X, y, weights))[1:] == pytest.approx(expected)


def test_an_improvement_under_the_tolerance_does_not_put_off_stopping():
    settings = GradientSettings(n_estimators=50, n_iter_no_change=3, tol=1000.0)
    model = fit_gradient_boosting(mixed(0), settings)
    assert (np.diff(model.staged_losses(model.validation)) < 0).all()
    assert model.n_rounds == 1 + 3
