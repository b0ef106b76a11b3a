import random

import pytest

from app_running import run_page, words_on
from treetutor_app.state import settings
from treetutor_app.state.catalogue import CATALOGUE

TABS = ("gain", "thresholds", "regions", "rules", "accuracy", "graphviz", "export")


def problems_on(app):
    return [element.proto.body for element in app.get("html") if "words problem" in element.proto.body]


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
        ({"data": "upload", "file": "0" * 16, "name": "<b>.csv"}, "link is to an uploaded table, <b>.csv"),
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
    assert metrics.pop("Training accuracy") == "100.0%"
    assert list(metrics) == ["Cross-validated accuracy"]
    assert 90 < float(metrics["Cross-validated accuracy"].rstrip("%")) < 99


def test_a_fold_is_filled_once_it_is_opened_and_its_settings_apply_meanwhile():
    app = run_page(is_unfolded=False, max_depth=1)
    assert not app.number_input
    assert "Stopping: 1 limit" in [fold.label for fold in app.expander]
    app.session_state["folds.opened"].add("stopping")
    assert app.run().number_input(key="widget.max_depth").value == 1
