"""Growing gradient boosting's trees one after another, without preparing the table again for each."""

from dataclasses import replace

import numpy as np

from treetutor.data.schema import Integers
from treetutor.ensembles.gradient_boosting.steps import GradientRound
from treetutor.ensembles.routing import end_nodes
from treetutor.growing.grower import grow_by, run_grower
from treetutor.growing.setup import as_seed, prepare
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import Training
from treetutor.tree.tree import Tree


class ResidualTrees:
    """Grows the trees of one fit, which differ only in their targets, seeds and any sample of rows."""

    _last: tuple[Training, Choices, Tree] | None = None

    def grow(self, this_round: GradientRound, column: int) -> tuple[Tree, Integers]:
        """The tree of `this_round.member(column)`, and the node where each row of the table ends."""
        table, leaf_of_row = this_round.table, np.zeros(this_round.table.n_rows, np.int64)
        # Read once, since the trees of a round may grow in several threads.
        if (last := self._last) is None or last[0].weights is not table.weights:
            member = this_round.member(column)
            training, choices = prepare(*member)
            tree = grow_by(*member, training, choices, leaf_of_row)
            self._last = training, choices, tree
        else:
            training, choices, tree = last
            seed = as_seed(this_round.loss.settings.seed_of(this_round.number_of(column)))
            training, choices = (
                training._replace(targets=this_round.residuals(column)),
                choices._replace(seed=seed),
            )
            tree = replace(tree, arrays=run_grower(training, choices, leaf_of_row))
        # The grower places neither a row that it does not learn from, nor one that stays at an inner node.
        return tree, leaf_of_row if leaf_of_row.min() > 0 else end_nodes(tree, table.values)
