"""What is said about an imported tree is true of the library's own figures."""

import numpy as np
import pytest
from lightgbm import LGBMRegressor
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBRegressor

from other_models import CASES, MISSING, NUMBERS, fitted, make_table
from treetutor import from_model, show
from treetutor.player.imported.row import row_story
from treetutor.player.imported.story import ImportedStory
from treetutor.player.story import Position


def splits_of(ours, member=0):
    return [
        ours.explain(node, member) for node in np.flatnonzero(ours.estimators_[member].nodes["n_children"])
    ]


@pytest.mark.parametrize("name", CASES)
def test_training_rows_give_the_stored_gain_and_other_rows_give_none(name):
    theirs, X, y = fitted(name)
    ours, expected = from_model(theirs, X, y), CASES[name][-1]
    last = len(ours.estimators_) - 1
    working = ours.explain(0, last)
    assert working.match.name == expected
    if expected == "SAME":
        assert from_model(theirs, X, y).explain(0).match.name == "SAME"
        assert working.scores.gives_stored_gain or name.startswith("LGBM")
        shuffled = from_model(theirs, X, y.sample(frac=1, random_state=0)).explain(0, last)
        assert (shuffled.match.name, shuffled.scores) == ("OTHER", None)
    assert from_model(theirs, *make_table(7, *CASES[name][:2], 140)).explain(0, last).scores is None
    for model in (ours.imported_, from_model(theirs).imported_):
        chunk = ImportedStory("key", model, last).chunk(Position(0))
        has_rows = model.table is not None and expected in ("SAME", "SAMPLE")
        assert bool(chunk.frames[0].data.html) == bool(chunk.frames[0].beneath) == has_rows
        assert ("only what the model stores" in chunk.frames[0].panel.lower()) != has_rows
    story = row_story("key", ours.imported_.single_tree or ours.imported_, "", ours._values(X)[:, 0])
    assert "predicts" in story.chunk(Position(len(story) - 1)).frames[len(story) - 1].caption


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("theirs", "n_classes"),
    [
        (DecisionTreeClassifier(max_depth=4, min_samples_leaf=2, random_state=0), 3),
        (XGBRegressor(n_estimators=1, max_depth=4, tree_method="exact"), 0),
    ],
)
def test_a_library_that_tries_every_split_chooses_one_of_our_best(theirs, n_classes, seed):
    X, y = make_table(seed, MISSING, n_classes)
    for working in splits_of(from_model(theirs.fit(X, y), X, y)):
        frame = working.to_frame()
        assert frame["gain"][0] == pytest.approx(frame["stored_gain"][0], rel=1e-3)
        assert frame["gain"][0] == pytest.approx(frame["gain"].max())
        assert "also our best" in repr(working) or "It ties with" in repr(working)


@pytest.mark.parametrize(
    ("theirs", "n_classes", "reason"),
    [
        (RandomForestClassifier(1, max_features=1, max_depth=3, random_state=1), 2, "only some attributes"),
        (XGBRegressor(n_estimators=1, max_depth=3, max_bin=4), 0, "between bins"),
        (
            LGBMRegressor(n_estimators=1, min_child_samples=30, max_bin=999, min_data_in_bin=1, verbose=-1),
            0,
            "minimum",
        ),
    ],
)
def test_a_worse_split_has_the_one_reason_that_applies(theirs, n_classes, reason):
    X, y = make_table(0, NUMBERS, n_classes)
    worse = [
        text
        for text in map(repr, splits_of(from_model(theirs.fit(X, y), X, y)))
        if "our best split gains" in text
    ]
    assert worse
    assert all(reason in text for text in worse)


def test_a_sum_of_gradients_that_is_zero_shows_no_rounding_noise():
    X, y = make_table(0, NUMBERS, 0)
    scores = from_model(LGBMRegressor(n_estimators=1, verbose=-1).fit(X, y), X, y).explain(0).scores
    assert scores.gradient_sum(scores.working.totals) == 0
    left = X[scores.own.conditions[0].attribute.name] <= scores.own.conditions[0].threshold
    assert scores.gradient_sum(scores.own.split.branches[0]) == pytest.approx((y.mean() - y[left]).sum())


def test_show_takes_another_librarys_model_and_names_stay_text():
    X, y = make_table(0, MISSING, 2)
    X = X.rename(columns={"a": "<i>a"})
    theirs = DecisionTreeClassifier(max_depth=2).fit(X, y)
    for frame in (
        ImportedStory("key", from_model(theirs, X, y).imported_, 0).chunk(Position(0)).frames.values()
    ):
        assert "<i>a" not in frame.caption + frame.panel + frame.beneath
    assert "holds values from the rows" in show(theirs, X, y).html
    assert "but not the rows" in show(theirs, X, y, with_rows=False).html
    assert "holds values from the rows" in show(theirs, X, row=3).html


def test_a_tie_is_named_and_weights_must_be_given():
    X, y, weights = np.array([[0, 0], [0, 0], [1, 1], [1, 1]]), [0, 0, 1, 1], [1, 2, 3, 4.5]
    theirs = DecisionTreeClassifier().fit(X, y, weights)
    assert "It ties with" in repr(from_model(theirs, X, y, weights).explain(0))
    assert "do not reproduce" in repr(from_model(theirs, X, y).explain(0))


def test_a_split_of_known_from_missing_values_is_named_so():
    X, y = np.array([[1, 0], [2, 1], [3, 0], [np.nan, 1], [np.nan, 0]]), [0, 0, 0, 1, 1]
    ours = from_model(DecisionTreeClassifier().fit(X, y), X, y)
    assert "chose the split x0 is known. It is also our best" in repr(ours.explain(0))
    assert "x0 is missing" in ImportedStory("key", ours.imported_, 0).chunk(Position(0)).frames[1].panel
    assert ours.predict([[1e30, 0], [np.nan, 0]]).tolist() == [0, 1]
