"""Growing and predicting through the library, against scikit-learn. One thread; sorting is included."""

from functools import partial

import numpy as np
import sklearn.ensemble
from _timing import best_time
from sklearn.datasets import make_classification, make_friedman1
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treetutor
from treetutor import CARTClassifier, CARTRegressor
from treetutor.jit.compiling import always_compiled


def mixed(X):
    """About a third each of continuous values, values with one decimal, and small whole numbers."""
    return np.column_stack([X[:, :7], X[:, 7:14].round(1), X[:, 14:].round().clip(-3, 3)])


def cases():
    """The last fifth of each table is held out."""
    for rows in (1_000, 100_000):
        classes = partial(make_classification, rows * 5 // 4, 20, n_informative=10, random_state=1)
        yield "2 classes, Gini", *classes(), CARTClassifier(), DecisionTreeClassifier()
    yield (
        "2 classes, entropy",
        *classes(),
        *(tree(criterion="entropy") for tree in (CARTClassifier, DecisionTreeClassifier)),
    )
    yield "10 classes, Gini", *classes(n_classes=10), CARTClassifier(), DecisionTreeClassifier()
    X, y = classes()
    yield "2 classes, rounded values", X.round(), y, CARTClassifier(), DecisionTreeClassifier()
    yield "2 classes, mixed columns", mixed(X), y, CARTClassifier(), DecisionTreeClassifier()
    X[np.random.default_rng(1).random(X.shape) < 0.05] = np.nan
    yield "2 classes, 5% missing", X, y, CARTClassifier(), DecisionTreeClassifier()
    yield (
        "regression",
        *make_friedman1(125_000, 20, noise=1, random_state=1),
        CARTRegressor(),
        DecisionTreeRegressor(),
    )


def main():
    print(
        "| Full CART tree, 20 columns | Rows | Ours | scikit-learn | Faster by "
        "| Predicting, faster by | Held-out scores |"
    )
    print("|---|---|---|---|---|---|---|")
    for title, X, y, ours, theirs in cases():
        rows = len(y) * 4 // 5
        ours.fit(X[:50], y[:50]).predict(X[:50])
        repeats = 20 if rows < 10_000 else 2
        fits = [best_time(partial(model.fit, X[:rows], y[:rows]), repeats) for model in (ours, theirs)]
        predictions = [best_time(partial(model.predict, X), 5) for model in (ours, theirs)]
        scores = " and ".join(f"{model.score(X[rows:], y[rows:]):.3f}" for model in (ours, theirs))
        print(
            f"| {title} | {rows:,} | {fits[0]:.3g} s | {fits[1]:.3g} s | {fits[1] / fits[0]:.1f}× "
            f"| {predictions[1] / predictions[0]:.1f}× | {scores} |"
        )


def forests():
    print(
        "\n| 100 trees on 20,000 × 20, mixed columns | Ours | scikit-learn | Faster by |\n|---|---|---|---|"
    )
    X, y = make_classification(20_000, 20, n_informative=10, random_state=1)
    for name in ("RandomForestClassifier", "ExtraTreesClassifier"):
        fits = (
            partial(getattr(library, name)().fit, mixed(X), y) for library in (treetutor, sklearn.ensemble)
        )
        ours, theirs = (best_time(fit, 2) for fit in fits)
        print(f"| {name} | {ours:.3g} s | {theirs:.3g} s | {theirs / ours:.1f}× |")


if __name__ == "__main__":
    with always_compiled():
        main()
        forests()
