"""A tree of Newton boosting, whose nodes predict −G/(H + λ) and not a mean."""

from dataclasses import dataclass

import numpy as np

from treetutor.data.schema import Floats
from treetutor.properties import cached_property
from treetutor.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class NewtonTree(Tree):
    """A node's weight is its sum of Hessians H, and its tally is minus its sum of gradients G."""

    reg_lambda: float = 0.0
    reg_alpha: float = 0.0
    min_child_weight: float = 0.0

    @cached_property
    def gradient_sums(self) -> Floats:
        """Each node's G, without the rounding error that is left where gradients cancel."""
        sums, weights = -self.arrays.tallies[:, 0], self.nodes["weight"]
        sums[sums * sums <= 1e-24 * weights * weights * self.nodes["impurity"]] = 0.0
        return sums

    @property
    def gains(self) -> Floats:
        """The gain of each node's split. The grower stores it for each unit of weight."""
        return np.asarray(self.nodes["gain"] * self.nodes["weight"])

    @property
    def is_too_light(self) -> bool:
        """Whether even the root's H is under `min_child_weight`. As in XGBoost, the tree then adds 0."""
        return self.weight(0) < self.min_child_weight * (1 - 1e-9)

    @cached_property
    def outputs(self) -> Floats:
        """Each node's value −G/(H + λ), after α is taken off the size of G."""
        sums, alpha = np.zeros(self.n_nodes) if self.is_too_light else self.gradient_sums, self.reg_alpha
        shrunk = (sums.clip(-alpha, alpha) if alpha else 0.0) - sums
        return np.asarray(shrunk / (self.nodes["weight"] + self.reg_lambda))[:, None]
