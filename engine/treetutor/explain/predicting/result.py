"""The prediction that a row's path ends in, with the mixing worked out if the row was divided."""

from treetutor.data.schema import Floats, Schema
from treetutor.explain.class_ties import decimals_to_separate_classes, tie_rule, tied_classes
from treetutor.explain.counts import format_size, format_target
from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.growing.reasons import cheapest_class, prediction_text
from treetutor.explain.predicting.path import RowPath
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    lines,
    listed,
    note,
    paragraph,
    say,
    strong,
    table,
)
from treetutor.text.numbers import counted, format_count, format_number
from treetutor.tree.tree import Tree

_MAX_CLASSES = 4
_MAX_LEAVES = 6


def result_text(path: RowPath) -> str:
    if path.tree.schema.is_regression:
        return format_target(path.tree, path.prediction)
    return path.tree.schema.classes[int(path.prediction)]


def result_caption(path: RowPath) -> RichText:
    schema, is_mixed = path.tree.schema, len(path.ends) > 1
    opening = f"Mixing its {format_count(len(path.ends))} leaves, the" if is_mixed else "The"
    verdict = say("{} tree predicts {} = {}", opening, schema.target, strong(result_text(path)))
    if schema.is_regression:
        meaning = "" if is_mixed else ", the mean of the training rows where this row ends"
        return say("{}{}.", verdict, meaning)
    deciding, best = path.tree.deciding, float(path.outputs.max())
    if deciding.has_costs:
        cheapest = cheapest_class(path.tree, path.outputs)
        return say("{} tree takes the least expected cost: {}.", opening, cheapest)
    tied = [schema.classes[code] for code in tied_classes(path.outputs, deciding)]
    if len(tied) > 1:
        winner = tie_rule(deciding, int(path.prediction))
        return say("{}: {} tie at {}, and {} wins.", verdict, listed(tied, 3), format_number(best), winner)
    return say(
        "{}, with probability {}.",
        verdict,
        strong(format_number(best, decimals_to_separate_classes(path.outputs))),
    )


def result_working(path: RowPath) -> RichText:
    if len(path.ends) == 1:
        return node_answer(path.tree, path.ends[0])
    schema = path.tree.schema
    slots = [0] if schema.is_regression else _likeliest(schema, path.outputs)
    kind = "mean" if schema.is_regression else "share of the class"
    return lines(
        heading("Mixing the leaves"),
        *(_mixture(path, slot) for slot in slots),
        note("Each term is the part of the row in a leaf, times that leaf's {}.", kind),
        _other_classes(schema, slots),
        _leaves(path),
    )


def node_answer(tree: Tree, node: int) -> RichText:
    """Work out a node's prediction from its training rows."""
    schema, source = tree.schema, _learned_at(tree, node)
    title = heading("This leaf" if tree.is_leaf(node) else "This node")
    borrowed = NOTHING if source == node else note("No training row came here, so these are its parent's.")
    if schema.is_regression:
        total = maths.value(float(tree.arrays.tallies[source, 0]))
        mean = maths.fraction(total, maths.rows(tree.weight(source)))
        formula = maths.equation(maths.left_side("Mean"), mean, maths.result(float(tree.outputs[node, 0])))
        rows = format_size(tree, tree.weight(source), training=True)
        return lines(title, paragraph("{} summed over {}:", schema.target, rows), formula, borrowed)
    slots = _likeliest(schema, tree.outputs[node])
    formulas = (
        maths.equation(
            _symbol(schema, slot), _output(tree, node, slot), maths.result(tree.outputs[node, slot])
        )
        for slot in slots
    )
    unit = "weight" if tree.is_weighted else "rows"
    meaning = note("Each fraction is the class's share of the training {} here.", unit)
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
    return note("Not shown: {}, none of them likelier.", counted(others, "other class", "other classes"))


def _symbol(schema: Schema, slot: int) -> RichText:
    if schema.is_regression:
        return maths.left_side("Prediction")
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
        rows.append(TableRow([f"{format_count(len(rest))} more, together", together]))
    return table(["Leaf under", "Part", "Says"], rows)
