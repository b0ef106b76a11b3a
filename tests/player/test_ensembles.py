import re
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from ensemble_stories import adaboost_story, forest_story, gradient_story
from pruning.tables import builtin
from treetutor.data.encoded import encode
from treetutor.explain.predicting.path import RowPath
from treetutor.player.ensembles.members import MemberStory
from treetutor.player.story import Position

AWKWARD = {
    "one row of each class": ({"x": [1, 2]}, ["a", "b"]),
    "one class": ({"x": [1, 2, 3]}, ["a", "a", "a"]),
    "one number": ({"x": [1, 2, 3]}, [0.1, 0.1, 0.1]),
    "nothing to split on": ({"x": [5, 5, 5], "z": ["u", "u", "u"]}, ["a", "b", "a"]),
    "gaps": ({"x": [1, 2, 3, 4, None], "z": [None] * 4 + [1.0]}, [0.0, 2, 10, 12, 1]),
    "a class for each row": ({"x": range(12)}, list("abcdefghijkl")),
    "markup": ({"<b>": ["$x$", "&", "&", "[x](y)"]}, ["<i>", "<i>", "&", "{}"]),
    "dates": ({"day": pd.date_range("2020-01-01", periods=5)}, [1e12, -3e12, 2e12, 5e12, 0]),
}


def shown_at(story, step):
    """A step's frame, and the picture of its tree."""
    chunk = story.chunk(Position(step))
    return chunk.frames[step], next(picture for picture in chunk.pictures if step in picture.steps)


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("make", [adaboost_story, gradient_story, forest_story])
def test_every_step_of_an_awkward_table_is_worded_and_has_a_picture_of_its_own(make, name):
    X, y = AWKWARD[name]
    story = make(
        encode(pd.DataFrame(X), pd.Series(y)),
        n_estimators=2,
        **{} if make is forest_story else {"learning_rate": 1},
    )
    steps = [shown_at(story, step) for step in range(len(story))]
    for frame, picture in steps:
        for markup in (story.goal, frame.caption, frame.panel, frame.beneath, frame.data.html, picture.svg):
            ElementTree.fromstring(f"<div>{markup.replace('<wbr>', '')}</div>")
            assert not re.search(r"(?<![a-zA-Z])(nan|inf)(?![a-z])|np\.", re.sub('base64,[^"]+', "", markup))
    assert all(one != other for one, other in pairwise((frame.data, picture.svg) for frame, picture in steps))


@pytest.mark.parametrize("make", [adaboost_story, gradient_story, forest_story])
def test_each_row_of_a_plot_is_sent_with_its_leaf_in_the_tree_on_the_stage(make):
    table = builtin("iris")
    story = make(table, n_estimators=2, max_depth=2)
    step = story.steps_of(story.n_opening + 1)[1]
    view, tree = shown_at(story, step)[0].data, story.model.trees[1]
    sent = view.source.to_json([view])
    assert set(sent["numbers"]) == set(map(int, re.findall(r'data-row="(\d+)"', view.html))) != set()
    assert sent["ends"] == [RowPath(tree, table.values[:, row]).ends for row in sent["numbers"]]


def test_a_card_of_a_boosted_tree_calls_a_weight_a_weight():
    table = builtin("rent").with_weights([0.5, 2, 3, 1, 1])
    story = gradient_story(table, n_estimators=1)
    for picture in (shown_at(story, 3)[1], shown_at(MemberStory("", story.model, 0), 0)[1]):
        assert "weight 7.5" in picture.svg
        assert "7.5 rows" not in picture.svg


def test_adaboost_r2_names_the_row_whose_error_scales_every_loss():
    table = builtin("ten-steps")
    story = adaboost_story(table, n_estimators=1, max_depth=1)
    errors = np.abs(story.model.trees[0].predict(table.values) - table.targets)
    frame, largest = shown_at(story, 2)[0], f"{errors.max():.3f}".rstrip("0")
    assert f"row {errors.argmax() + 1}, by <b>{largest}</b>" in frame.caption
    assert f"its own error ÷ {largest}" in frame.caption
    assert f"e = {(errors / errors.max()).mean():.4f}".rstrip("0") in frame.caption
    assert frame.data.html.count('class="ring"') == 1
    assert f">Row {errors.argmax() + 1}<" in frame.data.html


def test_a_markers_area_is_in_proportion_to_its_weight():
    story = adaboost_story(builtin("ten-points"), n_estimators=3, half=True, criterion="error")
    marks = re.findall(r"--x:([\d.]+);[^;]+;--pitch:([\d.]+)em", shown_at(story, 6)[0].data.html)
    widths = np.array(sorted((float(x), float(width)) for x, width in marks))[:, 1]
    assert (widths / widths[0]) ** 2 == pytest.approx([1] * 6 + [(1 / 6) / (1 / 14)] * 3 + [1], rel=0.03)


def test_the_error_beneath_the_tree_changes_when_the_tree_joins_the_vote():
    # Li Hang's ensembles of one, two and three stumps misclassify 3, 3 and 0 of the 10 points.
    story = adaboost_story(builtin("ten-points"), n_estimators=3, half=True, criterion="error")
    errors = [re.findall("<b>(.+?)</b>", shown_at(story, step)[0].beneath) for step in range(len(story))]
    assert errors == [[]] * 5 + [["30.0%"]] * 12 + [["0.0%"]] * 2


def test_a_tile_has_a_marker_for_each_draw_of_its_row():
    story = forest_story(builtin("playtennis"), n_estimators=1)
    draws = story._forest.bootstrap(0).draws.tolist()
    for n_draws in (1, 6, 14):
        tiles = re.findall(
            r">(\d+)<span>.*?--n:(\d)\"></i>(?:×(\d+))?", shown_at(story, n_draws)[0].data.html
        )
        assert [int(many or few) for _, few, many in tiles] == [
            draws[:n_draws].count(row) for row in range(14)
        ]


def test_a_gradient_trees_leaves_show_what_is_added():
    # p is 3/5 for every row, so the leaves get 0.4/0.24 and −0.6/0.24, and a tenth of that is added.
    table = encode(pd.DataFrame({"x": range(5)}), pd.Series(["yes"] * 3 + ["no"] * 2))
    story = gradient_story(table, n_estimators=1)
    for step, labels in ((3, ("γ₁ = +1.6667", "γ₂ = −2.5")), (4, ("adds +0.1667", "adds −0.25"))):
        assert all(f">{label}<" in shown_at(story, step)[1].svg for label in labels)
    opened = MemberStory("", story.run.model, 0).chunk(Position(0)).pictures[0].svg
    assert ">adds +0.1667<" in opened
    assert ">adds −0.25<" in opened
