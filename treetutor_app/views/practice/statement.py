"""What an exercise gives to work from, and what has been found so far."""

import streamlit as st

from treetutor.data.encoded import encode
from treetutor.drawing.palette import class_styles
from treetutor.teaching.exercises import Exercise
from treetutor.teaching.exercises.attempts import Attempt
from treetutor.teaching.worksheets.papers import counts_legend, rows_listed
from treetutor.text.markup import TableRow, table
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree
from treetutor_app.widgets.player.static_tree import show_nodes


def show_tree(exercise: Exercise, tree: Tree) -> None:
    with st.container(key="practice-tree"):
        show_nodes(
            tree, range(tree.n_nodes), tr("The tree."), counts_legend(tree.schema), exercise.judged_node
        )


def show_rows(exercise: Exercise) -> None:
    frame, target = exercise.frame, exercise.frame.iloc[:, -1]
    styles = class_styles(encode(frame.iloc[:, :-1], target).schema)
    colours = {style.code: f'style="--class-colour: {style.colour}"' for style in styles}
    listing = rows_listed(frame, [colours[code] for code in target.cat.codes] if styles else ())
    st.html(f'<div class="practice-rows" tabindex="0">{listing.html}</div>')


def show_earlier_answers(exercise: Exercise, attempt: Attempt) -> None:
    """Show the earlier answers and the tree so far, since later questions build on them."""
    settled = [
        step
        for step, progress in zip(exercise.steps, attempt.progress_by_question, strict=False)
        if progress.result
    ]
    tree, decided = exercise.answer_tree, max((step.decided for step in settled), key=len, default=())
    if tree and decided:
        with st.container(key="practice-found"):
            show_nodes(tree, decided, tr("The tree so far."), counts_legend(tree.schema), decided[-1])
    elif tree and exercise.given_tree and len(settled) == len(exercise.steps):
        with st.container(key="practice-found"):
            show_nodes(
                tree, range(tree.n_nodes), tr("The tree after this decision."), counts_legend(tree.schema)
            )
    earlier = [step for step in settled[: len(attempt.progress_by_question) - 1] if not step.decided]
    if earlier:
        rows = [TableRow([step.label, step.answer_text]) for step in earlier]
        listing = table([tr("Results so far"), ""], rows)
        st.html(f'<div class="practice-rows">{listing.html}</div>')
