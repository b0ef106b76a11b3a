"""Measure the saved player against dtreeviz and supertree, on breast cancer's full tree.

Usage: python benchmarks/showing.py
The other two are measured if both are installed. dtreeviz also needs Graphviz's `dot`.
"""

import logging
import os
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from _timing import best_time
from sklearn.datasets import load_breast_cancer
from sklearn.tree import DecisionTreeClassifier

import treetutor

REPEATS = 3


def processor_seconds() -> float:
    """Count the child processes too, since dtreeviz runs `dot`."""
    return sum(os.times()[:4])


def main() -> None:
    logging.getLogger("matplotlib.font_manager").disabled = True
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    names, classes = list(X.columns), ["malignant", "benign"]
    theirs, ours = DecisionTreeClassifier(random_state=0).fit(X, y), treetutor.CARTClassifier().fit(X, y)
    writers = {
        "treetutor.html": lambda path: treetutor.show(theirs, X, y).save(path),
        "treetutor-own-tree.html": lambda path: treetutor.show(ours).save(path),
    }
    if find_spec("dtreeviz") and find_spec("supertree"):
        import dtreeviz
        from supertree import SuperTree

        writers["dtreeviz.svg"] = lambda path: (
            dtreeviz.model(theirs, X, y, feature_names=names, class_names=classes).view().save(path)
        )
        writers["supertree.html"] = lambda path: SuperTree(theirs, X, y, names, classes).save_html(path)
    with tempfile.TemporaryDirectory() as folder:
        for name, write in writers.items():
            path = Path(folder, name)
            seconds = best_time(partial(write, str(path)), REPEATS, processor_seconds)
            print(f"{name}: {path.stat().st_size / 1000:.0f} kB in {seconds:.2f} s")


if __name__ == "__main__":
    main()
