import pytest

from app_running import run_page, words_on


def said_by(**params):
    linked = {name if name == "data" else f"limits_{name}": value for name, value in params.items()}
    return " ".join(words_on(run_page("limits", **linked)))


@pytest.mark.parametrize(
    ("params", "conclusion"),
    [
        ({}, "6 leaves stand for 8 rows"),
        ({"function": "parity", "inputs": 99}, "A leaf for each of the 128 rows"),
        ({"function": "m_of_n", "inputs": 4, "m": 7}, "5 leaves stand for 16 rows"),
        ({"truth": "0000"}, "All 4 rows have the same output"),
        ({"truth": "011", "tab": "nowhere"}, "6 leaves stand for 8 rows"),
        ({"tab": "boolean", "boolean": "stopping"}, "never starts"),
        ({"tab": "greedy"}, "it gets 2 of 8 training rows wrong, and the best tree 0"),
        ({"tab": "greedy", "greedy": "count", "attributes": 3, "count_depth": 2}, "allow 302 trees"),
        ({"tab": "greedy", "greedy": "count", "attributes": 999, "count_depth": 99}, "within depth 8"),
        ({"tab": "greedy", "greedy": "short"}, "and a more accurate one"),
        ({"tab": "instability"}, "two forests on only"),
        ({"tab": "instability", "instability_table": "other", "data": "temperature"}, "6 original rows"),
        ({"tab": "imbalance"}, "yet finds none of the rare ones"),
        ({"tab": "diagonal"}, "only by stairs"),
        ({"tab": "diagonal", "angle": 1000}, "runs along an axis"),
        ({"tab": "formula", "class": "Perhaps"}, "it says Yes on 3 paths"),
        ({"tab": "formula", "class": "No"}, "it says No on 2 paths"),
        ({"tab": "relations"}, "the tree finds none of the 8 true pairs; FOIL finds all 8"),
        ({"tab": "relations", "relation": "ancestor", "step": "last"}, "FOIL finds all 22"),
    ],
)
def test_a_link_opens_its_experiment(params, conclusion):
    assert conclusion in said_by(**params)


@pytest.mark.parametrize("tab", ["greedy", "instability", "formula"])
def test_a_table_of_numbers_is_refused_with_the_reason(tab):
    assert "needs classes, but rent holds numbers" in said_by(
        tab=tab, data="rent", **{f"{tab}_table": "other"}
    )


def test_a_table_too_large_to_shake_is_sampled(monkeypatch):
    monkeypatch.setattr("treetutor_app.views.limits.instability.MOST_CELLS", 100)
    said = said_by(tab="instability", instability_table="other", data="iris")
    assert "a random sample of 25 of the table's 150 rows" in said
    assert "25 original rows" in said
