"""Pruning exercises that give bare counts and no table."""

import unicodedata
from collections.abc import Sequence

from treetutor.explain.pruning.formulas import estimated_total, link_working
from treetutor.explain.pruning.sections import DecisionSections, estimates_table
from treetutor.explain.scores import row_count
from treetutor.pruning.pessimistic.confidence_limits import Pessimism, estimated_errors, upper_limit
from treetutor.pruning.pessimistic.pruner import EPSILON
from treetutor.pruning.working import ErrorEstimate
from treetutor.text import maths
from treetutor.text.keyboards import with_plain_signs
from treetutor.text.markup import RichText, lines, note, paragraph
from treetutor.text.messages import quoted, rich, tr
from treetutor.text.numbers import format_number

MOST_LEAVES = 12
MOST_ROWS = 1_000_000


def read_counts(text: str) -> list[tuple[float, float]]:
    """Parse each leaf's errors and rows from text such as "2/6, 1/2". Raises ValueError."""
    counts, text = [], unicodedata.normalize("NFKC", with_plain_signs(text)).replace("、", ",")
    for written in " ".join(text.replace(",", " ").split()).replace(" /", "/").replace("/ ", "/").split():
        try:
            errors, n = map(float, written.split("/"))
        except ValueError:
            raise ValueError(
                tr("Write each leaf as errors/rows, such as 2/6, not {text}.", text=quoted(written))
            ) from None
        if not (0 <= errors <= n and 0.001 <= n <= MOST_ROWS):
            raise ValueError(
                tr(
                    "In {text}, the rows must be above 0 and at most {limit:,}, and the errors between 0 "
                    "and the rows.",
                    text=quoted(written),
                    limit=MOST_ROWS,
                )
            )
        counts.append((errors, n))
    if not 1 <= len(counts) <= MOST_LEAVES:
        raise ValueError(
            tr("Give 1 to {limit} leaves, each as errors/rows, such as 2/6, 1/2.", limit=MOST_LEAVES)
        )
    return counts


def pessimistic_from_counts(
    leaves: Sequence[tuple[float, float]], errors_as_leaf: float, pessimism: Pessimism
) -> DecisionSections:
    n = sum(rows for _, rows in leaves)
    if not 0 <= errors_as_leaf <= n:
        raise ValueError(
            tr(
                "The parent has {rows}, so it cannot make {errors} errors.",
                rows=row_count(n),
                errors=errors_as_leaf,
            )
        )
    parent, *children = (
        ErrorEstimate(
            0, rows, errors, upper_limit(rows, errors, pessimism), estimated_errors(rows, errors, pessimism)
        )
        for errors, rows in [(errors_as_leaf, n), *leaves]
    )
    total = sum(child.estimated_errors for child in children)
    is_cut = parent.estimated_errors < total + pessimism.slack + EPSILON
    compared = tr(
        "It has {subtree} estimated errors, and a leaf has {leaf}.",
        subtree=format_number(total),
        leaf=format_number(parent.estimated_errors),
    )
    allowance = tr(
        "J48 keeps a subtree only if it is better by more than {allowance}.", allowance=pessimism.slack
    )
    sides = lines(
        estimated_total(tr("Leaf"), [parent], parent.estimated_errors),
        estimated_total(tr("Subtree"), children, total),
        maths.equation(
            maths.left_side(tr("Subtree's error rate")),
            maths.fraction(maths.value(total), maths.rows(n)),
            maths.result(total / n),
        ),
        paragraph(
            rich("The subtree is **pruned**.") if is_cut else rich("The subtree is **kept**."),
            compared,
            allowance if pessimism.slack else "",
        ),
    )
    titled = [(tr("Leaf {number}", number=number), child) for number, child in enumerate(children, 1)]
    return DecisionSections(sides, *estimates_table([(tr("Parent"), parent), *titled], pessimism))


def link_from_counts(n_rows: int, as_leaf: int, as_subtree: int, n_leaves: int) -> RichText:
    if as_leaf > n_rows:
        raise ValueError(tr("A node cannot make more errors than there are training rows."))
    if as_subtree > as_leaf:
        raise ValueError(
            tr("On its training rows, a subtree never makes more errors than a leaf in its place.")
        )
    return lines(
        link_working(as_leaf, as_subtree, n_leaves, n_rows),
        note(tr("The node with the lowest g(t) is the weakest link. It is pruned when α is at least g(t).")),
    )
