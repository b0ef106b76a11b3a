"""Pruning exercises that give bare counts and no table."""

from collections.abc import Sequence

from treetutor.explain.pruning.formulas import estimated_total, link_working
from treetutor.explain.pruning.sections import DecisionSections, estimates_table
from treetutor.pruning.pessimistic.confidence_limits import Pessimism, estimated_errors, upper_limit
from treetutor.pruning.pessimistic.pruner import EPSILON
from treetutor.pruning.working import ErrorEstimate
from treetutor.text import maths
from treetutor.text.markup import RichText, lines, note, paragraph, strong
from treetutor.text.numbers import format_count, format_number

MOST_LEAVES = 12
MOST_ROWS = 1_000_000


def read_counts(text: str) -> list[tuple[float, float]]:
    """Parse each leaf's errors and rows from text such as "2/6, 1/2". Raises ValueError."""
    counts = []
    for written in " ".join(text.replace(",", " ").split()).replace(" /", "/").replace("/ ", "/").split():
        try:
            errors, n = map(float, written.split("/"))
        except ValueError:
            raise ValueError(f"Write each leaf as errors/rows, such as 2/6, not “{written}”.") from None
        if not (0 <= errors <= n and 0.001 <= n <= MOST_ROWS):
            raise ValueError(
                f"In “{written}”, rows must be above 0, up to {MOST_ROWS:,}, and errors from 0 to the rows."
            )
        counts.append((errors, n))
    if not 1 <= len(counts) <= MOST_LEAVES:
        raise ValueError(f"Give from 1 to {MOST_LEAVES} leaves, each as errors/rows, such as 2/6, 1/2.")
    return counts


def pessimistic_from_counts(
    leaves: Sequence[tuple[float, float]], errors_as_leaf: float, pessimism: Pessimism
) -> DecisionSections:
    n = sum(rows for _, rows in leaves)
    if not 0 <= errors_as_leaf <= n:
        raise ValueError(
            f"The parent has {format_count(n)} rows, so it cannot make {format_count(errors_as_leaf)} errors."
        )
    parent, *children = (
        ErrorEstimate(
            0, rows, errors, upper_limit(rows, errors, pessimism), estimated_errors(rows, errors, pessimism)
        )
        for errors, rows in [(errors_as_leaf, n), *leaves]
    )
    total = sum(child.estimated_errors for child in children)
    is_cut = parent.estimated_errors < total + pessimism.slack + EPSILON
    allowance = (
        f" J48 cuts unless the subtree saves more than {pessimism.slack:g}." if pessimism.slack else ""
    )
    sides = lines(
        estimated_total("Leaf", [parent], parent.estimated_errors),
        estimated_total("Subtree", children, total),
        maths.equation(
            maths.left_side("Subtree's rate"),
            maths.fraction(maths.value(total), maths.rows(n)),
            maths.result(total / n),
        ),
        paragraph(
            "The subtree is {}: {} estimated errors against the leaf's {}.{}",
            strong("cut" if is_cut else "kept"),
            format_number(total),
            format_number(parent.estimated_errors),
            allowance,
        ),
    )
    named = [("The parent", parent), *((f"Leaf {number}", child) for number, child in enumerate(children, 1))]
    return DecisionSections(sides, *estimates_table(named, pessimism))


def link_from_counts(n_rows: int, as_leaf: int, as_subtree: int, n_leaves: int) -> RichText:
    if as_leaf > n_rows:
        raise ValueError("A node cannot make more errors than there are training rows.")
    if as_subtree > as_leaf:
        raise ValueError("On its training rows, a subtree never makes more errors than a leaf in its place.")
    return lines(
        link_working(as_leaf, as_subtree, n_leaves, n_rows),
        note("The node with the lowest g(t) is the weakest link. It is cut once α reaches g(t)."),
    )
