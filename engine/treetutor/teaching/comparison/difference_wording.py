"""The text that explains why two trees differ at a node, in each one's own numbers."""

import math
from typing import NamedTuple

from treetutor.explain.counts import format_size
from treetutor.explain.growing.candidates import candidates_table, selection_note
from treetutor.explain.growing.captions import brief_answer, brief_condition, decision_caption
from treetutor.explain.growing.reasons import prediction_in_prose, why_rejected
from treetutor.explain.growing.terms import IMPURITY_NAMES, score_name
from treetutor.explain.working import Candidate, Working
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.choices import Categories
from treetutor.text.markup import NOTHING, RichText, lines, note, paragraph, strong, tagged
from treetutor.text.messages import Message, named, rich, sentences, tr
from treetutor.text.numbers import format_distinct

_GROUPINGS = {
    Categories.BRANCH_EACH: Message("{model} gives each category its own branch."),
    Categories.BRANCH_EACH_IF_TWO_FILL: Message("{model} gives each category its own branch."),
    Categories.BEST_SUBSET: Message("{model} divides the categories into two groups."),
    Categories.ONE_AGAINST_REST: Message("{model} separates one category from the rest."),
    Categories.MERGED_GROUPS: Message("{model} merges the categories into groups."),
}
_RANKINGS = {
    "entropy": Message("{model} chooses the split with the highest information gain."),
    "gini": Message("{model} chooses the split with the highest Gini gain."),
    "error": Message("{model} chooses the split that lowers the error rate most."),
    "variance": Message("{model} chooses the split that lowers the variance most."),
    "gain_ratio": Message("{model} chooses the split with the highest gain ratio."),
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
    def grouping(self) -> Message:
        return _GROUPINGS[self.working.replay.choices.categories]

    @property
    def ranking(self) -> Message:
        return _RANKINGS["gain_ratio" if self.working.uses_ratio else self.working.tree.criterion]


def difference_caption(first: ComparedTree, second: ComparedTree) -> RichText:
    tree, node = first.working.tree, first.working.node
    where = (
        tr(
            "The two trees first differ at the node where {condition}.",
            condition=brief_condition(tree.condition_into(node)),
        )
        if node
        else tr("The two trees first differ at the root.")
    )
    return sentences(where, _decision(first, second), _decision(second, first))


def _decision(side: ComparedTree, other: ComparedTree) -> RichText:
    tree, node = side.working.tree, side.working.node
    if side.is_leaf:
        prediction = prediction_in_prose(tree, node)
        return rich("{model} has a leaf that predicts {prediction}.", model=side.name, prediction=prediction)
    attribute, conditions = tree.attribute(node), tree.conditions(node)
    if other.is_leaf or other.tested != side.tested:
        split = named(attribute.name)
    elif not attribute.is_category:
        split = strong(str(conditions[0]))
    elif len(conditions) == 2:
        split = strong(brief_condition(min(conditions, key=lambda one: len(one.levels))))
    else:
        return rich(
            "{model} splits on {attribute} into **{n} branches**.",
            model=side.name,
            attribute=named(attribute.name),
            n=len(conditions),
        )
    return rich("{model} splits on {split}.", model=side.name, split=split)


def what_differs(first: ComparedTree, second: ComparedTree, n_agreed: int) -> RichText:
    """Describe the path to this node, and the rules that apply here and differ between the trees."""
    sides, said, tree = (first, second), [], first.working.tree
    if n_agreed:
        said.append(
            tr(
                "They have {n} identical split before this node.",
                "They have {n} identical splits before this node.",
                n=n_agreed,
            )
        )
    if len(path := tree.path(first.working.node)[1:]) > 1:
        steps = [brief_condition(tree.condition_into(node)) for node in path[-_MOST_STEPS:]]
        said.append(
            tr("The path to it is {path}.", path=" → ".join(["…"] * (len(path) > _MOST_STEPS) + steps))
        )
    if not _see_the_same_rows(first.working, second.working):
        size, other_size = (format_size(side.working.tree, side.working.totals.weight) for side in sides)
        said.append(
            tr(
                "{model} has {size} here and {other} has {other_size}. Their rows differ because of "
                "missing values, row weights or validation rows.",
                model=first.name,
                size=size,
                other=second.name,
                other_size=other_size,
            )
        )
    by_hand = [side.name for side in sides if side.working.is_by_hand]
    said += [tr("In {model}, this node was chosen by hand.", model=name) for name in by_hand]
    if first.is_leaf or second.is_leaf or by_hand:
        return sentences(*said)
    # The ratio chooses among attributes. An attribute's own threshold is always chosen by gain.
    bears_on_it = first.tested != second.tested or tree.criterion != second.working.tree.criterion
    if bears_on_it and first.ranking != second.ranking:
        said += [side.ranking.tr(model=side.name) for side in sides]
    has_category = any(side.working.schema.attributes[side.tested].is_category for side in sides)
    if has_category and first.grouping != second.grouping:
        said += [side.grouping.tr(model=side.name) for side in sides]
    return sentences(*said)


def _see_the_same_rows(one: Working, other: Working) -> bool:
    figures = ((each.totals.weight, *each.totals.counts) for each in (one, other))
    return all(math.isclose(*pair, abs_tol=1e-9) for pair in zip(*figures, strict=True))


def tree_working(side: ComparedTree, other: ComparedTree) -> RichText:
    """One tree's decision, its score for the other tree's split, and all its candidates."""
    working = side.working
    blocks = [paragraph(decision_caption(working)), _moved_threshold(side)]
    if not other.is_leaf and working.winner and working.uses_winner:
        blocks.append(paragraph(_view_of_the_others_test(side, other, working.winner)))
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
    return note(
        tr(
            "The finished tree has {condition}, because the threshold is moved down to a value in the "
            "training rows.",
            condition=str(finished),
        )
    )


def _view_of_the_others_test(side: ComparedTree, other: ComparedTree, winner: Candidate) -> RichText:
    working, rival = side.working, side.working.by_attribute[other.tested]
    if rival is winner:
        return _view_of_another_split(side, other)
    name = named(rival.attribute.name)
    if rival.status != CandidateStatus.VALID:
        return rich(
            "{model} cannot split on {attribute} here: {reason}.",
            model=side.name,
            attribute=name,
            reason=why_rejected(working, rival),
        )
    if rival in working.tied:
        return NOTHING  # the decision's own caption announces the tie
    theirs, own = format_distinct(rival.score, winner.score)
    return rich(
        "The best split on {attribute}, which {other} uses, has a {score} of **{value}** here. That is "
        "less than {best}.",
        attribute=name,
        other=other.name,
        score=score_name(working),
        value=theirs,
        best=own,
    )


def _view_of_another_split(side: ComparedTree, other: ComparedTree) -> RichText:
    """Score the other tree's split of the same attribute by this tree's criterion."""
    working, conditions = side.working, other.working.tree.conditions(other.working.node)
    if conditions[0].operator != "in":
        test = other.working.tree.tests(other.working.node)[0]
        # One program's threshold can sit on a value, which the other's test would send the other way.
        theirs = working.split_at(side.tested, float(test.low / 2 + test.high / 2))
    elif not _could_make(side, other):
        return sentences(
            tr("{model} cannot make the same split as {other}.", model=side.name, other=other.name),
            side.grouping.tr(model=side.name),
        )
    elif len(conditions) == 2:
        theirs = working.split_off(side.tested, conditions[0].levels)
    else:
        return NOTHING
    own = working.split(side.tested).weighted_impurity
    is_same = math.isclose(theirs.weighted_impurity, own)
    value, own_value = format_distinct(own if is_same else theirs.weighted_impurity, own)
    compared = rich(
        "The weighted {impurity} is {own_value} for this split, and **{value}** for the split in {other} "
        "({branch}).",
        impurity=IMPURITY_NAMES[working.tree.criterion],
        own_value=own_value,
        value=value,
        other=other.name,
        branch=brief_answer(conditions[0]),
    )
    if is_same or theirs.weighted_impurity > own:
        return compared
    return sentences(
        compared,
        tr(
            "That is lower, but {model} has other rules that prevent it from choosing that split.",
            model=side.name,
        ),
    )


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
    return rich(
        "**{model}** and **{other}** are the same tree: every split divides the training rows in the same "
        "way.",
        model=names[0],
        other=names[1],
    )
