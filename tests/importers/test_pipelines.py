"""Models inside pipelines and searches: opening, showing and saving them."""

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, OrdinalEncoder, RobustScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from xgboost import DMatrix, XGBClassifier

from treetutor import CARTClassifier, from_model, load_model, show


def passengers(seed, n_rows=300):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "name": [f"p{row}" for row in range(n_rows)],
            "age": random.normal(30, 12, n_rows).round(),
            "fare": random.exponential(30, n_rows).round(2),
            "deck": random.choice([1, 2, 3], n_rows),
            "port": random.choice(["C", "Q", "S"], n_rows),
        }
    )
    score = X["age"] / 12 - X["fare"] / 30 + (X["deck"] == 2) + (X["port"] == "Q")
    X[["age", "port"]] = X[["age", "port"]].mask(random.random((n_rows, 2)) < 0.1)
    return X, (score + random.normal(size=n_rows) > 2).astype(int)


def filled_and_one_hot(**options):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    categories = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(drop="first"))
    return ColumnTransformer(
        [("n", numbers, ["age", "fare"]), ("c", categories, ["deck", "port"])], **options
    )


def coded_and_passed():
    parts = [("d", "drop", [0]), ("c", OrdinalEncoder(), make_column_selector("port"))]
    return make_pipeline(ColumnTransformer(parts, remainder="passthrough"), MinMaxScaler())


def only_one_hot():
    return ColumnTransformer([("c", OneHotEncoder(), ["deck", "port"])], sparse_threshold=1)


MODELS = {
    "tree": lambda: DecisionTreeClassifier(max_depth=5, random_state=0),
    "forest": lambda: RandomForestClassifier(3, random_state=0),
    "xgboost": lambda: XGBClassifier(n_estimators=4, n_jobs=1),
    "lightgbm": lambda: LGBMClassifier(n_estimators=4, verbose=-1, n_jobs=1),
}


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("last", MODELS)
@pytest.mark.parametrize("steps", [filled_and_one_hot, coded_and_passed, only_one_hot])
def test_a_saved_pipeline_predicts_new_rows_from_their_own_columns(steps, last, tmp_path):
    (X, y), (new, _) = passengers(0), passengers(1)
    theirs = make_pipeline(steps(), MODELS[last]()).fit(X, y)
    from_model(theirs, X, y).save(tmp_path / "model.json")
    opened = load_model(tmp_path / "model.json")
    np.testing.assert_allclose(opened.predict_proba(new), theirs.predict_proba(new), atol=1e-5)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("last", ["tree", "xgboost", "lightgbm"])
@pytest.mark.parametrize("scaler", [StandardScaler, RobustScaler, MinMaxScaler])
@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_a_value_at_a_threshold_keeps_its_side_in_a_saved_pipeline(precision, scaler, last, tmp_path):
    """Training has every second number, so the new rows lie on the midpoints, or on XGBoost's own values."""
    random = np.random.default_rng(1)
    steps, new = 2 * random.integers(-9, 9, (300, 2)), random.integers(-18, 18, (300, 2))
    X, new = (pd.DataFrame(part / [1, 10], columns=["a", "b"], dtype=precision) for part in (steps, new))
    y = (np.sin(X["a"] / 3) + X["b"] + random.normal(size=300) / 5 > 0).astype(int)
    theirs = make_pipeline(scaler(), MODELS[last]()).fit(X, y)
    from_model(theirs, X, y).save(tmp_path / "model.json")
    opened = load_model(tmp_path / "model.json")
    np.testing.assert_allclose(opened.predict_proba(new), theirs.predict_proba(new), atol=1e-5)


def test_a_pipeline_on_an_array_is_saved_too(tmp_path):
    X, y = passengers(0)
    rows, new = (table[["age", "fare"]].to_numpy() for table in (X, passengers(1)[0]))
    theirs = make_pipeline(SimpleImputer(), StandardScaler(), MODELS["tree"]()).fit(rows, y)
    from_model(theirs, rows, y).save(tmp_path / "model.json")
    assert (load_model(tmp_path / "model.json").predict(new) == theirs.predict(new)).all()


def test_a_pipelines_code_tests_its_input_columns():
    X, y = passengers(0)
    code = from_model(make_pipeline(filled_and_one_hot(), MODELS["tree"]()).fit(X, y), X, y).export("sql")
    assert '"age"' in code
    assert "n__" not in code


def test_only_a_scaled_column_keeps_its_prefix():
    X, y = passengers(0)
    ours = from_model(make_pipeline(filled_and_one_hot(), MODELS["tree"]()).fit(X, y), X, y)
    assert ours.imported_.schema.names == ["n__age", "n__fare", "deck_2", "deck_3", "port_Q", "port_S"]


def test_a_saved_pipeline_has_thresholds_in_the_columns_own_units(tmp_path):
    X, y = pd.DataFrame({"age": [10.0, 20.0, 31.0, 40.0]}), [0, 0, 1, 1]
    from_model(make_pipeline(StandardScaler(), MODELS["tree"]()).fit(X, y), X, y).save(tmp_path / "a.json")
    assert load_model(tmp_path / "a.json").estimators_[0].conditions(0)[0].written in ("25.5", "25.499999")


@pytest.mark.parametrize(
    ("steps", "last", "has_rows", "reason"),
    [
        ([filled_and_one_hot(), PCA(2)], "tree", True, "can replace its PCA"),
        ([filled_and_one_hot(), OneHotEncoder()], "tree", True, "can replace its OneHotEncoder"),
        ([filled_and_one_hot(sparse_threshold=1)], "xgboost", True, "takes a 0"),
        ([filled_and_one_hot()], "tree", False, "needs its training rows"),
    ],
)
def test_a_pipeline_that_cannot_be_saved_says_why(steps, last, has_rows, reason, tmp_path):
    X, y = passengers(0)
    ours = from_model(make_pipeline(*steps, MODELS[last]()).fit(X, y), *((X, y) if has_rows else ()))
    with pytest.raises(ValueError, match=reason):
        ours.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_a_search_is_opened_as_its_best_model():
    X, y = passengers(0)
    inside = make_pipeline(filled_and_one_hot(), GridSearchCV(MODELS["tree"](), {"max_depth": [1, 3]}, cv=2))
    pipeline = make_pipeline(filled_and_one_hot(), MODELS["tree"]())
    outside = GridSearchCV(pipeline, {"decisiontreeclassifier__max_depth": [1, 3]}, cv=2)
    for search in (inside.fit(X, y), outside.fit(X, y)):
        np.testing.assert_allclose(from_model(search, X, y).predict_proba(X), search.predict_proba(X))
    with pytest.raises(ValueError, match="refit=False"):
        from_model(outside.set_params(refit=False).fit(X, y))


def test_our_own_model_is_shown_from_inside_a_search_and_a_pipeline():
    X, y = passengers(0, 40)
    pipeline = make_pipeline(filled_and_one_hot(), CARTClassifier())
    search = GridSearchCV(pipeline, {"cartclassifier__max_depth": [1, 2]}, cv=2).fit(X, y)
    steps, tree = search.best_estimator_
    assert show(search).html == show(tree).html
    assert show(search, X, row=3).html == show(tree, steps.transform(X), row=3).html


def test_rows_that_cannot_be_used_are_not_silently_left_out():
    X, y = passengers(0)
    rows = X[["age", "fare"]]
    model = MODELS["xgboost"]().fit(rows, y)
    with pytest.raises(ValueError, match="that the DMatrix was made from"):
        show(model, DMatrix(rows, y))
    with pytest.raises(ValueError, match="both X and y"):
        show(model, rows)


def test_lightgbm_thresholds_are_written_short_and_divide_the_rows_alike():
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=300), random.integers(2, size=300)])
    y = X.sum(axis=1)
    ours = from_model(LGBMRegressor(n_estimators=3, verbose=-1, n_jobs=1).fit(X, y), X, y)
    splits = [(tree, node) for tree in ours.estimators_ for node in tree.walk() if not tree.is_leaf(node)]
    for condition in (tree.conditions(node)[0] for tree, node in splits):
        column = X[:, int(condition.attribute.name[-1])]
        assert len(condition.written) <= 10
        assert ((column <= float(condition.written)) == (column <= condition.threshold)).all()
