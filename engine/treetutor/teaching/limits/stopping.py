"""Stopping early against pruning afterwards, on noisy copies of a truth table."""

from dataclasses import dataclass

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.pruning.settings import Pruning
from treetutor.teaching.limits.boolean import all_inputs, boolean_table, outputs_of, truth_table
from treetutor.teaching.limits.scoring import leaves_of, n_wrong
from treetutor.text.numbers import format_number
from treetutor.tree.tree import Tree

N_INPUTS, N_COPIES = 3, 10


@dataclass(frozen=True, eq=False)
class StopOrPrune:
    """A tree stopped early and one grown and pruned. `truth` is the truth table without wrong labels."""

    truth: EncodedTable
    min_gain: float
    stopped: Tree
    grown: Tree
    pruned: Tree

    def n_right(self, tree: Tree) -> int:
        return self.truth.n_rows - n_wrong(tree, self.truth)

    @property
    def conclusion(self) -> str:
        early, late, n_rows = self.n_right(self.stopped), self.n_right(self.pruned), self.truth.n_rows
        if early == late:
            return (
                f"Stopping early and pruning tie here: both get {late} of the truth table's {n_rows} rows "
                f"right, with {leaves_of(self.stopped)} against {self.pruned.n_leaves}."
            )
        if early > late:
            return (
                f"Here stopping early does better: {early} of the truth table's {n_rows} rows against {late}."
            )
        why = "Stopping early refuses splits that were needed"
        if early >= self.n_right(self.grown):
            why = "Here stopping early is no better than not stopping at all"
        elif self.stopped.n_leaves == 1:
            best = format_number(float(self.grown.nodes["gain"][0]))
            why = f"The best first split gains only {best}, so the early stopper never starts"
        return (
            f"{why}: it gets {early} of the truth table's {n_rows} rows right. "
            f"Growing on and then pruning gets {late}."
        )


def stop_or_prune(function: str, min_gain: float, n_flipped: int, seed: int) -> StopOrPrune:
    outputs = outputs_of(function, N_INPUTS)
    labels = np.tile(outputs, N_COPIES)
    labels[np.random.default_rng(seed).permutation(len(labels))[:n_flipped]] ^= True
    table = boolean_table(np.tile(all_inputs(N_INPUTS), N_COPIES), labels)
    learned = learn(table, Settings("id3"), Pruning("pessimistic"))
    stopped = grow(table, Settings("id3", min_gain=min_gain))
    return StopOrPrune(truth_table(outputs), min_gain, stopped, learned.grown, learned.tree)
