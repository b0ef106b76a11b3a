"""The first answer after installing: a whole fresh process with nothing compiled, against scikit-learn's.

Each fits a model and predicts its training rows.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.datasets import make_classification

FIT_AND_PREDICT = """
import numpy as np
from {module} import {name}
table = np.loadtxt("table.csv", delimiter=",", skiprows=1)
X, y = table[:, :-1], table[:, -1].astype(int)
{name}().fit(X, y).predict(X)
"""
COMMAND = "import sys; from treetutor_app.cli import main; sys.exit(main())"


def fitting(module, name):
    return ["-c", FIT_AND_PREDICT.format(module=module, name=name)]


def ensembles(name):
    return fitting("treetutor", name), fitting("sklearn.ensemble", name)


TREE = fitting("sklearn.tree", "DecisionTreeClassifier")
JOBS = [
    ("A full tree", 1_000, fitting("treetutor", "CARTClassifier"), TREE),
    ("A full tree", 20_000, fitting("treetutor", "CARTClassifier"), TREE),
    ("A forest of 100", 1_000, *ensembles("RandomForestClassifier")),
    *(
        (title, rows, ours, TREE)
        for title, ours in [
            ("C4.5, pruned", fitting("treetutor", "C45Classifier")),
            ("C5.0, pruned", fitting("treetutor", "C50Classifier")),
            ("`treetutor grow`", ["-c", COMMAND, "grow", "table.csv"]),
        ]
        for rows in (1_000, 20_000)
    ),
    ("AdaBoost", 1_000, *ensembles("AdaBoostClassifier")),
    ("Gradient boosting", 1_000, *ensembles("GradientBoostingClassifier")),
]


def processor_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(arguments, folder, clock):
    """The time of one process, whose compile cache is in `folder`."""
    environment, start = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}, clock()
    subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True)
    return clock() - start


def write_table(path, n_rows):
    X, y = make_classification(n_rows, 20, n_informative=10, random_state=1)
    header = ",".join([*(f"x{column}" for column in range(20)), "class"])
    np.savetxt(path, np.column_stack([X, y]), "%.6g", ",", header=header, comments="")


def main(jobs=JOBS, clock=time.perf_counter):
    print("| Job, 20 columns | Rows | First run | scikit-learn | Times as long | Second run |")
    print("|---|---|---|---|---|---|")
    for title, n_rows, ours, theirs in jobs:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_table(folder / "table.csv", n_rows)
            peer, first, second = (timed(job, folder, clock) for job in (theirs, ours, ours))
        print(
            f"| {title} | {n_rows:,} | {first:.1f} s | {peer:.1f} s | {first / peer:.1f}× | {second:.1f} s |",
            flush=True,
        )


if __name__ == "__main__":
    main()
    with tempfile.TemporaryDirectory() as name:
        seconds = timed(["-m", "treetutor_app.server.warm_up"], Path(name), processor_time)
    print(f"\nCompiling everything takes {seconds:.0f} processor seconds.")
