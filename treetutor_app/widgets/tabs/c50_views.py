"""What C5.0 makes besides a tree: a rule set, boosted trees, and the winnowing's findings."""

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import RuleSet
from treetutor.c50.winnowing import Winnowing
from treetutor.explain.c50 import models as wording
from treetutor.explain.growing.captions import node_size_text
from treetutor.text.messages import tr
from treetutor.text.numbers import counted
from treetutor.tree.tree import Tree
from treetutor_app.state.link import Bounded, Param
from treetutor_app.state.study import Study
from treetutor_app.widgets.controls import select, show_text
from treetutor_app.widgets.grids import show_listing
from treetutor_app.widgets.player.playing import Tab
from treetutor_app.widgets.player.static_tree import show_static_tree

TREE = Param("boosted_tree", 1, Bounded(1, 100), is_view=True)
_MOST_RULES = 500


def c50_views(study: Study) -> dict[str, Tab]:
    """Return the tabs that C5.0's settings add."""
    predictor, winnowing = study.learned.predictor, study.learned.winnowing
    views: dict[str, Tab] = {}
    if isinstance(predictor, RuleSet):
        views["rule"] = Tab(tr("Rule set"), lambda: rule_set_view(predictor))
    if isinstance(predictor, BoostedTrees):
        views["boosted"] = Tab(tr("Boosted trees"), lambda: _boosting_view(predictor, study.settings.trials))
    if winnowing:
        views["winnowing"] = Tab(tr("Winnowing"), lambda: _winnowing_view(winnowing))
    return views


def rule_set_view(rule_set: RuleSet) -> None:
    n_rules, leaves = len(rule_set.rules), counted(rule_set.tree.n_leaves, "leaf", "leaves")
    show_text(
        f"{counted(n_rules, 'rule')}, simplified and chosen from the paths of a tree with {leaves}", "title"
    )
    show_listing(wording.rules_table(rule_set, range(1, min(n_rules, _MOST_RULES) + 1)))
    cut_short = f"The first {_MOST_RULES} are listed; Export has them all. " * (n_rules > _MOST_RULES)
    show_text(
        f"{cut_short}Cover and correct count training rows, and rules may overlap. Lift is the confidence "
        f"over the class's share of all training rows. {wording.voting_summary(rule_set)}",
        "aside",
    )


def _boosting_view(boosted: BoostedTrees, n_trials: int) -> None:
    show_text(wording.boosting_summary(boosted, n_trials), "title")
    tree = chosen_tree(boosted, "Show")
    show_static_tree(
        tree, "Counts are boosted weights" if tree is not boosted.trees[0] else "Counts are rows"
    )
    show_text(
        "After each tree, a quarter of the difference between the right and the wrong weight moves to the "
        "rows that it got wrong. Predict shows how the trees vote on a row.",
        "aside",
    )


def chosen_tree(boosted: BoostedTrees, label: str, **options: str) -> Tree:
    titles = {
        number: f"Tree {number}: {node_size_text(tree)}" for number, tree in enumerate(boosted.trees, 1)
    }
    number = min(TREE.get(), len(titles))
    select(label, TREE.name, titles, number, TREE.set, width=300, **options)
    return boosted.trees[number - 1]


def _winnowing_view(winnowing: Winnowing) -> None:
    show_text(wording.winnowing_summary(winnowing), "title")
    show_listing(wording.winnowing_table(winnowing))
