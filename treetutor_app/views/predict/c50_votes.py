"""How C5.0's boosted trees vote on one row."""

import pandas as pd
import streamlit as st

from treetutor.c50.boosting import BoostedTrees
from treetutor.data.schema import Floats
from treetutor.explain.c50 import models as wording
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number
from treetutor.tree.tree import Tree
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.tabs.c50_views import chosen_tree


def vote_and_tree(boosted: BoostedTrees, row: Floats) -> Tree:
    """Show the vote's result and a choice of tree on one line, and return that tree."""
    result, choice = st.columns([5, 2], vertical_alignment="center")
    with result:
        show_text(wording.vote_result(boosted, row), "title")
    with choice:
        return chosen_tree(boosted, tr("Tree to follow"), label_visibility="collapsed")


def tree_votes_view(voters: BoostedTrees, row: Floats) -> None:
    votes = wording.votes_on(voters, row)
    totals = dict(zip(voters.schema.classes, voters.votes(row.reshape(-1, 1).copy())[0], strict=True))
    voted_for = sorted({vote.prediction for vote in votes}, key=lambda name: -totals[name])
    columns = {tr("Total"): [format_number(totals[name]) for name in voted_for]} | {
        tr("Tree {number}", number=vote.number): [
            format_number(vote.weight) if name == vote.prediction else "" for name in voted_for
        ]
        for vote in votes
    }
    st.dataframe(pd.DataFrame(columns, pd.Index(voted_for, name=tr("Class"))))
    show_text(wording.voting_summary(voters), "aside")
