"""Ensembles against scikit-learn's: times, or scores on held-out rows.

    python benchmarks/ensembles.py [--rows N] [--trees N]
    python benchmarks/ensembles.py --scores [FILE ...]

Times include encoding and sorting. Without files, scores are for the built-in tables of 100 rows or more.
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from _timing import best_time
from sklearn import ensemble, tree
from sklearn.datasets import make_classification
from sklearn.model_selection import RepeatedKFold, cross_val_score

import treetutor
from treetutor.jit.compiling import always_compiled
from treetutor_app.state.catalogue import CATALOGUE, load_builtin

METHODS = ("Bagging", "RandomForest", "ExtraTrees", "AdaBoost", "GradientBoosting")


def report(title, ours, theirs, *arguments):
    own, other = (best_time(partial(work, *arguments), 3) for work in (ours, theirs))
    print(f"{title:28} {own:7.3f} s {other:7.3f} s {other / own:5.2f}×", flush=True)


def compare_times(n_rows, n_trees):
    X, y = make_classification(n_rows + 100_000, 20, n_informative=10, random_state=0)
    (X, new_X), (y, new_y) = np.split(X, [n_rows]), np.split(y, [n_rows])
    with always_compiled():
        treetutor.RandomForestClassifier(n_estimators=1).fit(X, y).predict(X)
    print(f"{'':28} {'ours':>9} {'theirs':>9}")
    report("One CART tree", treetutor.CARTClassifier().fit, tree.DecisionTreeClassifier().fit, X, y)
    for method in METHODS[1:]:
        ours, theirs = (
            getattr(module, f"{method}Classifier")(n_estimators=n_trees, random_state=0)
            for module in (treetutor, ensemble)
        )
        report(method, ours.fit, theirs.fit, X, y)
        report("  predicting 100,000 rows", ours.predict, theirs.predict, new_X)
        print(f"{'  accuracy on them':28} {ours.score(new_X, new_y):9.3f} {theirs.score(new_X, new_y):9.3f}")
        if "Boost" not in method:
            report("  on two threads", ours.set_params(n_jobs=2).fit, theirs.set_params(n_jobs=2).fit, X, y)


def for_scikit_learn(X, takes_missing):
    """A column for each category, and one for missing. Its boosting needs missing numbers filled in."""
    numbers = pd.get_dummies(X, dummy_na=True).astype(float)
    numbers = numbers.loc[:, numbers.nunique() > 1]
    return (numbers if takes_missing else numbers.fillna(numbers.median())).to_numpy()


def held_out_scores(table, method):
    """Accuracy, or R², in points."""
    is_regression = not isinstance(table.y.dtype, pd.CategoricalDtype)
    name, folds = (
        method + ("Regressor" if is_regression else "Classifier"),
        RepeatedKFold(n_splits=5, n_repeats=3, random_state=0),
    )
    inputs = {treetutor: table.X, ensemble: for_scikit_learn(table.X, "Boost" not in method)}
    return [
        100
        * cross_val_score(
            getattr(module, name)(random_state=0), X, table.y, cv=folds, error_score="raise"
        ).mean()
        for module, X in inputs.items()
    ]


def compare_scores(tables):
    scores = np.array([[held_out_scores(table, method) for method in METHODS] for table in tables.values()])
    leads = pd.DataFrame(scores[..., 0] - scores[..., 1], list(tables), METHODS)
    leads.loc["mean"] = leads.mean()
    print(
        "Our score less scikit-learn's, in points, over five folds three times:",
        leads.round(1).to_string(),
        sep="\n",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--trees", type=int, default=100)
    parser.add_argument("--scores", nargs="*", metavar="FILE")
    given = parser.parse_args()
    if given.scores is None:
        compare_times(given.rows, given.trees)
    elif given.scores:
        compare_scores({file: treetutor.read_table(file) for file in given.scores})
    else:
        built_in = {slug: load_builtin(slug) for slug in CATALOGUE}
        compare_scores({slug: table for slug, table in built_in.items() if len(table.y) >= 100})
