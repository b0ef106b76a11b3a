"""The one sentence that says what happened at a step of growing, and why."""

from dataclasses import replace

from treetutor.explain.c50.growing import groups_caption, why_near_tie_is_won
from treetutor.explain.counts import format_target
from treetutor.explain.growing.by_hand import compare_with_best
from treetutor.explain.growing.phases import NodePhase
from treetutor.explain.growing.reasons import prediction_text, why_leaf
from treetutor.explain.working import Totals, Working
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.choices import Cuts
from treetutor.text.markup import RichText, listed, say, strong
from treetutor.text.numbers import MEASURE_NAMES, counted, format_count, format_distinct, format_number
from treetutor.tree.arrays import Stop
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree

_MAX_LEVELS_NAMED = 4


def phase_caption(working: Working, phase: NodePhase) -> RichText:
    write = {
        NodePhase.ROWS: _rows,
        NodePhase.IMPURITY: _impurity,
        NodePhase.CANDIDATES: _candidates,
        NodePhase.WINNER: _winner,
        NodePhase.GROUPS: _groups_by_hand if working.is_by_hand else groups_caption,
        NodePhase.SPLIT: _split,
        NodePhase.LEAF: _leaf,
    }
    return write[phase](working)


def decision_caption(working: Working) -> RichText:
    """Say in one sentence which split won at the node, or why it is a leaf."""
    return phase_caption(working, NodePhase.LEAF if working.tree.is_leaf(working.node) else NodePhase.WINNER)


def node_size_text(tree: Tree) -> str:
    return f"{counted(tree.n_leaves, 'leaf', 'leaves')}, depth {tree.depth}"


def brief_answer(condition: Condition) -> str:
    """Write a branch's label, naming only the first few of many values."""
    extra = len(condition.levels) - _MAX_LEVELS_NAMED
    if extra <= 1:
        return condition.answer
    return f"{replace(condition, levels=condition.levels[:_MAX_LEVELS_NAMED]).answer} and {extra} more"


def brief_condition(condition: Condition) -> str:
    if len(condition.levels) <= 1:
        return str(condition)
    return f"{condition.attribute.name} in {{{brief_answer(condition)}}}"


def node_location(tree: Tree, node: int) -> str:
    """Say where a node is: "at the root", or "under Outlook = Sunny"."""
    return f"under {brief_condition(tree.condition_into(node))}" if node else "at the root"


def class_breakdown(tree: Tree, totals: Totals) -> RichText:
    """Describe some rows by their classes, as in "9 Yes and 5 No", or by their mean."""
    schema = tree.schema
    if schema.is_regression:
        return say("mean {} {}", schema.target, format_target(tree, totals.mean))
    present = [index for index in schema.display_order if totals.counts[index] > 0]
    if len(present) == 1:
        only = schema.classes[present[0]]
        return say("all {}", only) if totals.weight != 1 else say("{}", _named(only))
    if len(present) > 4:
        largest = max(present, key=totals.counts.__getitem__)
        name, most = schema.classes[largest], format_count(totals.counts[largest])
        return say("{} classes, the largest being {} with {}", str(len(present)), name, most)
    return listed(
        [f"{format_count(totals.counts[index])} {_named(schema.classes[index])}" for index in present]
    )


def _named(name: str) -> str:
    """Write a class's name to follow a count. A bare name such as 1 would run into the number."""
    return name if name[:1].isalpha() else f"of class {name}"


def _rows(working: Working) -> RichText:
    tree, node = working.tree, working.node
    size = float(working.fractions @ working.repeats)
    rows, mix = strong(counted(size, "row")), class_breakdown(tree, working.totals)
    if working.tree.is_weighted:
        mix = say("by weight, {}", mix)
    ending = "s" if format_count(size) == "1" else ""
    if node == 0:
        return say("{} start{} at the root: {}.", rows, ending, mix)
    return say("{} follow{} {}: {}.", rows, ending, brief_condition(tree.condition_into(node)), mix)


def _impurity(working: Working) -> RichText:
    tree, totals = working.tree, working.totals
    value = strong(format_number(totals.impurity) + (" bits" if tree.measure == "entropy" else ""))
    meaning = "the values differ" if tree.schema.is_regression else "the classes are mixed"
    name, where = MEASURE_NAMES[tree.measure], node_location(tree, working.node)
    return say("The {} {} is {}: {}, so a split may help.", name, where, value, meaning)


def _candidates(working: Working) -> RichText:
    tried = [one for one in working.by_attribute if one.has_split]
    name = MEASURE_NAMES[working.tree.measure]
    if not tried:
        return say("No attribute can split the rows {}.", node_location(working.tree, working.node))
    names = [strong(one.attribute.name) for one in tried]
    who = listed(names) if len(tried) <= 4 else strong(f"{len(tried)} attributes")
    verb = "is" if len(tried) == 1 else "are each"
    if any(one.status == CandidateStatus.NOT_OFFERED for one in working.by_attribute):
        who = say("{}, drawn for this node,", who)
    if working.replay.choices.cuts == Cuts.RANDOM:
        return say("{} {} split once at random, and scored by the {} removed.", who, verb, name)
    if working.uses_ratio:
        return say(
            "{} {} scored by gain ratio: the {} removed, divided by the split information.", who, verb, name
        )
    return say("{} {} scored by gain: the {} that the split would remove.", who, verb, name)


def _groups_by_hand(working: Working) -> RichText:
    name = strong(working.tree.attribute(working.node).name)
    return say("The values of {} were given their branches by hand, not by merging.", name)


def _winner(working: Working) -> RichText:
    winner, tree = working.winner, working.tree
    if working.is_by_hand:
        chosen, where = strong(working.own_split.name), node_location(tree, working.node)
        return say("{} was chosen by hand {}: {}.", chosen, where, compare_with_best(working))
    if winner is None or not working.uses_winner:
        name = strong(tree.attribute(working.node).name)
        if working.replay.settings.moves:
            return say("{} is tested {} in this tree built by hand.", name, node_location(tree, working.node))
        if working.has_floor and winner is not None and winner.attribute == tree.attribute(working.node):
            return say("{} would win here, but pruning or tidying has changed its branches.", name)
        return say("Pruning raised the test on {} to this node.", name)
    opening = say("{} wins {}", strong(working.split(winner.index).name), node_location(tree, working.node))
    score = "gain ratio" if working.uses_ratio else "gain"
    value = strong(format_number(winner.score))
    if working.has_floor and (reason := why_near_tie_is_won(working)):
        return say("{}: its gain ratio, {}, {}.", opening, value, reason)
    if working.tied:
        settings = working.replay.settings
        unasked = "this tree's seed puts it first" if settings.random_ties else "its column comes first"
        rule = "you put it first" if winner.attribute.name in settings.tie_order else unasked
        others = listed([one.attribute.name for one in working.tied], 3)
        return say(
            "{}: it {} with {} at a {} of {}, and {}.", opening, strong("ties"), others, score, value, rule
        )
    barred = [
        one
        for one in working.candidates
        if one.status == CandidateStatus.BELOW_AVERAGE and one.score > winner.score
    ]
    if barred:
        return say(
            "{} with a gain ratio of {}: {} has a higher ratio, but its gain is below {}.",
            opening,
            value,
            barred[0].attribute.name,
            "the floor" if working.has_floor else "average",
        )
    if winner.gain >= working.totals.impurity * (1 - 1e-9) and not working.uses_ratio:
        return say("{}: its gain, {}, removes all the {}.", opening, value, MEASURE_NAMES[tree.measure])
    rivals = [one for one in working.candidates[1:] if one.status <= CandidateStatus.BELOW_AVERAGE]
    if not rivals and working.any_is(CandidateStatus.PENALISED):
        return say("{} with a {} of {}: the charge for cuts leaves no other any gain.", opening, score, value)
    if not rivals and any(one.has_split for one in working.candidates[1:]):
        return say("{} with a {} of {}: no other candidate may win.", opening, score, value)
    if not rivals:
        return say("{} as the only candidate, with a {} of {}.", opening, score, value)
    rival = max(rivals, key=lambda one: one.score)
    best, second = format_distinct(winner.score, rival.score)
    return say("{}: its {}, {}, beats {} for {}.", opening, score, strong(best), second, rival.attribute.name)


def _split(working: Working) -> RichText:
    tree, node = working.tree, working.node
    name, children = strong(tree.attribute(node).name), tree.children(node)
    if len(children) > 4:
        each = "value" if len(children) == len(tree.attribute(node).levels) else "group of values"
        return say(
            "{} sends the rows down {} branches, one for each {}.", name, format_count(len(children)), each
        )
    weight = "weight " if working.tree.is_weighted else ""
    branches = [
        f"{brief_answer(condition)} ({weight}{format_count(tree.weight(child))})"
        for condition, child in zip(tree.conditions(node), children, strict=True)
    ]
    count = counted(len(children), "branch", "branches")
    return say("{} sends the rows down {}: {}.", name, count, listed(branches))


def _leaf(working: Working) -> RichText:
    tree, node = working.tree, working.node
    where = brief_condition(tree.condition_into(node)) if node else "The root"
    answer = strong(prediction_text(tree, node))
    if working.stop == Stop.EMPTY:
        return say("{} is a leaf: {}, so it takes its parent's {}.", where, why_leaf(working), answer)
    return say("{} is a leaf that predicts {}: {}.", where, answer, why_leaf(working))
