"""Tree size and error along a pruning, for the charts."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers, Records
from treetutor.pruning.cost_complexity.weakest_links import weakest_links
from treetutor.pruning.learning import Learned
from treetutor.pruning.roles import Role
from treetutor.pruning.scoreboard import ScoredRows, losses_by_step
from treetutor.pruning.steps import Outcome, Stage, Steps, cutting
from treetutor.tree.editing import deepest_first


class PruningCurve(NamedTuple):
    """Leaves and errors (error rate, average cost or mean squared error, by role) along a pruning.

    At entry i the tree is `steps.tree_before(numbers[i])`. Entry `chosen` is where the pruning ended.
    """

    leaves: Integers
    errors: dict[Role, Floats]
    chosen: int
    steps: Steps
    numbers: Integers
    by_cost: bool


def step_curve(learned: Learned) -> PruningCurve:
    """The curve with an entry for the tree before each step, and a last one for the final tree."""
    return _curve(learned, learned.steps, np.arange(len(learned.steps) + 1), len(learned.steps))


def size_curve(learned: Learned) -> PruningCurve:
    """The overfitting picture: the grown tree, each smaller one on the way, and on down to the root alone.

    Edits by hand are left out. Past the chosen tree the cuts follow the method's own order if it has one,
    and otherwise the weakest links.
    """
    steps = learned.steps.first(learned.steps.count_before(Stage.HAND))
    continued = steps.then(Stage.METHOD, _further_cuts(learned, steps))
    numbers = np.flatnonzero(np.append(True, continued.decisions["outcome"] != Outcome.KEPT))
    return _curve(learned, continued, numbers, int(np.searchsorted(numbers, len(steps), "right")) - 1)


def _further_cuts(learned: Learned, steps: Steps) -> Records:
    if learned.method == "depth":
        return cutting(deepest_first(steps.tree))
    if learned.path is None:
        return weakest_links(steps.tree, "errors")
    # The path's cuts name the nodes of the tree that the method began with.
    first = steps.count_before(Stage.METHOD)
    began_with = steps.tree_before(first)
    n_made = np.count_nonzero(steps.decisions["outcome"][first:] == Outcome.CUT)
    origins = began_with.nodes["origin"][learned.path.cuts["place"][n_made:]]
    return cutting(np.searchsorted(steps.tree.nodes["origin"], origins))


def _curve(learned: Learned, steps: Steps, numbers: Integers, chosen: int) -> PruningCurve:
    table, weights = learned.table, learned.given_weights
    history = losses_by_step(
        steps, ScoredRows(table.values, table.targets, weights, learned.roles, learned.costs)
    )
    totals = np.bincount(learned.roles, weights, len(Role))
    errors = {role: history.losses[numbers, role] / totals[role] for role in Role if totals[role]}
    return PruningCurve(history.leaves[numbers], errors, chosen, steps, numbers, bool(learned.settings.costs))
