"""Opening other libraries' models: processor seconds to import, to predict and to show the first tree."""

import time

from _timing import best_time
from lightgbm import LGBMClassifier
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from xgboost import XGBClassifier

from treetutor import from_model, show


def seconds(work, *arguments):
    return f"{best_time(lambda: work(*arguments), 2, time.process_time):.2f}"


if __name__ == "__main__":
    print("| Model | Rows × 20 | `from_model` | `predict` | The library's `predict` | `show` |")
    print("|---|---|---|---|---|---|")
    for n_rows in (500, 20_000):
        X, y = make_classification(n_rows, 20, n_informative=8, random_state=0)
        for theirs in (
            RandomForestClassifier(max_depth=8, random_state=0),
            XGBClassifier(n_jobs=1),
            LGBMClassifier(n_jobs=1, verbose=-1),
        ):
            ours = from_model(theirs.fit(X, y), X, y)
            times = [seconds(from_model, theirs, X, y), seconds(ours.predict, X), seconds(theirs.predict, X)]
            print(f"| `{type(theirs).__name__}` | {n_rows:,} | {' | '.join(times)} | {seconds(show, ours)} |")
