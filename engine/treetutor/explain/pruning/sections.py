"""Both sides of a pruning decision, worked out with their numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treetutor.c50.pruning.decision_numbers import GlobalPruningStep
from treetutor.explain.c50.pruning import budget_sections, later_stages
from treetutor.explain.growing.by_hand import FOLDS_REPEAT_CHOICES
from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.pruning.captions import collapse_rule, comparison_caption, outcome_caption
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.pruning.formulas import estimated_total, limit_name, limit_working, link_working
from treetutor.explain.scores import overall_scores, score_name
from treetutor.pruning.depth import DepthScores
from treetutor.pruning.learning import Learned
from treetutor.pruning.pessimistic.confidence_limits import Pessimism, pessimism_for
from treetutor.pruning.steps import Outcome, Stage
from treetutor.pruning.working import (
    ErrorEstimate,
    EstimatedErrors,
    TrainingErrors,
    ValidationErrors,
    WeakestLink,
    node_from,
)
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, lines, note, paragraph, table, tagged
from treetutor.text.maths import EQUALS, LESS, PLUS, equation, fraction, group
from treetutor.text.numbers import MEASURE_NAMES, counted, format_count, format_number, format_percent
from treetutor.tree.arrays import MissingPolicy

_MAX_LEAVES_LISTED = 12


class DecisionSections(NamedTuple):
    """A decision's arithmetic: both `sides`, a table, and `details` for each `data-choice` row of it."""

    sides: RichText
    listing: RichText = NOTHING
    details: Sequence[RichText] = ()


def decision_sections(decision: PruningDecision) -> DecisionSections:
    numbers = decision.numbers
    match numbers:
        case ValidationErrors():
            return DecisionSections(_on_validation_rows(decision, numbers))
        case TrainingErrors():
            return DecisionSections(_on_training_rows(decision, numbers))
        case EstimatedErrors():
            return _estimates(decision, numbers)
        case WeakestLink():
            return _weakest_link(decision, numbers)
        case GlobalPruningStep():
            return DecisionSections(*budget_sections(decision, numbers))
        case DepthScores():
            rules = lines(heading("Each depth"), method_description(decision.learned))
            return DecisionSections(rules, depth_table(decision.learned, numbers))


def full_decision(decision: PruningDecision) -> RichText:
    """Write out a decision from start to end, for a printed page."""
    sides, listing, details = decision_sections(decision)
    parts = [paragraph("{}", comparison_caption(decision)), sides, listing, *details]
    conclusion = tagged("p", outcome_caption(decision), 'class="decision"')
    return lines(*(tagged("section", part) for part in parts if part.html), conclusion)


def _errors_title(decision: PruningDecision) -> str:
    if decision.by_cost:
        return "Cost"
    return "Squared error" if decision.tree.schema.is_regression else "Errors"


def _errors(decision: PruningDecision, errors: float) -> RichText:
    return maths.value(errors) if decision.tree.schema.is_regression else maths.rows(errors)


def _on_validation_rows(decision: PruningDecision, numbers: ValidationErrors) -> RichText:
    schema, total = decision.tree.schema, maths.rows(numbers.n_validation)
    is_weighted = decision.weighs_validation_rows if decision.by_cost else decision.tree.is_weighted
    coming = "weight that comes" if is_weighted else "rows that come"
    label = "Split" if decision.step.stage == Stage.EARLY_STOPPING else "Subtree"
    n_leaves = len(decision.tree.children(decision.node)) if label == "Split" else decision.n_leaves
    elsewhere = numbers.overall_as_leaf * numbers.n_validation - numbers.as_leaf
    others = _errors(decision, elsewhere if elsewhere > 1e-9 * numbers.as_leaf else 0.0)

    def whole_tree(name: str, errors: float, score: str) -> RichText:
        here = _errors(decision, errors)
        if schema.is_regression:
            formula = maths.root(fraction(group(others, PLUS, here), total))
        elif decision.by_cost:
            formula = fraction(group(others, PLUS, here), total)
        else:
            formula = fraction(group(total, LESS, others, LESS, here), total)
        return equation(maths.left_side(name), formula, group(EQUALS, maths.number(score)))

    sides = {f"{label}, {n_leaves} leaves": numbers.as_subtree, f"Leaf: {decision.leaf}": numbers.as_leaf}
    rows = [TableRow([name, _errors(decision, errors).text]) for name, errors in sides.items()]
    with_subtree, with_leaf = overall_scores(schema, numbers, decision.by_cost)
    has_missing = (
        decision.tree.arrays.missing_policy == MissingPolicy.FRACTIONS
        and np.isnan(decision.learned.validation.values).any()
    )
    return lines(
        heading(f"Validation {coming} here: {format_count(numbers.reaching)} of {total.text}"),
        table(["", _errors_title(decision)], rows),
        heading(f"The whole tree's validation {score_name(schema, decision.by_cost)}"),
        whole_tree(label, numbers.as_subtree, with_subtree),
        whole_tree("Leaf", numbers.as_leaf, with_leaf),
        note("{} on the other validation rows, either way: {}.", _errors_title(decision), others.text),
        note("Rows count by their class weights here, but not in the scores.")
        if decision.weighs_validation_rows
        else NOTHING,
        note("A row that a gap sends only partly here counts as a whole.") if has_missing else NOTHING,
    )


def _on_training_rows(decision: PruningDecision, numbers: TrainingErrors) -> RichText:
    terms = [_errors(decision, leaf.errors) for leaf in numbers.leaves]
    as_leaf, as_subtree = _errors(decision, numbers.as_leaf.errors), _errors(decision, numbers.as_subtree)
    rule = f"{collapse_rule(decision.learned)}."
    if decision.step.stage == Stage.HAND:
        rule = "Training errors never favour the leaf. The held-out rows tell whether an edit helps."
    return lines(
        heading(f"{_errors_title(decision)} on its {counted(numbers.as_leaf.n, 'training row')}"),
        equation(maths.left_side("Subtree"), *maths.series(PLUS, terms, NOTHING), group(EQUALS, as_subtree)),
        equation(maths.left_side("Leaf"), as_leaf),
        note(rule),
    )


def _estimates(decision: PruningDecision, numbers: EstimatedErrors) -> DecisionSections:
    def way_to(leaf: ErrorEstimate) -> str:
        way = decision.tree.condition_into(node_from(decision.tree, leaf.node))
        if leaf.n_pooled > 1:
            return f"{leaf.n_pooled} light branches of {way.attribute.name}, pooled"
        return brief_condition(way)

    totals = [
        estimated_total("Leaf", [numbers.as_leaf], numbers.as_leaf.estimated_errors),
        estimated_total("Subtree", numbers.leaves, numbers.as_subtree),
    ]
    listed = [(f"As the leaf {decision.leaf}", numbers.as_leaf)]
    listed += [(way_to(leaf), leaf) for leaf in numbers.leaves[:_MAX_LEAVES_LISTED]]
    if numbers.as_raised is not None:
        totals.append(estimated_total("Raised", numbers.raised_leaves, numbers.as_raised))
        listed += [(f"Raised: {way_to(leaf)}", leaf) for leaf in numbers.raised_leaves[:_MAX_LEAVES_LISTED]]
    n_left_out = 1 + len(numbers.leaves) + len(numbers.raised_leaves) - len(listed)
    notes = []
    if numbers.as_leaf.worth != 1:
        notes.append("The last factor is the weight that costs give to the class that the leaf gets wrong.")
    if decision.step.outcome == Outcome.REGROWN:
        notes.append("A raised branch that held under 95% of the rows is grown again below its top test.")
    sides = lines(heading("Estimated errors: N × U for each leaf"), *totals, *map(note, notes))
    listing, details = estimates_table(listed, numbers.pessimism)
    more = note("And {} more.", format_count(n_left_out)) if n_left_out else NOTHING
    return DecisionSections(sides, lines(listing, more), details)


def estimates_table(
    leaves: Sequence[tuple[str, ErrorEstimate]], pessimism: Pessimism
) -> tuple[RichText, list[RichText]]:
    rows = [
        TableRow(
            [
                name,
                format_count(leaf.n),
                format_count(leaf.errors),
                format_number(leaf.limit),
                format_number(leaf.estimated_errors),
            ],
            f'data-choice="{index}" tabindex="0"',
        )
        for index, (name, leaf) in enumerate(leaves)
    ]
    details = [
        lines(
            heading(f"U for {counted(leaf.errors, 'error')} in {counted(leaf.n, 'row')}"),
            limit_working(leaf.n, leaf.errors, pessimism),
        )
        for _, leaf in leaves
    ]
    product = "N × U" if all(leaf.worth == 1 for _, leaf in leaves) else "Weighted"
    return table(["Leaf", "Rows N", "Errors", "Limit U", product], rows), details


def _weakest_link(decision: PruningDecision, numbers: WeakestLink) -> DecisionSections:
    tree, link, n_rows = decision.tree, numbers.link, numbers.n_training
    risk = "squared error" if tree.schema.is_regression else "errors"
    if decision.learned.pruning.risk_used == "impurity" and not tree.schema.is_regression:
        risk = f"rows × {MEASURE_NAMES[tree.measure]}"
    rows = [
        TableRow(
            [decision.name_of(one.node), format_count(one.n_leaves), format_number(one.strength)],
            'class="winner"' if one is link else "",
        )
        for one in (link, *numbers.rivals)
    ]
    if n_left_out := numbers.n_rivals - len(numbers.rivals):
        rows.append(TableRow([f"and {format_count(n_left_out)} more, none weaker"], 'class="out"'))
    sides = lines(
        heading(f"Risk R: {risk}, per training row"),
        link_working(link.risk_as_leaf * n_rows, link.risk_as_subtree * n_rows, link.n_leaves, n_rows),
        note("t is this node as a leaf, and Tₜ its subtree. {}", alpha_source(decision.learned)),
    )
    return DecisionSections(sides, table(["Link", "Leaves", "g(t)"], rows))


def alpha_source(learned: Learned) -> str:
    """Say how cost-complexity's α was chosen."""
    path, pruning = learned.path, learned.pruning
    assert path is not None
    alpha = f"α = {format_number(path.alpha)}"
    if path.cross_validated and pruning.choice_used:
        rule = "lowest error" if pruning.choice_used == "minimum" else "one-standard-error rule"
        return f"{alpha} is chosen by the {rule} in {path.cross_validated.n_folds}-fold cross-validation."
    if pruning.cp is not None:
        return f"{alpha} is cp = {pruning.cp:g} times the root's risk, {format_number(path.risks[0])}."
    return f"{alpha} is given."


def depth_table(learned: Learned, scores: DepthScores) -> RichText:
    schema, folded = learned.table.schema, scores.cross_validated
    by_cost = bool(learned.settings.costs)
    write = format_number if schema.is_regression or by_cost else format_percent
    rows = [
        TableRow(
            [str(depth), format_count(n_leaves), write(error), write(spread)],
            'class="winner"' if depth == scores.chosen else "",
        )
        for depth, (n_leaves, error, spread) in enumerate(
            zip(scores.leaves.tolist(), folded.errors, folded.standard_errors, strict=True)
        )
    ]
    error = "Average cost" if by_cost else "Mean square" if schema.is_regression else "Error"
    return table(["Depth", "Leaves", error, "Standard error"], rows)


def method_description(learned: Learned) -> RichText:
    """State the rule of each stage that this pruning goes through."""
    how_well = "at least as well" if learned.pruning.equal_error == "prune" else "better"
    alpha = alpha_source(learned) if learned.path else ""
    from_method = {
        "reduced_error": "From the deepest node up, a subtree is cut if a leaf does "
        f"{how_well} on the validation rows.",
        "pessimistic": "From the leaves up, each leaf's error rate is replaced by an upper limit U, from "
        f"{limit_name(pessimism_for(learned.settings, learned.pruning))}. "
        "The form with the fewest estimated errors stays.",
        "cost_complexity": "The subtree that saves least risk for each of its leaves, the weakest link, "
        f"is cut, again and again until every link saves more than α. {alpha}",
        "depth": "The tree is cut at the depth chosen by cross-validation on the training rows.",
    }
    rules = [from_method.get(learned.method, "")]
    if learned.pruning.early_stopping:
        loss = "cost" if learned.settings.costs else "error"
        rules.insert(0, f"From the root down, a split is made only if it lowers the validation {loss}.")
    if learned.steps.count_before(Stage.EARLY_STOPPING):
        rules.insert(0, f"First, {collapse_rule(learned)}.")
    if learned.settings.preset.has_c50_steps:
        rules += later_stages(learned)
    if learned.settings.moves and (learned.depth_scores or (learned.path and learned.path.cross_validated)):
        rules.append(FOLDS_REPEAT_CHOICES)
    return lines(*(paragraph("{}", rule) for rule in rules if rule))
