"""Times C5.0, against R's C50 package where `Rscript` has it.

Usage: python benchmarks/c50.py [ROWS]
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_classification

from pruning import encoded, mixed_frame, seconds
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn

_FIT = """
data <- read.csv("{file}", na.strings = "", stringsAsFactors = TRUE)
taken <- system.time(fit <- C50::C5.0(data[-ncol(data)], data$y))
own <- regmatches(fit$output, regexec("Time: ([0-9.]+) secs", fit$output))[[1]][2]
cat(taken[["user.self"]] + taken[["sys.self"]], own, fit$size)
"""


def run_r(frame: pd.DataFrame) -> list[float]:
    """Processor time in all, the part that C5.0 reports as its own, and the leaves. Empty without R."""
    if not shutil.which("Rscript"):
        return []
    with tempfile.TemporaryDirectory() as folder:
        file, script = Path(folder, "table.csv"), Path(folder, "fit.R")
        frame.to_csv(file, index=False)
        script.write_text(_FIT.format(file=file.as_posix()))
        printed = subprocess.run(["Rscript", script], capture_output=True, text=True, check=False).stdout
    return list(map(float, printed.split()))


def against_r(n_rows: int, missing: float) -> None:
    frame = mixed_frame(n_rows, missing)
    ours = seconds(lambda: learn(encoded(frame), Settings("c50")))
    tree = learn(encoded(frame), Settings("c50")).tree
    leaves = int(((tree.nodes["n_children"] == 0) & (tree.nodes["weight"] > 0)).sum())
    print(
        f"C5.0 from a DataFrame, {n_rows:,} × 20, {missing:.0%} missing: "
        f"{ours:.2f} s, {leaves:,} leaves with rows"
    )
    if found := run_r(frame):
        theirs, own, size = found
        print(f"  R: {theirs:.2f} s ({own} s in C5.0), {size:,.0f} leaves; {theirs / ours:.1f} times as long")


def rules_for_many_classes(n_rows: int) -> None:
    X, y = make_classification(
        n_rows, 20, n_informative=12, n_classes=100, n_clusters_per_class=1, random_state=0
    )
    table = encoded(pd.DataFrame(X).rename(columns=str).assign(y=pd.Categorical(y)))
    taken = seconds(lambda: learn(table, Settings("c50", rules=True)).predictor)
    print(f"Rules for 100 classes, {n_rows:,} × 20: {taken:.2f} s")


def main() -> None:
    for missing in (0.0, 0.05):
        against_r(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000, missing)
    for n_rows in (5_000, 10_000):
        rules_for_many_classes(n_rows)


if __name__ == "__main__":
    main()
