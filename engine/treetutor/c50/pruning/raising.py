"""Which branch C5.0 would raise into its parent's place, and the errors that it would then make."""

from treetutor.c50.pruning.estimates import ErrorEstimator, estimate_branches, estimate_leaf
from treetutor.jit.compiling import jitable
from treetutor.pruning.pessimistic.raising import RaisingTrial
from treetutor.tree.arrays import NONE, TreeArrays
from treetutor.tree.editing import children_of

LEAST_SHARE_TO_RAISE = 0.1
_ROUNDING = 1e-9


@jitable
def branch_to_raise(draft: TreeArrays, place: int) -> int:
    """The first of the heaviest children that have a split, unless it cuts the same number again."""
    node = draft.nodes[place]
    test = draft.tests[node.first_test]
    best, weight_to_beat = NONE, LEAST_SHARE_TO_RAISE * node.weight - _ROUNDING
    for index in children_of(node):
        child = draft.nodes[index]
        is_heavier = child.n_children > 0 and child.weight > weight_to_beat
        if is_heavier and (
            test.first_level != NONE or draft.tests[child.first_test].attribute != test.attribute
        ):
            best, weight_to_beat = index, child.weight + _ROUNDING
    return best


@jitable(allocates=True)
def estimate_raising(
    estimator: ErrorEstimator, draft: TreeArrays, reached: list[int], trial: RaisingTrial
) -> None:
    for index in range(len(reached) - 1, -1, -1):
        place = reached[index]
        if draft.nodes[place].n_children:
            node = draft.nodes[place]
            trial.estimates[place] = estimate_branches(estimator, node, trial.tallies, trial.estimates)
        else:
            trial.estimates[place] = estimate_leaf(estimator, trial.tallies[place])
