"""The text that explains why two trees differ at a node, in each one's own numbers."""

import math
from typing import NamedTuple

from treetutor.explain.counts import format_size
from treetutor.explain.growing.candidates import candidates_table, selection_note
from treetutor.explain.growing.captions import brief_answer, brief_condition, decision_caption, node_location
from treetutor.explain.growing.reasons import prediction_text, why_rejected
from treetutor.explain.working import Candidate, Working
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.choices import Categories
from treetutor.text.markup import NOTHING, RichText, joined, lines, note, paragraph, say, strong, tagged
from treetutor.text.numbers import MEASURE_NAMES, counted, format_distinct, format_number

_GROUPINGS = {
    Categories.BRANCH_EACH: "gives each value a branch",
    Categories.BRANCH_EACH_IF_TWO_FILL: "gives each value a branch",
    Categories.BEST_SUBSET: "makes two groups of the values",
    Categories.ONE_AGAINST_REST: "sets one value against the rest",
    Categories.MERGED_GROUPS: "merges the values into groups",
}
_MOST_STEPS = 4
_SCROLLING = 'class="candidates" style="max-height:11.5em"'
# The player lets a candidate be clicked, and here nothing would come of it.
_STILL = 'style="pointer-events:none"'


class ComparedTree(NamedTuple):
    """One of the two trees, with the working of the node at which they differ."""

    name: str
    working: Working

    @property
    def is_leaf(self) -> bool:
        return self.working.tree.is_leaf(self.working.node)

    @property
    def tested(self) -> int:
        return int(self.working.tree.tests(self.working.node)[0].attribute)

    @property
    def grouping(self) -> str:
        return _GROUPINGS[self.working.replay.choices.categories]

    @property
    def ranking(self) -> str:
        measure = self.working.tree.measure
        if self.working.uses_ratio:
            return "gain ratio"
        return "information gain" if measure == "entropy" else f"the gain in {MEASURE_NAMES[measure]}"


def difference_caption(first: ComparedTree, second: ComparedTree) -> RichText:
    where = node_location(first.working.tree, first.working.node)
    return say(
        "They part {}: {}, and {}.", where, _decision_phrase(first, second), _decision_phrase(second, first)
    )


def _decision_phrase(side: ComparedTree, other: ComparedTree) -> RichText:
    tree, node = side.working.tree, side.working.node
    if side.is_leaf:
        stops = "" if other.is_leaf else "stops and "
        return say("{} {}predicts {}", side.name, stops, strong(prediction_text(tree, node)))
    attribute = tree.attribute(node)
    if other.is_leaf or other.tested != side.tested:
        return say("{} tests {}", side.name, strong(attribute.name))
    conditions = tree.conditions(node)
    if not attribute.is_category:
        return say("{} tests {}", side.name, strong(str(conditions[0])))
    if len(conditions) > 2:
        return say("{} splits {} into {}", side.name, attribute.name, strong(f"{len(conditions)} branches"))
    smaller = min(conditions, key=lambda one: len(one.levels))
    return say("{} sets apart {}", side.name, strong(brief_condition(smaller)))


def what_differs(first: ComparedTree, second: ComparedTree, n_agreed: int) -> RichText:
    """Describe the path to this node, and the rules that apply here and differ between the trees."""
    sides, sentences = (first, second), []
    tree = first.working.tree
    if n_agreed:
        sentences.append(say("They agree on {} before this.", counted(n_agreed, "split")))
    if len(path := tree.path(first.working.node)[1:]) > 1:
        steps = [brief_condition(tree.condition_into(node)) for node in path[-_MOST_STEPS:]]
        sentences.append(say("The way here is {}.", " → ".join(["…"] * (len(path) > _MOST_STEPS) + steps)))
    if not _see_the_same_rows(first.working, second.working):
        sizes = (format_size(side.working.tree, side.working.totals.weight) for side in sides)
        sentences.append(
            say(
                "They do not count the same rows here, because of gaps, weights or rows held out for "
                "pruning: {} has {} and {} has {}.",
                *(part for side, size in zip(sides, sizes, strict=True) for part in (side.name, size)),
            )
        )
    by_hand = [side.name for side in sides if side.working.is_by_hand]
    sentences += [say("{} follows a choice by hand here, not an algorithm’s rule.", name) for name in by_hand]
    if first.is_leaf or second.is_leaf or by_hand:
        return joined(sentences, " ")
    # The ratio chooses among attributes. An attribute's own threshold is always chosen by gain.
    bears_on_it = first.tested != second.tested or tree.measure != second.working.tree.measure
    if bears_on_it and first.ranking != second.ranking:
        sentences.append(
            say("{} ranks by {}, and {} by {}.", first.name, first.ranking, second.name, second.ranking)
        )
    ways = [side.grouping for side in sides]
    if ways[0] != ways[1] and any(side.working.schema.attributes[side.tested].is_category for side in sides):
        sentences.append(say("For a category, {} {}, and {} {}.", first.name, ways[0], second.name, ways[1]))
    return joined(sentences, " ")


def _see_the_same_rows(one: Working, other: Working) -> bool:
    figures = ((each.totals.weight, *each.totals.counts) for each in (one, other))
    return all(math.isclose(*pair, abs_tol=1e-9) for pair in zip(*figures, strict=True))


def tree_working(side: ComparedTree, other: ComparedTree) -> RichText:
    """One tree's decision, its score for the other tree's split, and all its candidates."""
    working = side.working
    blocks = [paragraph("{}: {}", strong(side.name), decision_caption(working)), _moved_threshold(side)]
    if not other.is_leaf and working.winner and working.uses_winner:
        blocks.append(paragraph("{}", _view_of_the_others_test(side, other, working.winner)))
    if working.was_searched and working.candidates:
        blocks += [
            tagged("div", tagged("div", candidates_table(working), _STILL), _SCROLLING),
            selection_note(working),
        ]
    return lines(*blocks)


def _moved_threshold(side: ComparedTree) -> RichText:
    """A note that C5.0 moved the threshold from a midpoint down to a training value, if it did."""
    working = side.working
    if side.is_leaf or working.is_by_hand or working.tree.attribute(working.node).is_category:
        return NOTHING
    finished = working.tree.conditions(working.node)[0]
    if not (working.winner and working.winner.index == side.tested):
        return NOTHING
    searched = working.split(side.tested).conditions[0].threshold
    if not finished.threshold < searched < working.tree.tests(working.node)[0].high:
        return NOTHING
    return note("The finished tree has {}: the threshold moves down to a training value.", str(finished))


def _view_of_the_others_test(side: ComparedTree, other: ComparedTree, winner: Candidate) -> RichText:
    working, rival = side.working, side.working.by_attribute[other.tested]
    if rival is winner:
        return _view_of_another_split(side, other)
    named = say("{}'s choice, {},", other.name, strong(rival.attribute.name))
    if rival.status != CandidateStatus.VALID:
        return say("{} cannot win here: {}.", named, why_rejected(working, rival))
    if rival in working.tied:
        return say("{} is one of those that tie.", named)
    theirs, own = format_distinct(rival.score, winner.score)
    # A split by hand need not be the attribute's best.
    bound = "at best " * other.working.is_by_hand
    return say("{} scores {}{} here, against {}.", named, bound, strong(theirs), own)


def _view_of_another_split(side: ComparedTree, other: ComparedTree) -> RichText:
    """Score the other tree's split of the same attribute by this tree's criterion."""
    working, conditions = side.working, other.working.tree.conditions(other.working.node)
    if conditions[0].operator != "in":
        test = other.working.tree.tests(other.working.node)[0]
        # One program's threshold can sit on a value, which the other's test would send the other way.
        theirs = working.split_at(side.tested, float(test.low / 2 + test.high / 2))
    elif not _could_make(side, other):
        return say("{}'s split is not open to it, since it always {}.", other.name, side.grouping)
    elif len(conditions) == 2:
        theirs = working.split_off(side.tested, conditions[0].levels)
    else:
        return NOTHING
    own = working.split(side.tested)
    named = say("{}'s split, {},", other.name, strong(brief_answer(conditions[0])))
    measure = MEASURE_NAMES[working.tree.measure]
    if math.isclose(theirs.weighted_impurity, own.weighted_impurity):
        return say(
            "{} leaves the same {} as its own, {}.", named, measure, format_number(own.weighted_impurity)
        )
    left, own_left = format_distinct(theirs.weighted_impurity, own.weighted_impurity)
    aside = (
        ", but its rules do not allow or favour that split"
        if theirs.weighted_impurity < own.weighted_impurity
        else ""
    )
    return say("{} would leave {} {} against its own {}{}.", named, measure, strong(left), own_left, aside)


def _could_make(side: ComparedTree, other: ComparedTree) -> bool:
    """Whether this tree's algorithm allows the other's grouping of category values."""
    tree, node = other.working.tree, other.working.node
    present = set(side.working.levels_present(side.tested))
    sizes = [size for one in tree.conditions(node) if (size := len(present.intersection(one.levels)))]
    match side.working.replay.choices.categories:
        case Categories.MERGED_GROUPS:
            return True
        case Categories.BEST_SUBSET:
            return len(sizes) <= 2
        case Categories.ONE_AGAINST_REST:
            return len(sizes) <= 2 and 1 in sizes
    return set(sizes) == {1}


def identical_trees_caption(names: tuple[str, str]) -> RichText:
    return say("{} and {} make the same tree: every test divides the rows alike.", *map(strong, names))
