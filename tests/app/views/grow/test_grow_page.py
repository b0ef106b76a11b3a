import json
import random
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from app_running import run_page, words_on
from treetutor.data.encoded import encode
from treetutor.explain.working import Working
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.player.browser_files import packed_reel
from treetutor.player.growing import GrowthStory
from treetutor.player.story import Position
from treetutor_app.state import settings
from treetutor_app.state.catalogue import CATALOGUE
from treetutor_app.widgets.charts.gains import gain_bars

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


def test_a_large_tree_is_sent_as_a_window_that_holds_the_step():
    generator = np.random.default_rng(0)
    table = encode(
        pd.DataFrame(generator.normal(size=(24_000, 3))), pd.Series(generator.choice(["a", "b"], 24_000))
    )
    replay = Replay(table, Settings("cart"), grow(table, Settings("cart")))
    story = GrowthStory("large", replay, replay, one_step_a_node=False, detailed=False)
    assert replay.tree.n_nodes > 10_000
    for step in (0, 777, len(story) // 2, len(story) - 2, len(story) - 1):
        reel = story.reel(Position(step))
        assert step in reel.frames
        for at, frame in reel.frames.items():
            picture = next(picture for picture in reel.pictures if at in picture.steps)
            assert frame.focus is None or frame.focus in picture.boxes
        assert len(json.dumps(packed_reel(reel))) < 2_000_000


def test_a_fold_is_filled_once_it_is_opened_and_its_settings_apply_meanwhile():
    app = run_page(is_unfolded=False, max_depth=1)
    assert not app.number_input
    assert "Stopping: 1 limit" in [fold.label for fold in app.expander]
    app.session_state["folds.opened"].add("stopping")
    assert app.run().number_input(key="widget.max_depth").value == 1


def test_the_bars_are_as_long_as_mitchells_gains_and_need_no_plotly():
    app = run_page()
    (bars,) = (one.proto.body for one in app.get("html") if 'class="bars"' in one.proto.body)
    widths = {name: float(width) for name, width in re.findall(r">(\w+)</dt>.*?width: ([\d.]+)%", bars)}
    gains = {"Outlook": 0.246, "Humidity": 0.151, "Wind": 0.048, "Temperature": 0.029}
    assert widths == pytest.approx({name: 100 * gain / 0.246 for name, gain in gains.items()}, abs=0.5)
    assert not app.get("plotly_chart")


def test_a_name_beside_its_bar_stays_text():
    table = encode(pd.DataFrame({'<b a="">': list("aabb")}), pd.Series(list("xxyy"), name="y"))
    root = Working(Replay(table, Settings(), grow(table, Settings())), 0)
    assert ElementTree.fromstring(gain_bars(root, root.candidates)).find("dl/dt").text == '<b a="">'
