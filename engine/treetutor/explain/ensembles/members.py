"""What sets one member of an ensemble apart from a tree grown alone."""

import numpy as np

from treetutor.ensembles.ensemble import Ensemble
from treetutor.explain.rare_categories import rare_values_note
from treetutor.growing.replay import Replay
from treetutor.text.markup import RichText, lines, listed, note
from treetutor.text.numbers import counted, format_count


def member_title(ensemble: Ensemble, number: int) -> str:
    """Name a tree, counting from 1."""
    if ensemble.trees_per_round == 1:
        return f"Tree {number + 1}"
    in_round, column = divmod(number, ensemble.trees_per_round)
    return f"Round {in_round + 1}, tree for {ensemble.schema.classes[ensemble.classes_of_totals[column]]}"


def member_note(ensemble: Ensemble, replay: Replay) -> RichText:
    """Say which splits a tree may try."""
    n_attributes, tried = len(ensemble.schema.attributes), replay.settings.max_features
    remarks = []
    if tried and tried < n_attributes:
        remarks.append(
            note("Each node draws {} of the {} attributes.", format_count(tried), format_count(n_attributes))
        )
    if replay.settings.cuts == "random":
        remarks.append(note("An attribute offers one split, drawn at random, and not its best."))
    if ensemble.binned:
        remarks.append(note("Cuts of {} are tried only between bins of values.", listed(ensemble.binned, 3)))
    return lines(*remarks, rare_values_note(replay))


def rows_used(ensemble: Ensemble, replay: Replay) -> str:
    """Count the rows in a tree's sample, as in "9 of the 14 training rows"."""
    n_used, n_rows = (int(np.count_nonzero(table.weights)) for table in (replay.table, ensemble.training))
    return f"{format_count(n_used)} of the {counted(n_rows, 'training row')}"


def draws_note(ensemble: Ensemble, replay: Replay, how: str = "") -> RichText:
    """Describe a sample that was drawn with replacement."""
    draws, rows = counted(float(replay.table.weights.sum()), "draw"), rows_used(ensemble, replay)
    return note("Its {}{} picked {}. A row's weight is how often it was drawn.", draws, how, rows)
