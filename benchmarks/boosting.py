"""Gradient boosting against LightGBM and XGBoost: 100 rounds of depth 3, binning included.

Usage: python benchmarks/boosting.py [ROWS]
"""

import sys
from functools import partial

import lightgbm
import xgboost
from sklearn.datasets import make_classification, make_friedman1

import treetutor
from growing import best_time
from treetutor.compiling import always_compiled

SHARED = {"n_estimators": 100, "max_depth": 3, "learning_rate": 0.1}


def compare(title, task, X, y, n_rows):
    models = {"Ours": getattr(treetutor, f"GradientBoosting{task}")(**SHARED)}
    for n_jobs in (1, 2):
        models[f"LightGBM, {n_jobs}"] = getattr(lightgbm, f"LGBM{task}")(**SHARED, n_jobs=n_jobs, verbose=-1)
        models[f"XGBoost, {n_jobs}"] = getattr(xgboost, f"XGB{task}")(**SHARED, n_jobs=n_jobs)
    for name, model in models.items():
        seconds = best_time(partial(model.fit, X[:n_rows], y[:n_rows]), 3)
        print(
            f"| {title} | {name} | {seconds:.2f} s | {model.score(X[n_rows:], y[n_rows:]):.3f} |", flush=True
        )


def main():
    n_rows = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    in_all = n_rows * 5 // 4
    print("| Table | Program, threads | Fit | Held-out score |\n|---|---|---|---|")
    compare(
        "2 classes", "Classifier", *make_classification(in_all, 20, n_informative=10, random_state=3), n_rows
    )
    compare("Regression", "Regressor", *make_friedman1(in_all, 20, noise=1, random_state=3), n_rows)


if __name__ == "__main__":
    with always_compiled():
        main()
