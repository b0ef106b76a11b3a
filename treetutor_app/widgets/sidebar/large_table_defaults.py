"""Saying what a large upload started on, or offering that start if the visitor's tree is too large."""

import streamlit as st

from treetutor.explain.scores import format_score, rows_of, score_name
from treetutor.pruning.roles import Role
from treetutor.pruning.scores import scores
from treetutor.text.markup import NOTHING, RichText
from treetutor.text.messages import rich, sentences, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.sitemap import HOME
from treetutor_app.state import large_table_defaults, link
from treetutor_app.state.study import Study
from treetutor_app.widgets.controls import show_text

_HIDDEN, _FIRST_PAGE = "large_start_hidden", "large_start_first_page"


def large_start_bar(study: Study) -> bool:
    """Show the bar on Grow and on the first page with this tree. Returns whether it was shown."""
    # Read another way, the same file may be started anew, which must be said again.
    table = digest(study.data.source.file.digest, len(study.data.table.frame))
    n_leaves = study.learned.tree.n_leaves
    is_offered = large_table_defaults.was_declined() and n_leaves > large_table_defaults.MOST_LEAVES
    if st.session_state.get(_HIDDEN) == table or not (is_offered or large_table_defaults.is_in_effect()):
        return False
    page = link.current_page()
    if page not in (st.session_state.setdefault(f"{_FIRST_PAGE}.{table}", page), HOME):
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
        start = rich(
            "A large table starts with **a pruned CART tree of maximum depth {depth}**.",
            depth=large_table_defaults.DEPTH,
        )
        with st.container(width="stretch"):
            own = rich(
                "Your own settings give **{n} leaf**.", "Your own settings give **{n} leaves**.", n=n_leaves
            )
            show_text(sentences(own, start) if is_offered else sentences(start, _test_score(study)))
        if is_offered:
            st.button(
                tr("Use that tree"),
                on_click=lambda: large_table_defaults.apply(large_table_defaults.own_choices()),
            )
        st.button(
            tr("Hide"), "widget.large_start", on_click=st.session_state.update, args=({_HIDDEN: table},)
        )
    return True


def _test_score(study: Study) -> RichText:
    schema = study.data.schema
    score = shared(digest("scores", study.key), lambda: scores(study.learned)).get(Role.TEST)
    if score is None:
        return NOTHING
    return rich(
        "On {rows}, its {score} is **{value}**.",
        rows=rows_of(Role.TEST, score),
        score=score_name(schema),
        value=format_score(schema, score),
    )
