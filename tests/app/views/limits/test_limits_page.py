import pytest

from app_running import run_page, words_on


def said_by(**params):
    linked = {name if name == "data" else f"limits_{name}": value for name, value in params.items()}
    return " ".join(words_on(run_page("limits", **linked)))


@pytest.mark.parametrize(
    ("params", "conclusion"),
    [
        ({}, "8 rows, but the tree has only 6 leaves"),
        ({"function": "parity", "inputs": 99}, "one leaf for each of the 128 rows"),
        ({"function": "m_of_n", "inputs": 4, "m": 7}, "16 rows, but the tree has only 5 leaves"),
        ({"truth": "0000"}, "All 4 rows have the same output"),
        ({"truth": "011", "tab": "nowhere"}, "8 rows, but the tree has only 6 leaves"),
        ({"tab": "boolean", "boolean": "stopping"}, "pre-pruning stops there"),
        ({"tab": "greedy"}, "2 of the 8 training rows, and the best tree misclassifies 0"),
        ({"tab": "greedy", "greedy": "count", "attributes": 3, "count_depth": 2}, "302 possible trees"),
        ({"tab": "greedy", "greedy": "count", "attributes": 999, "count_depth": 99}, "maximum depth of 8"),
        ({"tab": "greedy", "greedy": "short"}, "smaller and more accurate"),
        ({"tab": "instability"}, "two forests disagree on"),
        ({"tab": "instability", "instability_table": "other", "data": "temperature"}, "6 training rows"),
        ({"tab": "bias", "bias_depth": 99}, "These trees overfit"),
        ({"tab": "bias", "bias": "ensembles"}, "Bagging mainly lowers variance"),
        (
            {"tab": "bias", "bias": "extrapolation", "bias_noise": 0},
            "true value is 6 and linear regression predicts 6.000",
        ),
        ({"tab": "imbalance"}, "finds 0.0% of the rare rows"),
        ({"tab": "diagonal"}, "only in steps"),
        ({"tab": "diagonal", "angle": 1000}, "boundary is parallel to an axis"),
        ({"tab": "formula", "class": "Perhaps"}, "3 paths that predict Yes"),
        ({"tab": "formula", "class": "No"}, "2 paths that predict No"),
        ({"tab": "relations"}, "a tree misclassifies 8 pairs of people, and FOIL’s rules misclassify 0"),
        (
            {"tab": "relations", "relation": "ancestor", "step": "last"},
            "22 pairs of people, and FOIL’s rules misclassify 0",
        ),
    ],
)
def test_a_link_opens_its_experiment(params, conclusion):
    assert conclusion in said_by(**params)


@pytest.mark.parametrize("tab", ["greedy", "instability", "formula"])
def test_a_table_of_numbers_is_refused_with_the_reason(tab):
    assert "needs classes, but “rent” holds numbers" in said_by(
        tab=tab, data="rent", **{f"{tab}_table": "other"}
    )


def test_a_table_too_large_to_shake_is_sampled(monkeypatch):
    monkeypatch.setattr("treetutor_app.views.limits.instability.MOST_CELLS", 100)
    said = said_by(tab="instability", instability_table="other", data="iris")
    assert "a random sample of 25 of the 150 rows" in said
    assert "25 training rows" in said
