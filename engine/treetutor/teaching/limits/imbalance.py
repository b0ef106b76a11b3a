"""A rare class that overlaps a common one, learned with and without weights."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable, table_of
from treetutor.data.schema import Attribute, Schema
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.teaching.limits.scoring import accuracy
from treetutor.text.markup import RichText
from treetutor.text.messages import rich, sentences, tr
from treetutor.text.numbers import format_percent
from treetutor.tree.tree import Tree

N_TRAINING, N_TEST = 400, 2000
MAX_DEPTH, MIN_ROWS_IN_A_LEAF = 2, 20
_SETTINGS = Settings("cart", max_depth=MAX_DEPTH, min_samples_leaf=MIN_ROWS_IN_A_LEAF)
_RARE, _COMMON, _DISTANCE = 0.0, 1.0, 1.3


class RareClassScores(NamedTuple):
    """A tree's scores on the test rows. One that never predicts Rare has no precision."""

    tree: Tree
    accuracy: float
    n_rare: int
    n_found: int
    n_false_alarms: int

    @property
    def recall(self) -> float:
        return self.n_found / self.n_rare

    @property
    def precision(self) -> float | None:
        n_alarms = self.n_found + self.n_false_alarms
        return self.n_found / n_alarms if n_alarms else None


@dataclass(frozen=True, eq=False)
class Imbalance:
    training: EncodedTable
    test: EncodedTable
    weight: int
    plain: RareClassScores
    weighted: RareClassScores

    @property
    def always_common(self) -> float:
        """The accuracy of never saying Rare."""
        return 1 - self.plain.n_rare / self.test.n_rows

    @property
    def conclusion(self) -> RichText:
        plain, weighted = self.plain, self.weighted
        without = rich(
            "Without weights, the test accuracy is **{accuracy}** and the tree finds **{recall}** of the "
            "rare rows.",
            accuracy=format_percent(plain.accuracy),
            recall=format_percent(plain.recall),
        )
        if self.weight == 1:
            return sentences(without, tr("A weight of 1 changes nothing."))
        return sentences(
            without,
            rich(
                "With a weight of {weight}, the test accuracy is **{accuracy}** and it finds **{recall}**.",
                weight=self.weight,
                accuracy=format_percent(weighted.accuracy),
                recall=format_percent(weighted.recall),
            ),
        )


def imbalance(rare_percent: int, weight: int, seed: int) -> Imbalance:
    """Grow two trees on random points with a rare class: one unweighted, one with `weight` on rare rows."""
    rng = np.random.default_rng(seed)
    training, test = (_clouds(n_rows, rare_percent, rng) for n_rows in (N_TRAINING, N_TEST))
    heavier = training.with_weights(np.where(training.targets == _RARE, weight, 1))
    plain, weighted = (_outcome(grow(table, _SETTINGS), test) for table in (training, heavier))
    return Imbalance(training, test, weight, plain, weighted)


def _clouds(n_rows: int, rare_percent: int, rng: np.random.Generator) -> EncodedTable:
    schema = Schema(
        (Attribute("x1", "number"), Attribute("x2", "number")), tr("Class"), (tr("Rare"), tr("Common"))
    )
    is_rare = np.arange(n_rows) < n_rows * rare_percent // 100
    values = (rng.standard_normal((2, n_rows)) + _DISTANCE * is_rare).round(2)
    return table_of(schema, values, np.where(is_rare, _RARE, _COMMON), None)


def _outcome(tree: Tree, test: EncodedTable) -> RareClassScores:
    says_rare, is_rare = tree.predict(test.values) == _RARE, test.targets == _RARE
    counts = (int(flags.sum()) for flags in (is_rare, says_rare & is_rare, says_rare & ~is_rare))
    return RareClassScores(tree, accuracy(tree, test), *counts)
