"""Seeded tables with noise, ties and gaps."""

from dataclasses import replace

import numpy as np
import pandas as pd

from treetutor.data.encoded import encode
from treetutor.data.presorting import Presorted
from treetutor_app.state.catalogue import load_builtin


def builtin(slug, **options):
    table = load_builtin(slug, **options)
    return encode(table.X, table.y)


def noisy_table(seed, rows=150, classes=3, missing=0.0, numeric=3, levels=(2, 4, 6), decimals=1):
    """`classes=0` gives a regression target."""
    rng = np.random.default_rng(seed)
    columns, signal = {}, rng.normal(size=rows)
    shared = rng.normal(size=rows)  # so that attributes can stand in for each other
    for index in range(numeric):
        columns[f"x{index}"] = (shared + rng.normal(size=rows)).round(decimals)
        signal += rng.normal() * columns[f"x{index}"]
    for index, count in enumerate(levels):
        codes = np.floor(shared + rng.normal(size=rows)).astype(int) % count
        columns[f"c{index}"] = pd.Categorical.from_codes(codes, [f"v{code}" for code in range(count)])
        signal += rng.normal(size=count)[codes]
    X = pd.DataFrame(columns)
    X = X.mask(rng.random(X.shape) < missing)
    if not classes:
        return encode(X, pd.Series(signal, name="y"))
    codes = pd.qcut(signal, classes, labels=False)
    return encode(X, pd.Series(pd.Categorical.from_codes(codes, [f"k{k}" for k in range(classes)]), name="y"))


def chain_table(rows):
    """Classes that alternate along one attribute: each split takes off one row."""
    positions = np.arange(rows)
    return encode(pd.DataFrame({"x": positions}), pd.Series(np.where(positions % 2, "odd", "even")))


def table_with_rows_from(table, other, rows):
    values = np.where(rows, other.values, table.values)
    numeric = [index for index, attribute in enumerate(table.schema.attributes) if not attribute.is_category]
    targets = np.where(rows, other.targets, table.targets)
    return replace(table, values=values, targets=targets, presorted=Presorted(values, numeric))
