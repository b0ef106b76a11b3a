"""A straight boundary at an angle, which a tree can follow only as a staircase."""

import math
from dataclasses import dataclass

import numpy as np

from treetutor.data.encoded import EncodedTable, table_of
from treetutor.data.schema import Attribute, Floats, Schema
from treetutor.explain.scores import leaf_count
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.teaching.limits.scoring import accuracy
from treetutor.text.markup import RichText
from treetutor.text.messages import rich, sentences, tr
from treetutor.text.numbers import format_percent
from treetutor.tree.tree import Tree

N_TRAINING, N_TEST, MOST_LEAVES = 300, 2000, 24
_AXES = (Attribute("x1", "number"), Attribute("x2", "number"))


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
    def conclusion(self) -> RichText:
        scored = rich(
            "With {leaves}, the test accuracy is **{accuracy}**.",
            leaves=leaf_count(self.tree.n_leaves),
            accuracy=format_percent(self.accuracy),
        )
        if self.degrees % 90 == 0:
            return sentences(tr("This boundary is parallel to an axis, so one split can follow it."), scored)
        return sentences(
            tr("Each split is parallel to an axis, so a tree can follow a diagonal boundary only in steps.")
            if self.tree.n_leaves > 2
            else tr("One split is parallel to an axis, so it cannot follow a diagonal boundary."),
            scored,
            tr(
                "If the signed distance from the boundary were an attribute, one split would reach "
                "{accuracy}.",
                accuracy=format_percent(self.with_distance),
            ),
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
        schema = Schema(attributes, tr("Class"), (tr("Above"), tr("Below")))
        return [table_of(schema, *pair, None) for pair in zip(values, targets, strict=True)]

    training, test = tables(_AXES, points)
    tree = grow(training, Settings("cart", max_leaf_nodes=most_leaves))
    turned, turned_test = tables((Attribute("distance", "number"),), [one[None] for one in distances])
    stump = grow(turned, Settings("cart", max_depth=1))
    accuracies = accuracy(tree, training), accuracy(tree, test), accuracy(stump, turned_test)
    return Staircase(degrees, (across, up), training, tree, *accuracies)
