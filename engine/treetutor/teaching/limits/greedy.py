"""The greedy tree beside the best one of its depth, and how many trees there are to choose from."""

from dataclasses import dataclass
from decimal import Decimal

from treetutor.data.encoded import EncodedTable
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.teaching.limits.optimal_tree import best_tree
from treetutor.teaching.limits.scoring import leaves_of, n_wrong
from treetutor.text.numbers import counted, format_count, format_number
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
            return (
                f"Greedy is not optimal: within depth {self.depth} it gets {format_count(greedy)} of "
                f"{counted(self.table.n_rows, 'training row')} wrong, and the best tree {format_count(best)}."
            )
        errors = counted(best, "training error")
        if self.best.n_leaves < self.greedy.n_leaves:
            return (
                f"Greedy is as accurate as can be within depth {self.depth}, with {errors}, but it takes "
                f"{leaves_of(self.greedy)} where {self.best.n_leaves} would do."
            )
        return f"Here greedy finds a best tree within depth {self.depth}, with {errors}. It does not always."

    @property
    def roots(self) -> str:
        """The sentence that compares the two trees' root tests, unless one is a leaf."""
        if self.greedy.is_leaf(0) or self.best.is_leaf(0):
            return ""
        greedy, best = (_root_test(tree) for tree in (self.greedy, self.best))
        if greedy == best:
            return f"Both start with {greedy}."
        first, second = (
            format_number(round(float(tree.nodes["gain"][0]), 12)) for tree in (self.greedy, self.best)
        )
        return (
            f"Greedy looks one step ahead and starts with {greedy}, which gains {first}. "
            f"The best tree starts with {best}, which gains {second}."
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


def count_conclusion(n_attributes: int, depth: int) -> str:
    n_trees, n_scored = n_possible_trees(n_attributes, depth), n_greedy_scores(n_attributes, depth)
    return (
        f"{n_attributes} yes-or-no attributes allow {large_count(n_trees)} trees within depth {depth}. "
        f"Greedy growth scores at most {format_count(n_scored)} splits."
    )


def n_greedy_scores(n_attributes: int, depth: int) -> int:
    """The most splits that greedy growth scores: at each node of a full tree, every unused attribute."""
    return sum((n_attributes - level) << level for level in range(min(depth, n_attributes)))
