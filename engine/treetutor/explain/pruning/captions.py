"""The caption of each step of pruning: what is compared, and what is decided."""

import math

from treetutor.c50.pruning.decision_numbers import GlobalPruningStep
from treetutor.explain.c50.pruning import budget_caption, why_global_pruning
from treetutor.explain.pruning.decision import METHOD_NAMES, PruningDecision
from treetutor.explain.scores import (
    Scores,
    format_score,
    has_costs,
    leaf_count,
    overall_scores,
    rows_of,
    score_name,
)
from treetutor.pruning.depth import DepthScores
from treetutor.pruning.learning import Learned
from treetutor.pruning.pessimistic.confidence_limits import Limit
from treetutor.pruning.roles import Role
from treetutor.pruning.steps import RAISINGS, Outcome, Stage
from treetutor.pruning.working import EstimatedErrors, TrainingErrors, ValidationErrors, WeakestLink
from treetutor.text.markup import RichText
from treetutor.text.messages import Message, named, rich, sentences, tr
from treetutor.text.numbers import format_distinct, format_number, format_percent

_SAME = 1e-9


def comparison_caption(decision: PruningDecision) -> RichText:
    """Write a decision's first caption, which compares the subtree with a leaf."""
    attribute, numbers = decision.attribute, decision.numbers
    match numbers:
        case ValidationErrors() if numbers.reaching == 0:
            return rich(
                "No validation row reaches the {attribute} subtree, so nothing shows that it helps.",
                attribute=attribute,
            )
        case ValidationErrors():
            message = Message(
                "On the validation rows that reach it, the {attribute} subtree has **{errors}**."
            )
            if decision.step.stage == Stage.EARLY_STOPPING:
                message = Message(
                    "On the validation rows that reach this node, a split on {attribute} has **{errors}**."
                )
            return _against_a_leaf(decision, message, numbers.as_subtree, numbers.as_leaf)
        case TrainingErrors():
            message = Message("On its training rows, the {attribute} subtree has **{errors}**.")
            return _against_a_leaf(decision, message, numbers.as_subtree, numbers.as_leaf.errors)
        case EstimatedErrors():
            subtree, leaf = map(format_number, (numbers.as_subtree, numbers.as_leaf.estimated_errors))
            compared = rich(
                "On new rows, the {attribute} subtree is estimated to make **{subtree}** errors, "
                "and a leaf **{leaf}**.",
                attribute=attribute,
                subtree=subtree,
                leaf=leaf,
            )
            if numbers.heaviest is None or numbers.as_raised is None:
                return compared
            raised, errors = decision.tested_at(numbers.heaviest), format_number(numbers.as_raised)
            return sentences(
                compared,
                rich(
                    "Its largest branch, {attribute}, would make **{errors}** in its place.",
                    attribute=raised,
                    errors=errors,
                ),
            )
        case WeakestLink(link=link, rivals=rivals):
            message = Message("The {attribute} subtree is the weakest link.")
            if rivals and link.strength > rivals[0].strength * (1 + _SAME):
                message = Message("The {attribute} subtree is next in rpart's order.")
            added = rich(
                "Pruning it raises the training loss (the risk R) by g = **{g}** per leaf removed.",
                g=format_number(link.strength),
            )
            return sentences(message.rich(attribute=attribute), added)
        case GlobalPruningStep():
            return budget_caption(decision, numbers)
        case DepthScores():
            message = Message("**Depth {depth}** has the lowest cross-validated error.")
            if numbers.chosen != numbers.cross_validated.minimum:
                message = Message(
                    "**Depth {depth}** is the smallest depth within one standard error of the best."
                )
            deeper = rich("The {attribute} subtree goes deeper than that.", attribute=attribute)
            return sentences(message.rich(depth=numbers.chosen), deeper)


def _against_a_leaf(
    decision: PruningDecision, message: Message, as_subtree: float, as_leaf: float
) -> RichText:
    return sentences(
        message.rich(attribute=decision.attribute, errors=_errors(decision, as_subtree)),
        rich("A leaf would have **{errors}**.", errors=_errors(decision, as_leaf)),
    )


def _errors(decision: PruningDecision, errors: float) -> str:
    if decision.tree.schema.is_regression:
        return tr("a squared error of {error}", error=format_number(errors))
    if decision.by_cost:
        return tr("a cost of {cost}", cost=errors)
    if decision.is_weighted:
        return tr("{n} weighted error", "{n} weighted errors", n=errors)
    return tr("{n} error", "{n} errors", n=errors)


def outcome_caption(decision: PruningDecision) -> RichText:
    """Write a decision's second caption, which gives its outcome and the reason."""
    step, attribute, leaf = decision.step, decision.attribute, named(decision.leaf)
    if step.outcome == Outcome.RESTORED:
        return rich(
            "You **restored** the {attribute} subtree, with {leaves}.",
            attribute=attribute,
            leaves=leaf_count(decision.n_leaves),
        )
    if step.stage == Stage.HAND:
        return rich(
            "You **pruned** the {attribute} subtree to a leaf that predicts {prediction}.",
            attribute=attribute,
            prediction=leaf,
        )
    if step.stage == Stage.EARLY_STOPPING and step.outcome == Outcome.KEPT:
        verdict = rich("The split on {attribute} is **made**.", attribute=attribute)
    elif step.stage == Stage.EARLY_STOPPING:
        verdict = rich("The split on {attribute} is **not made**.", attribute=attribute)
    elif isinstance(decision.numbers, EstimatedErrors) and step.outcome in RAISINGS:
        message = Message("The {child} subtree is **raised** to replace the split on {attribute}.")
        if step.outcome == Outcome.REGROWN:
            message = Message(
                "The {child} subtree is **raised and regrown** to replace the split on {attribute}."
            )
        verdict = message.rich(child=decision.tested_at(decision.numbers.heaviest or 0), attribute=attribute)
    elif step.outcome == Outcome.KEPT:
        verdict = rich("The {attribute} subtree is **kept**.", attribute=attribute)
    else:
        verdict = rich(
            "The {attribute} subtree is **pruned** to a leaf that predicts {prediction}.",
            attribute=attribute,
            prediction=leaf,
        )
    return sentences(verdict, _reason(decision))


def _reason(decision: PruningDecision) -> str:
    numbers = decision.numbers
    match numbers:
        case ValidationErrors():
            return _by_validation(decision, numbers)
        case EstimatedErrors():
            return _by_estimate(numbers, decision.step.outcome)
        case WeakestLink():
            return _by_alpha(numbers, decision.step.outcome == Outcome.KEPT)
        case DepthScores():
            return tr("The tree must end at depth {depth}.", depth=numbers.chosen)
        case TrainingErrors():
            return collapse_rule(decision.learned)
        case GlobalPruningStep():
            return why_global_pruning(decision, numbers)


def collapse_rule(learned: Learned) -> str:
    preset = learned.settings.preset
    if not preset.collapse_share:
        return tr(
            "{algorithm} always prunes a subtree that makes no fewer training errors than a leaf.",
            algorithm=preset.title,
        )
    return tr(
        "{algorithm} always prunes a subtree that avoids at most {share} of a leaf's training errors.",
        algorithm=preset.title,
        share=format_percent(1 - preset.collapse_share),
    )


def _by_validation(decision: PruningDecision, numbers: ValidationErrors) -> str:
    is_early, schema = decision.step.stage == Stage.EARLY_STOPPING, decision.tree.schema
    score = score_name(schema, decision.by_cost)
    if decision.weighs_validation_rows:
        score = tr("{score} (with class weights)", score=score)
    with_subtree, with_leaf = overall_scores(schema, numbers, decision.by_cost)
    before, after = (with_leaf, with_subtree) if is_early else (with_subtree, with_leaf)
    if math.isclose(numbers.as_leaf, numbers.as_subtree, rel_tol=_SAME):
        message = Message("The validation {score} is {after} either way, so the smaller tree wins.")
        if not numbers.cuts_if_equal:
            message = Message("The validation {score} is {after} either way, and pruning must improve it.")
    elif (numbers.as_subtree < numbers.as_leaf) == is_early:
        message = Message("The validation {score} improves from {before} to {after}.")
    elif is_early:
        message = Message("It would make the validation {score} worse, from {before} to {after}.")
    else:
        message = Message("A leaf would make the validation {score} worse, from {before} to {after}.")
    return message.tr(score=score, before=before, after=after)


def _by_estimate(numbers: EstimatedErrors, outcome: Outcome) -> str:
    sides = {
        Outcome.CUT: numbers.as_leaf.estimated_errors,
        Outcome.KEPT: numbers.as_subtree,
        Outcome.RAISED: math.inf if numbers.as_raised is None else numbers.as_raised,
    }
    chosen, rival = sides.pop(Outcome.RAISED if outcome in RAISINGS else outcome), min(sides.values())
    if math.isclose(chosen, rival, abs_tol=1e-6):
        return tr(
            "There are {errors} estimated errors either way, so the smaller tree wins.",
            errors=format_number(chosen),
        )
    own, other = format_distinct(chosen, rival)
    if chosen < rival:
        return tr(
            "That gives {errors} estimated errors. Otherwise there would be {other}.",
            errors=own,
            other=other,
        )
    return tr(
        "That gives {errors} estimated errors against {other}, but {program} prefers the smaller tree when "
        "the difference is at most {allowance}.",
        errors=own,
        other=other,
        program="C5.0" if numbers.pessimism.limit == Limit.C50 else "J48",
        allowance=numbers.pessimism.slack,
    )


def _by_alpha(numbers: WeakestLink, is_kept: bool) -> str:
    strength, alpha = numbers.link.strength, numbers.alpha
    if is_kept and numbers.leaf_from <= alpha:
        return tr("α = 0 turns pruning off, as in scikit-learn.")
    # rpart decides by a one-pass estimate of g, which now and then falls on the other side of α.
    if (strength > alpha * (1 + _SAME)) != is_kept:
        comparison = f"g {'>' if is_kept else '≤'} α = {format_number(alpha)}"
        return tr(
            "rpart estimates g in a single pass, and its estimate gives {comparison}.", comparison=comparison
        )
    own, limit = format_distinct(strength, alpha)
    if is_kept:
        return tr(
            "Each extra leaf lowers the loss by g = {g} and costs only α = {alpha}, so pruning ends.",
            g=own,
            alpha=limit,
        )
    return tr("Each extra leaf costs α = {alpha} and lowers the loss by only g = {g}.", g=own, alpha=limit)


def method_title(learned: Learned) -> str:
    """Name the pruning methods in use, for a heading. Empty if there is none."""
    parts = [tr("Pre-pruning")] if learned.pruning.early_stopping else []
    if learned.method != "none":
        parts.append(str(METHOD_NAMES[learned.method]))
    if learned.steps.count_before(Stage.GLOBAL) < learned.steps.count_before(Stage.HAND):
        parts.append(tr("Global pruning"))
    if not parts and learned.steps.count_before(Stage.EARLY_STOPPING):
        return tr("Pruning by training errors")
    return " + ".join(parts)


def opening_caption(learned: Learned, scores: Scores) -> RichText:
    """Write the caption for the tree before pruning."""
    schema, leaves = learned.grown.schema, leaf_count(learned.grown.n_leaves)
    size = (
        rich("Your hand-built tree has **{leaves}**.", leaves=leaves)
        if learned.settings.moves
        else rich("The full tree has **{leaves}**.", leaves=leaves)
    )
    role = Role.VALIDATION if Role.VALIDATION in scores else max(scores)
    if role == Role.TRAINING:
        return sentences(size, tr("It was fitted to every row, so it may have learned their noise too."))
    measured = rich(
        "Its {score} is **{training}** on the training rows and **{value}** on the {rows}.",
        score=score_name(schema, has_costs(scores)),
        training=format_score(schema, scores[Role.TRAINING]),
        value=format_score(schema, scores[role]),
        rows=rows_of(role, scores[role]),
    )
    return sentences(size, measured)


def closing_caption(learned: Learned, before: Scores, after: Scores) -> RichText:
    """Write the caption for the tree after pruning."""
    grown, tree, leaves = learned.grown, learned.tree, leaf_count(learned.tree.n_leaves)
    n_edits = len(learned.steps) - learned.steps.count_before(Stage.HAND)
    if not n_edits and not method_title(learned):
        return rich("No pruning method is chosen, so the tree keeps its **{leaves}**.", leaves=leaves)
    if tree.n_leaves == grown.n_leaves and Outcome.REGROWN not in learned.steps.decisions["outcome"]:
        return rich("Pruning removes nothing, so the tree keeps its **{leaves}**.", leaves=leaves)
    message = Message("Pruning reduces the tree from {before} leaves to **{after}**.")
    if n_edits:
        message = Message(
            "With your {n} edit, pruning reduces the tree from {before} leaves to **{after}**.",
            "With your {n} edits, pruning reduces the tree from {before} leaves to **{after}**.",
            n=n_edits,
        )
    size, role, schema = message.rich(before=grown.n_leaves, after=tree.n_leaves), max(after), tree.schema
    if role == Role.TRAINING:
        return sentences(size, tr("There are no test rows to show whether that helps."))
    was, now = format_score(schema, before[role]), format_score(schema, after[role])
    message = (
        Message("The {score} on the {rows} stays at **{after}**.")
        if was == now
        else Message("The {score} on the {rows} goes from {before} to **{after}**.")
    )
    name, rows = score_name(schema, has_costs(after)), rows_of(role, after[role])
    return sentences(size, message.rich(score=name, rows=rows, before=was, after=now))
