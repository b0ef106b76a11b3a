"""Long names that start alike are told apart wherever they are shortened."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from pruning.tables import builtin
from treetutor.data.encoded import encode
from treetutor.drawing.svg import tree_svg
from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.settings import AdaBoostSettings
from treetutor.explain.adaboost.rounds import AdaBoostPhase, AdaBoostRun, AdaBoostWorking, adaboost_caption
from treetutor.explain.adaboost.sections import adaboost_section
from treetutor.explain.growing.candidates import candidates_table
from treetutor.explain.short_names import short_condition
from treetutor.explain.working import Working
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.tree.conditions import Condition
from treetutor_app.widgets.charts import style
from treetutor_app.widgets.charts.errors import confusion_matrix

ENGLISH = "The answer that was given to the question about the service in the last twelve months " * 2
KOREAN = "지난 한 해 동안 이용하신 서비스에 대한 전반적인 만족도를 골라 주십시오 " * 2


@pytest.fixture(params=[ENGLISH, KOREAN], ids=["English", "Korean"])
def table(request):
    """Only the last word of each name tells it apart. The column "price" decides the class."""
    cells = {
        "price": ["low", "top"] * 4,
        "speed": ["low", "low", "top", "top"] * 2,
        "y": ["stay", "quit"] * 4,
    }
    frame = pd.DataFrame(
        {request.param + name: [request.param + v for v in of] for name, of in cells.items()}
    )
    return encode(frame.iloc[:, :2], frame.iloc[:, 2])


def last_words(markup):
    """Of each piece of text that is seen: tooltips are left out."""
    seen = re.sub("<title>.*?</title>", "", markup, flags=re.S)
    pieces = [html.unescape(piece) for piece in re.findall(">([^<]+)<", seen)]
    return {word for piece in pieces if len(piece) < 80 for word in re.findall("[a-z]+", piece)}


def root_of(table):
    settings = Settings("id3")
    return Working(Replay(table, settings, grow(table, settings)), 0)


def test_the_sides_of_a_perfect_stump_say_different_classes(table):
    model = fit_adaboost(table, AdaBoostSettings(n_estimators=1))
    working = AdaBoostWorking(AdaBoostRun(model, model.staged_errors(table)), 0)
    caption = adaboost_caption(working, AdaBoostPhase.LEARNER).text
    assert re.search("If .*…price = .*…top, it predicts .*…quit”. Otherwise it predicts .*…stay", caption)
    assert {"stay", "quit"} <= last_words(adaboost_section(working, AdaBoostPhase.ERROR).html)


def test_the_tree_and_its_working(table):
    root = root_of(table)
    assert {"price", "low", "top", "stay", "quit"} <= last_words(tree_svg(root.tree))
    assert {"price", "speed"} <= last_words(candidates_table(root).html)
    assert table.schema.names[0] in candidates_table(root).text


def test_a_condition_keeps_to_its_room():
    tree = grow(builtin("german-credit"), Settings("cart"))
    for node in range(1, tree.n_nodes):
        for room in (22, 30, 54):
            assert len(short_condition(tree.schema, tree.condition_into(node), room)) <= room


def test_charts(table):
    schema = table.schema
    ticks = confusion_matrix(schema, table.targets, table.targets).layout.xaxis.ticktext
    assert [tick.rpartition("…")[2] for tick in ticks] == ["quit", "stay"]
    titles = [style.attribute_axis(schema, one)["title"]["text"] for one in schema.attributes]
    assert [title.rpartition("…")[2] for title in titles] == ["price", "speed"]


def test_a_threshold_is_never_cut_and_values_without_room_are_left_out(table):
    schema, attribute = table.schema, table.schema.attributes[0]
    cut = Condition(attribute, "≤", threshold=np.pi, written="3.14159265358979")
    assert short_condition(schema, cut, 20).endswith("…price ≤ 3.14159265358979")
    group = Condition(attribute, "in", attribute.levels)
    assert re.search(r"…price in \{2 values\}$", short_condition(schema, group, 30))
    assert re.search(r"…price in \{.*…low, .*…top\}$", short_condition(schema, group, 70))
