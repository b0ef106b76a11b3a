"""The bias towards short trees: many trees fit the same rows, and gain is a bet on the small ones."""

from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from treetutor.explain.scores import leaf_count
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.teaching.limits.boolean import FUNCTIONS, all_inputs, truth_table
from treetutor.teaching.limits.scoring import accuracy
from treetutor.text.markup import RichText
from treetutor.text.messages import rich, sentences, tr
from treetutor.text.numbers import format_number, format_percent

N_INPUTS, N_THAT_MATTER, N_RANDOM_TREES = 7, 3, 30


class ConsistentTree(NamedTuple):
    n_leaves: int
    unseen_accuracy: float


@dataclass(frozen=True)
class ShortTrees:
    """The greedy tree and trees with random tests, all of which are right on every training row."""

    n_unseen: int
    greedy: ConsistentTree
    at_random: tuple[ConsistentTree, ...]

    @property
    def conclusion(self) -> RichText:
        leaves, right = (fmean(column) for column in zip(*self.at_random, strict=True))
        if self.greedy.n_leaves >= leaves:
            verdict = tr("Here, splitting by gain does not give a smaller tree.")
        elif self.greedy.unseen_accuracy <= right:
            verdict = tr("Here, splitting by gain gives a smaller tree, but not a more accurate one.")
        else:
            verdict = tr("Here, splitting by gain gives a smaller and more accurate tree.")
        return sentences(
            verdict,
            rich(
                "It has **{leaves}** and a test accuracy of **{accuracy}**. With random splits, the means "
                "are {mean_leaves} leaves and {mean_accuracy}.",
                leaves=leaf_count(self.greedy.n_leaves),
                accuracy=format_percent(self.greedy.unseen_accuracy),
                mean_leaves=format_number(leaves, 1),
                mean_accuracy=format_percent(right),
            ),
        )


def short_trees(function: str, n_training: int, seed: int) -> ShortTrees:
    table = truth_table(FUNCTIONS[function].of(all_inputs(N_INPUTS)[:N_THAT_MATTER], 2))
    rng = np.random.default_rng(seed)
    trains = rng.permutation(table.n_rows) < n_training
    training, unseen = table.keeping(trains), table.keeping(~trains)

    def fit(settings: Settings) -> ConsistentTree:
        tree = grow(training, settings)
        return ConsistentTree(tree.n_leaves, accuracy(tree, unseen))

    # Ties go at random too: the column order would favour the inputs that matter.
    greedy = Settings("id3", random_ties=True, random_state=seed)
    seeds = rng.integers(2**31, size=N_RANDOM_TREES).tolist()
    at_random = (Settings("id3", max_features=1, random_state=one) for one in seeds)
    return ShortTrees(table.n_rows - n_training, fit(greedy), tuple(map(fit, at_random)))
