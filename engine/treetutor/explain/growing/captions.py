"""The caption that says what happened at a step of growing, and why."""

from dataclasses import replace

from treetutor.explain.c50.growing import groups_caption, why_near_tie_is_won
from treetutor.explain.counts import format_size, format_target
from treetutor.explain.growing.by_hand import compare_with_best
from treetutor.explain.growing.phases import NodePhase
from treetutor.explain.growing.reasons import prediction_in_prose, why_leaf, why_rejected
from treetutor.explain.growing.terms import IMPURITY_NAMES, score_name
from treetutor.explain.working import Candidate, Totals, Working
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.choices import Cuts
from treetutor.text.markup import Part, RichText, as_rich_text, strong
from treetutor.text.messages import all_named, all_of, named, rich, sentences, tr
from treetutor.text.numbers import format_distinct, format_number
from treetutor.tree.arrays import Stop
from treetutor.tree.conditions import Condition, one_of_values
from treetutor.tree.tree import Tree

_MAX_LEVELS_NAMED, _MAX_CLASSES_NAMED, _MAX_BRANCHES_NAMED = 4, 4, 4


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
    """Say which split is the best at the node, or why it is a leaf."""
    return phase_caption(working, NodePhase.LEAF if working.tree.is_leaf(working.node) else NodePhase.WINNER)


def node_size_text(tree: Tree) -> str:
    return tr("{n} leaf, depth {depth}", "{n} leaves, depth {depth}", n=tree.n_leaves, depth=tree.depth)


def brief_answer(condition: Condition) -> str:
    """Write a branch's label, naming only the first few of many values."""
    extra = len(condition.levels) - _MAX_LEVELS_NAMED
    if extra <= 1:
        return condition.answer
    first = replace(condition, levels=condition.levels[:_MAX_LEVELS_NAMED]).answer
    return tr("{values} and {n} more", values=first, n=extra)


def brief_condition(condition: Condition) -> str:
    if len(condition.levels) <= 1:
        return str(condition)
    return one_of_values(condition.attribute.name, brief_answer(condition))


def node_title(tree: Tree, node: int) -> str:
    """Name a node by its place: "Root", or "Node under Outlook = Sunny"."""
    if not node:
        return tr("Root")
    return tr("Node under {condition}", condition=brief_condition(tree.condition_into(node)))


def class_breakdown(tree: Tree, totals: Totals) -> RichText:
    """Describe some rows by their classes, as in "9 Yes and 5 No", or by their mean."""
    schema = tree.schema
    if schema.is_regression:
        mean = format_target(tree, totals.mean)
        return rich("the mean of {target} is {mean}", target=named(schema.target), mean=mean)
    present = [index for index in schema.display_order if totals.counts[index] > 0]
    if len(present) == 1 and totals.weight != 1:
        return rich("all {name}", name=strong(schema.classes[present[0]]))
    if len(present) > _MAX_CLASSES_NAMED:
        largest = max(present, key=totals.counts.__getitem__)
        return rich(
            "{n} classes, of which {name} is the largest with {count}",
            n=len(present),
            name=named(schema.classes[largest]),
            count=totals.counts[largest],
        )
    return all_of(_count_of(totals.counts[index], schema.classes[index]) for index in present)


def _count_of(count: float, name: str) -> RichText:
    if name[:1].isalpha():
        return rich("{count} {name}", context="rows of a class", count=count, name=strong(name))
    # A bare name such as 1 would run into the number.
    return rich("{count} of class {name}", count=count, name=strong(name))


def _rows(working: Working) -> RichText:
    tree, node = working.tree, working.node
    n, classes = float(working.fractions @ working.repeats), class_breakdown(tree, working.totals)
    if tree.is_weighted:
        classes = rich("by weight, {classes}", classes=classes)
    if node == 0:
        return rich(
            "**{n} row** starts at the root: {classes}.",
            "**{n} rows** start at the root: {classes}.",
            n=n,
            classes=classes,
        )
    reach = rich(
        "**{n} row** reaches this node: {classes}.",
        "**{n} rows** reach this node: {classes}.",
        n=n,
        classes=classes,
    )
    return sentences(reach, _why_parts_arrive(working))


def _why_parts_arrive(working: Working) -> str:
    """Explain numbers of rows that are not whole. Empty if all the node's rows are."""
    if not (n_parts := int(working.repeats[working.fractions < 1].sum())):
        return ""
    return tr(
        "{n} row counts as only a fraction, because it lacked a value at an earlier split.",
        "{n} rows count as only fractions, because they lacked a value at an earlier split.",
        n=n_parts,
    )


def _impurity(working: Working) -> RichText:
    tree, value = working.tree, format_number(working.totals.impurity)
    if tree.criterion == "entropy":
        first = rich("The entropy of these rows is **{value} bits**.", value=value)
    else:
        name = IMPURITY_NAMES[tree.criterion]
        first = rich("The {impurity} of these rows is **{value}**.", impurity=name, value=value)
    if tree.schema.is_regression:
        return sentences(first, tr("Their values differ, so a split may help."))
    return sentences(first, tr("Their classes are mixed, so a split may help."))


def first_looked_at(working: Working) -> Candidate | None:
    """Choose the candidate to show first. The best comes at the next step, so this is one that it beats."""
    scored = [one for one in working.candidates if one.has_split]
    return next(iter(scored if working.tree.is_leaf(working.node) else scored[1:] or scored), None)


def _candidates(working: Working) -> RichText:
    candidate, drawn = first_looked_at(working), ""
    if candidate is None:
        return rich("No attribute can split these rows.")
    if working.replay.choices.cuts == Cuts.RANDOM:
        drawn = tr("One random split is tried per attribute.")
    elif working.any_is(CandidateStatus.NOT_OFFERED):
        drawn = tr("Only attributes drawn at random are tried.")
    return sentences(drawn, candidate_caption(working, candidate))


def candidate_caption(working: Working, candidate: Candidate) -> RichText:
    """Say what a candidate would gain, and how that compares with the best."""
    winner, split, value = working.winner, working.split(candidate.index).name, format_number(candidate.score)
    if winner is None or candidate.status != CandidateStatus.VALID:
        verdict = rich("It cannot be chosen: {reason}.", reason=why_rejected(working, candidate))
    elif candidate is winner:
        has_rivals = sum(one.has_split for one in working.candidates) > 1
        verdict = (
            rich("This is the best split.")
            if has_rivals
            else rich("No other attribute can split these rows.")
        )
    elif candidate in working.tied:
        verdict = rich("That is the same as for {best}.", best=named(winner.attribute.name))
    else:
        value = format_distinct(candidate.score, winner.score)[0]
        verdict = rich("That is less than for {best}.", best=named(winner.attribute.name))
    if working.uses_ratio:
        ratio = rich(
            "Splitting on **{split}** would have a gain ratio of **{value}**.", split=split, value=value
        )
        return sentences(ratio, verdict)
    return sentences(_would_gain(working, candidate, split, value), verdict)


def moved_cut_caption(working: Working, candidate: Candidate, condition: Part, gain: Part) -> RichText:
    best = format_number(candidate.gain + candidate.penalty)
    would_gain = _would_gain(working, candidate, condition, gain)
    return sentences(would_gain, tr("The best cut gains {gain}.", gain=_with_unit(working, best).text))


def _would_gain(working: Working, candidate: Candidate, split: Part, gain: Part) -> RichText:
    if working.tree.criterion != "entropy":
        # A gain that is scaled for missing values, or has a penalty, is not the fall in impurity.
        if candidate.penalty or working.split(candidate.index).missing_weight:
            score = score_name(working)
            return rich(
                "Splitting on **{split}** has a {score} of {value}.",
                split=split,
                score=score,
                value=strong(gain),
            )
        name = IMPURITY_NAMES[working.tree.criterion]
        return rich(
            "Splitting on **{split}** would lower the {impurity} by **{gain}**.",
            split=split,
            impurity=name,
            gain=gain,
        )
    return rich(
        "Splitting on **{split}** would gain **{gain}**.", split=split, gain=_with_unit(working, gain)
    )


def _with_unit(working: Working, gain: Part) -> RichText:
    return rich("{value} bits", value=gain) if working.tree.criterion == "entropy" else as_rich_text(gain)


def _groups_by_hand(working: Working) -> RichText:
    name = named(working.tree.attribute(working.node).name)
    return rich("The values of {attribute} were grouped by hand, not by merging.", attribute=name)


def _winner(working: Working) -> RichText:
    winner, tree, node = working.winner, working.tree, tr("this node") if working.node else tr("the root")
    if working.is_by_hand:
        chosen = rich("**{split}** was chosen by hand at {node}.", split=working.own_split.name, node=node)
        return sentences(chosen, compare_with_best(working))
    if winner is not None and working.uses_winner:
        split = working.split(winner.index).name
        best = rich("**{split}** is the best split at {node}.", split=split, node=node)
        return sentences(best, _why_best(working, winner))
    name = named(tree.attribute(working.node).name)
    if working.replay.settings.moves:
        return rich("This tree, built by hand, splits on {attribute} at {node}.", attribute=name, node=node)
    if working.has_floor and winner is not None and winner.attribute == tree.attribute(working.node):
        return rich(
            "{attribute} is the best split here, but C5.0 changed its branches after growing.", attribute=name
        )
    return rich("Pruning moved the split on {attribute} up to this node.", attribute=name)


def _why_best(working: Working, winner: Candidate) -> RichText:
    def written(figure: str) -> Part:
        return figure if working.uses_ratio else _with_unit(working, figure)

    score, value = score_name(working), written(format_number(winner.score))
    if working.has_floor and (reason := why_near_tie_is_won(working)):
        return reason
    if working.tied:
        others = all_named((one.attribute.name for one in working.tied), 3)
        tie = rich(
            "It ties with {others} at a {score} of **{value}**.", others=others, score=score, value=value
        )
        return sentences(tie, _tie_rule(working, winner))
    barred = (one for one in working.candidates if one.status == CandidateStatus.BELOW_AVERAGE)
    its_score = rich("Its {score} is **{value}**.", score=score, value=value)
    if higher := next((named(one.attribute.name) for one in barred if one.score > winner.score), None):
        if working.has_floor:
            return sentences(
                its_score, rich("{other} has a higher ratio, but too little gain.", other=higher)
            )
        return sentences(its_score, rich("{other} has a higher ratio, but below-average gain.", other=higher))
    if winner.gain >= working.totals.impurity * (1 - 1e-9) and not working.uses_ratio:
        name = IMPURITY_NAMES[working.tree.criterion]
        return sentences(its_score, tr("After it, the {impurity} is 0 in every branch.", impurity=name))
    if rivals := [one for one in working.candidates[1:] if one.status <= CandidateStatus.BELOW_AVERAGE]:
        rival = max(rivals, key=lambda one: one.score)
        best, second = format_distinct(winner.score, rival.score)
        return rich(
            "Its {score}, **{best}**, is higher than {second} for {other}.",
            score=score,
            best=written(best),
            second=second,
            other=named(rival.attribute.name),
        )
    if working.any_is(CandidateStatus.PENALISED):
        return sentences(its_score, tr("No other split has any gain left after its penalty."))
    if any(one.has_split for one in working.candidates[1:]):
        return sentences(its_score, tr("No other split is allowed."))
    return sentences(its_score, tr("No other attribute can split these rows."))


def _tie_rule(working: Working, winner: Candidate) -> str:
    settings = working.replay.settings
    if winner.attribute.name in settings.tie_order:
        return tr("You chose that it wins ties.")
    return (
        tr("This tree’s random seed breaks the tie.")
        if settings.random_ties
        else tr("The first column wins a tie.")
    )


def _split(working: Working) -> RichText:
    tree, node = working.tree, working.node
    name, children = named(tree.attribute(node).name), tree.children(node)
    if len(children) > _MAX_BRANCHES_NAMED:
        if len(children) == len(tree.attribute(node).levels):
            return rich(
                "{attribute} sends the rows down {n} branches, one for each value.",
                attribute=name,
                n=len(children),
            )
        return rich(
            "{attribute} sends the rows down {n} branches, one for each group of values.",
            attribute=name,
            n=len(children),
        )
    branches = all_of(
        tr("{branch} ({size})", branch=_in_a_list(condition), size=format_size(tree, tree.weight(child)))
        for condition, child in zip(tree.conditions(node), children, strict=True)
    )
    sent = rich(
        "{attribute} sends the rows down {n} branch: {branches}.",
        "{attribute} sends the rows down {n} branches: {branches}.",
        attribute=name,
        n=len(children),
        branches=branches,
    )
    return sentences(sent, _why_fractional(working, [tree.weight(child) for child in children]))


def _in_a_list(condition: Condition) -> str:
    """Write a branch's label, with braces to keep a group of values apart from the next branch."""
    return f"{{{brief_answer(condition)}}}" if condition.levels[1:] else condition.answer


def _why_fractional(working: Working, sizes: list[float]) -> str:
    """Explain numbers of rows that are not whole. Empty if all are."""
    if working.tree.is_weighted or all(abs(size - round(size)) < 1e-9 for size in sizes):
        return ""
    if working.own_split.missing_weight:
        return tr("A row with a missing value sends a fraction of itself down each branch.")
    return _why_parts_arrive(working)


def _leaf(working: Working) -> RichText:
    tree, node = working.tree, working.node
    prediction = prediction_in_prose(tree, node)
    if not node:
        first = rich("The root is a leaf that predicts {prediction}.", prediction=prediction)
    else:
        where = brief_condition(tree.condition_into(node))
        first = rich(
            "The branch {condition} ends in a leaf that predicts {prediction}.",
            condition=where,
            prediction=prediction,
        )
    inherits = tr("It predicts what its parent does.") if working.stop == Stop.EMPTY else ""
    return sentences(first, why_leaf(working), inherits)
