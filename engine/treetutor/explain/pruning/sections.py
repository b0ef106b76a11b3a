"""Both sides of a pruning decision, calculated with their numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treetutor.c50.pruning.decision_numbers import GlobalPruningStep
from treetutor.explain.c50.pruning import budget_sections, later_stages
from treetutor.explain.growing.by_hand import FOLDS_REPEAT_CHOICES
from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.growing.terms import IMPURITY_NAMES
from treetutor.explain.pruning.captions import collapse_rule, comparison_caption, outcome_caption
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.pruning.formulas import estimated_total, limit_source, limit_working, link_working
from treetutor.explain.scores import leaf_count, more_row, overall_scores, row_count, score_name
from treetutor.pruning.depth import DepthScores
from treetutor.pruning.learning import Learned
from treetutor.pruning.pessimistic.confidence_limits import Pessimism, pessimism_for
from treetutor.pruning.roles import Role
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
from treetutor.text.messages import Message, sentences, tr
from treetutor.text.numbers import format_count, format_number, format_percent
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
            rules = lines(
                heading(tr("Cross-validated error at each depth")), method_description(decision.learned)
            )
            return DecisionSections(rules, depth_table(decision.learned, numbers))


def full_decision(decision: PruningDecision) -> RichText:
    """Write out a decision from start to end, for a printed page."""
    sides, listing, details = decision_sections(decision)
    parts = [lines(heading(decision.name), paragraph(comparison_caption(decision))), sides, listing, *details]
    conclusion = tagged("p", outcome_caption(decision), 'class="decision"')
    return lines(*(tagged("section", part) for part in parts if part.html), conclusion)


def _errors_title(decision: PruningDecision) -> str:
    if decision.by_cost:
        return tr("Cost")
    return tr("Squared error") if decision.tree.schema.is_regression else tr("Errors")


def _as_leaf(decision: PruningDecision) -> str:
    return tr("One leaf ({prediction})", prediction=decision.leaf)


def _errors(decision: PruningDecision, errors: float) -> RichText:
    return maths.value(errors) if decision.tree.schema.is_regression else maths.rows(errors)


def _on_validation_rows(decision: PruningDecision, numbers: ValidationErrors) -> RichText:
    schema, total = decision.tree.schema, maths.rows(numbers.n_validation)
    is_weighted = decision.weighs_validation_rows if decision.by_cost else decision.tree.is_weighted
    title = (
        Message("Validation weight here: {part} of {total}")
        if is_weighted
        else Message("Validation rows here: {part} of {total}")
    )
    is_early = decision.step.stage == Stage.EARLY_STOPPING
    label = tr("Split", context="noun") if is_early else tr("Subtree")
    n_leaves = len(decision.tree.children(decision.node)) if is_early else decision.n_leaves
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

    sides = {f"{label} ({leaf_count(n_leaves)})": numbers.as_subtree, _as_leaf(decision): numbers.as_leaf}
    rows = [TableRow([name, _errors(decision, errors).text]) for name, errors in sides.items()]
    with_subtree, with_leaf = overall_scores(schema, numbers, decision.by_cost)
    has_missing = (
        decision.tree.arrays.missing_policy == MissingPolicy.FRACTIONS
        and np.isnan(decision.learned.validation.values).any()
    )
    return lines(
        heading(title.tr(part=numbers.reaching, total=numbers.n_validation)),
        table(["", _errors_title(decision)], rows),
        heading(tr("Validation {score} of the whole tree", score=score_name(schema, decision.by_cost))),
        whole_tree(label, numbers.as_subtree, with_subtree),
        whole_tree(tr("Leaf"), numbers.as_leaf, with_leaf),
        note(
            tr(
                "{errors} on the other validation rows, in both cases: {value}.",
                errors=_errors_title(decision),
                value=others.text,
            )
        ),
        note(tr("Class weights are used in this calculation, but not in the scores of the tree."))
        if decision.weighs_validation_rows
        else NOTHING,
        note(tr("A row with a missing value may reach this node only in part. It is counted as a whole row."))
        if has_missing
        else NOTHING,
    )


def _on_training_rows(decision: PruningDecision, numbers: TrainingErrors) -> RichText:
    terms = [_errors(decision, leaf.errors) for leaf in numbers.leaves]
    as_leaf, as_subtree = _errors(decision, numbers.as_leaf.errors), _errors(decision, numbers.as_subtree)
    rule = collapse_rule(decision.learned)
    if decision.step.stage == Stage.HAND:
        rule = tr("A leaf is never better on training rows. Only other rows can show whether an edit helps.")
    return lines(
        heading(
            tr(
                "{errors} on {rows}",
                errors=_errors_title(decision),
                rows=row_count(numbers.as_leaf.n, Role.TRAINING),
            )
        ),
        equation(
            maths.left_side(tr("Subtree")), *maths.series(PLUS, terms, NOTHING), group(EQUALS, as_subtree)
        ),
        equation(maths.left_side(tr("Leaf")), as_leaf),
        note(rule),
    )


def _estimates(decision: PruningDecision, numbers: EstimatedErrors) -> DecisionSections:
    def way_to(leaf: ErrorEstimate) -> str:
        way = decision.tree.condition_into(node_from(decision.tree, leaf.node))
        if leaf.n_pooled > 1:
            return tr(
                "{n} small branches of {attribute}, together", n=leaf.n_pooled, attribute=way.attribute.name
            )
        return brief_condition(way)

    totals = [
        estimated_total(tr("Leaf"), [numbers.as_leaf], numbers.as_leaf.estimated_errors),
        estimated_total(tr("Subtree"), numbers.leaves, numbers.as_subtree),
    ]
    listed = [(_as_leaf(decision), numbers.as_leaf)]
    listed += [(way_to(leaf), leaf) for leaf in numbers.leaves[:_MAX_LEAVES_LISTED]]
    if numbers.as_raised is not None:
        totals.append(estimated_total(tr("Raised"), numbers.raised_leaves, numbers.as_raised))
        listed += [
            (tr("Raised: {condition}", condition=way_to(leaf)), leaf)
            for leaf in numbers.raised_leaves[:_MAX_LEAVES_LISTED]
        ]
    n_left_out = 1 + len(numbers.leaves) + len(numbers.raised_leaves) - len(listed)
    notes = []
    if numbers.as_leaf.worth != 1:
        notes.append(
            tr(
                "The last factor comes from the costs. It is the weight of the class that the leaf "
                "misclassifies."
            )
        )
    if decision.step.outcome == Outcome.REGROWN:
        notes.append(
            tr("A raised subtree that had less than 95% of the rows is grown again below its first split.")
        )
    sides = lines(heading(tr("Estimated errors: N × U for each leaf")), *totals, *map(note, notes))
    listing, details = estimates_table(listed, numbers.pessimism)
    more = note(tr("and {n} more", n=n_left_out)) if n_left_out else NOTHING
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
            heading(
                tr(
                    "U for {n} error in {rows}",
                    "U for {n} errors in {rows}",
                    n=leaf.errors,
                    rows=row_count(leaf.n),
                )
            ),
            limit_working(leaf.n, leaf.errors, pessimism),
        )
        for _, leaf in leaves
    ]
    product = "N × U" if all(leaf.worth == 1 for _, leaf in leaves) else tr("Weighted errors")
    return table([tr("Leaf"), tr("Rows N"), tr("Errors"), tr("Upper limit U"), product], rows), details


def _weakest_link(decision: PruningDecision, numbers: WeakestLink) -> DecisionSections:
    tree, link, n_rows = decision.tree, numbers.link, numbers.n_training
    risk = tr("mean squared error") if tree.schema.is_regression else tr("error rate")
    if decision.learned.pruning.risk_used == "impurity" and not tree.schema.is_regression:
        risk = str(IMPURITY_NAMES[tree.criterion])
    rows = [
        TableRow(
            [decision.name_of(one.node), format_count(one.n_leaves), format_number(one.strength)],
            'class="winner"' if one is link else "",
        )
        for one in (link, *numbers.rivals)
    ]
    rows += more_row(numbers.n_rivals - len(numbers.rivals))
    sides = lines(
        heading(tr("Risk R: {risk} × share of the training rows", risk=risk)),
        link_working(link.risk_as_leaf * n_rows, link.risk_as_subtree * n_rows, link.n_leaves, n_rows),
        note(tr("t is this node as a leaf, and Tₜ is its subtree."), alpha_source(decision.learned)),
    )
    return DecisionSections(sides, table([tr("Subtree, weakest first"), tr("Leaves"), "g(t)"], rows))


def alpha_source(learned: Learned) -> str:
    """Say how cost-complexity's α was chosen."""
    path, pruning = learned.path, learned.pruning
    assert path is not None
    alpha = format_number(path.alpha)
    if path.cross_validated and pruning.choice_used:
        message = Message("α = {alpha} has the lowest error in {folds}-fold cross-validation.")
        if pruning.choice_used != "minimum":
            message = Message(
                "α = {alpha} is chosen by the one-standard-error rule in {folds}-fold cross-validation."
            )
        return message.tr(alpha=alpha, folds=path.cross_validated.n_folds)
    if pruning.cp is not None:
        return tr(
            "α = {alpha} is cp = {cp} times the root's risk, {risk}.",
            alpha=alpha,
            cp=f"{pruning.cp:g}",
            risk=format_number(path.risks[0]),
        )
    return tr("α = {alpha} was chosen in the settings.", alpha=alpha)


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
    error = tr("Average cost") if by_cost else "MSE" if schema.is_regression else tr("Error rate")
    return table([tr("Depth"), tr("Leaves"), error, tr("Standard error")], rows)


def method_description(learned: Learned) -> RichText:
    """State the rule of each stage that this pruning goes through."""
    rules = [collapse_rule(learned)] if learned.steps.count_before(Stage.EARLY_STOPPING) else []
    if learned.pruning.early_stopping:
        rules.append(
            tr(
                "Starting at the root, a split is made only if it does better than a leaf on the validation "
                "rows."
            )
        )
    rules.append(_method_rule(learned))
    if learned.settings.preset.has_c50_steps:
        rules += later_stages(learned)
    if learned.settings.moves and (learned.depth_scores or (learned.path and learned.path.cross_validated)):
        rules.append(str(FOLDS_REPEAT_CHOICES))
    return lines(*(paragraph(rule) for rule in rules if rule))


def _method_rule(learned: Learned) -> str:
    match learned.method:
        case "reduced_error" if learned.pruning.equal_error == "prune":
            return tr(
                "Starting at the bottom of the tree, a subtree is replaced with a leaf if the leaf does at "
                "least as well on the validation rows."
            )
        case "reduced_error":
            return tr(
                "Starting at the bottom of the tree, a subtree is replaced with a leaf if the leaf does "
                "better on the validation rows."
            )
        case "pessimistic":
            rule = tr(
                "Each leaf's training error rate is replaced with a higher estimate, its upper confidence "
                "limit U. Starting at the bottom of the tree, a subtree is pruned if that gives fewer "
                "estimated errors."
            )
            return sentences(rule, limit_source(pessimism_for(learned.settings, learned.pruning))).text
        case "cost_complexity":
            rule = tr(
                "The weakest link is the subtree that lowers the risk least for each leaf that it adds. It "
                "is pruned, and this repeats until every subtree lowers the risk by more than α for each "
                "added leaf."
            )
            return sentences(rule, alpha_source(learned)).text
        case "depth":
            return tr("Cross-validation on the training rows chooses a depth. Every deeper node is removed.")
    return ""
