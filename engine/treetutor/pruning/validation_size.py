"""An experiment: what reduced-error pruning does as its validation set shrinks."""

from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role, split_rows
from treetutor.pruning.scores import scores
from treetutor.pruning.settings import Pruning
from treetutor.pruning.size_choice import Progress

MOST_ROWS = 2000
_VALIDATION_SHARE, _TEST_SHARE = 0.35, 0.25
_SIZES = (1, 2, 5, 10, 20, 50, 100, 200, 500)


class ValidationSizeResults(NamedTuple):
    """Leaves and test errors (rates, average costs or mean squares) by size, averaged over seeds."""

    sizes: Integers
    leaves: Floats
    errors: Floats
    grown_leaves: float
    grown_error: float
    n_training: int
    n_test: int
    n_seeds: int


def prune_by_size(
    table: EncodedTable, settings: Settings, n_seeds: int = 20, progress: Progress | None = None
) -> ValidationSizeResults:
    """Prune with validation sets of each size. Within a seed, the grown tree and test rows stay the same."""
    results, settings = [], settings.for_one_tree
    for seed in range(n_seeds):
        random = np.random.default_rng(seed)
        drawn = random.permutation(np.flatnonzero(table.weights))[:MOST_ROWS]
        sample = table.keeping(np.isin(np.arange(table.n_rows), drawn))
        roles = split_rows(sample, _VALIDATION_SHARE, _TEST_SHARE, seed)
        pool = random.permutation(np.flatnonzero(roles == Role.VALIDATION))
        sizes = [*(size for size in _SIZES if size < len(pool)), len(pool)]
        trees = [grown := learn(sample, settings, Pruning("none"), roles)]
        for size in sizes:
            fewer = sample.keeping(~np.isin(np.arange(table.n_rows), pool[size:]))
            trees.append(learn(fewer, settings, Pruning("reduced_error"), roles, grown=grown))
        results.append([(one.tree.n_leaves, scores(one)[Role.TEST].loss) for one in trees])
        if progress:
            progress(seed + 1, n_seeds)
    leaves, errors = np.mean(results, axis=0).T
    n_training, n_test = (scores(grown)[role].n_rows for role in (Role.TRAINING, Role.TEST))
    return ValidationSizeResults(
        np.array(sizes), leaves[1:], errors[1:], leaves[0], errors[0], n_training, n_test, n_seeds
    )
