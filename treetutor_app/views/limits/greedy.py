"""Greedy growth: against exact search, against the number of possible trees, and its taste for short ones."""

from math import log10

import streamlit as st

from treetutor.teaching.limits import greedy, optimal_tree, short_trees
from treetutor.teaching.limits.boolean import FUNCTIONS, multiplexer
from treetutor.teaching.limits.scoring import leaves_of, n_wrong
from treetutor.text.markup import RichText, TableRow, heading, lines, note, paragraph, strong, table
from treetutor.text.numbers import counted, format_count
from treetutor_app.server.caches import cached_view, digest
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.limits.controls import (
    choice,
    chosen_table,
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
    "multiplexer": ("A picks B or C", lambda: multiplexer(1)),
    "multiplexer-6": ("A and B pick C, D, E or F", lambda: multiplexer(2)),
}
_TABLES = ("playtennis", "contact-lenses", "watermelon", "titanic", "iris")


def greedy_view() -> None:
    views = {
        "best": ("Greedy against the best", _against_the_best),
        "count": ("How many trees", _count),
        "short": ("The bias to short trees", _short),
    }
    one_view_of("limits_greedy", views)


def _against_the_best() -> None:
    key, rows = chosen_table("limits_greedy_table", _TABLES, _MULTIPLEXERS)
    depth = slider("Depth", DEPTH, "The most tests on a path, for both trees.")
    with stopping_on_error():
        found = run(("greedy", key, depth), lambda: greedy.greedy_vs_optimal(rows, depth))
    show_text(found.conclusion, "lead")
    trees = {"Greedy (ID3)": found.greedy, "Best, by exact search": found.best}
    for column, (name, tree) in zip(st.columns(2), trees.items(), strict=True):
        with column:
            show_static_tree(
                tree, f"{name}: {counted(n_wrong(tree, rows), 'error')}, {leaves_of(tree)}", name.split()[0]
            )
    show_text(found.roots)
    show_text(
        "Best means fewest training errors and then fewest leaves, which need not be best on new rows. "
        f"The search tried {counted(found.n_branches_tried, 'branch', 'branches')}; its limit is "
        f"{format_count(optimal_tree.MOST_BRANCHES_TRIED)}.",
        "aside",
    )


def _count() -> None:
    n_attributes, depth = slider("Attributes", ATTRIBUTES), slider("Depth", COUNT_DEPTH, scenes=(8,))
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
        table(["Depth", "Possible trees", "Digits", "Greedy scores"], rows),
        heading("Counting them"),
        paragraph("A tree is one of two leaves, or one of d attributes with a smaller tree on either side:"),
        paragraph("T(d, 0) = 2, and T(d, depth) = 2 + d × T(d − 1, depth − 1)²"),
        note(
            "Each level roughly doubles the length of the count, until the attributes run out. "
            "Different trees may compute the same function."
        ),
    )
    show_working(working, "tree-counts")


def _short() -> None:
    titles = {name: FUNCTIONS[name].title for name in ("majority", "xor", "parity", "and")}
    choices = (
        choice("Function", "limits_short_function", titles, titles),
        slider("Training rows", TRAINING_ROWS),
        seed(),
    )
    found = run(("short", *choices), lambda: short_trees.short_trees(*choices))
    show_text(found.conclusion, "lead")
    cached_view(digest("short trees", *choices), lambda: chart(size_against_accuracy(found), "short"))
    show_text(
        f"Each point is a tree that is right on all {choices[1]} training rows, so those rows cannot choose "
        "among them. Preferring a short one is a bias, known as Occam's razor. Of the "
        f"{short_trees.N_INPUTS} inputs, none after the first {short_trees.N_THAT_MATTER} matters.",
        "aside",
    )
