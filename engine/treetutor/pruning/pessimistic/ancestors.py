"""The rows of the nodes above the one that is being pruned.

Held whole, they would take memory in proportion to rows × depth. So a node whose child has most of its rows
keeps only the others, and gets the rest back from that child.
"""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Integers
from treetutor.jit.compiling import jitable
from treetutor.splitting.rows import NodeRows


class HeldRows(NamedTuple):
    """A node's `n_rows` rows, or else those that its child lacks, with their `positions` from the last."""

    node_rows: NodeRows
    positions: Integers
    n_rows: int


@jitable(allocates=True)
def new_rows(count: int, like: NodeRows) -> NodeRows:
    """Room for some rows, without sorted lists."""
    return NodeRows(np.empty(count, np.int32), np.empty(count), np.empty((0, count), np.int64), like.used)


@jitable(allocates=True)
def first_rows(node_rows: NodeRows, count: int) -> NodeRows:
    return NodeRows(node_rows.rows[:count], node_rows.fractions[:count], node_rows.ordered, node_rows.used)


@jitable
def copy_row(source: NodeRows, position: int, target: NodeRows, new_position: int) -> None:
    target.rows[new_position] = source.rows[position]
    target.fractions[new_position] = source.fractions[position]


@jitable(allocates=True)
def hold_rows(ancestors: list[HeldRows], node_rows: NodeRows) -> None:
    """Keep a node's rows while its children are pruned. The list starts with an entry of no rows."""
    if 0 < ancestors[-1].n_rows < 2 * len(node_rows.rows):
        ancestors[-1] = without(ancestors[-1].node_rows, node_rows)
    ancestors.append(HeldRows(node_rows, np.empty(0, np.int32), len(node_rows.rows)))


@jitable(allocates=True)
def release_rows(ancestors: list[HeldRows]) -> NodeRows:
    """Take back the rows that were held last."""
    node_rows = ancestors.pop().node_rows
    if len(ancestors[-1].node_rows.rows) < ancestors[-1].n_rows:
        ancestors[-1] = restored(ancestors[-1], node_rows)
    return node_rows


@jitable(allocates=True)
def without(parent: NodeRows, child: NodeRows) -> HeldRows:
    """The rows that the child does not have whole. Those that it has are its last, in the parent's order."""
    positions, count, last = np.empty(len(parent.rows), np.int32), 0, len(child.rows) - 1
    for position in range(len(parent.rows) - 1, -1, -1):
        is_shared = (last >= 0) & (child.rows[last] == parent.rows[position])
        is_shared &= child.fractions[last] == parent.fractions[position]
        positions[count] = position
        count, last = count + 1 - int(is_shared), last - int(is_shared)
    if count == len(parent.rows):
        return HeldRows(parent, positions[:0], count)
    held = HeldRows(new_rows(count, parent), np.empty(count, np.int32), len(parent.rows))
    for index in range(count):
        held.positions[index] = positions[index]
        copy_row(parent, positions[index], held.node_rows, index)
    return held


@jitable(allocates=True)
def restored(held: HeldRows, child: NodeRows) -> HeldRows:
    parent, count, last = new_rows(held.n_rows, child), 0, len(child.rows) - 1
    for position in range(held.n_rows - 1, -1, -1):
        if count < len(held.positions) and held.positions[count] == position:
            copy_row(held.node_rows, count, parent, position)
            count += 1
        else:
            copy_row(child, last, parent, position)
            last -= 1
    return HeldRows(parent, np.empty(0, np.int32), held.n_rows)
