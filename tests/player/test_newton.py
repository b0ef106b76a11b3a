"""Every step of Newton boosting's two stories."""

import re

import numpy as np
import pytest

import treetutor
from ensemble_stories import regions_of
from treetutor.data.encoded import encode
from treetutor.ensembles.newton import fit_newton_boosting
from treetutor.ensembles.settings import NewtonSettings
from treetutor.explain.gradient.rounds import GradientRun
from treetutor.player.newton.story import NewtonStory
from treetutor.player.newton.tree_story import NewtonTreeStory
from treetutor.player.story import Position


def stories(name, **settings):
    table = treetutor.load_table(name)
    usual = {"n_estimators": 2, "max_depth": 2, "cuts": "every"}
    model = fit_newton_boosting(encode(table.X, table.y), NewtonSettings(**usual | settings))
    run, regions = GradientRun(model), regions_of(model)
    return NewtonStory("", run, regions), NewtonTreeStory("", run, regions, 0)


def frames_of(story):
    return [story.chunk(Position(step)).frames[step] for step in range(len(story))]


def test_the_captions_of_a_tree_that_is_pruned():
    # With λ = 0 the root gains 582²/4 + 582², and its left child 614²/3 + 32² − 582²/4.
    _, story = stories("rent", reg_lambda=0, gamma=50_000)
    captions = " ".join(re.sub("<.*?>|,", "", frame.caption) for frame in frames_of(story))
    assert "This node has 5 rows with G = 0 and H = 5." in captions
    assert "gains 42008.3333 which is less than γ = 50000 so it is pruned." in captions
    assert "gains 423405 which is at least γ = 50000 so it is kept." in captions


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("watermelon-missing", {"min_child_weight": 0, "gamma": 1, "reg_alpha": 0.2}),
        ("penguins", {"subsample": 0.6, "colsample_bytree": 0.5, "max_leaf_nodes": 3, "n_estimators": 1}),
        ("titanic", {"cuts": "binned", "gamma": 20, "n_estimators": 1}),
        ("playtennis", {"min_child_weight": 10}),
        ("ten-steps", {"gamma": 1000}),
    ],
)
def test_every_step_has_a_picture_and_only_finite_figures(name, settings):
    for story in stories(name, **settings):
        for step, frame in enumerate(frames_of(story)):
            assert any(step in picture.steps for picture in story.chunk(Position(step)).pictures)
            shown = [frame.caption, frame.panel, frame.beneath, frame.data.html]
            shown += [one.working + one.data.html for one in frame.previews.values()]
            assert frame.caption
            assert not re.search(r"(?<![a-z])(nan|inf)(?![a-z])", " ".join(shown))


def test_the_curves_of_both_directions_have_each_threshold_s_gain():
    root = stories("penguins", min_child_weight=0)[1].working.at(0)
    index = root.schema.numeric[0]
    column = root.replay.table.values[index, root.rows]
    for branch in (0, 1):
        for threshold, gain in list(zip(*root.cut_gains(index, branch), strict=True))[::20]:
            is_right = np.where(np.isnan(column), bool(branch), column >= threshold)
            scores = [
                root.gradients[one].sum() ** 2 / (root.hessians[one].sum() + 1)
                for one in (is_right, ~is_right)
            ]
            assert gain == pytest.approx(sum(scores) - root.sums.score)
