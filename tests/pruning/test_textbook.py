"""The books' pruning figures."""

import itertools

import numpy as np
import pytest
from scipy import stats

from pruning.tables import builtin
from treetutor.growing.settings import Settings
from treetutor.pruning.conventions import CONVENTIONS
from treetutor.pruning.cost_complexity.weakest_links import link_strength
from treetutor.pruning.curves import step_curve
from treetutor.pruning.learning import learn
from treetutor.pruning.pessimistic.confidence_limits import (
    binomial_limit,
    c50_limit,
    estimated_errors,
    pessimism_of,
    upper_limit,
)
from treetutor.pruning.roles import Role, roles_from_labels
from treetutor.pruning.scores import scores
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Outcome
from treetutor.pruning.working import working
from treetutor_app.state.catalogue import load_builtin


def pessimism(convention):
    return pessimism_of(CONVENTIONS[convention].apply(Settings(), Pruning())[1])


@pytest.mark.parametrize(
    ("convention", "n", "errors", "limit"),
    [
        ("witten_frank", 6, 2, 0.4740),
        ("witten_frank", 2, 1, 0.7192),
        ("witten_frank", 14, 5, 0.4489),
        ("quinlan", 6, 0, 0.2063),
        ("quinlan", 9, 0, 0.1428),
        ("quinlan", 1, 0, 0.75),
        ("quinlan", 16, 1, 0.1596),
        ("quinlan", 6, 2, 0.5532),
        ("weka", 6, 2, 0.5536),
        ("weka", 2, 1, 0.8957),
        ("weka", 14, 5, 0.4829),
        ("weka", 16, 1, 0.1547),
    ],
)
def test_upper_limits(convention, n, errors, limit):
    assert upper_limit(n, errors, pessimism(convention)) == pytest.approx(limit, abs=5e-5)


def test_estimates_of_whole_subtrees():
    by_normal = sum(estimated_errors(n, e, pessimism("witten_frank")) for n, e in [(6, 2), (2, 1), (6, 2)])
    assert by_normal / 14 == pytest.approx(0.50902533)
    assert sum(estimated_errors(n, 0, pessimism("quinlan")) for n in (6, 9, 1)) == pytest.approx(3.272601)


def test_binomial_limit_is_the_beta_quantile_for_fractional_and_huge_counts():
    sizes, rates, confidences = (0.01, 0.7, 2.5, 31, 4e3, 1e6), (1e-6, 0.1, 0.5, 0.9), (1e-4, 0.25, 0.5)
    for n, rate, confidence in itertools.product(sizes, rates, confidences):
        expected = stats.beta.isf(confidence, rate * n + 1, n - rate * n)
        assert binomial_limit(n, rate * n, confidence) == pytest.approx(expected, rel=1e-7)


def test_link_strength():
    assert link_strength(0.25, 0.06, 3) == pytest.approx(0.095)
    assert link_strength(0.21, 0.05, 2) == pytest.approx(0.16)


def watermelon(**pruning):
    roles = roles_from_labels(load_builtin("watermelon-holdout").frame["split"])
    chosen = CONVENTIONS["zhou"].apply(Settings("id3", tie_order=("脐部",)), Pruning(**pruning))
    return learn(builtin("watermelon-holdout"), *chosen, roles)


def walk(learned):
    """Each step's attribute and outcome, and the validation rows right with the subtree and the leaf."""
    found = []
    for step in learned.steps:
        numbers = working(learned, step.number)
        right = [round(7 * (1 - error)) for error in (numbers.overall_as_subtree, numbers.overall_as_leaf)]
        found.append((learned.grown.attribute(step.node).name, step.outcome, *right))
    return found


def test_zhou_unpruned():
    assert scores(watermelon())[Role.VALIDATION].score == pytest.approx(3 / 7)


def test_zhou_pre_pruning():
    learned = watermelon(early_stopping=True)
    assert walk(learned) == [
        ("脐部", Outcome.KEPT, 5, 3),
        ("色泽", Outcome.CUT, 4, 5),
        ("根蒂", Outcome.CUT, 5, 5),
    ]
    assert scores(learned)[Role.VALIDATION].score == pytest.approx(5 / 7)


def test_zhou_post_pruning():
    learned = watermelon(method="reduced_error")
    assert walk(learned) == [
        ("纹理", Outcome.CUT, 3, 4),
        ("色泽", Outcome.KEPT, 4, 4),
        ("色泽", Outcome.CUT, 4, 5),
        ("根蒂", Outcome.KEPT, 5, 5),
        ("脐部", Outcome.KEPT, 5, 3),
    ]
    np.testing.assert_allclose(
        1 - step_curve(learned).errors[Role.VALIDATION], np.array([3, 4, 4, 5, 5, 5]) / 7
    )


def test_one_convention_leaves_nothing_behind_in_the_next():
    own = Settings("cart", max_features=2), Pruning("depth")
    for first, second in itertools.product(CONVENTIONS.values(), repeat=2):
        assert second.apply(*first.apply(*own)) == second.apply(*own)
    assert CONVENTIONS["default"].apply(*own) == own


def test_c50_counts_two_thirds_of_the_rest_wrong_in_a_leaf_that_is_nearly_all_wrong():
    """C5.0's ExtraErrs: once E + ½ reaches N, the extra errors are 0.67 × (N − E)."""
    assert c50_limit(1.0, 0.6, 0.25, 0.6925) == pytest.approx(0.6 + 0.67 * 0.4)
