"""A tree that another library grew, whose nodes record only a size and a value."""

from dataclasses import dataclass

from treetutor.data.schema import Floats
from treetutor.properties import cached_property
from treetutor.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class ValueTree(Tree):
    """A tree with no impurities, whose tallies are its nodes' values and not sums over rows."""

    @cached_property
    def outputs(self) -> Floats:
        return self.arrays.tallies
