"""What the estimators take, give back and keep."""

import datetime
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import treetutor
from export.samples import play_tennis, random_table
from treetutor import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier, load_model
from treetutor.export.formats import FORMATS
from treetutor.growing.algorithms import ALGORITHMS


def test_play_tennis_has_the_books_gains():
    X, y = play_tennis()
    model = ID3Classifier().fit(X, y)
    gains = model.explain(0).to_frame()["gain"]
    assert sorted(gains) == pytest.approx([0.029, 0.048, 0.152, 0.247], abs=5e-4)
    assert (model.tree_.n_leaves, model.score(X, y)) == (5, 1)


LABELS = [["b", "a"], [3, -1], [True, False], [2.0, 1.0], pd.Categorical([10, 9], [10, 7, 9]), ["1", "01"]]


@pytest.mark.parametrize("labels", LABELS)
def test_labels_keep_their_type_also_through_a_file(labels, tmp_path):
    X, wanted = [[0], [1]], pd.Series(labels).tolist()
    fitted = CARTClassifier().fit(X, labels)
    fitted.save(tmp_path / "model.json")
    for model in (fitted, load_model(tmp_path / "model.json")):
        predictions = model.predict(X).tolist()
        assert predictions == wanted
        assert type(predictions[0]) is type(wanted[0])
        assert model.classes_.tolist() == sorted(wanted)
        assert model.classes_[model.predict_proba(X).argmax(axis=1)].tolist() == wanted


DAYS = pd.Series(pd.to_datetime(["2024-10-01", "2024-09-30"]))
OTHER_LABELS = {
    "pd.cut": pd.cut([15, 7], [5, 10, np.inf]),
    "pd.cut of dates": pd.cut(DAYS, 2),
    "timestamps": DAYS,
    "timestamps with a zone": DAYS.dt.tz_localize("Asia/Seoul"),
    "categorical timestamps": DAYS.astype("category"),
    "dates": DAYS.dt.date,
    "periods": DAYS.dt.to_period("Q"),
    "durations": DAYS - DAYS[1],
    "times": [datetime.time(10), datetime.time(9, 30)],
    "decimals": [Decimal("10"), Decimal("9.5")],
}


@pytest.mark.parametrize("kind", [CARTClassifier, treetutor.AdaBoostClassifier])
@pytest.mark.parametrize("name", OTHER_LABELS)
def test_intervals_dates_and_the_like_are_the_same_classes_after_saving(kind, name, tmp_path):
    X, y = [[0], [1]], pd.Series(OTHER_LABELS[name])
    kind().fit(X, y).save(tmp_path / "model.json")
    opened = load_model(tmp_path / "model.json")
    assert pd.Series(opened.predict(X)).tolist() == y.tolist()
    assert opened.predict_proba(X).argmax(axis=1).tolist() == [1, 0]


def test_classes_that_cannot_be_saved_are_refused_before_the_file_is_touched(tmp_path):
    model = CARTClassifier().fit([[0], [1]], pd.Series([Fraction(1, 3), Fraction(1, 2)]))
    with pytest.raises(ValueError, match="type Fraction"):
        model.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("order", [["yes", "no"], ["no", "yes"]])
def test_a_categoricals_order_settles_ties_and_orders_branches(order):
    column = pd.Categorical(["yes", "no"], order)
    assert ID3Classifier().fit([[0], [0]], column).predict([[0]]) == [order[0]]
    tree = ID3Classifier().fit(pd.DataFrame({"x": column}), [0, 1]).tree_
    assert [condition.answer for condition in tree.conditions(0)] == order


def test_a_list_of_mixed_rows_keeps_each_columns_kind():
    day = datetime.date
    X = [["a", 1, True, day(1500, 1, 1)], ["b", None, False, None], [None, 2.5, None, day(9000, 1, 1)]]
    model = CARTClassifier().fit(X, ["p", "q", "r"])
    assert [each.kind for each in model.tree_.schema.attributes] == ["category", "number", "category", "date"]
    by_day = CARTClassifier().fit([row[3:] for row in X[::2]], ["p", "r"])
    assert by_day.predict([[day(2024, 1, 1)], [day(8000, 1, 1)]]).tolist() == ["p", "r"]


def test_columns_are_matched_by_name_and_a_missing_one_is_named():
    X, y = play_tennis()
    model = ID3Classifier().fit(X, y)
    assert model.predict(X.iloc[:, ::-1].assign(extra=1)).tolist() == y.tolist()
    assert model.predict(X.to_numpy()).tolist() == y.tolist()
    with pytest.raises(ValueError, match="no column “Wind”"):
        model.predict(X.drop(columns="Wind"))


def test_the_seed_alone_decides_which_attributes_are_tried():
    X, y = random_table(2, 20)
    trees = [CARTClassifier(max_features=1, random_state=seed).fit(X, y).export() for seed in (None, None, 1)]
    assert trees[0] == trees[1] != trees[2]


def test_c45_prunes_unless_told_not_to():
    X, y = random_table(1, 100)
    assert C45Classifier().fit(X, y).tree_.n_leaves < C45Classifier(pruning=None).fit(X, y).tree_.n_leaves


@pytest.mark.parametrize(
    ("model", "X", "y", "message"),
    [
        (CARTClassifier(), [[0], [1]], ["a", np.nan], "missing values"),
        (CARTClassifier(), [[0], [1]], [0.5, 1.5], "Use a regressor"),
        (CARTRegressor(), [[0], [1]], ["a", "b"], "Use a classifier"),
        (CARTRegressor(), np.array([[0], [np.inf]]), [0, 1], "x0 contains infinity"),
        (CARTRegressor(), pd.DataFrame([[0, 1]], columns=["a", "a"]), [0], "more than one column named “a”"),
        (CARTRegressor(min_samples_leaf=1.5), [[0]], [0], "min_samples_leaf"),
        (CARTRegressor(max_features="half"), [[0]], [0], "max_features"),
        (CARTClassifier(criterion="variance"), [[0]], [0], "does not fit"),
        (CARTClassifier(class_weight={"A": 2}), [[0], [1]], ["a", "b"], "not a class"),
    ],
)
def test_bad_input_is_explained(model, X, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_names_the_roots_attribute(name):
    assert "Outlook" in ID3Classifier().fit(*play_tennis()).export(name)


def test_an_opened_model_has_its_parameters_but_no_training_rows(tmp_path):
    X, y = random_table(0, regression=True, missing=0.1)
    fitted = CARTRegressor(max_depth=3, cp=0.01).fit(X, y)
    fitted.save(tmp_path / "model.json")
    opened = load_model(tmp_path / "model.json")
    assert (type(opened), opened.max_depth, opened.cp) == (CARTRegressor, 3, 0.01)
    assert opened.predict(X.iloc[:, ::-1]).tolist() == fitted.predict(X).tolist()
    assert opened.export("json") == fitted.export("json")
    with pytest.raises(ValueError, match="no training rows"):
        opened.explain(0)


def test_a_notebook_gets_a_picture_once_the_tree_is_fitted():
    model = ID3Classifier()
    assert "text/html" in model._repr_mimebundle_()
    model.fit(*play_tennis())
    assert "<svg" in model._repr_mimebundle_()["image/svg+xml"]
    assert not hasattr(model, "_repr_html_")


def test_reading_a_table_imports_nothing_slow():
    script = "import sys; from treetutor import read_table; print({'sklearn', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
    assert [getattr(treetutor, name).__name__ for name in treetutor.__all__] == treetutor.__all__


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_has_an_exported_classifier_that_reopens(algorithm):
    exported = (getattr(treetutor, name) for name in treetutor.__all__ if name.endswith("Classifier"))
    (kind,) = (each for each in exported if getattr(each, "algorithm", None) == algorithm)
    saved = kind().fit(*play_tennis()).export("json")
    assert type(load_model(saved.encode())) is kind
