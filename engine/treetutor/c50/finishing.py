"""What `learn` asks of C5.0, before growing and after it."""

from dataclasses import replace

from treetutor.c50.boosting import BoostedTrees, boost
from treetutor.c50.learner import C50Learner
from treetutor.c50.rules.choosing import make_rule_set
from treetutor.c50.rules.rule_set import RuleSet
from treetutor.c50.winnowing import Winnowing, winnow
from treetutor.pruning.plan import Plan
from treetutor.pruning.steps import Steps
from treetutor.tree.tree import Tree

__all__ = ["Predictor", "Winnowing", "c50_predictor", "prune_as_c50", "tidy", "winnowed"]

Predictor = Tree | RuleSet | BoostedTrees


def winnowed(plan: Plan) -> tuple[Plan, Winnowing | None]:
    winnowing = winnow(plan.table, plan.settings, plan.pruning) if plan.settings.winnow else None
    settings = replace(plan.settings, winnowed=winnowing.removed if winnowing else ())
    return replace(plan, settings=settings), winnowing


def prune_as_c50(steps: Steps, plan: Plan) -> Steps:
    return C50Learner(plan.table, plan.settings, plan.pruning).prune(steps)


def tidy(steps: Steps, plan: Plan) -> Steps:
    return C50Learner(plan.table, plan.settings, plan.pruning).tidy(steps)


def c50_predictor(steps: Steps, plan: Plan) -> Predictor:
    if plan.settings.rules:
        return make_rule_set(steps.tree, plan.table, plan.settings)
    if plan.settings.trials > 1:
        return boost(C50Learner(plan.table, plan.settings, plan.pruning), steps)
    return steps.tree
