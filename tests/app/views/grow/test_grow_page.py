import random

import pytest

from app_running import open_tabs, problems_on, run_page, words_on
from treetutor_app.state import settings
from treetutor_app.state.catalogue import CATALOGUE

TABS = ("gain", "thresholds", "regions", "rules", "accuracy", "graphviz", "export")


@pytest.mark.parametrize("slug", CATALOGUE)
def test_every_built_in_table_opens_under_every_algorithm(slug):
    draw = random.Random(slug)
    for algorithm, tab in zip(("id3", "c45", "cart"), ("regions", *draw.sample(TABS, 2)), strict=True):
        step, detailed = draw.choice([4, 9, 30, "last"]), draw.choice(["yes", "no"])
        app = run_page(data=slug, algorithm=algorithm, tab=tab, step=step, detailed=detailed)
        assert not problems_on(app)
        assert app.tabs


@pytest.mark.parametrize("seed", range(25))
def test_a_malformed_link_never_gives_a_traceback(seed):
    draw = random.Random(seed)
    junk = [
        "[" * 3000,
        "",
        "none",
        "-1",
        "0",
        "1",
        "3",
        "0.5",
        "1e999",
        "nan",
        "9" * 40,
        "[",
        "[1]",
        "{}",
        "<b>",
        "yes",
        "variance",
    ]
    names = [param.name for param in (settings.GROWING | settings.PRUNING).values()]
    names += [
        "step",
        "split",
        "validation",
        "test",
        "cut",
        "convention",
        "across",
        "up",
        "rows",
        "noise",
        "by_node",
    ]
    link = {name: draw.choice(junk) for name in draw.sample(names, 8)}
    app = run_page(
        data=draw.choice(["playtennis", "rent", "watermelon-missing", "iris"]), tab=draw.choice(TABS), **link
    )
    assert app.tabs or problems_on(app)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ({"data": "upload", "file": "0" * 16, "name": "<b>.csv"}, "link needs an uploaded table, <b>.csv"),
        ({"data": "nonesuch"}, "no built-in table"),
        ({"target": "nonesuch"}, "nonesuch"),
        ({"read": "{"}, "link is damaged"),
    ],
)
def test_a_link_to_a_table_that_is_not_at_hand_shows_no_other(link, message):
    app = run_page(**link)
    assert any(message in text for text in words_on(app))
    assert not app.tabs


def test_training_accuracy_stands_beside_the_cross_validated():
    metrics = {
        metric.label: metric.value
        for metric in run_page(data="iris", algorithm="cart", tab="accuracy").metric
    }
    assert metrics.pop("Training rows: accuracy") == "100.0%"
    assert list(metrics) == ["Cross-validation: accuracy"]
    assert 90 < float(metrics["Cross-validation: accuracy"].rstrip("%")) < 99


def test_a_fold_is_filled_once_it_is_opened_and_its_settings_apply_meanwhile():
    app = run_page(is_unfolded=False, max_depth=1)
    assert not app.number_input
    assert "Stopping: depth ≤ 1" in [fold.label for fold in app.expander]
    app.session_state["folds.opened"].add("stopping")
    assert app.run().number_input(key="widget.max_depth").value == 1


@pytest.mark.parametrize(
    ("link", "titles"),
    [
        ({}, ["Stopping", "Pruning: none", "More settings"]),
        (
            {"max_depth": 3, "min_samples_leaf": 2, "split": "random", "class_weight": "balanced"},
            [
                "Stopping: depth ≤ 3 and rows in a leaf ≥ 2",
                "Pruning: none",
                "More settings: 25% test rows and balanced classes",
            ],
        ),
        (
            {"algorithm": "c45", "threshold": "midpoint", "data": "iris"},
            ["Stopping", "Pruning: pessimistic", "More settings: changed conventions"],
        ),
        (
            {"algorithm": "c50", "winnow": "yes"},
            ["Stopping", "Pruning: pessimistic", "More settings: winnowing"],
        ),
    ],
)
def test_the_sidebar_has_three_folds_whose_titles_say_what_is_set(link, titles):
    assert [fold.label for fold in run_page(is_unfolded=False, **link).sidebar.expander] == titles


def test_released_links_to_merged_or_absent_tabs_still_show_their_charts():
    app = run_page(data="temperature", step=4, tab="thresholds")
    assert open_tabs(app) == {"regions"}
    assert "Every threshold of “Temperature” · Root" in words_on(app)
    assert [tab.label for tab in run_page().tabs] == ["Rules", "Accuracy", "Graphviz"]
    assert open_tabs(run_page(tab="gain")) == {"rows"}
    assert "For programs" in words_on(run_page(tab="export"))
    assert open_tabs(run_page(tab="regions")) == {"regions"}
