"""`show`, its saved page, and what a notebook displays."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.tree import DecisionTreeClassifier

import treetutor
from saved_pages import captions_in, story_in, text_in
from treetutor.player.standalone import page

TENNIS = treetutor.load_table("playtennis")
FEW = {"n_estimators": 3, "max_depth": 2, "random_state": 0}
MODELS = {
    "CARTClassifier": {},
    "C45Classifier": {},
    "C50Classifier": {},
    "CARTRegressor": {"max_depth": 2},
    "RandomForestClassifier": FEW,
    "AdaBoostClassifier": FEW,
    "GradientBoostingClassifier": FEW,
    "GradientBoostingRegressor": FEW,
    "NewtonBoostingClassifier": FEW,
    "NewtonBoostingRegressor": FEW,
}


def tennis():
    return treetutor.ID3Classifier().fit(TENNIS.X, TENNIS.y)


def fitted(name):
    """Fit a table whose cells are all different, and none of them a round number."""
    rng = np.random.default_rng(1)
    X = pd.DataFrame(rng.permutation(np.arange(100, 220)).reshape(40, 3) * 10 + 7.37, columns=list("abc"))
    y = X.a + X.b / 2 + rng.integers(0, 500, 40) + 0.0123
    y = y if name.endswith("Regressor") else np.where(y > y.median(), "yes", "no")
    return getattr(treetutor, name)(**MODELS[name]).fit(X, y), X, y


def assert_can_be_played(html):
    story = story_in(html)
    for step in map(int, story["frames"]):
        assert any(first <= step < stop for first, stop in (one["steps"] for one in story["pictures"]))
    assert {"0", str(story["length"] - 1)} <= set(story["frames"])
    return story


def test_the_page_has_every_step_with_mitchells_gain():
    html = treetutor.show(tennis()).html
    captions = captions_in(html)
    assert list(captions) == list(range(3 * 5 + 5 * 2 + 1))
    assert "Outlook" in captions[3]
    assert "0.247" in captions[3]
    assert "holds values from the rows" in html


@pytest.mark.parametrize("name", MODELS)
def test_every_model_plays_whole_with_its_rows_and_from_a_saved_file(name, tmp_path):
    model, *_ = fitted(name)
    model.save(tmp_path / "model.json")
    opened = treetutor.load_model(tmp_path / "model.json")
    asked = [(model, {}), (model, {"row": 5}), (opened, {})]
    asked += [(one, {"member": 1}) for one in (model, opened) if MODELS[name] is FEW]
    for one, options in asked:
        story = assert_can_be_played(treetutor.show(one, **options).html)
        assert len(story["frames"]) == story["length"]


@pytest.mark.parametrize("name", MODELS)
def test_without_rows_the_page_has_no_value_that_the_saved_model_lacks(name):
    model, X, y = fitted(name)
    cells = {f"{value:.2f}" for value in [*X.to_numpy().ravel(), *(y if y.dtype == float else ())]}

    def cells_in(text):
        return cells & {f"{float(one):.2f}" for one in re.findall(r"\d+\.\d+", text.replace(",", ""))}

    html = treetutor.show(model, with_rows=False).html
    assert cells_in(text_in(html)) <= cells_in(model.export("json").replace(",", " "))
    assert story_in(html)["rows"] == [None]
    assert [view["html"] for view in story_in(html)["views"]] == [""]
    assert cells_in(text_in(treetutor.show(model, row=0).html))


def test_another_librarys_model_without_rows_gives_the_page_of_the_model_alone():
    _, X, y = fitted("CARTClassifier")
    model = DecisionTreeClassifier(random_state=0).fit(X, y)
    assert any(story_in(treetutor.show(model, X, y).html)["rows"])
    assert story_in(treetutor.show(model, X, y, with_rows=False).html) == story_in(treetutor.show(model).html)


def test_a_row_may_be_a_position_or_its_values():
    model, row = tennis(), TENNIS.X.iloc[5]
    ways = [{"row": 5}, {"row": row}, {"row": dict(row)}, {"row": list(row)}, {"X": TENNIS.X[4:], "row": 1}]
    results = {captions_in(treetutor.show(model, **way).html)[4] for way in ways}
    assert len(results) == 1
    assert "No" in results.pop()


def test_pruning_ends_with_the_fitted_tree():
    model, *_ = fitted("C45Classifier")
    story = assert_can_be_played(treetutor.show(model, pruning=True).html)
    assert f"<b>{model.get_n_leaves()}</b>" in story["frames"][str(story["length"] - 1)]["status"]
    assert not any(picture["commands"] for picture in story["pictures"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pruning": True}, "was not pruned"),
        ({"member": 0}, "is for ensembles"),
        ({"row": 14}, "no row 14"),
        ({"row": TENNIS.X}, "one row, not 14"),
        ({"row": 0, "with_rows": False}, "only with the training rows"),
        ({"row": 0, "pruning": True}, "only one of"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_its_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        treetutor.show(tennis(), **options)


@pytest.mark.parametrize("limit", [{"MAX_STEPS": 12}, {"MAX_PACKED_BYTES": 65_000}])
def test_a_large_story_keeps_its_first_and_last_steps_and_says_so(limit, monkeypatch):
    model, *_ = fitted("CARTClassifier")
    monkeypatch.setattr(page, *limit.popitem())
    html = treetutor.show(model).html
    story = assert_can_be_played(html)
    n_kept, length = len(story["frames"]), story["length"]
    assert list(map(int, story["frames"])) == [*range(n_kept - 2), length - 2, length - 1]
    assert f"has {n_kept} of the {length} steps" in html
    assert n_kept <= page.MAX_STEPS


@pytest.mark.slow
def test_breast_cancers_whole_tree_is_under_400_kb():
    model = treetutor.CARTClassifier().fit(*load_breast_cancer(return_X_y=True, as_frame=True))
    html = treetutor.show(model).html
    assert len(html.encode()) < 400_000
    assert len(story_in(html)["frames"]) == story_in(html)["length"]


def test_a_working_displays_its_calculation():
    working = tennis().explain(0)
    assert "0.247" in repr(working)
    assert "<math" in working._repr_html_()


def test_a_fitted_ensemble_displays_its_summary():
    model, *_ = fitted("RandomForestClassifier")
    assert "3 trees" in model._repr_mimebundle_()["text/plain"]
    assert not hasattr(model, "_repr_html_")


@pytest.mark.parametrize("options", [{}, {"with_rows": False}, {"member": 59}])
def test_the_mean_of_residuals_that_cancel_is_drawn_as_zero(options):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 6, (12, 1))
    model = treetutor.GradientBoostingRegressor(n_estimators=60, learning_rate=1, max_depth=2)
    model.fit(x, np.sin(x[:, 0]) + 0.5 * rng.standard_normal(12))
    drawings = "".join(story_in(treetutor.show(model, **options).html)["drawings"])
    assert "mean 0.000" in drawings
    assert not re.search(r"mean −?[\d.]+e−(1[5-9]|[2-9]\d)", drawings)


def test_a_tree_that_fits_every_row_has_an_error_of_zero():
    X, y = np.arange(30.0)[:, None], np.repeat([0.7, 1.1], [11, 19])
    forest = treetutor.RandomForestRegressor(n_estimators=2, random_state=0).fit(X, y)
    assert not re.search(
        r"e−1\d", " ".join(re.findall("<td[^>]*>[^<]*", text_in(treetutor.show(forest).html)))
    )
