"""From a table to its final tree: set rows aside, grow, then prune."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Integers
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.growing.setup import with_class_weights
from treetutor.pruning.collapse import collapse
from treetutor.pruning.pessimistic import prune_pessimistically
from treetutor.pruning.roles import Role, checked_roles
from treetutor.pruning.settings import Method, Pruning
from treetutor.pruning.steps import Steps
from treetutor.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Learned:
    table: EncodedTable
    settings: Settings
    pruning: Pruning
    roles: Integers
    steps: Steps

    @property
    def grown(self) -> Tree:
        return self.steps.start

    @property
    def tree(self) -> Tree:
        return self.steps.tree

    @property
    def method(self) -> Method:
        return self.pruning.method_for(self.settings, self.table.schema)


def learn(
    table: EncodedTable,
    settings: Settings,
    pruning: Pruning = Pruning(),  # noqa: B008 (it is frozen)
    roles: ArrayLike | None = None,
) -> Learned:
    parts = checked_roles(table, roles)
    settings = settings.resolved(table.schema)
    seen = with_class_weights(table.keeping(parts == Role.TRAINING), settings)
    steps = Steps.starting_from(grow(seen, settings))
    if settings.preset.prunes_itself and not table.schema.is_regression:
        steps = collapse(steps)
    if pruning.method_for(settings, table.schema) == "pessimistic":
        steps = prune_pessimistically(steps, seen, settings, pruning)
    return Learned(seen, settings, pruning, parts, steps)
