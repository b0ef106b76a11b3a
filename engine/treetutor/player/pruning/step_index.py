"""Which of the player's steps belong to which pruning decision, and the tree that each step shows."""

from functools import lru_cache

import numpy as np

from treetutor.pruning.learning import Learned
from treetutor.pruning.states import tree_so_far
from treetutor.pruning.steps import Outcome, Stage
from treetutor.tree.tree import Tree


class PruningStepIndex:
    """Maps steps to decisions. After step 0, each is weighed at an odd step and applied at the next."""

    def __init__(self, learned: Learned) -> None:
        self._learned, self.last = learned, 2 * len(learned.steps) + 1
        changes = np.flatnonzero(learned.steps.decisions["outcome"] != Outcome.KEPT)
        self._changed_before = np.append(0, changes + 1)
        self._tree_before = lru_cache(8)(learned.steps.tree_before)

    def steps_of(self, number: int) -> range:
        return range(2 * number + 1, 2 * number + 3)

    def decision_at(self, step: int) -> int | None:
        return (step - 1) // 2 if 0 < step < self.last else None

    def is_weighing(self, step: int) -> bool:
        return step % 2 == 1 and step < self.last

    def n_done(self, step: int) -> int:
        return step // 2

    def is_stopping_early(self, step: int) -> bool:
        number = self.decision_at(step)
        return number is not None and self._learned.steps[number].stage == Stage.EARLY_STOPPING

    def tree_on_trial(self, step: int) -> Tree:
        """Return the tree so far of pre-pruning, with the split that this step weighs."""
        return tree_so_far(self._learned, self.n_done(step), with_next=True)

    def tree_at(self, step: int) -> Tree:
        """Return a step's tree. It is the same object until it changes, so its scores can be cached."""
        if self.is_stopping_early(step):
            return tree_so_far(self._learned, self.n_done(step))
        latest = np.searchsorted(self._changed_before, self.n_done(step), "right") - 1
        return self._tree_before(int(self._changed_before[latest]))
