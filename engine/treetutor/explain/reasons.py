"""Why an attribute is no candidate, and why a node is a leaf."""

from treetutor.explain.numbers import MEASURE_NAMES, amount, counted, figure, told_apart
from treetutor.explain.working import Candidate, Working
from treetutor.explain.writing import Written, listed, say, strong
from treetutor.splitting.candidates import Verdict
from treetutor.splitting.choices import Categories
from treetutor.tree.arrays import Stop
from treetutor.tree.tree import TIE_TOLERANCE, Tree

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
}


def why_not(working: Working, candidate: Candidate) -> str:
    """A few words, for the table of candidates."""
    match candidate.verdict:
        case Verdict.USED:
            return "already used above"
        case Verdict.NOT_OFFERED:
            return "not drawn at this node"
        case Verdict.ALL_MISSING:
            return "missing in every row here"
        case Verdict.ONE_VALUE:
            return "only one value here"
        case Verdict.TOO_CLOSE:
            return f"values within {working.replay.choices.min_value_gap:.5f} count as equal"
        case Verdict.TOO_FEW_ROWS:
            return _too_few(working, candidate)
        case Verdict.PENALISED:
            return "no gain after the cost of its cuts"
        case Verdict.BELOW_AVERAGE:
            return "gain below average"
        case Verdict.MANY_VALUED:
            return "too many values for so few rows"
    return ""


def _too_few(working: Working, candidate: Candidate) -> str:
    needed, categories = counted(candidate.minimum, "row"), working.replay.choices.categories
    if candidate.attribute.is_category and categories == Categories.BRANCH_EACH:
        return f"a branch would have under {needed}"
    if candidate.attribute.is_category and categories == Categories.BRANCH_EACH_IF_TWO_FILL:
        return f"no two branches have {needed} each"
    return f"no split leaves {needed} on each side"


def predicted(tree: Tree, node: int) -> str:
    prediction = tree.prediction(node)
    return prediction if isinstance(prediction, str) else figure(prediction)


def why_leaf(working: Working) -> Written:
    """A clause, without its capital or full stop."""
    choices, totals = working.replay.choices, working.totals
    match working.stop:
        case Stop.EMPTY:
            return say("no row comes this way")
        case Stop.PURE:
            return say("every row here has the same {}", "value" if working.schema.is_regression else "class")
        case Stop.NO_ATTRIBUTE_LEFT:
            return say("every attribute has been used above")
        case Stop.MAX_DEPTH:
            return say("the depth limit of {} is reached", amount(choices.max_depth))
        case Stop.TOO_FEW_ROWS:
            size = totals.weight if choices.sizes_are_weights else float(working.fractions.sum())
            return say("a split needs {} and it has {}", counted(choices.min_split, "row"), amount(size))
        case Stop.NO_VALID_SPLIT:
            return say("no attribute offers a split that is allowed")
        case Stop.NO_GAIN:
            return say("no split lowers the {}", MEASURE_NAMES[working.tree.measure])
        case Stop.MIN_GAIN:
            return _gain_too_small(working)
        case Stop.MAX_LEAVES:
            return say("splitting it would pass the limit of {} leaves", amount(choices.max_leaves))
    return say("pruning removed the split that was grown here")


def _gain_too_small(working: Working) -> Written:
    assert working.winner is not None
    settings, gain = working.replay.settings, working.winner.gain
    if gain < settings.min_gain:
        return say("the winner's gain, {}, is under the minimum of {}", *told_apart(gain, settings.min_gain))
    weighted = gain * working.totals.weight / working.tree.weight(0)
    return say(
        "the winner's gain times this node's share of the rows, {}, is under the minimum of {}",
        *told_apart(weighted, settings.min_impurity_decrease),
    )


def why_this_prediction(working: Working) -> Written:
    tree, node, schema = working.tree, working.node, working.schema
    answer = strong(predicted(tree, node))
    kind = "mean" if schema.is_regression else "majority"
    if working.stop == Stop.EMPTY:
        return say("With no rows of its own, it takes its parent's {}, {}.", kind, answer)
    if schema.is_regression:
        return say("It predicts the mean of its rows, {}.", answer)
    shares = tree.outputs[node]
    largest = [
        name
        for name, share in zip(schema.classes, shares, strict=True)
        if share >= shares.max() - TIE_TOLERANCE
    ]
    if len(largest) > 1:
        return say("{} tie, so it predicts the one that the table lists first, {}.", listed(largest), answer)
    most, weight = max(working.totals.counts), working.totals.weight
    return say("It predicts {}, the class of {} of its {}.", answer, amount(most), counted(weight, "row"))
