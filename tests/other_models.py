"""Seeded tables, and the other libraries' models that the importers are tested on."""

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn import ensemble, tree
from xgboost import XGBClassifier, XGBRegressor, XGBRFRegressor

NUMBERS, MISSING, MIXED = range(3)


def make_table(seed, kind, n_classes, n_rows=150):
    """Rounded numbers, then missing values, then categories. No classes means a numeric target."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, 3)).round(2) * [1, 1000.1, 0.001], columns=["a", "b c", "d"])
    amounts = X["a"] + (X["b c"] > 300) + rng.normal(0, 0.4, n_rows)
    if kind == MIXED:
        X.insert(1, "city", pd.Categorical(rng.choice(list("pqrstu"), n_rows)))
        X["floor"] = pd.Categorical(rng.choice([3, 5, 8], n_rows))
        amounts += 1.5 * X["city"].isin(list("qst")) + (X["floor"] == 5) - 1
    if kind != NUMBERS:
        X = X.mask(rng.random(X.shape) < 0.12)
        amounts += 2 * X["d"].isna()
    edges = np.quantile(amounts, [0.4, 0.75][: n_classes - 1])
    return X, pd.Series(np.digitize(amounts, edges) if n_classes else amounts.abs() + 0.1, name="y")


def _case(kind, n_classes, make, match="SAME", **settings):
    defaults = {"n_estimators": 4, "max_iter": 4, "random_state": 0, "n_jobs": 1}
    own = {name: value for name, value in defaults.items() if name in make().get_params()}
    own |= {"enable_categorical": kind == MIXED} if "XGB" in make.__name__ else {}
    own |= {"verbose": -1, "min_child_samples": 5, "min_data_per_group": 5} if "LGBM" in make.__name__ else {}
    name = f"{make.__name__}-{kind}-{n_classes}-{'-'.join(map(str, settings.values()))}"
    return name, (kind, n_classes, lambda: make(**own | settings), match)


# By name: the kind of table, its classes, the model, and how its training rows match its last tree.
CASES = dict(
    [
        _case(MISSING, 3, tree.DecisionTreeClassifier, class_weight="balanced", min_samples_leaf=3),
        _case(NUMBERS, 2, tree.DecisionTreeClassifier, criterion="entropy"),
        _case(NUMBERS, 2, tree.DecisionTreeClassifier, "NOT_SCORED", monotonic_cst=[1, 0, 0]),
        _case(MISSING, 0, tree.DecisionTreeRegressor, max_leaf_nodes=12),
        _case(NUMBERS, 0, tree.DecisionTreeRegressor, "NOT_SCORED", criterion="absolute_error"),
        _case(MISSING, 3, ensemble.RandomForestClassifier, class_weight="balanced_subsample"),
        _case(NUMBERS, 2, ensemble.RandomForestClassifier, class_weight="balanced"),
        _case(MISSING, 0, ensemble.ExtraTreesRegressor, max_depth=4),
        _case(NUMBERS, 3, ensemble.BaggingClassifier, max_features=2, bootstrap_features=True),
        _case(NUMBERS, 3, ensemble.AdaBoostClassifier, learning_rate=0.7),
        _case(NUMBERS, 2, ensemble.AdaBoostClassifier),
        _case(NUMBERS, 0, ensemble.AdaBoostRegressor, "SAMPLE"),
        _case(NUMBERS, 3, ensemble.GradientBoostingClassifier),
        _case(NUMBERS, 2, ensemble.GradientBoostingClassifier, "NOT_SCORED", loss="exponential"),
        _case(NUMBERS, 0, ensemble.GradientBoostingRegressor, "SAMPLE", subsample=0.7, init="zero"),
        _case(MIXED, 3, ensemble.HistGradientBoostingClassifier, l2_regularization=2),
        _case(MISSING, 2, ensemble.HistGradientBoostingClassifier, max_depth=1),
        _case(MIXED, 0, ensemble.HistGradientBoostingRegressor, "NOT_SCORED", loss="poisson"),
        _case(MIXED, 3, XGBClassifier, reg_lambda=3, reg_alpha=0.2),
        _case(MISSING, 2, XGBClassifier, tree_method="exact", gamma=1),
        _case(MIXED, 0, XGBRegressor, max_bin=8, colsample_bynode=0.7),
        _case(
            MISSING, 0, XGBRegressor, "NOT_SCORED", objective="count:poisson", booster="dart", rate_drop=0.5
        ),
        _case(MISSING, 0, XGBRFRegressor, "SAMPLE"),
        _case(MIXED, 3, LGBMClassifier, reg_lambda=1),
        _case(NUMBERS, 2, LGBMClassifier, sigmoid=0.7),
        _case(MIXED, 0, LGBMRegressor, "NOT_SCORED", objective="tweedie"),
        _case(MISSING, 0, LGBMRegressor, "SAMPLE", boosting_type="rf", subsample=0.7, subsample_freq=1),
    ]
)


def fitted(name, seed=0):
    kind, n_classes, make, _ = CASES[name]
    X, y = make_table(seed, kind, n_classes)
    return make().fit(X, y), X, y
