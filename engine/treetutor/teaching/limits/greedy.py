"""The greedy tree beside the best one of its depth, and how many trees there are to choose from."""

from dataclasses import dataclass
from decimal import Decimal

from treetutor.data.encoded import EncodedTable
from treetutor.explain.scores import leaf_count, row_count
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.pruning.roles import Role
from treetutor.teaching.limits.optimal_tree import best_tree
from treetutor.teaching.limits.scoring import n_wrong
from treetutor.text.markup import NOTHING, RichText
from treetutor.text.messages import rich, tr
from treetutor.text.numbers import format_number
from treetutor.tree.tree import Tree

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_DIGITS_IN_FULL = 12


@dataclass(frozen=True, eq=False)
class GreedyVsOptimal:
    table: EncodedTable
    depth: int
    greedy: Tree
    best: Tree
    n_branches_tried: int

    @property
    def conclusion(self) -> str:
        greedy, best = n_wrong(self.greedy, self.table), n_wrong(self.best, self.table)
        if best < greedy:
            return tr(
                "Greedy search does not find the best tree. With a maximum depth of {depth}, it "
                "misclassifies {greedy} of the {rows}, and the best tree misclassifies {best}.",
                depth=self.depth,
                greedy=greedy,
                rows=row_count(self.table.n_rows, Role.TRAINING),
                best=best,
            )
        if self.best.n_leaves < self.greedy.n_leaves:
            return tr(
                "The greedy tree is as accurate on the training rows as the best tree, but it has {leaves} "
                "and the best tree has only {n}.",
                leaves=leaf_count(self.greedy.n_leaves),
                n=self.best.n_leaves,
            )
        return tr(
            "Here greedy search finds a best tree for a maximum depth of {depth}. That does not always "
            "happen.",
            depth=self.depth,
        )

    @property
    def roots(self) -> RichText:
        """The sentence that compares the two trees' first splits, unless one is a leaf."""
        if self.greedy.is_leaf(0) or self.best.is_leaf(0):
            return NOTHING
        greedy, best = (_root_test(tree) for tree in (self.greedy, self.best))
        if greedy == best:
            return rich("Both trees split first on **{split}**.", split=greedy)
        first, second = (
            format_number(round(float(tree.nodes["gain"][0]), 12)) for tree in (self.greedy, self.best)
        )
        return rich(
            "Greedy search looks at only one split at a time. It starts with **{split}**, which gains "
            "{gain} bits. The best tree starts with **{other}**, which gains {other_gain} bits.",
            split=greedy,
            gain=first,
            other=best,
            other_gain=second,
        )


def greedy_vs_optimal(table: EncodedTable, depth: int) -> GreedyVsOptimal:
    exact = best_tree(table, depth)
    return GreedyVsOptimal(table, depth, grow(table, Settings("id3", max_depth=depth)), *exact)


def _root_test(tree: Tree) -> str:
    attribute = tree.attribute(0)
    return attribute.name if attribute.is_category else str(tree.conditions(0)[0])


def n_possible_trees(n_attributes: int, depth: int) -> int:
    """Count the trees over yes-or-no attributes and two classes, with no attribute twice on a path.

    A tree is one of two leaves, or an attribute with a smaller tree on either side.
    """
    count = 2
    for n_left in range(max(n_attributes - depth, 0) + 1, n_attributes + 1):
        count = 2 + n_left * count**2
    return count


def large_count(count: int) -> str:
    if count < 10**_MOST_DIGITS_IN_FULL:
        return f"{count:,}"
    leading, power = f"{Decimal(count):.1e}".split("e+")
    return f"{leading} × 10{power.translate(_SUPERSCRIPTS)}"


def count_conclusion(n_attributes: int, depth: int) -> RichText:
    return rich(
        "With {n} binary attributes and a maximum depth of {depth}, there are **{trees}** possible trees. "
        "Greedy search calculates the gain of at most **{splits}** splits.",
        n=n_attributes,
        depth=depth,
        trees=large_count(n_possible_trees(n_attributes, depth)),
        splits=n_greedy_scores(n_attributes, depth),
    )


def n_greedy_scores(n_attributes: int, depth: int) -> int:
    """The most splits that greedy growth scores: at each node of a full tree, every unused attribute."""
    return sum((n_attributes - level) << level for level in range(min(depth, n_attributes)))
