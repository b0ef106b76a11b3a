"""Tables and trees for the export tests."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd

from treetutor.data.encoded import encode
from treetutor.data.schema import Attribute, Schema
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.tree.arrays import NODE, NONE, TEST, Stop, TreeArrays
from treetutor.tree.tree import Tree

AWKWARD = [
    "<b>",
    "$x$",
    'a"b',
    "C:\\",
    "=1+1",
    "[x](y)",
    "two\nlines",
    "맑음",
    "it's",
    "&lt; 100%",
    '\\"',
    '"""',
    "'); DROP TABLE my_table; --",
]


def grown(X, y, algorithm="id3", **settings):
    return grow(encode(X, y), Settings(algorithm, **settings))


def function_in(code):
    namespace = {}
    exec(code, namespace)
    return namespace["predict"]


def answers_of(query, rows):
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("my_table", database, index=False)
        return [answer for (answer,) in database.execute(query)]


def play_tennis():
    """Mitchell, Machine Learning, chapter 3."""
    columns = {
        "Outlook": "Sunny Sunny Overcast Rain Rain Rain Overcast Sunny Sunny Rain Sunny"
        " Overcast Overcast Rain",
        "Temperature": "Hot Hot Hot Mild Cool Cool Cool Mild Cool Mild Mild Mild Hot Mild",
        "Humidity": "High High High High Normal Normal Normal High Normal Normal Normal High Normal High",
        "Wind": "Weak Strong Weak Weak Weak Strong Strong Weak Weak Weak Strong Strong Weak Strong",
        "Play": "No No Yes Yes Yes No Yes No Yes Yes Yes Yes Yes No",
    }
    frame = pd.DataFrame({name: cells.split() for name, cells in columns.items()})
    return frame.drop(columns="Play"), frame["Play"]


def awkward_table(text):
    """The text is an attribute's name, one of its values and a class."""
    return pd.DataFrame({text: [text, "plain"]}), pd.Series([text, "other"], name="y")


def random_table(seed, n_rows=60, missing=0.0, regression=False, unseen=False):
    """Columns of every kind that follow one hidden number, so that they stand in for each other."""
    rng = np.random.default_rng(seed)
    hidden = rng.random(n_rows)

    def steps(count):
        return (np.clip(hidden + rng.normal(0, 0.25, n_rows), 0, 0.999) * count).astype(int)

    X = pd.DataFrame(
        {
            "it's": rng.normal(hidden, 0.3) * 10.0 ** (seed % 7 * 5 - 15),
            "neighbours": 0.1 + steps(6) * np.spacing(0.1),
            'a"b': 5.0 - steps(5),
            "날씨": np.array(AWKWARD)[steps(len(AWKWARD))],
            "two\nlines": np.array(["None", "nan", "1"])[steps(3)],
            "flag": steps(2).astype(bool),
            "day": pd.Timestamp("1969-12-25") + pd.to_timedelta(steps(12), "D"),
            "moment": pd.Timestamp("2024-02-29 23:59:59.999990") + pd.to_timedelta(steps(20), "us"),
        }
    )
    if unseen:
        X.loc[rng.random(n_rows) < 0.2, "날씨"] = "never seen"
    y = rng.normal(hidden, 0.2) if regression else np.array(AWKWARD[:3])[steps(3)]
    return X.mask(rng.random(X.shape) < missing), pd.Series(y, name="[x](y)")


def some_columns(X, seed):
    """Half of them, so that each kind gets its turn to be tested."""
    return X.sample(frac=0.5, axis=1, random_state=seed)


def shaped_tree(n_splits, shape, missing):
    """A tree on x = 0 .. n_splits with one leaf for each value, whose class is the value's parity.

    `shape(low, high)` gives the last value that goes left. Building it saves growing a huge tree.
    """
    nodes, tests = np.zeros(2 * n_splits + 1, NODE), np.zeros(n_splits, TEST)
    spans, tallies = [(0, n_splits)], []
    nodes[0].parent = NONE
    for index, (low, high) in enumerate(spans):
        node, n_odd = nodes[index], (high + 1) // 2 - low // 2
        node.weight, node.stop = high - low + 1, Stop.PURE if low == high else Stop.NOT_STOPPED
        tallies.append([node.weight - n_odd, n_odd])
        if low < high:
            cut, first = shape(low, high), len(spans)
            node.first_child, node.n_children, node.first_test, node.n_tests = first, 2, first // 2, 1
            test = tests[first // 2]
            test.threshold, test.low, test.high, test.first_level = cut + 0.5, cut, cut + 1, NONE
            nodes["parent"][first : first + 2], nodes["depth"][first : first + 2] = index, node.depth + 1
            spans += [(low, cut), (cut + 1, high)]
    schema = Schema((Attribute("x", "number"),), "parity", ("even", "odd"))
    return Tree(
        schema, TreeArrays(nodes, np.array(tallies), tests, np.zeros(0, np.int32), missing, False), "gini"
    )


def zigzag(low, high):
    return low if (high - low) % 2 else high - 1


def halves(low, high):
    return (low + high) // 2
