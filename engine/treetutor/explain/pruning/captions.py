"""The one sentence for each step of pruning: what is weighed, and what comes of it."""

import math

from treetutor.c50.pruning.decision_numbers import GlobalPruningStep
from treetutor.explain.c50.pruning import budget_caption, why_global_pruning
from treetutor.explain.growing.captions import node_size_text
from treetutor.explain.pruning.decision import METHOD_NAMES, PruningDecision
from treetutor.explain.scores import format_score, has_costs, overall_scores, score_name
from treetutor.pruning.depth import DepthScores
from treetutor.pruning.learning import Learned
from treetutor.pruning.pessimistic.confidence_limits import Limit
from treetutor.pruning.roles import Role
from treetutor.pruning.scores import Score
from treetutor.pruning.steps import RAISINGS, Outcome, Stage
from treetutor.pruning.working import EstimatedErrors, TrainingErrors, ValidationErrors, WeakestLink
from treetutor.text.markup import RichText, say, strong
from treetutor.text.numbers import counted, format_count, format_distinct, format_number, format_percent

_SAME = 1e-9


def format_errors(decision: PruningDecision, errors: float, kind: str = "") -> str:
    """Write an amount of error, such as "2 validation errors" or "a squared error of 0.350"."""
    if decision.tree.schema.is_regression:
        return f"a squared error of {format_number(errors)}"
    if decision.by_cost:
        return f"a cost of {format_count(errors)}"
    return counted(errors, " ".join(filter(None, ("weighted" * decision.is_weighted, kind, "error"))))


def comparison_caption(decision: PruningDecision) -> RichText:
    """Write a decision's first caption, which compares the subtree with a leaf."""
    name, numbers = decision.name, decision.numbers
    match numbers:
        case ValidationErrors() if numbers.reaching == 0:
            return say("No validation row reaches {}, so nothing shows that it helps.", name)
        case ValidationErrors():
            is_early = decision.step.stage == Stage.EARLY_STOPPING
            does, do = ("has", "have") if decision.by_cost else ("makes", "make")
            return say(
                f"{{}} {{}} {does} {{}} on the validation rows that reach it; a leaf would {do} {{}}.",
                "Splitting on" if is_early else "The subtree of",
                name,
                *_both_sides(decision, numbers.as_subtree, numbers.as_leaf),
            )
        case TrainingErrors():
            return say(
                "The subtree of {} makes {} on its training rows; a leaf makes {}.",
                name,
                *_both_sides(decision, numbers.as_subtree, numbers.as_leaf.errors),
            )
        case EstimatedErrors():
            sides = (
                strong(format_number(numbers.as_subtree)),
                strong(format_number(numbers.as_leaf.estimated_errors)),
            )
            compared = say("{} has {} estimated errors as a subtree, {} as a leaf", name, *sides)
            if numbers.heaviest is None or numbers.as_raised is None:
                return say("{}.", compared)
            raised = strong(format_number(numbers.as_raised)), decision.tested_at(numbers.heaviest)
            return say("{}, and {} with {} raised.", compared, *raised)
        case WeakestLink(link=link, rivals=rivals):
            is_weakest = not rivals or link.strength <= rivals[0].strength * (1 + _SAME)
            return say(
                "{} is {}: cutting it adds a risk of g = {} for each leaf removed.",
                name,
                "the weakest link" if is_weakest else "next in rpart's order",
                strong(format_number(link.strength)),
            )
        case GlobalPruningStep():
            return budget_caption(decision, numbers)
        case DepthScores():
            return say("{}, and {} reaches deeper.", _best_depth(numbers), name)


def _both_sides(decision: PruningDecision, as_subtree: float, as_leaf: float) -> tuple[RichText, RichText]:
    write = format_number if decision.tree.schema.is_regression else format_count
    return strong(format_errors(decision, as_subtree)), strong(write(as_leaf))


def _best_depth(scores: DepthScores) -> RichText:
    is_best = scores.chosen == scores.cross_validated.minimum
    how = "cross-validates best" if is_best else "is the least within one standard error of the best"
    return say("{} {}", strong(f"Depth {scores.chosen}"), how)


def outcome_caption(decision: PruningDecision) -> RichText:
    """Write a decision's second caption, which gives its outcome and the reason."""
    step, name = decision.step, decision.name
    if step.outcome == Outcome.RESTORED:
        size = counted(decision.n_leaves, "leaf", "leaves")
        return say("{} is {} by hand, with {}.", name, strong("restored"), size)
    if step.stage == Stage.HAND:
        return say("{} is {} by hand, and becomes the leaf {}.", name, strong("cut"), decision.leaf)
    if step.stage == Stage.EARLY_STOPPING:
        outcome = strong("made" if step.outcome == Outcome.KEPT else "refused")
        return say("The split on {} is {}: {}.", name, outcome, _reason(decision))
    if isinstance(decision.numbers, EstimatedErrors) and step.outcome in RAISINGS:
        raised = strong(decision.tested_at(decision.numbers.heaviest or 0))
        outcome = strong("raised" if step.outcome == Outcome.RAISED else "raised and regrown")
        return say("{} is {} to replace {}: {}.", raised, outcome, name, _reason(decision))
    if step.outcome == Outcome.KEPT:
        return say("{} is {}: {}.", name, strong("kept"), _reason(decision))
    return say("{} is {} to the leaf {}: {}.", name, strong("cut"), decision.leaf, _reason(decision))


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
            return f"the tree ends at depth {numbers.chosen}"
        case TrainingErrors():
            return collapse_rule(decision.learned)
        case GlobalPruningStep():
            return why_global_pruning(decision, numbers)


def collapse_rule(learned: Learned) -> str:
    preset = learned.settings.preset
    saved = f"at most {format_percent(1 - preset.collapse_share)} of its" if preset.collapse_share else "no"
    return f"{preset.title} collapses a subtree that saves {saved} training errors"


def _by_validation(decision: PruningDecision, numbers: ValidationErrors) -> str:
    is_early, schema = decision.step.stage == Stage.EARLY_STOPPING, decision.tree.schema
    by_cost = decision.by_cost
    score = f"{'weighted ' * decision.weighs_validation_rows}validation {score_name(schema, by_cost)}"
    with_subtree, with_leaf = overall_scores(schema, numbers, by_cost)
    if math.isclose(numbers.as_leaf, numbers.as_subtree, rel_tol=_SAME):
        rule = "a tie goes to the leaf" if numbers.cuts_if_equal else "only an improvement justifies a cut"
        return f"{score} is {with_leaf} either way, and {rule}"
    before, after = (with_leaf, with_subtree) if is_early else (with_subtree, with_leaf)
    improves = (numbers.as_subtree < numbers.as_leaf) == is_early
    change = "rise" if improves != (schema.is_regression or by_cost) else "fall"
    if improves:
        return f"{score} {change}s from {before} to {after}"
    return f"{'with' if is_early else 'without'} it, {score} would {change} from {before} to {after}"


def _by_estimate(numbers: EstimatedErrors, outcome: Outcome) -> str:
    raised = math.inf if numbers.as_raised is None else numbers.as_raised
    sides = {
        Outcome.CUT: numbers.as_leaf.estimated_errors,
        Outcome.KEPT: numbers.as_subtree,
        Outcome.RAISED: raised,
    }
    chosen, rival = sides.pop(Outcome.RAISED if outcome in RAISINGS else outcome), min(sides.values())
    if math.isclose(chosen, rival, abs_tol=1e-6):
        return f"at {format_number(chosen)} estimated errors either way, the smaller tree wins"
    own, other = format_distinct(chosen, rival)
    if chosen < rival:
        return f"{own} estimated errors are fewer than {other}"
    whose = "C5.0's" if numbers.pessimism.limit == Limit.C50 else "J48's"
    return f"{own} estimated errors are within {whose} allowance of {numbers.pessimism.slack:g} above {other}"


def _by_alpha(numbers: WeakestLink, is_kept: bool) -> str:
    strength, alpha = numbers.link.strength, numbers.alpha
    if is_kept and numbers.leaf_from <= alpha:
        return "α = 0 turns pruning off, as in scikit-learn"
    # rpart decides by a one-pass estimate of g, which now and then falls on the other side of α.
    if (strength > alpha * (1 + _SAME)) != is_kept:
        side = "above" if is_kept else "no higher than"
        return f"rpart's one-pass estimate of g is {side} α = {format_number(alpha)}"
    own, limit = format_distinct(strength, alpha)
    if is_kept:
        return f"g = {own} is above α = {limit}, so pruning ends here"
    return f"g = {own} is not above α = {limit}"


def method_title(learned: Learned) -> str:
    """Name the pruning method, to start a sentence. Empty if there is none."""
    parts = ["early stopping"] if learned.pruning.early_stopping else []
    if learned.steps.count_before(Stage.GLOBAL) < learned.steps.count_before(Stage.HAND):
        parts.append("pessimistic and global pruning")
    elif learned.method != "none":
        parts.append(f"{METHOD_NAMES[learned.method].lower().replace(' ', '-')} pruning")
    if not parts and learned.steps.count_before(Stage.EARLY_STOPPING):
        return f"{learned.settings.preset.title}'s collapse"
    return " with ".join(parts).capitalize()


def opening_caption(learned: Learned, scores: dict[Role, Score]) -> RichText:
    """Write the caption for the tree before pruning."""
    tree, schema = learned.grown, learned.grown.schema
    made = "hand-built" if learned.settings.moves else "grown"
    grown = say("The {} tree has {}", made, strong(node_size_text(tree)))
    role = Role.VALIDATION if Role.VALIDATION in scores else max(scores)
    if role == Role.TRAINING:
        fitted = "its leaves are fitted" if learned.settings.moves else "has been fitted"
        return say("{}, and {} to every row, noise and all.", grown, fitted)
    return say(
        "{}: its {} is {} on the training rows and {} on the {} rows.",
        grown,
        score_name(schema, has_costs(scores)),
        strong(format_score(schema, scores[Role.TRAINING])),
        strong(format_score(schema, scores[role])),
        role.name.lower(),
    )


def closing_caption(learned: Learned, before: dict[Role, Score], after: dict[Role, Score]) -> RichText:
    """Write the caption for the tree after pruning."""
    grown, tree, title = learned.grown, learned.tree, method_title(learned)
    if n_edits := len(learned.steps) - learned.steps.count_before(Stage.HAND):
        edits = f"{counted(n_edits, 'edit')} by hand"
        title = f"{title}, with {edits}," if title else f"Pruning with {edits}"
    if not title:
        return say("No method is chosen, so the tree keeps its {}.", strong(node_size_text(tree)))
    if tree.n_leaves == grown.n_leaves and Outcome.REGROWN not in learned.steps.decisions["outcome"]:
        return say("{} leaves the tree as it was grown: {}.", title, strong(node_size_text(tree)))
    size = say(
        "{} takes {} leaves to {}", title, format_count(grown.n_leaves), strong(format_count(tree.n_leaves))
    )
    role, schema = max(after), tree.schema
    if role == Role.TRAINING:
        return say("{}; no rows are held out to show whether that helps.", size)
    was, now = format_score(schema, before[role]), format_score(schema, after[role])
    change = "stays at" if was == now else f"goes from {was} to"
    name = score_name(schema, has_costs(after))
    return say("{}, and {} {} {} {}.", size, role.name.lower(), name, change, strong(now))
