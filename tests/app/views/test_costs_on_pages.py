"""Prune and Compare judge by cost, on German credit: 700 good and 300 bad, and a bad loan costs 5."""

import re

import numpy as np
import pytest

from app_running import components_on, run_page, words_on
from pruning.tables import builtin
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.pruning.scores import cross_validate

COSTS = '[["bad", "good", 5]]'
C50 = Settings("c50", costs=(("bad", "good", 5),))
COMPARED = {
    "data": "german-credit",
    "compare_tab": "scores",
    "compare_folds": 3,
    "compare_a": "cart",
    "compare_a_max_depth": 2,
    "compare_b": "c50",
    "compare_b_costs": COSTS,
}


def cost(table, predictions):
    is_bad, wrong = table.targets == table.schema.classes.index("bad"), predictions != table.targets
    return f"{(5 * np.sum(wrong & is_bad) + np.sum(wrong & ~is_bad)) / 1000:.3f}"


def test_compare_judges_every_set_up_by_the_costs():
    table, app = builtin("german-credit"), run_page("compare", **COMPARED)
    cart, c50 = (
        cost(table, cross_validate(table, settings, folds=3).predictions)
        for settings in (Settings("cart", max_depth=2), C50)
    )
    (results,) = (one.proto.json for one in components_on(app))
    found = re.findall(r"<td>([\d.]+) (?:±|\\u00b1)", results)
    assert (found[0], found[1], found[3]) == (cart, c50, "0.700")
    said = " ".join(words_on(app))
    assert f"B: C5.0 is the best of your models in cross-validation (Average cost: {c50})." in said
    assert "5 for predicting good when the class is bad" in said


def test_compare_still_offers_accuracy():
    app = run_page("compare", compare_metric="accuracy", **COMPARED)
    assert any("(Accuracy: " in text for text in words_on(app))
    assert "Majority class" in components_on(app)[0].proto.json


def test_prune_gives_the_cost_at_every_step():
    table = builtin("german-credit")
    link = {"data": "german-credit", "algorithm": "c50", "costs": COSTS, "split": "all", "prune_step": 10**6}
    player = components_on(run_page("prune", **link))[0].proto.json
    expected = cost(table, learn(table, C50).tree.predict(table.values))
    assert f"<b>{expected}</b> average cost on 1000 training rows" in player
    assert "accuracy" not in player


@pytest.mark.parametrize(
    ("tab", "method"), [("error", "depth"), ("alpha", "cost_complexity"), ("depths", "depth")]
)
def test_prunes_charts_show_cost(tab, method):
    app = run_page(
        "prune", data="german-credit", algorithm="c50", costs=COSTS, pruning=method, folds=2, prune_tab=tab
    )
    assert (tab == "depths") == any(
        text.endswith("2-fold cross-validation on the training rows.") for text in words_on(app)
    )
    (chart,) = app.get("plotly_chart")
    assert "verage cost" in chart.proto.spec
    assert "rror rate" not in chart.proto.spec
