"""What sets one member of an ensemble apart from a tree grown alone."""

import numpy as np

from treetutor.ensembles.adaboost import AdaBoost, AdaBoostR2
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.explain.rare_categories import rare_values_note
from treetutor.growing.replay import Replay
from treetutor.text.markup import NOTHING, Written, lines, listed, note, strong
from treetutor.text.numbers import amount, counted, figure


def member_title(ensemble: Ensemble, number: int) -> str:
    """Counted from 1, as on every page."""
    in_round, column = divmod(number, ensemble.trees_per_round)
    if isinstance(ensemble, GradientBoosting) and ensemble.trees_per_round > 1:
        return f"Round {in_round + 1}, tree for {ensemble.schema.classes[ensemble.classes[column]]}"
    return f"Tree {number + 1}"


def about_member(ensemble: Ensemble, replay: Replay) -> Written:
    """For the root: what the tree learns from, and which splits it may try."""
    n_attributes, tried = len(ensemble.schema.attributes), replay.settings.max_features
    remarks = [_learns_from(ensemble, replay)]
    if tried and tried < n_attributes:
        remarks.append(note("Each node draws {} of the {} attributes.", amount(tried), amount(n_attributes)))
    if replay.settings.cuts == "random":
        remarks.append(note("An attribute offers one split, drawn at random, and not its best."))
    if ensemble.binned:
        remarks.append(note("Cuts of {} are tried only between bins of values.", listed(ensemble.binned, 3)))
    return lines(*remarks, rare_values_note(replay))


def _learns_from(ensemble: Ensemble, replay: Replay) -> Written:
    weights = replay.table.weights
    n_rows, n_available = np.count_nonzero(weights), np.count_nonzero(ensemble.training.weights)
    some = f"{amount(int(n_rows))} of the {counted(int(n_available), 'training row')}"
    if isinstance(ensemble, AdaBoostR2) or (isinstance(ensemble, Forest) and ensemble.settings.bootstrap):
        how = ", by AdaBoost's weights," if isinstance(ensemble, AdaBoostR2) else ""
        draws = counted(float(weights.sum()), "draw")
        return note("Its {}{} picked {}. A row's weight is how often it was drawn.", draws, how, some)
    if isinstance(ensemble, AdaBoost):
        return note("The weights are AdaBoost's for this round, and add up to 1.")
    if isinstance(ensemble, GradientBoosting):
        rows = f", on a subsample of {some}" if n_rows < n_available else ""
        return note("It learns the residuals of this round, not {} itself{}.", ensemble.schema.target, rows)
    return NOTHING


def about_leaf(ensemble: Ensemble, number: int, node: int) -> Written:
    """In gradient boosting, the mean of the residuals is not what the ensemble adds."""
    if not isinstance(ensemble, GradientBoosting):
        return NOTHING
    value, rate = float(ensemble.answers(number)[node]), ensemble.settings.learning_rate
    is_mean = ensemble.settings.loss == "squared_error"
    return note(
        "{}, {}, and adds {} × that = {}.",
        "Boosting takes this mean"
        if is_mean
        else "In place of the mean, boosting takes the value that suits its loss",
        strong(figure(value)),
        f"{rate:g}",
        figure(rate * value),
    )
