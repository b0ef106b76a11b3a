"""The names of an ensemble's trees, and what sets one of them apart from a tree grown alone."""

import numpy as np

from treetutor.ensembles.ensemble import Ensemble
from treetutor.explain.ensembles.boosting import binning_note
from treetutor.explain.rare_categories import rare_values_note
from treetutor.explain.scores import row_count
from treetutor.growing.replay import Replay
from treetutor.pruning.roles import Role
from treetutor.text.markup import RichText, lines, note
from treetutor.text.messages import tr


def tree_count(n: int) -> str:
    return tr("{n} tree", "{n} trees", n=n)


def round_count(n: int) -> str:
    return tr("{n} round", "{n} rounds", n=n)


def tree_name(number: int) -> str:
    """Name a tree that is numbered from 0, counting from 1."""
    return tr("Tree {number}", number=number + 1)


def member_title(ensemble: Ensemble, number: int) -> str:
    if ensemble.trees_per_round == 1:
        return tree_name(number)
    in_round, column = divmod(number, ensemble.trees_per_round)
    name = ensemble.schema.classes[ensemble.classes_of_totals[column]]
    return tr("Round {number}, tree for {name}", number=in_round + 1, name=name)


def member_note(ensemble: Ensemble, replay: Replay) -> RichText:
    """Say which splits a tree may try."""
    total, tried, remarks = len(ensemble.schema.attributes), replay.settings.max_features, []
    if tried and tried < total:
        remarks.append(
            tr("Each node tries {n} of the {total} attributes, chosen at random.", n=tried, total=total)
        )
    if replay.settings.cuts == "random":
        remarks.append(tr("Each attribute gives one random split, not its best split."))
    return lines(*map(note, remarks), binning_note(ensemble), rare_values_note(replay))


def rows_used(ensemble: Ensemble, replay: Replay) -> str:
    n_used, n_rows = (int(np.count_nonzero(table.weights)) for table in (replay.table, ensemble.training))
    return tr("Its sample contains {n} of the {rows}.", n=n_used, rows=row_count(n_rows, Role.TRAINING))


def draws_note(ensemble: Ensemble, replay: Replay) -> RichText:
    """Describe a sample that was drawn with replacement."""
    draws = tr("This tree made {n} draw.", "This tree made {n} draws.", n=float(replay.table.weights.sum()))
    return note(draws, rows_used(ensemble, replay), tr("A row's weight is the number of times it was drawn."))
