"""Small seeded tables with numbers, categories, ties and gaps."""

import numpy as np
import pandas as pd

from treetutor.data.encoded import encode


def random_table(seed, *, regression=False, missing=False, weighted=False, rows=None):
    random = np.random.default_rng(seed)
    rows = rows or int(random.integers(8, 50))
    X = pd.DataFrame(
        {
            "coarse": random.integers(5, size=rows).astype(float),
            "colour": pd.Categorical(random.choice(list("abcde")[: random.integers(2, 6)], rows)),
            "fine": random.normal(size=rows).round(2),
            "flag": pd.Categorical(random.choice(["on", "off"], rows)),
        }
    )
    signal = X.coarse / 2 + X.fine + (X.colour == "a") + random.normal(size=rows)
    y = (
        signal.round(1)
        if regression
        else pd.qcut(signal, int(random.integers(2, 5)), labels=False).map("c{}".format)
    )
    if missing:
        X = X.mask(random.random(X.shape) < 0.15)
    return encode(X, y.rename("outcome"), random.integers(1, 9, rows) / 4 if weighted else None)
