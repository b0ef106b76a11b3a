"""Counting the training rows again below a node whose test has changed, and noting each edit."""

from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Integers, Records
from treetutor.growing.buffers.tree_builder import record_totals, resized
from treetutor.growing.partition import partition, rows_at_root
from treetutor.growing.settings import Settings
from treetutor.growing.setup import prepare
from treetutor.jit.callbacks import is_cancelled
from treetutor.jit.compiling import Kernel, jitable
from treetutor.pruning.pessimistic.ancestors import copy_row, new_rows
from treetutor.pruning.pessimistic.summaries import Summaries, no_summaries, summarise
from treetutor.pruning.steps import Steps, TreeEdits
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training, node_stats
from treetutor.tree.arrays import TreeArrays
from treetutor.tree.editing import children_of
from treetutor.tree.tree import Tree

_FEWEST_ROWS_FOR_CHECKPOINT = 1000
_SMALL_CHILD_RATIO = 8


class StepLog(NamedTuple):
    """Growing buffers of decisions and edits. `filled` counts those in use: decisions, then edits."""

    decisions: Records
    edits: TreeEdits
    filled: Integers


def prepare_unsorted(table: EncodedTable, settings: Settings) -> tuple[Training, Choices]:
    """`prepare` without the sorted lists, which rows that are only counted do not need."""
    training, choices = prepare(table, settings)
    return training._replace(ordered=training.ordered[:0]), choices


@jitable(allocates=True)
def is_cancelled_at(node_rows: NodeRows) -> bool:
    """Whether the job is cancelled, asked only at nodes large enough to make a trial of raising slow."""
    return len(node_rows.rows) >= _FEWEST_ROWS_FOR_CHECKPOINT and is_cancelled()


@jitable(allocates=True)
def rows_of_children(
    training: Training, draft: TreeArrays, place: int, node_rows: NodeRows
) -> list[NodeRows]:
    """Each child's rows. A small child gets a copy, or it would keep its siblings' rows in memory too."""
    children = partition(training, draft, draft.nodes[place], node_rows)
    for branch, child in enumerate(children):
        if _SMALL_CHILD_RATIO * len(child.rows) < len(node_rows.rows):
            children[branch] = new_rows(len(child.rows), child)
            for position in range(len(child.rows)):
                copy_row(child, position, children[branch], position)
    return children


@jitable(allocates=True)
def recount(
    training: Training, choices: Choices, draft: TreeArrays, top: int, rows: NodeRows, summaries: Summaries
) -> list[int]:
    """Send these rows down from `top`, and return the places whose records change, `top` first.

    A raising of complete rows takes none from any node, so nothing changes below a node that gains none.
    """
    changed, stack = [top], [(top, int(draft.nodes[top].parent), rows)]
    while stack:
        place, parent, node_rows = stack.pop()
        node, stats = draft.nodes[place], node_stats(training, choices, node_rows)
        was = (node.weight, node.impurity, draft.tallies[place, 0])
        record_totals(draft, place, choices, stats)
        summarise(training, draft, summaries, place, node_rows)
        has_changed = place == top or was != (node.weight, node.impurity, draft.tallies[place, 0])
        if place != top and (has_changed or node.parent != parent):
            changed.append(place)
        node.parent = parent
        if node.n_children and (has_changed or not summaries.are_complete):
            for branch, child_rows in enumerate(rows_of_children(training, draft, place, node_rows)):
                stack.append((int(node.first_child) + branch, place, child_rows))
    return changed


_recount = Kernel(recount)


def recounted(draft: TreeArrays, table: EncodedTable, settings: Settings) -> TreeArrays:
    """Bring all of a draft's counts up to date."""
    training, choices = prepare_unsorted(table, settings)
    # With the rows not taken as complete, no node is passed over.
    summaries = no_summaries(training, len(draft.nodes), False)
    _recount.sized_for(5 * table.n_rows)(
        training, choices, draft, 0, rows_at_root(training, choices), summaries
    )
    return draft


@jitable
def heaviest_child(draft: TreeArrays, place: int, epsilon: float) -> int:
    """The child with most weight. The last wins a tie, as in J48."""
    heaviest = draft.nodes[place].first_child
    for child in children_of(draft.nodes[place]):
        if draft.nodes[child].weight > draft.nodes[heaviest].weight - epsilon:
            heaviest = child
    return int(heaviest)


def new_step_log(tree: Tree) -> StepLog:
    none = Steps.starting_from(tree)
    return StepLog(none.decisions, none.edits, np.zeros(2, np.int64))


@jitable(allocates=True)
def with_capacity(log: StepLog, n_more_edits: int) -> StepLog:
    """The log, enlarged if need be to take one more decision and its edits."""
    n_decisions, n_edits = log.filled[0] + 1, log.filled[1] + n_more_edits
    if n_decisions <= len(log.decisions) and n_edits <= len(log.edits.steps):
        return log
    old, length = log.edits, 2 * n_edits
    edits = TreeEdits(
        resized(old.steps, length),
        resized(old.places, length),
        resized(old.nodes, length),
        resized(old.tallies, length),
    )
    return StepLog(resized(log.decisions, 2 * n_decisions), edits, log.filled)


@jitable
def log_edit(log: StepLog, draft: TreeArrays, place: int) -> None:
    """Record a place as the latest decision has left it."""
    edits, index = log.edits, log.filled[1]
    edits.steps[index], edits.places[index] = log.filled[0] - 1, place
    edits.nodes[index] = draft.nodes[place]
    for slot in range(draft.tallies.shape[1]):
        edits.tallies[index, slot] = draft.tallies[place, slot]
    log.filled[1] += 1
