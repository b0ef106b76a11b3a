"""Wording for C5.0's global pruning and tidying."""

from treetutor.c50.pruning.decision_numbers import GlobalPruningStep, TidyingSummary
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.pruning.learning import Learned
from treetutor.pruning.steps import Outcome
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    lines,
    listed,
    note,
    paragraph,
    say,
    strong,
    table,
)
from treetutor.text.maths import CLOSE, LESS, OPEN, TIMES, equation, fraction, group
from treetutor.text.numbers import counted, format_count, format_number

_MAX_MOVES_LISTED = 8


def budget_caption(decision: PruningDecision, purchase: GlobalPruningStep) -> RichText:
    """Write the caption that sets a cut's extra errors against global pruning's budget."""
    offer = purchase.offer
    return say(
        "Global pruning has {} left to spend; as a leaf, {} would add {} and save {}.",
        strong(f"{format_number(purchase.left)} errors"),
        decision.name,
        strong(counted(round(offer.extra, 9), "error")),
        counted(offer.n_leaves - 1, "leaf", "leaves"),
    )


def why_global_pruning(decision: PruningDecision, purchase: GlobalPruningStep) -> str:
    """Return a clause on why global pruning made or refused a cut."""
    offer, left = purchase.offer, purchase.left
    if decision.step.outcome == Outcome.CUT:
        rank = "the cheapest" if purchase.n_tied == 1 else f"one of the {purchase.n_tied} cheapest"
        price, rest = format_number(round(offer.price, 9)), format_number(round(left - offer.extra, 9))
        return f"at {price} errors a leaf it is {rank} within the budget, which leaves {rest}"
    if left <= 0:
        return "the budget is zero, so global pruning ends"
    if offer.extra <= left:
        total, limit = format_count(purchase.tied_errors), format_number(left)
        return f"{purchase.n_tied} nodes tie on price, and their {total} errors are over the {limit} left"
    return f"no node can be paid for with the {format_number(left)} left, so global pruning ends"


def budget_sections(decision: PruningDecision, purchase: GlobalPruningStep) -> tuple[RichText, RichText]:
    """Return the formulas of the budget and the price, and the table of each node's price."""
    budget, offer = purchase.budget, purchase.offer
    errors, one = maths.rows(budget.errors), maths.number("1")
    variance = group(errors, TIMES, OPEN, one, LESS, maths.share(budget.errors, budget.n), CLOSE)
    extra = group(maths.rows(offer.as_leaf), LESS, maths.rows(offer.as_subtree))
    spent = budget.size - purchase.left
    share_left = 100 * purchase.left / budget.size if budget.size else 0
    sides = lines(
        heading(f"Budget: one standard error of {counted(budget.errors, 'training error')}"),
        equation(maths.left_side("Budget"), maths.root(variance), maths.result(budget.size)),
        RichText("", f'<div class="meter"><span class="bar" style="width:{share_left:.0f}%"></span></div>'),
        note("{} spent and {} left before this step.", format_number(spent), format_number(purchase.left)),
        equation(
            maths.left_side("Price"),
            fraction(extra, group(maths.rows(offer.n_leaves), LESS, one)),
            maths.result(offer.price),
        ),
        note("The errors added as a leaf, divided by the leaves saved. Empty leaves do not count."),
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
    if n_left_out := purchase.n_rivals - len(purchase.rivals):
        rows.append(TableRow([f"and {format_count(n_left_out)} more, none cheaper"], 'class="out"'))
    return sides, table(["Node (grey: too dear)", "Extra", "Saved", "Price"], rows)


def later_stages(learned: Learned) -> list[str]:
    """Describe what C5.0 does after pessimistic pruning, in a sentence for each stage."""
    rules = []
    if learned.method == "pessimistic" and learned.settings.costs:
        has_two = len(learned.table.schema.classes) == 2
        by = "each error counts by its cost" if has_two else "errors are those of the majority class"
        rules.append(f"With costs, {by}, and there is no global pruning.")
    elif learned.method == "pessimistic" and learned.pruning.global_pruning:
        rules.append(
            "Global pruning then has a budget of one standard error of the training errors, and spends it on "
            "the nodes that add fewest errors for each leaf saved."
        )
    return [*rules, "Last, tidying moves thresholds to values of the table and merges leaves that agree."]


def tidying_caption(tidying: TidyingSummary) -> RichText:
    changes: list[RichText | str] = []
    if tidying.moves:
        moved = strong(counted(len(tidying.moves), "threshold"))
        changes.append(say("moves {} to the table's own values", moved))
    if tidying.n_leaves < tidying.n_leaves_before:
        before, after = format_count(tidying.n_leaves_before), strong(format_count(tidying.n_leaves))
        changes.append(say("merges {} leaves into {}", before, after))
    if tidying.drops_weights:
        changes.append("counts rows again in place of their weights by cost")
    return say("Last, tidying {}.", listed(changes or ["finds no threshold to move and no leaves to merge"]))


def tidying_section(tidying: TidyingSummary) -> RichText:
    rows = [TableRow(move) for move in tidying.moves[:_MAX_MOVES_LISTED]]
    if len(tidying.moves) > len(rows):
        rows.append(TableRow([f"and {format_count(len(tidying.moves) - len(rows))} more"], 'class="out"'))
    return lines(
        heading("Tidying"),
        paragraph("Each midpoint becomes the largest training value that is not above it."),
        table(["Midpoint", "Becomes"], rows) if rows else NOTHING,
        paragraph(
            "At a test on three or more values, leaves of one class share a branch. Without grouping, "
            "an empty leaf joins only other empty ones."
        ),
    )
