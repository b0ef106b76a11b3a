"""Stopping early against pruning afterwards, on noisy copies of a truth table."""

from dataclasses import dataclass

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.pruning.settings import Pruning
from treetutor.teaching.limits.boolean import all_inputs, boolean_table, outputs_of, truth_table
from treetutor.teaching.limits.scoring import n_wrong
from treetutor.text.markup import RichText
from treetutor.text.messages import rich, sentences, tr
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
    def conclusion(self) -> RichText:
        early, late = self.n_right(self.stopped), self.n_right(self.pruned)
        if early >= late:
            why = ""
        elif early >= self.n_right(self.grown):
            why = tr("Here, pre-pruning is no better than no pruning.")
        elif self.stopped.n_leaves == 1:
            why = tr(
                "The best split at the root gains only {gain} bits, so pre-pruning stops there.",
                gain=format_number(float(self.grown.nodes["gain"][0])),
            )
        else:
            why = tr("Pre-pruning prevents splits that are needed.")
        return sentences(
            why,
            rich(
                "The pre-pruned tree is correct on **{early}** of the {n} rows of the truth table. The "
                "tree that is grown fully and then pruned is correct on **{late}**.",
                early=early,
                n=self.truth.n_rows,
                late=late,
            ),
        )


def stop_or_prune(function: str, min_gain: float, n_flipped: int, seed: int) -> StopOrPrune:
    outputs = outputs_of(function, N_INPUTS)
    labels = np.tile(outputs, N_COPIES)
    labels[np.random.default_rng(seed).permutation(len(labels))[:n_flipped]] ^= True
    table = boolean_table(np.tile(all_inputs(N_INPUTS), N_COPIES), labels)
    learned = learn(table, Settings("id3"), Pruning("pessimistic"))
    stopped = grow(table, Settings("id3", min_gain=min_gain))
    return StopOrPrune(truth_table(outputs), min_gain, stopped, learned.grown, learned.tree)
