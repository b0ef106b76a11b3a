from pruning.tables import builtin
from treetutor.growing.settings import Settings
from treetutor.pruning.validation_size import prune_by_size


def test_a_tiny_validation_set_over_prunes():
    found = prune_by_size(builtin("circles", rows=200), Settings("cart"), n_seeds=4)
    assert found.leaves[0] < found.leaves[-1] <= found.grown_leaves
    assert found.errors[0] > found.errors[-1]
