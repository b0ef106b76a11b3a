"""One pruning decision with all that its wording needs."""

from treetutor.c50.pruning.decision_numbers import working
from treetutor.explain.growing.captions import node_location
from treetutor.explain.growing.reasons import prediction_text
from treetutor.growing.costs import weighs_rows
from treetutor.properties import cached_property
from treetutor.pruning.learning import Learned
from treetutor.pruning.steps import Outcome
from treetutor.pruning.working import ValidationErrors, node_from
from treetutor.text.markup import RichText, say, strong

METHOD_NAMES = {
    "none": "None",
    "reduced_error": "Reduced-error",
    "pessimistic": "Pessimistic",
    "cost_complexity": "Cost-complexity",
    "depth": "Best depth",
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
        return say("{} {}", strong(self.tree.attribute(self.node).name), node_location(self.tree, self.node))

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

    def name_of(self, origin: int) -> str:
        """Another node's attribute and place, such as "Wind under Outlook = Rain"."""
        return f"{self.tested_at(origin)} {node_location(self.tree, node_from(self.tree, origin))}"

    def tested_at(self, origin: int) -> str:
        """Name the attribute that is tested at the node with this number in the grown tree."""
        return self.tree.attribute(node_from(self.tree, origin)).name
