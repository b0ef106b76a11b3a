"""A set-up is one way to learn from a table: a tree's settings, an ensemble's, or a baseline."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.finishing import Predictor
from treetutor.c50.rules.rule_set import RuleSet
from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Schema
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import EnsembleSettings
from treetutor.explain.ensembles.members import tree_count
from treetutor.explain.growing.captions import node_size_text
from treetutor.explain.scores import leaf_count
from treetutor.growing.costs import Costs
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.properties import cached_property
from treetutor.pruning.learning import Learned
from treetutor.pruning.scores import learn_fold
from treetutor.pruning.settings import Pruning
from treetutor.pruning.size_choice import Progress
from treetutor.teaching.comparison.baselines import ConstantModel, NaiveBayes
from treetutor.text.messages import Message, tr
from treetutor.tree.tree import Tree


class TreeSetUp(NamedTuple):
    settings: Settings
    pruning: Pruning = Pruning()


class Baseline(Enum):
    MAJORITY = Message("Majority class")
    MEAN = Message("Mean of the target")
    NAIVE_BAYES = Message("Naive Bayes")


@dataclass(frozen=True)
class CheapestClass:
    """The baseline that takes the majority class's place when mistakes have costs."""

    costs: Costs


SetUp = TreeSetUp | EnsembleSettings | Baseline | CheapestClass


def baselines_for(schema: Schema, costs: Costs = ()) -> dict[str, SetUp]:
    """The baselines that suit this target and these costs, by name."""
    if costs:
        return {
            str(Baseline.NAIVE_BAYES.value): Baseline.NAIVE_BAYES,
            tr("Cheapest class"): CheapestClass(costs),
        }
    kinds = [Baseline.MEAN] if schema.is_regression else [Baseline.NAIVE_BAYES, Baseline.MAJORITY]
    return {str(kind.value): kind for kind in kinds}


def costs_of(set_up: SetUp) -> Costs:
    return set_up.settings.costs if isinstance(set_up, TreeSetUp) else ()


@dataclass(frozen=True, eq=False)
class FittedSetUp:
    """A fitted set-up. Only a tree's set-up has `learned`."""

    model: Predictor | Ensemble | ConstantModel | NaiveBayes
    learned: Learned | None = None

    @property
    def trees(self) -> tuple[Tree, ...]:
        """The model's trees. A rule set has the tree that it was read from, and a baseline has none."""
        if isinstance(self.model, Ensemble | BoostedTrees):
            return self.model.trees
        return (self.learned.tree,) if self.learned else ()

    @property
    def is_one_tree(self) -> bool:
        return isinstance(self.model, Tree)

    @cached_property
    def replay(self) -> Replay:
        assert self.learned is not None
        return Replay(self.learned.table, self.learned.settings, self.learned.tree)

    @property
    def size(self) -> str:
        if isinstance(self.model, Tree):
            return node_size_text(self.model)
        if isinstance(self.model, RuleSet):
            return tr("{n} rule", "{n} rules", n=len(self.model.rules))
        n_leaves = sum(tree.n_leaves for tree in self.trees)
        return (
            tr("{trees}, {leaves}", trees=tree_count(len(self.trees)), leaves=leaf_count(n_leaves))
            if n_leaves
            else ""
        )


def fit(set_up: SetUp, table: EncodedTable, progress: Progress | None = None) -> FittedSetUp:
    """Fit a set-up on the calling thread. Raises ValueError if it cannot learn from this table."""
    if isinstance(set_up, Baseline):
        return FittedSetUp(NaiveBayes(table) if set_up == Baseline.NAIVE_BAYES else ConstantModel(table))
    if isinstance(set_up, CheapestClass):
        return FittedSetUp(ConstantModel(table, set_up.costs))
    if isinstance(set_up, TreeSetUp):
        learned = learn_fold(table, set_up.settings, set_up.pruning, progress)
        return FittedSetUp(learned.predictor, learned)
    return FittedSetUp(fit_ensemble(table, set_up, progress=progress))
