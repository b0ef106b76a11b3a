"""Limits on the work that C5.0 may ask of a server that a class shares."""

from treetutor.pruning.learning import Learned
from treetutor.text.messages import tr

# About two minutes of work, and about half a gigabyte: a rule is proposed at each node, with its rows.
MOST_CELLS_TIMES_TRIALS = 300_000_000
MOST_NODES_TIMES_ROWS = 1_000_000_000


def check_trials(n_cells: int, n_trials: int) -> None:
    most = max(MOST_CELLS_TIMES_TRIALS // n_cells, 1)
    if n_trials > most:
        raise ValueError(
            tr(
                "On a table of {cells} cells, the app allows at most {n} round of boosting, not {asked}.",
                "On a table of {cells} cells, the app allows at most {n} rounds of boosting, not {asked}.",
                cells=n_cells,
                n=most,
                asked=n_trials,
            )
        )


def check_rules(learned: Learned) -> None:
    n_rows, n_nodes = learned.table.n_rows, learned.tree.n_nodes
    most = MOST_NODES_TIMES_ROWS // n_rows
    if learned.settings.rules and n_nodes > most:
        raise ValueError(
            tr(
                "On {rows} rows, the app makes rules from a tree of at most {limit} nodes. This tree has "
                "{nodes}.",
                rows=n_rows,
                limit=most,
                nodes=n_nodes,
            )
        )
