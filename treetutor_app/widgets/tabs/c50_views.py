"""What C5.0 makes besides a tree: a rule set, boosted trees, and the winnowing's findings."""

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import RuleSet
from treetutor.c50.winnowing import Winnowing
from treetutor.explain.c50 import models as wording
from treetutor.explain.growing.captions import node_size_text
from treetutor.explain.scores import leaf_count
from treetutor.text.messages import Message, sentences, tr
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
    n_rules, leaves = len(rule_set.rules), leaf_count(rule_set.tree.n_leaves)
    title = Message(
        "{n} rule, simplified and chosen from the paths of a tree with {leaves}",
        "{n} rules, simplified and chosen from the paths of a tree with {leaves}",
    )
    show_text(title.tr(n=n_rules, leaves=leaves), "title")
    show_listing(wording.rules_table(rule_set, range(1, min(n_rules, _MOST_RULES) + 1)))
    cut_short = tr(
        "The first {n} rules are listed. For all of them, choose Share and then Export.", n=_MOST_RULES
    )
    key = tr(
        "The counts are training rows, and a row can match several rules. Lift is the confidence divided by "
        "the class's share of all training rows."
    )
    show_text(sentences(cut_short * (n_rules > _MOST_RULES), key, wording.voting_summary(rule_set)), "aside")


def _boosting_view(boosted: BoostedTrees, n_trials: int) -> None:
    show_text(wording.boosting_summary(boosted, n_trials), "title")
    tree = chosen_tree(boosted, tr("Tree"))
    show_static_tree(
        tree, tr("The counts are rows") if tree is boosted.trees[0] else tr("The counts are row weights")
    )
    reweighting = tr(
        "After each round, the misclassified rows gain weight from the correct rows: a quarter of the "
        "difference between their total weights. The Predict page shows how the trees vote on a row."
    )
    show_text(reweighting, "aside")


def chosen_tree(boosted: BoostedTrees, label: str, **options: str) -> Tree:
    titles = {
        number: tr("Tree {number}: {size}", number=number, size=node_size_text(tree))
        for number, tree in enumerate(boosted.trees, 1)
    }
    number = min(TREE.get(), len(titles))
    select(label, TREE.name, titles, number, TREE.set, width=300, **options)
    return boosted.trees[number - 1]


def _winnowing_view(winnowing: Winnowing) -> None:
    show_text(wording.winnowing_summary(winnowing), "title")
    show_listing(wording.winnowing_table(winnowing))
