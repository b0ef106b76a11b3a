"""Why an attribute is no candidate, and why a node is a leaf."""

from treetutor.data.schema import Floats
from treetutor.explain.class_ties import tied_classes
from treetutor.explain.counts import format_size, format_target
from treetutor.explain.growing.terms import IMPURITY_NAMES, score_name
from treetutor.explain.rare_categories import why_too_rare
from treetutor.explain.scores import row_count
from treetutor.explain.working import Candidate, Working
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.choices import Categories, Cuts
from treetutor.splitting.gain_floor import LEAST_GAIN
from treetutor.text.markup import RichText, strong
from treetutor.text.messages import Message, all_named, all_of, named, rich, sentences, tr
from treetutor.text.numbers import format_distinct, format_number, format_percent
from treetutor.tree.arrays import Stop
from treetutor.tree.tree import Tree

_LEAF_TITLES = {
    Stop.EMPTY: Message("Leaf: no rows"),
    Stop.PURE: Message("Leaf: pure"),
    Stop.NO_ATTRIBUTE_LEFT: Message("Leaf: no attribute left"),
    Stop.MAX_DEPTH: Message("Leaf: maximum depth"),
    Stop.TOO_FEW_ROWS: Message("Leaf: too few rows"),
    Stop.NO_VALID_SPLIT: Message("Leaf: no split allowed"),
    Stop.NO_GAIN: Message("Leaf: no gain"),
    Stop.MIN_GAIN: Message("Leaf: gain below the minimum"),
    Stop.MAX_LEAVES: Message("Leaf: maximum leaves"),
    Stop.PRUNED: Message("Leaf: pruned"),
    Stop.NEARLY_PURE: Message("Leaf: nearly pure"),
    Stop.LEAF_RATIO: Message("Leaf: too little weight"),
    Stop.MERGED: Message("Leaf: merged leaves"),
    Stop.BY_HAND: Message("Leaf: by hand"),
}
_REJECTIONS = {
    CandidateStatus.USED: Message("already used above"),
    CandidateStatus.NOT_OFFERED: Message("not drawn at this node"),
    CandidateStatus.ALL_MISSING: Message("missing in every row here"),
    CandidateStatus.ONE_VALUE: Message("only one value here"),
    CandidateStatus.PENALISED: Message("no gain after its penalty"),
    CandidateStatus.NO_GAIN: Message("gain below {minimum}", minimum=str(LEAST_GAIN)),
    CandidateStatus.TOO_MANY_BRANCHES: Message("more branches than a later boosted tree may have"),
    CandidateStatus.BELOW_AVERAGE: Message("gain below average"),
    CandidateStatus.MANY_VALUED: Message("too many values for so few rows"),
}


def leaf_title(working: Working) -> str:
    return str(_LEAF_TITLES[Stop.BY_HAND if working.is_by_hand else working.stop])


def why_rejected(working: Working, candidate: Candidate) -> str:
    """Say in a few words, as for a table's cell, why a candidate cannot be chosen. Empty if it can."""
    if candidate.status == CandidateStatus.TOO_FEW_ROWS:
        return why_too_rare(working, candidate) or _too_few(working, candidate)
    if candidate.status == CandidateStatus.BELOW_AVERAGE and working.has_floor:
        return tr("its information gain is too low")
    return str(_REJECTIONS.get(candidate.status, ""))


def _size(working: Working, size: float) -> str:
    """Write a size in the unit of the minimum sizes: weight in C4.5 and C5.0, and otherwise rows."""
    if working.replay.choices.sizes_are_weights:
        return format_size(working.tree, size)
    return row_count(size)


def _too_few(working: Working, candidate: Candidate) -> str:
    size, categories = _size(working, candidate.minimum), working.replay.choices.categories
    if working.replay.choices.cuts == Cuts.RANDOM:
        return tr("its random split leaves less than {size} on one side", size=size)
    if candidate.attribute.is_category and categories == Categories.BRANCH_EACH:
        return tr("a branch would have less than {size}", size=size)
    if candidate.index in working.replay.grouped:
        return tr("no value has {size}", size=size)
    if candidate.attribute.is_category and working.replay.choices.sizes_are_weights:
        return tr("no two branches have {size} each", size=size)
    return tr("no split leaves {size} on each side", size=size)


def prediction_text(tree: Tree, node: int) -> str:
    """Write what a node predicts."""
    prediction = tree.prediction(node)
    return prediction if isinstance(prediction, str) else format_target(tree, prediction)


def prediction_in_prose(tree: Tree, node: int) -> RichText:
    """Write what a node predicts, marked as a number or as a name."""
    return (strong if tree.schema.is_regression else named)(prediction_text(tree, node))


def why_leaf(working: Working) -> RichText:
    """Say in a sentence why the node is a leaf."""
    choices, totals = working.replay.choices, working.totals
    if working.is_by_hand:
        return _left_by_hand(working)
    match working.stop:
        case Stop.EMPTY if len(working.rows):
            return rich(
                "Less than {share} of a row reaches it, which counts as none.", share=choices.least_branch
            )
        case Stop.EMPTY:
            return rich("No row reaches it.")
        case Stop.PURE if working.schema.is_regression:
            return rich("Every row here has the same value.")
        case Stop.PURE:
            return rich("Every row here has the same class.")
        case Stop.NO_ATTRIBUTE_LEFT if working.replay.settings.winnowed:
            return rich("Every attribute was used above, or removed by winnowing.")
        case Stop.NO_ATTRIBUTE_LEFT:
            return rich("Every attribute has already been used above.")
        case Stop.NEARLY_PURE:
            return rich(
                "One class has at least {share} of the weight here.", share=format_percent(choices.pure_share)
            )
        case Stop.LEAF_RATIO:
            return rich("In a later boosted tree, so little weight may not be split into two leaves.")
        case Stop.MERGED:
            return rich("It replaces several leaves that had the same class.")
        case Stop.MAX_DEPTH:
            return rich("It is at the maximum depth, {depth}.", depth=choices.max_depth)
        case Stop.TOO_FEW_ROWS:
            size = totals.weight if choices.sizes_are_weights else float(working.fractions @ working.repeats)
            needed = _size(working, choices.min_split)
            return rich(
                "A split needs at least {needed}, but this node has only {size}.", needed=needed, size=size
            )
        case Stop.NO_VALID_SPLIT:
            return _no_valid_split(working)
        case Stop.NO_GAIN:
            return _no_gain(working)
        case Stop.MIN_GAIN:
            return _gain_too_small(working)
        case Stop.MAX_LEAVES:
            return rich("A split would give more than the maximum of {n} leaves.", n=choices.max_leaves)
    return rich("Pruning removed the split that was grown here.")


def _left_by_hand(working: Working) -> RichText:
    best, by_hand = working.winner, rich("It was made a leaf by hand.")
    if best is None or best.gain <= 0:
        return by_hand
    missed = rich(
        "Splitting on **{split}** has a {score} of {value}.",
        split=working.split(best.index).name,
        score=score_name(working),
        value=format_number(best.score),
    )
    return sentences(by_hand, missed)


def _no_valid_split(working: Working) -> RichText:
    if working.replay.choices.cuts == Cuts.RANDOM:
        return rich("None of the random splits is allowed.")
    if working.has_floor:
        return rich("No attribute has an allowed split with enough gain.")
    if working.any_is(CandidateStatus.PENALISED):
        return rich("No allowed split has any gain left after its penalty.")
    return rich("No attribute has an allowed split.")


def _no_gain(working: Working) -> RichText:
    if working.any_is(CandidateStatus.PENALISED):
        return rich("No split that was tried has any gain left after its penalty.")
    name = IMPURITY_NAMES[working.tree.criterion]
    if working.any_is(CandidateStatus.NOT_OFFERED):
        return rich("None of the attributes drawn for this node lowers the {impurity}.", impurity=name)
    return rich("No allowed split lowers the {impurity}.", impurity=name)


def _gain_too_small(working: Working) -> RichText:
    assert working.winner is not None
    settings, best = working.replay.settings, working.winner.gain
    if best < settings.min_gain:
        gain, minimum = format_distinct(best, settings.min_gain)
        return rich("The best gain, {gain}, is below the minimum of {minimum}.", gain=gain, minimum=minimum)
    weighted = best * working.totals.weight / working.tree.weight(0)
    gain, minimum = format_distinct(weighted, settings.min_impurity_decrease)
    return rich(
        "The best gain times this node’s share of the rows is {gain}, below the minimum of {minimum}.",
        gain=gain,
        minimum=minimum,
    )


def why_this_prediction(working: Working) -> RichText:
    tree, node, schema = working.tree, working.node, working.schema
    answer = prediction_text(tree, node)
    if working.stop == Stop.EMPTY:
        return rich(
            "It has no rows of its own, so it predicts what its parent does: **{prediction}**.",
            prediction=answer,
        )
    if schema.is_regression and tree.is_weighted:
        return rich("It predicts the weighted mean of its rows, **{mean}**.", mean=answer)
    if schema.is_regression:
        return rich("It predicts the mean of its rows, **{mean}**.", mean=answer)
    if tree.decision_rule.has_costs:
        costs = cheapest_class(tree, tree.outputs[node])
        return rich("It predicts the class with the lowest expected cost: {costs}.", costs=costs)
    name, tied = (
        named(answer),
        [schema.classes[code] for code in tied_classes(tree.outputs[node], tree.decision_rule)],
    )
    if len(tied) > 1:
        tie = rich("{classes} are tied.", classes=all_named(tied))
        if 0 < int(tree.node_predictions[node]) == tree.decision_rule.favourite:
            return sentences(tie, rich("It predicts {name}, the majority class at the root.", name=name))
        return sentences(
            tie, rich("It predicts {name}, which is first in the data’s own order of classes.", name=name)
        )
    most, n = max(working.totals.counts), working.totals.weight
    if tree.is_weighted:
        return rich(
            "It predicts {name}, which has {most} of its total weight of {n}.", name=name, most=most, n=n
        )
    return rich(
        "It predicts {name}, the class of its {n} row.",
        "It predicts {name}, the class of {most} of its {n} rows.",
        name=name,
        most=most,
        n=n,
    )


def cheapest_class(tree: Tree, shares: Floats) -> RichText:
    """List each class's expected cost, the predicted class first."""
    costs, names = shares @ tree.decision_rule.costs, tree.schema.classes
    chosen = int(tree.decide(shares[None])[0])
    others = [
        rich("{cost} for {name}", cost=format_number(costs[code]), name=named(names[code]))
        for code in costs.argsort().tolist()
        if code != chosen
    ]
    return rich(
        "{name} at {cost} per row, against {others}",
        name=named(names[chosen]),
        cost=format_number(costs[chosen]),
        others=all_of(others, 3),
    )
