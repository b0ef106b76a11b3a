"""C5.0 on the pages."""

import json
import re

import pytest

from app_running import components_on, run_page, step_shown, words_on
from pruning.tables import builtin


def listed_cells(app):
    listing = next(each.proto.body for each in app.get("html") if 'class="listing"' in each.proto.body)
    return re.findall("<td[^>]*>(.*?)</td>", listing)


def test_the_rule_set_is_a_table_and_predict_shows_the_rules_that_fire():
    link = {"data": "iris", "algorithm": "c50", "rules": "yes"}
    cells = listed_cells(run_page("grow", **link))
    figures = re.findall(r"covers (\d+) .*? Lift: ([\d.]+)\.", " ".join(cells))
    assert figures == [("50", "2.942"), ("48", "2.880"), ("46", "2.875"), ("46", "2.813")]  # as R's C50
    (player,) = components_on(run_page("predict", **link, predict_step="last"))
    assert step_shown(json.loads(player.proto.json))[0].startswith("1 rule matches")


def test_boosted_trees_vote_on_predict():
    app = run_page("predict", data="iris", algorithm="c50", trials=5, boosted_tree=3)
    assert any(text.startswith("5 trees vote") for text in words_on(app))


def test_winnowing_gives_a_reason_for_each_attribute():
    cells = listed_cells(run_page("grow", data="votes", algorithm="c50", winnow="yes"))
    assert sorted(cells[::3]) == sorted(builtin("votes").schema.names)
    assert set(cells[2::3]) == {"Kept", "Removed"}


@pytest.mark.parametrize(
    "link",
    [
        {"data": "rent"},
        {"data": "iris", "convention": "rpart", "criterion": "gini"},
        {"data": "iris", "costs": '[["bad", "good", 5]]', "rules": "yes", "trials": 4},
        {"data": "iris", "costs": "[[1]]", "pruning": "reduced_error", "trials": 3},
        {"data": "playtennis", "costs": '[["No", "Yes", 5]]', "tab": "accuracy", "prune_tab": "export"},
    ],
)
@pytest.mark.parametrize("page", ["grow", "prune"])
def test_choices_that_do_not_fit_are_left_out(page, link):
    assert not [text for text in words_on(run_page(page, algorithm="c50", **link)) if "to continue" in text]
