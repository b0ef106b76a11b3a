"""Newton boosting with bins against LightGBM and XGBoost, at XGBoost's defaults and on one thread.

That is 100 rounds of depth 6 at a rate of 0.3. Binning is included.

Usage: python benchmarks/newton.py [ROWS]
"""

import sys

from boosting import cases, classes, peers, row_of

import treetutor
from treetutor.jit.compiling import always_compiled

DEFAULTS = {"n_estimators": 100, "max_depth": 6, "learning_rate": 0.3, "reg_lambda": 1, "min_child_weight": 1}


def compare(title, task, X, y, change):
    settings = DEFAULTS | change
    models = [getattr(treetutor, f"NewtonBoosting{task}")(**settings), *peers(task, settings, 1)]
    print(row_of(title, models, X, y), flush=True)


def main():
    print("| Table | Ours | LightGBM | XGBoost | Against the faster | Held-out scores |")
    print("|---" * 6 + "|")
    for title, task, X, y, change in cases(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000):
        if change:
            title, change = "2 classes, depth 3", {"max_depth": 3}
        compare(title, task, X, y, change)
    compare("2 classes, 20,000 rows", "Classifier", *classes(25_000), {})


if __name__ == "__main__":
    with always_compiled():
        main()
