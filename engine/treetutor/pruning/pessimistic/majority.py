"""Where a trial of raising turns the majority, which CART's rows follow if no test has a branch for them."""

from treetutor.data.schema import Floats, Integers
from treetutor.growing.buffers.row_buffer import new_routes, number_rows
from treetutor.growing.partition import children_by
from treetutor.jit.compiling import jitable
from treetutor.pruning.pessimistic.summaries import UNDECIDED
from treetutor.splitting.rows import NodeRows
from treetutor.tree.arrays import TreeArrays
from treetutor.tree.editing import children_of

_ROUNDING = 1e-9


@jitable
def may_have_turned(before: Floats, after: Floats) -> bool:
    """Whether a node's undecided rows may now take another branch, from its `branch_weights`."""
    lead = (after[1] - after[0]) * (int(before[1] > before[0]) - int(before[1] < before[0]))
    return bool(after[UNDECIDED] > 0 and lead <= _ROUNDING * (after[0] + after[1]))


@jitable(allocates=True)
def mark_subtree(draft: TreeArrays, top: int, marks: Integers, mark: int) -> None:
    stack = [top]
    while stack:
        place = stack.pop()
        marks[place] = mark
        for child in children_of(draft.nodes[place]):
            stack.append(child)


@jitable(pasted=True)
def rows_by_mark(node_rows: NodeRows, ends: Integers, marks: Integers, n_marks: int) -> list[NodeRows]:
    """For each mark from 1 on, the rows that stop at a place with that mark."""
    routes = new_routes(len(node_rows.rows), n_marks)
    for position in range(len(node_rows.rows)):
        routes.branches[position] = marks[ends[node_rows.rows[position]]] - 1
    number_rows(routes, len(node_rows.rows), n_marks)
    return children_by(routes, node_rows, n_marks)
