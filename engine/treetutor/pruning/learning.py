"""From a table to its final tree: set rows aside, grow, then prune."""

import math
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import ArrayLike

from treetutor.c50.finishing import Predictor, Winnowing, c50_predictor, prune_as_c50, tidy, winnowed
from treetutor.data.encoded import EncodedTable
from treetutor.growing.by_hand.partial_tree import grow_with_moves
from treetutor.growing.settings import Settings
from treetutor.properties import cached_property
from treetutor.pruning.by_hand import edit_by_hand
from treetutor.pruning.cost_complexity.alpha_path import (
    AlphaPath,
    cross_validate_path,
    prune_by_cost_complexity,
)
from treetutor.pruning.depth import DepthScores, prune_by_depth
from treetutor.pruning.pessimistic.pruner import prune_pessimistically
from treetutor.pruning.plan import Plan, make_plan
from treetutor.pruning.reduced_error import prune_by_reduced_error
from treetutor.pruning.settings import Pruning
from treetutor.pruning.size_choice import FoldOptions, Progress
from treetutor.pruning.steps import Stage, Steps
from treetutor.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Learned(Plan):
    """The result of `learn`. `path` is set by cost-complexity pruning, `depth_scores` by the depth method."""

    steps: Steps
    path: AlphaPath | None = None
    depth_scores: DepthScores | None = None
    winnowing: Winnowing | None = None

    @property
    def grown(self) -> Tree:
        return self.steps.start

    @property
    def tree(self) -> Tree:
        return self.steps.tree

    @cached_property
    def predictor(self) -> Predictor:
        """What answers for new rows: the tree, or C5.0's rule set or boosted trees."""
        return c50_predictor(self.steps, self)


def learn(
    table: EncodedTable,
    settings: Settings,
    pruning: Pruning = Pruning(),  # noqa: B008 (it is frozen)
    roles: ArrayLike | None = None,
    *,
    grown: Learned | Tree | None = None,
    progress: Progress | None = None,
    fold_numbers: ArrayLike | None = None,
) -> Learned:
    """Grow a tree and prune it.

    `roles` gives each row's `Role`. Without them every row trains, unless validation rows are needed.
    `grown` saves growing again. An earlier result is used only if it was grown from the same rows and
    settings, which a change of pruning can alter; a bare tree is taken on trust if its root's counts fit.
    """
    plan, winnowing = winnowed(make_plan(table, settings, pruning, roles))
    steps = plan.steps_before_method(_reusable(grown, plan) or grow_with_moves(plan.table, plan.settings))
    path, depth_scores, fold_options = None, None, FoldOptions(fold_numbers, progress)
    if plan.method == "pessimistic" and plan.settings.preset.has_c50_steps:
        steps = prune_as_c50(steps, plan)
    elif plan.method == "pessimistic":
        steps = prune_pessimistically(steps, plan.table, plan.settings, pruning)
    elif plan.method == "reduced_error":
        steps = prune_by_reduced_error(steps, plan.validation, pruning.equal_error)
    elif plan.method == "cost_complexity":
        steps, path = prune_by_cost_complexity(steps, plan, fold_options)
    elif plan.method == "depth":
        steps, depth_scores = prune_by_depth(steps, plan, fold_options)
    settled = {field.name: getattr(plan, field.name) for field in fields(Plan)}
    steps = apply_edits_and_tidying(steps, plan)
    return Learned(**settled, steps=steps, path=path, depth_scores=depth_scores, winnowing=winnowing)


def apply_edits_and_tidying(steps: Steps, plan: Plan) -> Steps:
    """The user's edits, then C5.0's tidying. Any that the steps have already are made afresh."""
    if len(steps) > (n_by_method := steps.count_before(Stage.HAND)):
        steps = steps.first(n_by_method)
    steps = edit_by_hand(steps, plan)
    return tidy(steps, plan) if plan.settings.preset.has_c50_steps else steps


def cross_validated_path(
    learned: Learned, *, progress: Progress | None = None, fold_numbers: ArrayLike | None = None
) -> AlphaPath:
    """The α path with its cross-validated errors, which `learn` leaves out when α is given."""
    if learned.path is None:
        raise ValueError("Only cost-complexity pruning has an α path.")
    if learned.path.cross_validated and fold_numbers is None:
        return learned.path
    scores = cross_validate_path(learned.path, learned, FoldOptions(fold_numbers, progress))
    return replace(learned.path, cross_validated=scores)


def _reusable(grown: Learned | Tree | None, plan: Plan) -> Tree | None:
    if isinstance(grown, Learned):
        return grown.grown if grown.settings == plan.settings and _same(grown.table, plan.table) else None
    if grown is not None and not np.array_equal(grown.nodes["origin"], np.arange(grown.n_nodes)):
        raise ValueError("This tree has been pruned already. Give the tree as it was grown.")
    return grown if grown is not None and _root_fits(grown, plan) else None


def _same(table: EncodedTable, other: EncodedTable) -> bool:
    arrays = ((table.weights, other.weights), (table.targets, other.targets), (table.values, other.values))
    return table.schema == other.schema and all(a is b or np.array_equal(a, b, True) for a, b in arrays)


def _root_fits(tree: Tree, plan: Plan) -> bool:
    table = plan.table
    if tree.schema != table.schema or tree.arrays.strict != (plan.settings.threshold == "strict"):
        return False
    if table.schema.is_regression:
        tally = np.array([table.weights @ table.targets])
    else:
        tally = np.bincount(table.targets.astype(np.int64), table.weights, len(table.schema.classes))
    rounding = 1e-9 * (table.weights @ np.abs(table.targets) if table.schema.is_regression else 1.0)
    has_weight = math.isclose(tree.weight(0), table.weights.sum())
    return has_weight and bool(np.allclose(tree.arrays.tallies[0], tally, 1e-9, rounding))
