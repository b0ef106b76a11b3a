"""Limits on the work that C5.0 may ask of a server that a class shares."""

from treetutor.pruning.learning import Learned
from treetutor.text.numbers import counted, format_count

# About two minutes of work, and about half a gigabyte: a rule is proposed at each node, with its rows.
MOST_CELLS_TIMES_TRIALS = 300_000_000
MOST_NODES_TIMES_ROWS = 1_000_000_000


def check_trials(n_cells: int, n_trials: int) -> None:
    most = max(MOST_CELLS_TIMES_TRIALS // n_cells, 1)
    if n_trials > most:
        raise ValueError(
            f"On a table of {counted(n_cells, 'cell')} the app boosts at most {counted(most, 'tree')}, "
            f"not {n_trials}."
        )


def check_rules(learned: Learned) -> None:
    n_rows, n_nodes = learned.table.n_rows, learned.tree.n_nodes
    most = MOST_NODES_TIMES_ROWS // n_rows
    if learned.settings.rules and n_nodes > most:
        raise ValueError(
            f"On {counted(n_rows, 'row')} the app makes rules from a tree of at most "
            f"{counted(most, 'node')}, and this one has {format_count(n_nodes)}."
        )
