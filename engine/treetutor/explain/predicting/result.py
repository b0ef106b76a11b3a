"""The prediction that a row's path ends in, with the leaves combined if the row was divided."""

from treetutor.data.schema import Floats, Schema
from treetutor.explain.class_ties import decimals_to_separate_classes, tie_outcome, tie_rule, tied_classes
from treetutor.explain.counts import format_target
from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.growing.reasons import prediction_text
from treetutor.explain.predicting.path import RowPath
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    lines,
    note,
    table,
)
from treetutor.text.messages import Message, all_named, all_of, named, rich, sentences, tr
from treetutor.text.numbers import format_number
from treetutor.tree.tree import Tree

_MAX_CLASSES = 4
_MAX_LEAVES = 6


def result_text(path: RowPath) -> str:
    if path.tree.schema.is_regression:
        return format_target(path.tree, path.prediction)
    return path.tree.schema.classes[int(path.prediction)]


def result_caption(path: RowPath) -> RichText:
    tree, schema = path.tree, path.tree.schema
    message = Message("The tree predicts {target} = **{prediction}**.")
    if len(path.ends) > 1:
        message = Message(
            "Combining the {n} leaves, the tree predicts {target} = **{prediction}**.", n=len(path.ends)
        )
    verdict = message.rich(target=schema.target, prediction=result_text(path))
    if schema.is_regression:
        return sentences(
            verdict, "" if len(path.ends) > 1 else tr("That is the mean of the training rows in this node.")
        )
    if tree.decision_rule.has_costs:
        costs = path.outputs @ tree.decision_rule.costs
        each = [
            rich("{value} for {name}", value=format_number(costs[at]), name=named(schema.classes[at]))
            for at in costs.argsort().tolist()
        ]
        return sentences(
            verdict, rich("That class has the lowest expected cost: {costs}.", costs=all_of(each, 4))
        )
    best = format_number(float(path.outputs.max()), decimals_to_separate_classes(path.outputs))
    tied = [schema.classes[code] for code in tied_classes(path.outputs, tree.decision_rule)]
    if len(tied) == 1:
        return sentences(verdict, rich("Its probability is **{probability}**.", probability=best))
    tie = rich(
        "{classes} have the same probability, {probability}.", classes=all_named(tied, 3), probability=best
    )
    return sentences(
        verdict, tie, tie_outcome(result_text(path), tie_rule(tree.decision_rule, int(path.prediction)))
    )


def result_working(path: RowPath) -> RichText:
    if len(path.ends) == 1:
        return node_answer(path.tree, path.ends[0])
    schema = path.tree.schema
    slots = [0] if schema.is_regression else _likeliest(schema, path.outputs)
    return lines(
        heading(tr("Combining the leaves")),
        *(_mixture(path, slot) for slot in slots),
        note(tr("Each term is the share of the row that reaches a leaf, times that leaf's prediction.")),
        _other_classes(schema, slots),
        _leaves(path),
    )


def node_answer(tree: Tree, node: int) -> RichText:
    """Calculate a node's prediction from its training rows."""
    schema, source = tree.schema, _learned_at(tree, node)
    title = heading(tr("This leaf") if tree.is_leaf(node) else tr("This node"))
    borrowed = (
        NOTHING
        if source == node
        else note(tr("No training row reached this leaf, so these numbers are its parent's."))
    )
    if schema.is_regression:
        total = maths.value(float(tree.arrays.tallies[source, 0]))
        mean = maths.fraction(total, maths.rows(tree.weight(source)))
        formula = maths.equation(
            maths.left_side(tr("Mean")), mean, maths.result(float(tree.outputs[node, 0]))
        )
        meaning = rich(
            "This is the sum of {target} over the training rows here, divided by their number.",
            target=named(schema.target),
        )
        return lines(title, formula, note(meaning), borrowed)
    slots = _likeliest(schema, tree.outputs[node])
    formulas = (
        maths.equation(
            _symbol(schema, slot), _output(tree, node, slot), maths.result(tree.outputs[node, slot])
        )
        for slot in slots
    )
    meaning = note(
        tr("Each fraction is the class's share of the training weight here.")
        if tree.is_weighted
        else tr("Each fraction is the class's share of the training rows here.")
    )
    return lines(title, *formulas, borrowed if borrowed.text else meaning, _other_classes(schema, slots))


def _learned_at(tree: Tree, node: int) -> int:
    """Return the node whose rows gave this one its prediction: its parent, if it is empty."""
    return node if tree.weight(node) else tree.parent(node)


def _likeliest(schema: Schema, probabilities: Floats) -> list[int]:
    order = list(schema.display_order)
    if len(order) <= _MAX_CLASSES:
        return order
    possible = [slot for slot in range(len(order)) if probabilities[slot] > 0]
    return sorted(possible, key=lambda slot: -probabilities[slot])[:_MAX_CLASSES]


def _other_classes(schema: Schema, slots: list[int]) -> RichText:
    if (others := len(schema.classes) - len(slots)) <= 0:
        return NOTHING
    return note(
        tr(
            "{n} other class is not shown. It is not more probable.",
            "{n} other classes are not shown. None of them is more probable.",
            n=others,
        )
    )


def _symbol(schema: Schema, slot: int) -> RichText:
    if schema.is_regression:
        return maths.left_side(tr("Prediction"))
    return maths.group(
        maths.name("P"), maths.OPEN, maths.text(schema.classes[slot]), maths.CLOSE, maths.EQUALS
    )


def _output(tree: Tree, node: int, slot: int) -> RichText:
    if tree.schema.is_regression:
        return maths.signed(float(tree.outputs[node, 0]))
    source = _learned_at(tree, node)
    return maths.share(float(tree.arrays.tallies[source, slot]), tree.weight(source))


def _mixture(path: RowPath, slot: int) -> RichText:
    terms = [
        maths.group(maths.value(path.shares[end]), maths.TIMES, _output(path.tree, end, slot))
        for end in path.ends
    ]
    return maths.equation(
        _symbol(path.tree.schema, slot),
        *maths.series(maths.PLUS, terms, NOTHING),
        maths.result(float(path.outputs[slot])),
    )


def _leaves(path: RowPath) -> RichText:
    tree = path.tree
    rows = [
        TableRow(
            [
                brief_condition(tree.condition_into(end)),
                format_number(path.shares[end]),
                prediction_text(tree, end),
            ]
        )
        for end in path.ends[:_MAX_LEAVES]
    ]
    if rest := path.ends[_MAX_LEAVES:]:
        together = format_number(sum(path.shares[end] for end in rest))
        rows.append(TableRow([tr("{n} more, together", n=len(rest)), together]))
    return table([tr("Leaf"), tr("Share of the row"), tr("Prediction")], rows)
