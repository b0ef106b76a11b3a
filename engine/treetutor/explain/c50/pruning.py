"""Wording for C5.0's global pruning and tidying."""

from treetutor.c50.pruning.decision_numbers import GlobalPruningStep, TidyingSummary
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.scores import leaf_count, more_row
from treetutor.pruning.learning import Learned
from treetutor.pruning.steps import Outcome
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    lines,
    note,
    paragraph,
    table,
)
from treetutor.text.maths import CLOSE, LESS, ONE, OPEN, TIMES, equation, fraction, group
from treetutor.text.messages import rich, sentences, tr
from treetutor.text.numbers import format_count, format_number

_MAX_MOVES_LISTED = 8


def budget_caption(decision: PruningDecision, purchase: GlobalPruningStep) -> RichText:
    """Write the caption that compares a pruning's extra errors with global pruning's budget."""
    return rich(
        "Pruning the {attribute} subtree would remove {leaves}, but increase the training errors by "
        "**{errors}**. C5.0 prunes only if that increase is at most **{budget}**.",
        budget=format_number(purchase.left),
        attribute=decision.attribute,
        errors=round(purchase.offer.extra, 9),
        leaves=leaf_count(purchase.offer.n_leaves - 1),
    )


def why_global_pruning(decision: PruningDecision, purchase: GlobalPruningStep) -> str:
    """Say why global pruning pruned or kept a subtree."""
    offer, left = purchase.offer, format_number(purchase.left)
    if decision.step.outcome == Outcome.CUT:
        price, rest = (format_number(round(one, 9)) for one in (offer.price, purchase.left - offer.extra))
        return tr(
            "That adds {price} training errors per leaf removed, the fewest of any allowed choice. C5.0 may "
            "still add {budget} errors.",
            price=price,
            budget=rest,
        )
    if purchase.left <= 0:
        return tr("C5.0 may add no more training errors, so global pruning ends.")
    if offer.extra <= purchase.left:
        return tr(
            "It is one of {n} equally good choices, which C5.0 prunes all together or not at all. They would "
            "add {errors} training errors, and only {budget} are allowed.",
            n=purchase.n_tied,
            errors=purchase.tied_errors,
            budget=left,
        )
    return tr(
        "Pruning any subtree would add more errors than the {budget} allowed, so pruning ends.",
        budget=left,
    )


def budget_sections(decision: PruningDecision, purchase: GlobalPruningStep) -> tuple[RichText, RichText]:
    """Return the formulas of the budget and the price, and the table of each node's price."""
    budget, offer = purchase.budget, purchase.offer
    errors = maths.rows(budget.errors)
    variance = group(errors, TIMES, OPEN, ONE, LESS, maths.share(budget.errors, budget.n), CLOSE)
    extra = group(maths.rows(offer.as_leaf), LESS, maths.rows(offer.as_subtree))
    spent = budget.size - purchase.left
    share_left = 100 * purchase.left / budget.size if budget.size else 0
    sides = lines(
        heading(
            tr(
                "Budget: the standard error of {n} training error",
                "Budget: the standard error of {n} training errors",
                n=budget.errors,
            )
        ),
        note(tr("C5.0 accepts this many more training errors in all, in return for a smaller tree.")),
        equation(maths.left_side(tr("Budget")), maths.root(variance), maths.result(budget.size)),
        RichText("", f'<div class="meter"><span class="bar" style="width:{share_left:.0f}%"></span></div>'),
        note(
            tr(
                "Before this step, {used} is used and {left} remains.",
                used=format_number(spent),
                left=format_number(purchase.left),
            )
        ),
        equation(
            maths.left_side(tr("Errors per leaf")),
            fraction(extra, group(maths.rows(offer.n_leaves), LESS, ONE)),
            maths.result(offer.price),
        ),
        note(tr("This is the errors added, divided by the leaves removed. Empty leaves do not count.")),
    )
    rows = [
        TableRow(
            [
                decision.name_of(each.node),
                format_count(round(each.extra, 9)),
                format_count(each.n_leaves - 1),
                format_number(round(each.price, 9)),
            ],
            'class="winner"' if each is offer else 'class="out"' if each.extra > purchase.left else "",
        )
        for each in (offer, *purchase.rivals)
    ]
    header = [
        tr("Subtree (grey: over budget)"),
        tr("Errors added"),
        tr("Leaves removed"),
        tr("Errors per leaf"),
    ]
    return sides, table(header, [*rows, *more_row(purchase.n_rivals - len(purchase.rivals))])


def later_stages(learned: Learned) -> list[str]:
    """Describe what C5.0 does after pessimistic pruning, in a sentence for each stage."""
    rules = []
    if learned.method == "pessimistic" and learned.settings.costs:
        rules.append(
            tr("With costs, each error is weighted by its cost, and there is no global pruning.")
            if len(learned.table.schema.classes) == 2
            else tr(
                "With costs, errors are counted as if each leaf predicted its majority class, and there is "
                "no global pruning."
            )
        )
    elif learned.method == "pessimistic" and learned.pruning.global_pruning:
        rules.append(
            tr(
                "Global pruning may then add a few training errors: its budget is one standard error. It "
                "prunes the subtrees that add the fewest errors per leaf removed."
            )
        )
    return [
        *rules,
        tr(
            "Finally, C5.0 moves thresholds to values in the table, and merges leaves that predict the same "
            "class."
        ),
    ]


def tidying_caption(tidying: TidyingSummary) -> RichText:
    changes = []
    if tidying.moves:
        changes.append(
            rich(
                "It moves **{n} threshold** to a value in the table.",
                "It moves **{n} thresholds** to values in the table.",
                n=len(tidying.moves),
            )
        )
    if tidying.n_leaves < tidying.n_leaves_before:
        changes.append(
            rich(
                "It merges {before} leaves into **{after}**.",
                before=tidying.n_leaves_before,
                after=tidying.n_leaves,
            )
        )
    if tidying.drops_weights:
        changes.append(rich("It counts the rows again, without their weights from the costs."))
    return sentences(
        tr("Finally, C5.0 simplifies the tree."),
        *changes or [rich("It finds no threshold to move and no leaves to merge.")],
    )


def tidying_section(tidying: TidyingSummary) -> RichText:
    rows = [
        *map(TableRow, tidying.moves[:_MAX_MOVES_LISTED]),
        *more_row(len(tidying.moves) - _MAX_MOVES_LISTED),
    ]
    return lines(
        heading(tr("Tidying")),
        paragraph(tr("Each midpoint threshold becomes the largest training value that is not above it.")),
        table([tr("Midpoint"), tr("New threshold")], rows) if rows else NOTHING,
        paragraph(
            tr(
                "In a split with three or more branches, leaves of the same class share a branch. If "
                "categories are not grouped, an empty leaf joins only other empty leaves."
            )
        ),
    )
