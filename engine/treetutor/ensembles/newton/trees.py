"""One tree of Newton boosting: what it is grown from, and its pruning by γ."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.ensembles.ensemble import MemberInputs
from treetutor.ensembles.gradient_boosting.losses import LeafValues
from treetutor.ensembles.gradient_boosting.steps import GradientRound, residual_schema
from treetutor.ensembles.members import member_rng
from treetutor.ensembles.rare_categories import MinCategoryRows
from treetutor.ensembles.settings import NewtonSettings
from treetutor.growing.grower import grow_by
from treetutor.growing.newton import NewtonTreeSettings, weights_and_targets
from treetutor.growing.settings import Settings
from treetutor.growing.setup import prepare
from treetutor.tree.conditions import LAST_DATE
from treetutor.tree.editing import deepest_first, draft_of, make_leaf, tree_from_draft
from treetutor.tree.newton import NewtonTree
from treetutor.tree.tree import Tree

# As in XGBoost, so that a row whose probability has reached 0 or 1 still counts.
SMALLEST_HESSIAN = 1e-16


def incomplete_attributes(table: EncodedTable) -> tuple[int, ...]:
    """The attributes that some row with weight lacks."""
    return tuple(np.flatnonzero((np.isnan(table.values) & (table.weights > 0)).any(axis=1)).tolist())


def newton_member(
    table: EncodedTable,
    gradients: Floats,
    hessians: Floats,
    settings: NewtonSettings,
    *,
    incomplete: tuple[int, ...] | None = None,
    left_out: tuple[int, ...] = (),
    min_category_rows: MinCategoryRows = (),
) -> MemberInputs:
    """What grows or replays a tree for these gradients and Hessians, which are before the rows' weights."""
    tree_settings = NewtonTreeSettings(
        "cart",
        max_depth=settings.max_depth,
        max_leaf_nodes=settings.max_leaf_nodes,
        cuts=settings.cuts,
        surrogates=False,
        min_category_rows=min_category_rows,
        reg_lambda=settings.reg_lambda,
        reg_alpha=settings.reg_alpha,
        min_child_weight=settings.min_child_weight,
        min_split_gain=0.0 if settings.prunes_afterwards else settings.gamma,
        incomplete=incomplete_attributes(table) if incomplete is None else incomplete,
        left_out=left_out,
    )
    weights, targets = weights_and_targets(table.weights, gradients, hessians)
    table = replace(
        table, schema=residual_schema(table.schema), targets=targets, weights=weights, repeats=None
    )
    return MemberInputs(table, tree_settings)


def as_newton_tree(tree: Tree, settings: Settings | NewtonSettings) -> NewtonTree:
    """The same nodes, which now predict their leaf values. Their weights are Hessians, and count no rows."""
    own = {name: vars(settings)[name] for name in ("reg_lambda", "reg_alpha", "min_child_weight")}
    incomplete = vars(settings).get("incomplete", ())
    return NewtonTree(
        tree.schema, tree.arrays, tree.criterion, is_weighted=True, incomplete=incomplete, **own
    )


def _with_thresholds_in_range(tree: Tree) -> Tree:
    """Lower a threshold above all known values, if it is past the last date or the largest number."""
    if not np.count_nonzero(tree.arrays.tests["high"] > LAST_DATE):
        return tree
    limits = np.array(
        [LAST_DATE if one.kind == "date" else sys.float_info.max for one in tree.schema.attributes]
    )
    draft = draft_of(tree)
    for field in ("threshold", "high"):
        draft.tests[field] = np.minimum(draft.tests[field], limits[draft.tests["attribute"]])
    return replace(tree, arrays=draft)


def grow_newton_tree(member: MemberInputs) -> NewtonTree:
    """Grow the tree of a `newton_member`, unpruned."""
    grown = grow_by(*member, *prepare(*member))
    return as_newton_tree(grown, member.settings)


def gamma_decisions(grown: NewtonTree, gamma: float) -> list[tuple[int, bool]]:
    """From the leaves up, each split whose children are leaves by then, and whether it is pruned."""
    gains, is_leaf, decisions = grown.gains, grown.nodes["n_children"] == 0, []
    for node in deepest_first(grown).tolist():
        if is_leaf[grown.children(node)].all():
            # A gain that equals γ must not miss it by rounding.
            is_leaf[node] = gains[node] * (1 + 1e-12) < gamma
            decisions.append((node, bool(is_leaf[node])))
    return decisions


def pruned_by_gamma(grown: NewtonTree, gamma: float) -> Tree:
    pruned = [node for node, is_pruned in gamma_decisions(grown, gamma) if is_pruned] if gamma else []
    if not pruned:
        return grown
    draft = draft_of(grown)
    for node in pruned:
        make_leaf(draft.nodes[node])
    return tree_from_draft(draft, grown)


@dataclass(frozen=True, eq=False)
class NewtonRound(GradientRound):
    settings: NewtonSettings
    incomplete: tuple[int, ...]

    def derivatives(self, column: int) -> tuple[Floats, Floats]:
        """Each row's g and h. XGBoost doubles p(1 − p) if there are three or more classes."""
        curvatures = self.gradient.curvatures[:, column]
        hessians = 2 * curvatures if self.scores.shape[1] > 1 else curvatures
        return -self.gradient.residuals[:, column], np.maximum(hessians, SMALLEST_HESSIAN)

    def member(self, column: int) -> MemberInputs:
        return newton_member(
            self.table,
            *self.derivatives(column),
            self.settings,
            incomplete=self.incomplete,
            left_out=self.left_out(column),
            min_category_rows=self.min_category_rows,
        )

    def weights_and_targets(self, column: int) -> tuple[Floats, Floats]:
        return weights_and_targets(self.table.weights, *self.derivatives(column))

    def as_own_kind(self, tree: Tree, settings: Settings) -> NewtonTree:
        return as_newton_tree(tree, settings)

    def finished(self, grown: Tree) -> Tree:
        assert isinstance(grown, NewtonTree)
        tree = pruned_by_gamma(grown, self.settings.gamma) if self.settings.prunes_afterwards else grown
        return _with_thresholds_in_range(tree)

    def node_values(self, column: int, tree: Tree, node_of_row: Integers) -> Floats:
        return tree.outputs[:, 0]

    def leaves(self, column: int, tree: Tree, node_of_row: Integers) -> LeafValues:
        return LeafValues(np.zeros(tree.n_nodes), tree.outputs[:, 0], np.ones(tree.n_nodes))

    def left_out(self, column: int) -> tuple[int, ...]:
        """The attributes that `colsample_bytree` did not draw for this tree."""
        n_attributes = len(self.table.values)
        n_drawn = max(1, int(self.settings.colsample_bytree * n_attributes + 1e-9))
        if n_drawn == n_attributes:
            return ()
        rng = member_rng(self.settings.random_state, self.number_of(column)).spawn(1)[0]
        return tuple(rng.permutation(n_attributes)[n_drawn:].tolist())
