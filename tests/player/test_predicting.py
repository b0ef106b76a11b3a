import html
import math
import re

import numpy as np
import pandas as pd
import pytest

from pruning.tables import builtin
from treetutor.data.encoded import encode
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import AdaBoostSettings, ForestSettings, GradientSettings
from treetutor.explain.ensembles.wording import wording_of
from treetutor.explain.predicting.path import RowPath
from treetutor.growing.settings import Settings
from treetutor.player.panes.node_rows import RoutedRows
from treetutor.player.predicting.ensemble_story import EnsemblePredictionStory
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
    frames = story.chunk(Position(0)).frames
    assert len(frames) == len(ensemble.trees) + 2
    predicted, classes = ensemble.predict(blank[:, None])[0], ensemble.schema.classes
    assert f"<b>{classes[int(predicted)] if classes else format_number(predicted)}</b>" in html.unescape(
        frames[len(story) - 1].caption
    )
    assert not re.search(r"\bnan\b", str(frames) + "".join(p.svg for p in story.chunk(Position(0)).pictures))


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
