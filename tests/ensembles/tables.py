"""Tables and settings that the ensembles' tests share."""

import numpy as np
import pandas as pd

from treetutor.data.encoded import encode
from treetutor.ensembles.settings import AdaBoostSettings, ForestSettings, GradientSettings

EVERY_METHOD = {
    "bagging": ForestSettings(method="bagging", n_estimators=5, voting="majority"),
    "forest": ForestSettings(n_estimators=5, max_features=2),
    "extra_trees": ForestSettings(method="extra_trees", n_estimators=5, max_features=2, min_samples_leaf=2),
    "adaboost": AdaBoostSettings(n_estimators=5, max_depth=2),
    "gradient": GradientSettings(n_estimators=5, subsample=0.7, max_features=3, min_samples_leaf=3),
}


def numbers(n_classes, seed=0, n_rows=150):
    """X, y and weights without ties, in cells that scikit-learn's single precision holds exactly."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 4)).astype(np.float32).astype(float)
    return X, _target(X[:, 0] + X[:, 1] * X[:, 2], n_classes, rng), rng.uniform(0.5, 2, n_rows)


def encoded(X, y, weights=None):
    return encode(pd.DataFrame(X), pd.Series(y if y.dtype.kind == "f" else pd.Categorical(y)), weights)


def mixed_frame(n_classes, seed=0, n_rows=120):
    """Numbers, ties, categories and gaps. No classes means a numeric target."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "size": rng.normal(size=n_rows),
            "count": rng.integers(5, size=n_rows).astype(float),
            "colour": rng.choice(["red", "green", "blue", "grey"], n_rows),
            "noise": rng.uniform(size=n_rows),
        }
    )
    y = _target((X["size"] + X["count"] / 2 + 2 * (X["colour"] == "red")).to_numpy(), n_classes, rng)
    return X.mask(rng.random(X.shape) < 0.1), y


def mixed(n_classes, seed=0, n_rows=120):
    return encoded(*mixed_frame(n_classes, seed, n_rows))


def _target(signal, n_classes, rng):
    amounts = signal + rng.normal(0, 0.4, len(signal))
    if not n_classes:
        return amounts
    return np.digitize(amounts, np.quantile(amounts, np.linspace(0.1, 1, n_classes + 1)[1:-1]))
