"""Stand-ins: one row that carries the weight of all the rows of its group at a node.

At any node, the rows of a group have the same fraction, since the same tests have divided them. A raising
changes that fraction, but not which of them a test sends which way.
"""

from treetutor.data.schema import Flags
from treetutor.jit.compiling import jitable
from treetutor.pruning.pessimistic.ancestors import copy_row, first_rows, new_rows
from treetutor.pruning.pessimistic.summaries import Summaries, child_for
from treetutor.splitting.rows import NodeRows, Training
from treetutor.tree.arrays import NONE, TreeArrays
from treetutor.tree.editing import children_of


@jitable(allocates=True)
def with_stand_ins_for_children(
    training: Training,
    draft: TreeArrays,
    summaries: Summaries,
    is_stand_in: Flags,
    place: int,
    node_rows: NodeRows,
) -> NodeRows:
    """The rows, with each stand-in whose group knows the tested value replaced by one for each child."""
    node, weights = draft.nodes[place], summaries.group_weights
    result, count = new_rows(len(node_rows.rows) + node.n_children * weights.shape[1], node_rows), 0
    for position in range(len(node_rows.rows)):
        row = node_rows.rows[position]
        if not is_stand_in[row] or child_for(training, draft, summaries, place, row) == NONE:
            copy_row(node_rows, position, result, count)
            count += 1
            continue
        group, weight = summaries.groups[row], training.weights[row] * node_rows.fractions[position]
        for child in children_of(node):
            if weights[child, group] > 0:
                example, scale = summaries.examples[child, group], weight / weights[place, group]
                result.rows[count] = example
                result.fractions[count] = scale * weights[child, group] / training.weights[example]
                count += 1
    return first_rows(result, count)
