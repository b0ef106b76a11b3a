"""Times each pruning method, and C4.5 against Weka's J48 where Debian's weka is installed.

Usage: python benchmarks/pruning.py [ROWS]
"""

import re
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from _timing import best_time

from treetutor.data.encoded import EncodedTable, encode
from treetutor.data.schema import Integers
from treetutor.growing.settings import Settings
from treetutor.pruning.curves import size_curve
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import split_rows
from treetutor.pruning.settings import Pruning

WEKA = Path("/usr/share/java/weka.jar")
REPEATS = 3
CHAIN_LEVELS = 2400
PRUNINGS = {
    "reduced error": Pruning("reduced_error"),
    "early stopping": Pruning("none", early_stopping=True),
    "pessimistic": Pruning("pessimistic"),
    "pessimistic, binomial": Pruning("pessimistic", formula="binomial"),
    "ccp_alpha": Pruning(ccp_alpha=1e-4),
    "cost-complexity, 10 folds": Pruning("cost_complexity"),
    "depth, 10 folds": Pruning("depth"),
}


def mixed_frame(n_rows: int, missing: float) -> pd.DataFrame:
    """Ten numeric and ten categorical attributes, and two noisy classes."""
    rng = np.random.default_rng(0)
    numbers, codes = rng.normal(size=(n_rows, 10)).round(4), rng.integers(0, 5, (n_rows, 10))
    signal = numbers[:, :4].sum(axis=1) + numbers[:, 4] * numbers[:, 5] + (codes[:, :3] % 2).sum(axis=1)
    frame = pd.DataFrame(numbers).add_prefix("x")
    for index in range(10):
        frame[f"c{index}"] = pd.Categorical.from_codes(codes[:, index], pd.Index(list("abcde")))
    frame = frame.mask(rng.random(frame.shape) < missing)
    return frame.assign(y=pd.Categorical(np.where(signal + rng.normal(size=n_rows) > 1.2, "yes", "no")))


def encoded(frame: pd.DataFrame) -> EncodedTable:
    return encode(frame.drop(columns="y"), frame["y"])


def seconds(work: Callable[[], object]) -> float:
    return best_time(work, REPEATS, time.process_time)


def run_j48(frame: pd.DataFrame) -> tuple[float, int]:
    """The build time that Weka reports, and its tree's leaves."""
    kinds = {
        name: "numeric" if column.dtype == float else "{" + ",".join(column.cat.categories) + "}"
        for name, column in frame.items()
    }
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.arff")
        file.write_text(f"@relation t\n{header}@data\n" + frame.to_csv(index=False, header=False, na_rep="?"))
        command = ["java", "-cp", str(WEKA), "weka.classifiers.trees.J48", "-no-cv", "-t", str(file)]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    leaves, taken = re.findall(r"(?:Number of Leaves\s*|Time taken to build model):\s*([\d.]+)", printed)
    return float(taken), int(leaves)


def against_weka(n_rows: int, missing: float) -> None:
    frame = mixed_frame(n_rows, missing)
    ours = seconds(lambda: learn(encoded(frame), Settings("c45")))
    leaves = learn(encoded(frame), Settings("c45")).tree.n_leaves
    print(f"C4.5 from a DataFrame, {n_rows:,} × 20, {missing:.0%} missing: {ours:.2f} s, {leaves:,} leaves")
    if WEKA.exists():
        theirs, leaves = run_j48(frame)
        print(f"  J48: {theirs:.2f} s, {leaves:,} leaves; {theirs / ours:.1f} times as long")


def each_method(title: str, table: EncodedTable, roles: Integers) -> None:
    settings = Settings("cart")
    grown = learn(table, settings, Pruning("none"), roles)
    print(f"{title}: {grown.grown.n_nodes:,} nodes, {grown.grown.depth:,} levels")
    for name, pruning in PRUNINGS.items():
        prune = partial(learn, table, settings, pruning, roles, grown=grown)
        print(f"  {name:28}{seconds(prune):7.3f} s, size curve {seconds(partial(size_curve, prune())):.3f} s")


def raising_in_a_chain(n_levels: int) -> None:
    """Runs of 30 rows of alternating class along one column, with one missing value."""
    positions = np.arange(30 * n_levels)
    column = pd.DataFrame({"x": np.where(positions == 15 * n_levels, np.nan, positions)})
    table = encode(column, pd.Series(positions // 30 % 2 == 0))
    for algorithm in ("c45", "c50"):
        fit = partial(learn, table, Settings(algorithm))
        taken = seconds(fit)
        tracemalloc.start()
        fit()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{algorithm} on a chain of {n_levels:,} levels: {taken:.2f} s, {peak / 1e6:.0f} MB")


def main() -> None:
    n_rows = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    for missing in (0.0, 0.05):
        against_weka(n_rows, missing)
    table = encoded(mixed_frame(n_rows, 0.0))
    each_method("CART", table, split_rows(table))
    # Classes that alternate along one attribute; each value has a training, a validation and a test row.
    positions, roles = np.divmod(np.arange(3 * CHAIN_LEVELS), 3)
    each_method("A chain", encode(pd.DataFrame({"x": positions}), pd.Series(positions % 2 == 0)), roles)
    for n_levels in (600, 1200, 3600):
        raising_in_a_chain(n_levels)


if __name__ == "__main__":
    main()
