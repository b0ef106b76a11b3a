import html
import json
import math
import re

import numpy as np
import pandas as pd
import pytest

from pruning.tables import builtin
from treetutor.data.encoded import encode
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import AdaBoostSettings, ForestSettings, GradientSettings, NewtonSettings
from treetutor.explain.ensembles.wording import wording_of
from treetutor.explain.predicting.path import RowPath
from treetutor.growing.settings import Settings
from treetutor.player.browser_files import chunk_to_json
from treetutor.player.panes.node_rows import RoutedRows
from treetutor.player.predicting.ensemble_story import EnsemblePredictionStory
from treetutor.player.predicting.rule_story import RulePredictionStory
from treetutor.player.predicting.tree_story import PredictionStory
from treetutor.player.story import Position
from treetutor.pruning.learning import learn
from treetutor.text.numbers import format_number


@pytest.mark.parametrize("slug", ["watermelon-missing", "contact-lenses", "rent"])
@pytest.mark.parametrize("kind", [ForestSettings, AdaBoostSettings, GradientSettings])
def test_a_blank_row_has_a_step_for_each_tree_and_ends_in_the_ensembles_prediction(slug, kind):
    ensemble = fit_ensemble(builtin(slug), kind(n_estimators=3))
    blank = np.full(len(ensemble.schema.attributes), np.nan)
    story = EnsemblePredictionStory("", wording_of(ensemble).prediction(blank), None)
    frames = {step: story.chunk(Position(step)).frames[step] for step in range(len(story))}
    assert len(frames) == len(ensemble.trees) + 2
    predicted, classes = ensemble.predict(blank[:, None])[0], ensemble.schema.classes
    assert f"<b>{classes[int(predicted)] if classes else format_number(predicted)}</b>" in html.unescape(
        frames[len(story) - 1].caption
    )
    sent = json.dumps(chunk_to_json(story.chunk(Position(0))), allow_nan=False)
    assert not re.search(r"\bnan\b", re.sub('base64,[^"]+', "", sent))


def strong_rows(view):
    return {
        int(row)
        for kind, row in re.findall(r'class="([^"]+)" data-row="(\d+)"', view.html)
        if "faint" not in kind
    }


@pytest.mark.parametrize("kind", [ForestSettings, AdaBoostSettings, GradientSettings, NewtonSettings])
def test_each_tree_lights_the_rows_path_and_the_training_rows_that_share_its_leaf(kind):
    table = builtin("iris")
    ensemble = fit_ensemble(table, kind(n_estimators=2, max_depth=2))
    story = EnsemblePredictionStory("", wording_of(ensemble).prediction(table.values[:, 70]), None)
    for step, tree in enumerate(ensemble.trees, 1):
        chunk = story.chunk(Position(step))
        paths = [RowPath(tree, row).nodes for row in table.values.T]
        assert strong_rows(chunk.frames[step].data) == {row for row in range(150) if paths[row] == paths[70]}
        looks = next(picture for picture in chunk.pictures if step in picture.steps).timelines
        assert {node for node in looks if looks[node][0][1].startswith("lit")} == set(paths[70])


def test_each_matching_rule_has_a_step_with_the_rows_that_it_covers():
    table = builtin("iris")
    rule_set = learn(table, Settings("c50", rules=True)).predictor
    story = RulePredictionStory("", table, rule_set, table.values[:, 149], None, None)
    frames = story.chunk(Position(0)).frames
    # Flower 150 has petals of 5.1 by 1.8. R's C50 has rules for width > 1.7 and for length > 4.9.
    length, width = table.values[2:]
    assert len(story) == 4
    assert [strong_rows(frames[step].data) for step in (1, 2)] == [
        set(np.flatnonzero(width > 1.7)),
        set(np.flatnonzero(length > 4.9)),
    ]
    assert f"<b>{46 / 48:.3f}</b>" in frames[1].caption
    assert f"<b>{45 / 48:.3f}</b>" in frames[2].caption
    assert "1.896" in frames[3].caption
    assert (frames[3].beneath.count("✓"), frames[3].beneath.count("rule missed")) == (2, 2)


@pytest.mark.parametrize("slug", ["playtennis", "penguins"])
def test_a_blank_row_matches_no_rule_and_gets_the_default_class(slug):
    table = builtin(slug)
    rule_set = learn(table, Settings("c50", rules=True)).predictor
    story = RulePredictionStory("", table, rule_set, np.full(len(table.values), np.nan), None, None)
    opening, result = story.chunk(Position(0)).frames.values()
    assert "default class" in result.caption
    assert "✓" not in result.beneath
    assert opening.data.html != result.data.html


@pytest.mark.parametrize("has_gap", [False, True])
@pytest.mark.slow
def test_every_step_of_a_very_deep_tree_has_its_node_in_a_small_picture(has_gap):
    rows = np.arange(400)
    table = encode(pd.DataFrame({"x": rows}), pd.Series(np.where(rows % 2, "odd", "even"), name="y"))
    tree = learn(table, Settings("id3")).tree
    leaves = tree.reached_nodes(rows[None].astype(float)).nodes
    deepest = math.nan if has_gap else tree.nodes["depth"][leaves].argmax()
    story = PredictionStory("key", table, RowPath(tree, np.array([deepest], float)), None)
    assert len(story) == 2 + (2 * 400 - 1 if has_gap else 400)
    for step in (0, 1, len(story) // 2, len(story) - 2, len(story) - 1):
        chunk = story.chunk(Position(step))
        picture = next(picture for picture in chunk.pictures if step in picture.steps)
        assert chunk.frames[step].in_view[0] in picture.parents
        assert len(picture.parents) < 300


@pytest.mark.parametrize(
    ("slug", "algorithm"),
    [("playtennis", "id3"), ("penguins", "c45"), ("iris", "cart"), ("diabetes", "cart")],
)
def test_each_step_shows_other_training_rows_and_counts_them_as_the_tree_does(slug, algorithm):
    table = builtin(slug)
    tree = learn(table, Settings(algorithm, max_depth=3)).tree
    rows = RoutedRows(table, tree, np.arange(table.n_rows))
    for node in range(tree.n_nodes):
        assert rows.totals(rows.at(node)).weight == pytest.approx(tree.weight(node), abs=1e-6)
    for values in (table.values[:, 5], np.full(len(table.values), np.nan)):
        story = PredictionStory("key", table, RowPath(tree, values), None)
        frames = story.chunk(Position(0)).frames
        shown = [frames[step].data.html for step in range(len(story))]
        assert all(shown)
        assert all(map(str.__ne__, shown, shown[1:]))
        assert not re.search(r"\bnan\b", "".join(shown))
