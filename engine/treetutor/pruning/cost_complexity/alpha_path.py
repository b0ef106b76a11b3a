"""Cost-complexity pruning: follow the weakest links as far as an α that is given or cross-validated."""

import math
from dataclasses import dataclass, replace

import numpy as np

from treetutor.data.schema import Floats, Integers, Records
from treetutor.pruning.cost_complexity import rpart
from treetutor.pruning.cost_complexity.weakest_links import RELATIVE_TOLERANCE, node_risks, weakest_links
from treetutor.pruning.plan import Plan
from treetutor.pruning.size_choice import CrossValidatedErrors, FoldOptions, cross_validate_candidates
from treetutor.pruning.steps import Outcome, Stage, Steps
from treetutor.tree.editing import leaf_errors
from treetutor.tree.tree import Tree

# rpart tries the root alone at this many times its complexity.
_RPART_FIRST_FACTOR = 10


@dataclass(frozen=True, eq=False)
class AlphaPath:
    """The nested trees, the root alone first. Each is the best from its α up to the α before it.

    Risks and α are per training row, as in the books and scikit-learn. `alpha` is the one that was used,
    and `chosen` is its tree.
    """

    alphas: Floats
    leaves: Integers
    risks: Floats
    root_error: float
    cuts: Records  # the whole weakest-link sequence
    alpha: float
    cross_validated: CrossValidatedErrors | None = None

    @property
    def chosen(self) -> int:
        return int(np.argmax(self.alphas <= self.alpha * (1 + RELATIVE_TOLERANCE)))

    @property
    def typical_alphas(self) -> Floats:
        """The geometric middle of each tree's range, where cross-validation tries it."""
        return np.concatenate(([math.inf], np.sqrt(self.alphas[1:] * self.alphas[:-1])))

    def alpha_for(self, index: int) -> float:
        """A `ccp_alpha` that gives this tree. It is never 0, which would mean no pruning."""
        upper = self.alphas[index - 1] if index else 2 * self.alphas[0]
        return float(self.alphas[index] + upper) / 2 or 1.0

    def cp_table(self) -> dict[str, Floats | Integers]:
        """rpart's columns, which are relative to the root. The last two need cross-validation."""
        root_risk, root_error = self.risks[0] or 1.0, self.root_error or 1.0
        table = {
            "cp": self.alphas / root_risk,
            "nsplit": self.leaves - 1,
            "rel_error": self.risks / root_risk,
        }
        if self.cross_validated:
            table["xerror"] = self.cross_validated.errors / root_error
            table["xstd"] = self.cross_validated.standard_errors / root_error
        return table


def prune_by_cost_complexity(steps: Steps, plan: Plan, fold_options: FoldOptions) -> tuple[Steps, AlphaPath]:
    """Cut the weakest links up to α. The last step is the first link that is strong enough to be kept."""
    path, choice = alpha_path(steps.tree, plan), plan.pruning.choice_used
    if choice:
        scores = cross_validate_path(path, plan, fold_options)
        alpha = max(path.alpha, float(path.alphas[scores.pick(choice)]))
        path = replace(path, alpha=alpha, cross_validated=scores)
    is_turned_off = plan.pruning.ccp_alpha == 0 and plan.pruning.cp is None and not choice
    n_cuts = 0 if is_turned_off else int(_count_up_to(path.cuts, path.alpha))
    decisions = path.cuts[: n_cuts + 1].copy()
    decisions["outcome"][n_cuts:] = Outcome.KEPT
    return steps.then(Stage.METHOD, decisions), path


def alpha_path(tree: Tree, plan: Plan) -> AlphaPath:
    pruning, risks = plan.pruning, node_risks(tree, plan.pruning.risk_used) / tree.weight(0)
    alpha = float((pruning.ccp_alpha or 0.0) if pruning.cp is None else pruning.cp * risks[0])
    cuts = _cuts(tree, plan, alpha)
    # rpart's table ends at its cp. The others go on down to 0.
    lowest = min(alpha, *cuts["alpha"][-1:], math.inf) if plan.follows_rpart else 0.0
    above = cuts["alpha"][int(_count_up_to(cuts, lowest)) :]
    alphas = np.append(np.unique(above)[::-1], lowest)
    alphas = alphas[np.append(True, alphas[1:] * (1 + RELATIVE_TOLERANCE) < alphas[:-1])]
    counts, is_leaf = _count_up_to(cuts, alphas), tree.nodes["n_children"] == 0
    leaves = np.cumsum(np.append(tree.n_leaves, 1 - cuts["leaves"]))
    total_risks = np.cumsum(np.append(risks[is_leaf].sum(), cuts["as_leaf"] - cuts["as_subtree"]))
    return AlphaPath(alphas, leaves[counts], total_risks[counts], _root_error(tree, plan), cuts, alpha)


def _root_error(tree: Tree, plan: Plan) -> float:
    """The error of the root alone, in the terms that cross-validation counts in."""
    if not plan.settings.costs:
        return float(leaf_errors(tree)[0] / tree.weight(0))
    table = plan.table
    return float(np.average(plan.costs[table.targets.astype(np.int64)], 0, table.weights).min())


def cross_validate_path(path: AlphaPath, plan: Plan, fold_options: FoldOptions) -> CrossValidatedErrors:
    tried = path.typical_alphas
    if plan.follows_rpart:
        tried[0] = _RPART_FIRST_FACTOR * path.alphas[0]
    lowest = (plan.pruning.cp or 0.0) * float(path.risks[0])

    def candidates(tree: Tree) -> tuple[Records, Integers]:
        cuts = _cuts(tree, plan, lowest)
        return cuts, _count_up_to(cuts, np.maximum(tried, lowest if plan.follows_rpart else 0.0))

    return cross_validate_candidates(plan, candidates, fold_options)


def _cuts(tree: Tree, plan: Plan, alpha: float) -> Records:
    risk = plan.pruning.risk_used
    if not plan.follows_rpart:
        return weakest_links(tree, risk)
    complexities = rpart.node_complexities(tree, node_risks(tree, risk), alpha * tree.weight(0))
    return weakest_links(tree, risk, complexities)


def _count_up_to(cuts: Records, alphas: Floats | float) -> Integers:
    return np.asarray(np.searchsorted(cuts["alpha"], alphas * (1 + RELATIVE_TOLERANCE), side="right"))
