"""A full CART tree on 100,000 rows and on a million: the time, and the whole process's peak memory."""

import resource
import time

import numpy as np

from treetutor import CARTClassifier
from treetutor.jit.compiling import always_compiled


def noisy_classes(n_rows):
    random = np.random.default_rng(4)
    X = random.normal(size=(n_rows, 20))
    return X, X[:, :4].sum(axis=1) + X[:, 4] * X[:, 5] + random.normal(size=n_rows) > 0


def main():
    CARTClassifier().fit(*noisy_classes(100))
    print("| Rows | Nodes | Fit | Peak memory |\n|---|---|---|---|")
    for n_rows in (100_000, 1_000_000):
        X, y = noisy_classes(n_rows)
        start = time.perf_counter()
        n_nodes = CARTClassifier().fit(X, y).tree_.n_nodes
        seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(f"| {n_rows:,} | {n_nodes:,} | {seconds:.2f} s | {peak:.2f} GB |", flush=True)


if __name__ == "__main__":
    with always_compiled():
        main()
