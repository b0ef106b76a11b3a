"""Counting the training rows again below a node whose test has changed, and noting each edit."""

from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Integers, Records
from treetutor.growing.buffers.tree_builder import record_totals, resized
from treetutor.growing.partition import partition, root_rows
from treetutor.growing.settings import Settings
from treetutor.growing.setup import prepare
from treetutor.jit.cancelling import is_called_off
from treetutor.jit.compiling import Kernel, jitable
from treetutor.pruning.steps import Steps, TreeEdits
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training, node_stats
from treetutor.tree.arrays import TreeArrays
from treetutor.tree.editing import children_of
from treetutor.tree.tree import Tree

_FEWEST_ROWS_FOR_CHECKPOINT = 1000


class Journal(NamedTuple):
    """Decisions and edits with room for more. `filled` counts those in use: decisions, then edits."""

    decisions: Records
    edits: TreeEdits
    filled: Integers


def prepare_unsorted(table: EncodedTable, settings: Settings) -> tuple[Training, Choices]:
    """Rows that are only counted need no sorted lists."""
    training, choices = prepare(table, settings)
    return training._replace(ordered=training.ordered[:0]), choices


@jitable(allocates=True)
def is_called_off_at(node_rows: NodeRows) -> bool:
    """A checkpoint before a node whose rows may be many enough to make a slow trial of raising."""
    return len(node_rows.rows) >= _FEWEST_ROWS_FOR_CHECKPOINT and is_called_off()


@jitable(allocates=True)
def rows_of_children(
    training: Training, draft: TreeArrays, place: int, node_rows: NodeRows
) -> list[NodeRows]:
    return partition(training, draft, draft.nodes[place], node_rows, False, False)


@jitable(allocates=True)
def recount(training: Training, choices: Choices, draft: TreeArrays, top: int, rows: NodeRows) -> list[int]:
    """Send these rows down from `top`, and return the places whose records change, `top` first."""
    changed, waiting = [top], [(top, int(draft.nodes[top].parent), rows)]
    while waiting:
        place, parent, node_rows = waiting.pop()
        node, stats = draft.nodes[place], node_stats(training, choices, node_rows)
        was = (node.parent, node.weight, node.impurity, draft.tallies[place, 0])
        record_totals(draft, place, choices, stats)
        node.parent = parent
        if place != top and was != (node.parent, node.weight, node.impurity, draft.tallies[place, 0]):
            changed.append(place)
        if node.n_children:
            for branch, child_rows in enumerate(rows_of_children(training, draft, place, node_rows)):
                waiting.append((int(node.first_child) + branch, place, child_rows))
    return changed


def recounted(draft: TreeArrays, table: EncodedTable, settings: Settings) -> TreeArrays:
    """Bring all of a draft's counts up to date."""
    _recount_all.sized_for(5 * table.n_rows)(*prepare_unsorted(table, settings), draft)
    return draft


@Kernel
def _recount_all(training: Training, choices: Choices, draft: TreeArrays) -> None:
    recount(training, choices, draft, 0, root_rows(training))


@jitable
def heaviest_child(draft: TreeArrays, place: int, epsilon: float) -> int:
    """The last wins a tie, as in J48."""
    heaviest = draft.nodes[place].first_child
    for child in children_of(draft.nodes[place]):
        if draft.nodes[child].weight > draft.nodes[heaviest].weight - epsilon:
            heaviest = child
    return int(heaviest)


def new_journal(tree: Tree) -> Journal:
    none = Steps.starting_from(tree)
    return Journal(none.decisions, none.edits, np.zeros(2, np.int64))


@jitable(allocates=True)
def with_room(journal: Journal, n_more_edits: int) -> Journal:
    """Room for one more decision, and its edits."""
    n_decisions, n_edits = journal.filled[0] + 1, journal.filled[1] + n_more_edits
    if n_decisions <= len(journal.decisions) and n_edits <= len(journal.edits.steps):
        return journal
    old, length = journal.edits, 2 * n_edits
    edits = TreeEdits(
        resized(old.steps, length),
        resized(old.places, length),
        resized(old.nodes, length),
        resized(old.tallies, length),
    )
    return Journal(resized(journal.decisions, 2 * n_decisions), edits, journal.filled)


@jitable
def note_edit(journal: Journal, draft: TreeArrays, place: int) -> None:
    """The latest decision left this place as it is now."""
    edits, index = journal.edits, journal.filled[1]
    edits.steps[index], edits.places[index] = journal.filled[0] - 1, place
    edits.nodes[index] = draft.nodes[place]
    for slot in range(draft.tallies.shape[1]):
        edits.tallies[index, slot] = draft.tallies[place, slot]
    journal.filled[1] += 1
