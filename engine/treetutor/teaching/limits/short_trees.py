"""The bias towards short trees: many trees fit the same rows, and gain is a bet on the small ones."""

from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.teaching.limits.boolean import FUNCTIONS, all_inputs, truth_table
from treetutor.teaching.limits.scoring import accuracy
from treetutor.text.numbers import counted, format_number, format_percent

N_INPUTS, N_THAT_MATTER, N_RANDOM_TREES = 7, 3, 30
_CLEARLY_SHORTER, _CLEAR_LEAD = 0.8, 0.05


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
    def conclusion(self) -> str:
        leaves, right = (fmean(column) for column in zip(*self.at_random, strict=True))
        lead = self.greedy.unseen_accuracy - right
        if self.greedy.n_leaves >= leaves:
            verdict = "Here gain finds no shorter tree than chance does"
        elif self.greedy.n_leaves > _CLEARLY_SHORTER * leaves:
            verdict = "Here gain finds a tree only a little shorter than chance does"
        elif lead <= 0:
            verdict = "Here gain finds a shorter tree, but not a more accurate one"
        else:
            verdict = (
                f"Here gain finds a shorter tree, and a {'slightly ' * (lead < _CLEAR_LEAD)}more accurate one"
            )
        return (
            f"{verdict}: {counted(self.greedy.n_leaves, 'leaf', 'leaves')} and "
            f"{format_percent(self.greedy.unseen_accuracy)} on unseen rows, "
            f"against {format_number(leaves, 1)} leaves and "
            f"{format_percent(right)} on average for random tests."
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
