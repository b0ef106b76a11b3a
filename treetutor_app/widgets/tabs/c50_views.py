"""What C5.0 makes besides a tree: a rule set, boosted trees, their votes, and the winnowing's findings."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import RuleSet
from treetutor.c50.winnowing import Winnowing
from treetutor.data.schema import Floats
from treetutor.explain.c50 import models as wording
from treetutor.explain.growing.captions import size_of
from treetutor.text.numbers import counted, figure
from treetutor.tree.tree import Tree
from treetutor_app.state.link import Bounded, Param
from treetutor_app.state.study import Study
from treetutor_app.widgets.controls import select, words
from treetutor_app.widgets.grids import show_listing
from treetutor_app.widgets.player.still import show_still

TREE = Param("boosted_tree", 1, Bounded(1, 100), is_view=True)
_MOST_RULES = 500


def c50_views(study: Study) -> dict[str, Callable[[], None]]:
    """Return the tabs that C5.0's settings add."""
    predictor, winnowing = study.learned.predictor, study.learned.winnowing
    views: dict[str, Callable[[], None]] = {}
    if isinstance(predictor, RuleSet):
        views["Rule set"] = lambda: rule_set_view(predictor)
    if isinstance(predictor, BoostedTrees):
        views["Boosted trees"] = lambda: _boosting_view(predictor, study.settings.trials)
    if winnowing:
        views["Winnowing"] = lambda: _winnowing_view(winnowing)
    return views


def rule_set_view(rule_set: RuleSet) -> None:
    n_rules, leaves = len(rule_set.rules), counted(rule_set.tree.n_leaves, "leaf", "leaves")
    words(
        f"{counted(n_rules, 'rule')}, simplified and chosen from the paths of a tree with {leaves}", "title"
    )
    show_listing(wording.rules_table(rule_set, range(1, min(n_rules, _MOST_RULES) + 1)))
    cut_short = f"The first {_MOST_RULES} are listed; Export has them all. " * (n_rules > _MOST_RULES)
    words(
        f"{cut_short}Cover and correct count training rows, and rules may overlap. Lift is the confidence "
        f"over the class's share of all training rows. {wording.how_they_vote(rule_set)}",
        "aside",
    )


def _boosting_view(boosted: BoostedTrees, n_trials: int) -> None:
    words(wording.boosting_summary(boosted, n_trials), "title")
    tree = _choose_tree(boosted, "Show")
    show_still(tree, "Counts are boosted weights" if tree is not boosted.trees[0] else "Counts are rows")
    words(
        "After each tree, a quarter of the difference between the right and the wrong weight moves to the "
        "rows that it got wrong. Predict shows how the trees vote on a row.",
        "aside",
    )


def _choose_tree(boosted: BoostedTrees, label: str, **options: str) -> Tree:
    titles = {number: f"Tree {number}: {size_of(tree)}" for number, tree in enumerate(boosted.trees, 1)}
    number = min(TREE.get(), len(titles))
    select(label, TREE.name, titles, number, TREE.set, width=300, **options)
    return boosted.trees[number - 1]


def _winnowing_view(winnowing: Winnowing) -> None:
    words(wording.winnowing_summary(winnowing), "title")
    show_listing(wording.winnowing_table(winnowing))


def rule_votes_view(rule_set: RuleSet, row: Floats) -> None:
    """Show how the rules vote on one encoded row."""
    words(wording.vote_result(rule_set, row), "title")
    show_listing(wording.rules_table(rule_set, [vote.number for vote in wording.votes_on(rule_set, row)]))
    words(wording.how_they_vote(rule_set), "aside")


def vote_and_tree(boosted: BoostedTrees, row: Floats) -> Tree:
    """Show the vote's result and a choice of tree on one line, and return that tree."""
    result, choice = st.columns([5, 2], vertical_alignment="center")
    with result:
        words(wording.vote_result(boosted, row), "title")
    with choice:
        return _choose_tree(boosted, "Follow the row down", label_visibility="collapsed")


def ballots_view(voters: BoostedTrees, row: Floats) -> None:
    votes = wording.votes_on(voters, row)
    totals = dict(zip(voters.schema.classes, voters.votes(row.reshape(-1, 1).copy())[0], strict=True))
    voted_for = sorted({vote.prediction for vote in votes}, key=lambda name: -totals[name])
    columns = {"Total": [figure(totals[name]) for name in voted_for]} | {
        f"Tree {vote.number}": [figure(vote.weight) if name == vote.prediction else "" for name in voted_for]
        for vote in votes
    }
    st.dataframe(pd.DataFrame(columns, pd.Index(voted_for, name="Votes for")))
    words(wording.how_they_vote(voters), "aside")
