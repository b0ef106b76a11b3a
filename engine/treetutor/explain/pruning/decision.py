"""One pruning decision with all that its wording needs."""

from treetutor.c50.pruning.decision_numbers import working
from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.growing.reasons import prediction_text
from treetutor.growing.costs import weighs_rows
from treetutor.properties import cached_property
from treetutor.pruning.learning import Learned
from treetutor.pruning.steps import Outcome
from treetutor.pruning.working import ValidationErrors, node_from
from treetutor.text.markup import RichText, strong
from treetutor.text.messages import Message, named, rich
from treetutor.tree.tree import Tree

METHOD_NAMES = {
    "none": Message("No pruning"),
    "reduced_error": Message("Reduced-error pruning"),
    "pessimistic": Message("Pessimistic pruning"),
    "cost_complexity": Message("Cost-complexity pruning"),
    "depth": Message("Pruning by depth"),
}


class PruningDecision:
    """One pruning decision. `tree` still has the subtree in question, whose root there is `node`."""

    def __init__(self, learned: Learned, number: int) -> None:
        self.learned, self.step = learned, learned.steps[number]
        self.tree = learned.steps.tree_before(number + (self.step.outcome == Outcome.RESTORED))
        self.node = node_from(self.tree, self.step.node)
        self.numbers = working(learned, number)

    @property
    def name(self) -> RichText:
        return node_name(self.tree, self.node)

    @property
    def attribute(self) -> RichText:
        """The attribute that the subtree's root splits on, marked as a name."""
        return named(self.tree.attribute(self.node).name)

    @property
    def leaf(self) -> str:
        """What the node predicts without its subtree."""
        return prediction_text(self.tree, self.node)

    @property
    def is_weighted(self) -> bool:
        settings = self.learned.settings
        return settings.class_weight is not None or weighs_rows(self.tree.schema, settings.costs)

    @property
    def by_cost(self) -> bool:
        """Whether the validation rows' mistakes are counted by their costs."""
        return isinstance(self.numbers, ValidationErrors) and bool(self.learned.settings.costs)

    @property
    def weighs_validation_rows(self) -> bool:
        return self.learned.settings.class_weight is not None

    @cached_property
    def n_leaves(self) -> int:
        return sum(map(self.tree.is_leaf, self.tree.walk(self.node)))

    def name_of(self, origin: int) -> RichText:
        return node_name(self.tree, node_from(self.tree, origin))

    def tested_at(self, origin: int) -> RichText:
        """Name the attribute of the node that has this number in the grown tree."""
        return named(self.tree.attribute(node_from(self.tree, origin)).name)


def node_name(tree: Tree, node: int) -> RichText:
    """Name a split by its attribute and its place, as in "Wind under Outlook = Rain"."""
    attribute = strong(tree.attribute(node).name)
    if not node:
        return rich("{attribute} at the root", attribute=attribute)
    return rich(
        "{attribute} under {condition}",
        attribute=attribute,
        condition=brief_condition(tree.condition_into(node)),
    )
