"""Why an attribute is no candidate, and why a node is a leaf."""

from treetutor.data.schema import Floats
from treetutor.explain.class_ties import tie_rule, tied_classes
from treetutor.explain.counts import format_size, format_target
from treetutor.explain.rare_categories import why_too_rare
from treetutor.explain.working import Candidate, Working
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.choices import Categories, Cuts
from treetutor.splitting.gain_floor import LEAST_GAIN
from treetutor.text.markup import RichText, listed, say, strong
from treetutor.text.numbers import (
    MEASURE_NAMES,
    counted,
    format_count,
    format_distinct,
    format_number,
    format_percent,
)
from treetutor.tree.arrays import Stop
from treetutor.tree.tree import Tree

STOP_NAMES = {
    Stop.EMPTY: "No rows arrived",
    Stop.PURE: "Pure",
    Stop.NO_ATTRIBUTE_LEFT: "No attribute left",
    Stop.MAX_DEPTH: "Depth limit",
    Stop.TOO_FEW_ROWS: "Too few rows",
    Stop.NO_VALID_SPLIT: "No split allowed",
    Stop.NO_GAIN: "No gain",
    Stop.MIN_GAIN: "Gain under the minimum",
    Stop.MAX_LEAVES: "Leaf limit",
    Stop.PRUNED: "Pruned",
    Stop.NEARLY_PURE: "Nearly pure",
    Stop.LEAF_RATIO: "Too light for another leaf",
    Stop.MERGED: "Merged leaves",
    Stop.BY_HAND: "By hand",
}


def stop_name(working: Working) -> str:
    return "By hand" if working.is_by_hand else STOP_NAMES[working.stop]


def why_rejected(working: Working, candidate: Candidate) -> str:
    """Say in a few words why a candidate cannot win. Empty if it can."""
    match candidate.status:
        case CandidateStatus.USED:
            return "already used above"
        case CandidateStatus.NOT_OFFERED:
            return "not drawn at this node"
        case CandidateStatus.ALL_MISSING:
            return "missing in every row here"
        case CandidateStatus.ONE_VALUE:
            return "only one value here"
        case CandidateStatus.TOO_FEW_ROWS:
            return _too_few(working, candidate)
        case CandidateStatus.PENALISED:
            searched = "grouping" if candidate.attribute.is_category else "cuts"
            return f"no gain after the cost of its {searched}"
        case CandidateStatus.NO_GAIN:
            return f"gain under {LEAST_GAIN}"
        case CandidateStatus.TOO_MANY_BRANCHES:
            return "more branches than a later boosted tree may have"
        case CandidateStatus.BELOW_AVERAGE:
            return "gain below the floor" if working.has_floor else "gain below average"
        case CandidateStatus.MANY_VALUED:
            return "too many values for so few rows"
    return ""


def _size(working: Working, size: float) -> str:
    """Write a size in the unit of the minimum sizes: weight in C4.5 and C5.0, and otherwise rows."""
    return (
        format_size(working.tree, size) if working.replay.choices.sizes_are_weights else counted(size, "row")
    )


def _too_few(working: Working, candidate: Candidate) -> str:
    if reason := why_too_rare(working, candidate):
        return reason
    needed, categories = _size(working, candidate.minimum), working.replay.choices.categories
    if working.replay.choices.cuts == Cuts.RANDOM:
        return f"its random split leaves under {needed} on one side"
    if candidate.attribute.is_category and categories == Categories.BRANCH_EACH:
        return f"a branch would have under {needed}"
    if candidate.index in working.replay.grouped:
        return f"no value has {needed}"
    if candidate.attribute.is_category and working.replay.choices.sizes_are_weights:
        return f"no two branches have {needed} each"
    return f"no split leaves {needed} on each side"


def prediction_text(tree: Tree, node: int) -> str:
    """Write what a node predicts."""
    prediction = tree.prediction(node)
    return prediction if isinstance(prediction, str) else format_target(tree, prediction)


def why_leaf(working: Working) -> RichText:
    """Return a clause on why the node is a leaf, with no capital or full stop."""
    choices, totals = working.replay.choices, working.totals
    if working.is_by_hand:
        return _left_by_hand(working)
    match working.stop:
        case Stop.EMPTY if len(working.rows):
            return say(
                "under {} of a row comes this way, which counts as none", format_count(choices.least_branch)
            )
        case Stop.EMPTY:
            return say("no row comes this way")
        case Stop.PURE:
            return say("every row here has the same {}", "value" if working.schema.is_regression else "class")
        case Stop.NO_ATTRIBUTE_LEFT:
            return say("every attribute has been {}", _used_up(working))
        case Stop.NEARLY_PURE:
            return say("one class has at least {} of the weight here", format_percent(choices.pure_share))
        case Stop.LEAF_RATIO:
            return say("a later boosted tree may not spend two leaves on so little weight")
        case Stop.MERGED:
            return say("it is made of several leaves that had the same class")
        case Stop.MAX_DEPTH:
            return say("the depth limit of {} is reached", format_count(choices.max_depth))
        case Stop.TOO_FEW_ROWS:
            size = totals.weight if choices.sizes_are_weights else float(working.fractions @ working.repeats)
            return say(
                "a split needs {} and it has {}", _size(working, choices.min_split), format_count(size)
            )
        case Stop.NO_VALID_SPLIT if choices.cuts == Cuts.RANDOM:
            return say("no split that was drawn at random is allowed")
        case Stop.NO_VALID_SPLIT:
            if working.any_is(CandidateStatus.PENALISED) and not working.has_floor:
                return say("no allowed split has a gain left after the charge for its cuts")
            gains = " and gains enough" if working.has_floor else ""
            return say("no attribute offers a split that is allowed{}", gains)
        case Stop.NO_GAIN:
            return _no_gain(working)
        case Stop.MIN_GAIN:
            return _gain_too_small(working)
        case Stop.MAX_LEAVES:
            return say("splitting it would pass the limit of {} leaves", format_count(choices.max_leaves))
    return say("pruning removed the split that was grown here")


def _left_by_hand(working: Working) -> RichText:
    best = working.winner
    if best is None or best.gain <= 0:
        return say("it was left unsplit by hand")
    score = "gain ratio" if working.uses_ratio else "gain"
    name = working.split(best.index).name
    return say(
        "it was left unsplit by hand, passing up a {} of {} for {}", score, format_number(best.score), name
    )


def _no_gain(working: Working) -> RichText:
    which = "drawn attribute's split" if working.any_is(CandidateStatus.NOT_OFFERED) else "allowed split"
    if working.any_is(CandidateStatus.PENALISED):
        return say("no {} has a gain left after the charge for its cuts", which)
    return say("no {} lowers the {}", which, MEASURE_NAMES[working.tree.measure])


def _used_up(working: Working) -> str:
    return "used above or winnowed" if working.replay.settings.winnowed else "used above"


def _gain_too_small(working: Working) -> RichText:
    assert working.winner is not None
    settings, gain = working.replay.settings, working.winner.gain
    if gain < settings.min_gain:
        return say(
            "the winner's gain, {}, is under the minimum of {}", *format_distinct(gain, settings.min_gain)
        )
    weighted = gain * working.totals.weight / working.tree.weight(0)
    return say(
        "the winner's gain times this node's share of the rows, {}, is under the minimum of {}",
        *format_distinct(weighted, settings.min_impurity_decrease),
    )


def why_this_prediction(working: Working) -> RichText:
    tree, node, schema = working.tree, working.node, working.schema
    answer = strong(prediction_text(tree, node))
    kind = "mean" if schema.is_regression else "class" if tree.deciding.has_costs else "majority"
    if working.stop == Stop.EMPTY:
        return say("With no rows of its own, it takes its parent's {}, {}.", kind, answer)
    if schema.is_regression:
        return say("It predicts the {}mean of its rows, {}.", "weighted " if tree.is_weighted else "", answer)
    if tree.deciding.has_costs:
        cheapest = cheapest_class(tree, tree.outputs[node])
        return say("It predicts the class of least expected cost: {}.", cheapest)
    largest = [schema.classes[code] for code in tied_classes(tree.outputs[node], tree.deciding)]
    if len(largest) > 1:
        rule = tie_rule(tree.deciding, int(tree.node_predictions[node]))
        return say("{} tie, so it predicts {}, {}.", listed(largest), rule, answer)
    most, weight = max(working.totals.counts), working.totals.weight
    if tree.is_weighted:
        return say(
            "It predicts {}, which has {} of its weight of {}.",
            answer,
            format_count(most),
            format_count(weight),
        )
    return say(
        "It predicts {}, the class of {} of its {}.", answer, format_count(most), counted(weight, "row")
    )


def cheapest_class(tree: Tree, shares: Floats) -> RichText:
    """List each class's expected cost, the predicted class first."""
    costs, names = shares @ tree.deciding.costs, tree.schema.classes
    chosen = int(tree.decide(shares[None])[0])
    others = [f"{format_number(costs[i])} for {names[i]}" for i in costs.argsort().tolist() if i != chosen]
    return say(
        "{} at {} a row, against {}", strong(names[chosen]), format_number(costs[chosen]), listed(others, 3)
    )
