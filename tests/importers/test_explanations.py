"""What is said about an imported tree is true of the library's own figures."""

import html

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

from other_models import CASES, MISSING, NUMBERS, fitted, make_table
from saved_pages import text_in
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
        assert any(words in repr(working) for words in ("also our best", "as our best", "It ties with"))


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


def incomplete_table():
    """Of the known values, the low ones are in class 0 and the high ones in class 1. The missing are in 2."""
    return pd.DataFrame({"size": [*range(8), *[np.nan] * 6]}), np.repeat([0, 1, 2], [4, 4, 6])


def test_pages_and_exports_name_a_split_of_known_from_missing_values():
    X, y = incomplete_table()
    ours = from_model(DecisionTreeClassifier().fit(X, y), X, y)
    assert ours.explain(0).to_frame()["split"].tolist() == ["size is known"] * 2
    pages = [text_in(show(ours, **options).html) for options in ({}, {"row": 0}, {"row": 13})]
    for text in [*pages, *map(ours.export, ("text", "rules", "dot", "svg"))]:
        assert "e+300" not in text
        assert "missing" in text
    assert "surrogate" not in pages[2]
    assert "IF size > 3.5 THEN" in " ".join(ours.export("rules").split())


@pytest.mark.parametrize(("with_missing", "label"), [(0, "≤ 3.5 or missing"), (1, "> 3.5 or missing")])
def test_the_branch_of_the_missing_values_says_so(with_missing, label):
    X, y = incomplete_table()
    y[y == 2] = with_missing
    drawing = html.unescape(from_model(DecisionTreeClassifier().fit(X, y), X, y).export("svg"))
    assert label in drawing
    assert drawing.count("or missing") == 1


def test_a_pure_leaf_has_no_variance():
    X, y = np.arange(30.0)[:, None], np.repeat([0.7, 1.1, 100.3], [7, 12, 11])
    theirs = DecisionTreeRegressor(max_depth=2).fit(X, y)
    tree = from_model(theirs).estimators_[0]
    assert np.count_nonzero(tree.nodes["impurity"]) == 2 < np.count_nonzero(theirs.tree_.impurity)


def test_a_row_is_not_shown_on_a_page_without_rows():
    X, y = incomplete_table()
    with pytest.raises(ValueError, match="only with the training rows"):
        show(DecisionTreeClassifier().fit(X, y), X, y, row=0, with_rows=False)


@pytest.mark.parametrize("kind", [HistGradientBoostingClassifier, LGBMClassifier, XGBClassifier])
def test_boosting_of_one_class_is_refused_by_name(kind):
    few = {"max_iter": 1} if kind is HistGradientBoostingClassifier else {"n_estimators": 1, "n_jobs": 1}
    with pytest.raises(ValueError, match="only one class"):
        from_model(kind(**few).fit(np.arange(6.0)[:, None], np.zeros(6, int)))


def test_a_gain_that_is_only_rounding_is_zero():
    X, y = np.arange(60.0)[:, None], np.arange(60) // 2
    theirs = LGBMClassifier(n_estimators=1, n_jobs=1, verbose=-1, min_child_samples=2).fit(X, y)
    gains = np.concatenate([one.to_frame()["gain"] for one in splits_of(from_model(theirs, X, y))])
    assert 0 in gains
    assert not ((gains != 0) & (np.abs(gains) < 1e-12)).any()


def test_two_thresholds_that_divide_the_rows_alike_are_not_called_one_split():
    X, y = np.array([[1.0], [2.0], [4.0], [5.0]]), [0.0, 0.0, 8.0, 8.0]
    said = repr(from_model(XGBRegressor(n_estimators=1).fit(X, y), X, y).explain(0))
    assert "x0 < 3 is the best" in said
    assert "x0 < 4. It divides the rows in the same way" in said
