"""A straight boundary at an angle, which a tree can follow only as a staircase."""

import math
from dataclasses import dataclass

import numpy as np

from treetutor.data.encoded import EncodedTable, table_of
from treetutor.data.schema import Attribute, Floats, Schema
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.teaching.limits.scoring import accuracy, leaves_of
from treetutor.text.numbers import format_percent
from treetutor.tree.tree import Tree

N_TRAINING, N_TEST, MOST_LEAVES = 300, 2000, 24
_AXES = (Attribute("x1", "number"), Attribute("x2", "number"))
_CLASSES = ("Above", "Below")


@dataclass(frozen=True, eq=False)
class Staircase:
    """A tree for a slanted boundary. `with_distance` is the test accuracy of a stump on distance to it."""

    degrees: int
    direction: tuple[float, float]
    training: EncodedTable
    tree: Tree
    training_accuracy: float
    accuracy: float
    with_distance: float

    @property
    def conclusion(self) -> str:
        scored = f"{leaves_of(self.tree)} get {format_percent(self.accuracy)} of test rows right"
        if self.degrees % 90 == 0:
            return f"This boundary runs along an axis, so one test can follow it: {scored}."
        how = (
            "can be followed only by stairs" if self.tree.n_leaves > 2 else "is more than one test can follow"
        )
        return (
            f"Each test cuts along an axis, so a slant {how}: {scored}. "
            f"One test on the distance from the line gets {format_percent(self.with_distance)}."
        )


def staircase(degrees: int, most_leaves: int, seed: int) -> Staircase:
    """Grow a tree on random points that a line at this angle divides into two classes."""
    rng = np.random.default_rng(seed)
    points = [rng.uniform(-1, 1, (2, n_rows)).round(3) for n_rows in (N_TRAINING, N_TEST)]
    # Rounded so that a right angle is exact.
    across, up = round(math.cos(math.radians(degrees)), 12), round(math.sin(math.radians(degrees)), 12)
    distances = [across * x2 - up * x1 for x1, x2 in points]
    targets = [(distance <= 0).astype(np.float64) for distance in distances]

    def tables(attributes: tuple[Attribute, ...], values: list[Floats]) -> list[EncodedTable]:
        schema = Schema(attributes, "side", _CLASSES)
        return [table_of(schema, *pair, None) for pair in zip(values, targets, strict=True)]

    training, test = tables(_AXES, points)
    tree = grow(training, Settings("cart", max_leaf_nodes=most_leaves))
    turned, turned_test = tables((Attribute("distance", "number"),), [one[None] for one in distances])
    stump = grow(turned, Settings("cart", max_depth=1))
    accuracies = accuracy(tree, training), accuracy(tree, test), accuracy(stump, turned_test)
    return Staircase(degrees, (across, up), training, tree, *accuracies)
