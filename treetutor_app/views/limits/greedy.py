"""Greedy growth: against exact search, against the number of possible trees, and its taste for short ones."""

from math import log10

import streamlit as st

from treetutor.explain.scores import leaf_count
from treetutor.teaching.limits import greedy, optimal_tree, short_trees
from treetutor.teaching.limits.boolean import FUNCTIONS, multiplexer
from treetutor.teaching.limits.scoring import n_wrong
from treetutor.text.markup import RichText, TableRow, heading, lines, note, paragraph, strong, table
from treetutor.text.messages import Message, tr
from treetutor.text.numbers import format_count
from treetutor_app.server.caches import cached_view, digest
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.limits.controls import (
    choice,
    chosen_table,
    depth_slider,
    one_view_of,
    run,
    seed,
    slider,
    stopping_on_error,
)
from treetutor_app.views.limits.figures import size_against_accuracy
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.player.component import show_working
from treetutor_app.widgets.player.static_tree import show_static_tree

DEPTH = Param("limits_depth", 2, Bounded(1, optimal_tree.MOST_DEPTH))
ATTRIBUTES = Param("limits_attributes", 10, Bounded(2, 50))
COUNT_DEPTH = Param("limits_count_depth", 5, Bounded(1, 8))
TRAINING_ROWS = Param("limits_training_rows", 40, Bounded(10, 100))

_MULTIPLEXERS = {
    "multiplexer": (Message("Multiplexer: A selects B or C"), lambda: multiplexer(1)),
    "multiplexer-6": (Message("Multiplexer: A and B select C, D, E or F"), lambda: multiplexer(2)),
}
_TABLES = ("playtennis", "contact-lenses", "watermelon", "titanic", "iris")


def greedy_view() -> None:
    views = {
        "best": (tr("Greedy search and exact search"), _against_the_best),
        "count": (tr("Number of possible trees"), _count),
        "short": (tr("Preference for small trees"), _short),
    }
    one_view_of("limits_greedy", views)


def _against_the_best() -> None:
    key, rows = chosen_table("limits_greedy_table", _TABLES, _MULTIPLEXERS)
    depth = depth_slider(DEPTH)
    with stopping_on_error():
        found = run(("greedy", key, depth), lambda: greedy.greedy_vs_optimal(rows, depth))
    show_text(found.conclusion, "lead")
    trees = {tr("Greedy search (ID3)"): found.greedy, tr("Exact search"): found.best}
    for place, (column, (name, tree)) in enumerate(zip(st.columns(2), trees.items(), strict=True)):
        with column:
            show_static_tree(
                tree,
                tr(
                    "{model}: {n} training error, {leaves}",
                    "{model}: {n} training errors, {leaves}",
                    model=name,
                    n=n_wrong(tree, rows),
                    leaves=leaf_count(tree.n_leaves),
                ),
                f"search-{place}",
            )
    show_text(found.roots)
    show_text(
        tr(
            "The best tree has the fewest training errors, and then the fewest leaves. It may not be the "
            "best on new rows. Exact search tried {n:,} branches, and its limit is {maximum:,}.",
            n=found.n_branches_tried,
            maximum=optimal_tree.MOST_BRANCHES_TRIED,
        ),
        "aside",
    )


def _count() -> None:
    n_attributes, depth = (
        slider(tr("Number of attributes"), ATTRIBUTES),
        depth_slider(COUNT_DEPTH, (8,)),
    )
    show_text(greedy.count_conclusion(n_attributes, depth), "lead")
    rows = []
    for level in range(1, min(depth, n_attributes) + 1):
        count = greedy.n_possible_trees(n_attributes, level)
        length = 100 * log10(count) / log10(greedy.n_possible_trees(n_attributes, depth))
        filled = f'<span class="bar" style="width:{length:.1f}%"></span>'
        bar = RichText("", f'<div class="meter" style="width:max(50vw - 150px, 3em)">{filled}</div>')
        scored = format_count(greedy.n_greedy_scores(n_attributes, level))
        rows.append(TableRow([str(level), strong(greedy.large_count(count)), bar, scored]))
    working = lines(
        table([tr("Depth"), tr("Possible trees"), tr("Digits"), tr("Splits tried")], rows),
        heading(tr("How the trees are counted")),
        paragraph(
            tr(
                "T(d, k) is the number of trees with d attributes and a maximum depth of k. A tree is "
                "either a leaf with one of two classes, or a split on one attribute with two smaller trees "
                "below it."
            )
        ),
        paragraph("T(d, 0) = 2;  T(d, k) = 2 + d × T(d − 1, k − 1)²"),
        note(
            tr(
                "Each extra level roughly doubles the number of digits, until all the attributes are used. "
                "Different trees may make the same predictions."
            )
        ),
    )
    show_working(working, "tree-counts")


def _short() -> None:
    titles = {name: FUNCTIONS[name].title for name in ("majority", "xor", "parity", "and")}
    choices = (
        choice(tr("Function"), "limits_short_function", titles, titles),
        slider(tr("Training rows"), TRAINING_ROWS),
        seed(),
    )
    found = run(("short", *choices), lambda: short_trees.short_trees(*choices))
    show_text(found.conclusion, "lead")
    cached_view(digest("short trees", *choices), lambda: chart(size_against_accuracy(found), "short"))
    show_text(
        tr(
            "Each point is a tree that is correct on all {n} training rows, so those rows cannot tell "
            "which tree is best. Preferring a small tree is an inductive bias, known as Occam’s razor. "
            "There are {inputs} inputs, and those after the first {used} have no effect on the output.",
            n=choices[1],
            inputs=short_trees.N_INPUTS,
            used=short_trees.N_THAT_MATTER,
        ),
        "aside",
    )
