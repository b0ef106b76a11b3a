"""Gradient boosting against LightGBM and XGBoost: 100 rounds of depth 3, binning included.

Usage: python benchmarks/boosting.py [ROWS]
"""

import sys
import time

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from sklearn.datasets import make_classification, make_friedman1

import treetutor
from treetutor.jit.compiling import always_compiled

SHARED = {"n_estimators": 100, "max_depth": 3, "learning_rate": 0.1}


def classes(n_rows, n_classes=2):
    """Seven continuous columns, seven rounded to a tenth, and six of small whole numbers."""
    X, y = make_classification(n_rows, 20, n_informative=10, n_classes=n_classes, random_state=3)
    return np.hstack([X[:, :7], X[:, 7:14].round(1), X[:, 14:].round().clip(-3, 3)]), y


def cases(n_rows):
    """The last fifth of each table is held out."""
    X, y = classes(n_rows * 5 // 4)
    yield "2 classes", "Classifier", X, y, {}
    yield "Regression", "Regressor", *make_friedman1(len(y), 20, noise=1, random_state=3), {}
    yield "2 classes, depth 6", "Classifier", X, y, {"max_depth": 6}
    with_missing = np.where(np.random.default_rng(3).random(X.shape) < 0.05, np.nan, X)
    yield "2 classes, 5% missing", "Classifier", with_missing, y, {}
    mixed = pd.DataFrame(X).rename(columns=str)
    for name in mixed.columns[:5]:
        mixed[name] = pd.qcut(mixed[name], 8, labels=list("dagbhcfe"))
    yield "2 classes, 5 columns of categories", "Classifier", mixed, y, {}
    yield "5 classes", "Classifier", *classes(len(y), n_classes=5), {}
    yield "2 classes, 1,000 rows", "Classifier", *classes(1250), {}


def peers(task, settings, n_jobs):
    leaves = 2 ** settings["max_depth"]
    yield getattr(lightgbm, f"LGBM{task}")(**settings, num_leaves=leaves, n_jobs=n_jobs, verbose=-1)
    yield getattr(xgboost, f"XGB{task}")(**settings, enable_categorical=True, n_jobs=n_jobs)


def best_times(models, X, y, timer=time.process_time):
    """Each model's quickest fit. They take turns, so that a busy spell slows them all alike."""

    def timed(model):
        start = timer()
        model.fit(X, y)
        return timer() - start

    repeats = 3 if len(y) > 50_000 else 7
    return np.min([[timed(model) for model in models] for _ in range(repeats)], axis=0)


def row_of(title, models, X, y):
    """The start of a table's row: processor times on one thread, their ratio, and held-out scores."""
    n_rows = len(y) * 4 // 5
    ours, *theirs = times = best_times(models, X[:n_rows], y[:n_rows])
    scores = ", ".join(f"{model.score(X[n_rows:], y[n_rows:]):.3f}" for model in models)
    cells = [title, *(f"{seconds:.3g} s" for seconds in times), f"{min(theirs) / ours:.2f}×", scores]
    return f"| {' | '.join(cells)} |"


def compare(title, task, X, y, change):
    settings, n_rows = SHARED | change, len(y) * 4 // 5
    method = getattr(treetutor, f"GradientBoosting{task}")
    models, on_two = ([method(**settings, n_jobs=n), *peers(task, settings, n)] for n in (1, 2))
    row = row_of(title, models, X, y)
    ours, *theirs = best_times(on_two, X[:n_rows], y[:n_rows], time.perf_counter)
    print(f"{row} {ours:.2g} s, {min(theirs):.2g} s |", flush=True)


def main():
    print("| Table | Ours | LightGBM | XGBoost | Faster by | Held-out scores | Two threads: ours, theirs |")
    print("|---" * 7 + "|")
    for case in cases(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000):
        compare(*case)


if __name__ == "__main__":
    with always_compiled():
        main()
