"""Newton boosting on the Gradient boosting page, Predict and Compare."""

import json

import pytest

from app_running import components_on, run_page, step_shown, words_on


def newton(page="gradient-boosting", **params):
    return run_page(page, **{"data": "rent", "boost_method": "newton"} | params)


@pytest.mark.parametrize(
    ("params", "shown"),
    [
        # The last flat is alone in its leaf, with G = −582 and H = 1.
        ({}, "<mn>291</mn>"),
        ({"boost_reg_lambda": 0.5}, "<mn>388</mn>"),
        ({"boost_gamma": 300_000, "boost_step": 5}, "<b>1 split</b> is pruned"),
        ({"boost_tree": 1, "boost_tree_step": 2}, "237,106.8"),
    ],
)
def test_lambda_shrinks_a_leaf_and_gamma_prunes_a_split(params, shown):
    player = components_on(newton(**{"boost_step": 6} | params))[0]
    assert shown in " ".join(step_shown(json.loads(player.proto.json)))


@pytest.mark.parametrize("tab", ["rows", "learning", "trees", "importance", "accuracy", "export"])
def test_the_tabs_open_and_only_newton_s_settings_are_offered(tab):
    app = newton(data="watermelon-missing", boost_n_estimators=2, boost_tab=tab)
    labels = {widget.label for widget in app.sidebar.number_input}
    assert "Minimum child weight" in labels
    assert "Minimum rows in a leaf" not in labels


def test_two_bins_leave_one_threshold():
    words = " ".join(words_on(newton(boost_tab="growth", boost_bins=2)))
    assert "has 4 thresholds to choose from" in words
    assert "leave 1 threshold," in words


def test_predict_and_compare_use_it():
    assert "Newton boosting: 3 trees" in " ".join(words_on(newton("predict", model="gradient-boosting")))
    app = run_page("compare", data="rent", compare_a="gradient", compare_b="newton", compare_b_boost_gamma=7)
    assert {widget.label: widget.value for widget in app.sidebar.number_input}["Minimum gain γ"] == 7
