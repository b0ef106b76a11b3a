"""What happens to a row at one node, in a sentence and in full."""

import math
import operator
from dataclasses import replace

import pandas as pd

from treetutor.explain.counts import format_size
from treetutor.explain.growing.captions import brief_answer, brief_condition
from treetutor.explain.growing.reasons import prediction_text
from treetutor.explain.predicting.path import PathVisit, RowPath, RowRouting
from treetutor.explain.predicting.result import node_answer
from treetutor.explain.scores import more_row
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    joined,
    lines,
    note,
    paragraph,
    strong,
    table,
)
from treetutor.text.messages import Message, named, rich, sentences, tr
from treetutor.text.numbers import format_count, format_number, format_percent
from treetutor.tree.arrays import MissingPolicy
from treetutor.tree.conditions import Condition, write_value

_MAX_BRANCHES = 8
_MAX_TESTS_RECALLED = 4
_COMPARISONS = {"≤": operator.le, "<": operator.lt, ">": operator.gt, "≥": operator.ge}


def value_of(path: RowPath, attribute: int) -> str:
    written = write_value(path.tree.schema.attributes[attribute], float(path.values[attribute]))
    return path.unseen.get(attribute, written)


def visit_caption(path: RowPath, visit: PathVisit) -> RichText:
    tree, node = path.tree, visit.node
    share = (
        ""
        if _is_whole(visit)
        else tr("A share of {share} of the row is here.", share=format_number(visit.share))
    )
    if visit.move == RowRouting.AT_LEAF:
        answer = named(prediction_text(tree, node))
        if not tree.weight(node):
            return sentences(
                share,
                rich(
                    "This leaf has no training rows, so it predicts the same as its parent: {prediction}.",
                    prediction=answer,
                ),
            )
        rows = format_size(tree, tree.weight(node), training=True)
        return sentences(
            share,
            rich(
                "The row reaches a leaf that predicts {prediction}, learned from {rows}.",
                prediction=answer,
                rows=rows,
            ),
        )
    if visit.move == RowRouting.BY_TEST:
        return sentences(share, _answer(path, visit))
    if visit.move == RowRouting.BY_SURROGATE:
        outcome = sentences(tr("A surrogate split is used instead."), _answer(path, visit))
    elif tree.arrays.missing_policy == MissingPolicy.DEFAULT_BRANCH:
        branch = brief_condition(_followed(path, visit))
        outcome = rich("The row takes this split's default branch, **{branch}**.", branch=branch)
    elif visit.move == RowRouting.TO_LARGER_SIDE:
        outcome = rich(
            "No surrogate split can be used, so the row takes the larger branch, **{branch}**.",
            branch=brief_condition(_followed(path, visit)),
        )
    elif visit.move == RowRouting.STOPS_BETWEEN_EQUALS:
        outcome = rich(
            "No surrogate split can be used and the two branches are equally large, so the row stops here."
        )
    else:
        outcome = rich(
            "The row goes down the **{n} branch** that has training rows.",
            "The row is divided between **{n} branches**, in proportion to their training rows.",
            n=len(visit.children),
        )
    return sentences(share, _why_unanswered(path, node), outcome)


def visit_working(path: RowPath, visit: PathVisit) -> RichText:
    if not visit.children:
        here = node_answer(path.tree, visit.node)
    elif visit.move == RowRouting.DIVIDED:
        here = _division(path, visit)
    else:
        here = lines(_branches(path, visit), _surrogates(path, visit))
    return lines(here, path_table(path, visit.node))


def path_table(path: RowPath, node: int) -> RichText:
    """Tabulate the last few tests above a node, with the row's value for each."""
    rows: list[TableRow] = []
    while node and len(rows) < _MAX_TESTS_RECALLED:
        child, node = node, path.tree.parent(node)
        rows.insert(
            0, TableRow([brief_condition(branch_into(path, child)), value_of(path, _tested(path, node))])
        )
    if not rows:
        return NOTHING
    if earlier := int(path.tree.nodes["depth"][node]):
        rows.insert(0, TableRow([tr("{n} earlier split", "{n} earlier splits", n=earlier)], 'class="out"'))
    return lines(heading(tr("The path so far")), table([tr("Branch"), tr("This row")], rows))


def branch_into(path: RowPath, node: int) -> Condition:
    parent = path.tree.parent(node)
    return _conditions(path, parent)[node - path.tree.children(parent).start]


def _is_whole(visit: PathVisit) -> bool:
    return math.isclose(visit.share, 1)


def _tested(path: RowPath, node: int, test: int = 0) -> int:
    return int(path.tree.tests(node)[test].attribute)


def _conditions(path: RowPath, node: int, test: int = 0) -> list[Condition]:
    tree, value = path.tree, float(path.values[_tested(path, node, test)])
    conditions = tree.conditions_of(tree.tests(node)[test], len(tree.children(node)))
    return [_exact_enough(condition, value) for condition in conditions]


def _exact_enough(condition: Condition, value: float) -> Condition:
    """Write the threshold in full if its rounded form would put `value` on the wrong side."""
    if condition.operator == "in" or condition.isolates_missing:
        return condition
    is_date, holds = condition.attribute.kind == "date", _COMPARISONS[condition.operator]
    shown = pd.Timestamp(condition.written).timestamp() if is_date else float(condition.written)
    if holds(value, shown) == holds(value, condition.threshold):
        return condition
    return replace(condition, written=write_value(condition.attribute, condition.threshold))


def _followed(path: RowPath, visit: PathVisit, test: int = 0) -> Condition:
    return _conditions(path, visit.node, test)[visit.children[0] - path.tree.children(visit.node).start]


def _answer(path: RowPath, visit: PathVisit) -> RichText:
    test = visit.test or 0
    condition, value = _followed(path, visit, test), value_of(path, _tested(path, visit.node, test))
    # After a surrogate, the branch's own label is about another attribute and cannot show why.
    reason = f" ({condition.answer})" if test and condition.operator != "in" else ""
    return rich(
        "{attribute} is {value}, so the row takes the branch **{branch}**.",
        attribute=named(condition.attribute.name),
        value=joined([strong(value), reason]),
        branch=brief_condition(_followed(path, visit)),
    )


def _why_unanswered(path: RowPath, node: int) -> RichText:
    attribute = _tested(path, node)
    if attribute in path.unseen:
        message = Message("{attribute} is {value}, which is not in the table.")
    elif math.isnan(path.values[attribute]):
        message = Message("{attribute} is **missing**.")
    else:
        message = Message("{attribute} is {value}, which no training row here has.")
    return message.rich(
        attribute=named(path.tree.attribute(node).name), value=named(value_of(path, attribute))
    )


def _branches(path: RowPath, visit: PathVisit) -> RichText:
    tree, node = path.tree, visit.node
    conditions = dict(zip(tree.children(node), _conditions(path, node), strict=True))
    shown = sorted({*tree.children(node)[: _MAX_BRANCHES - 1], *visit.children})
    rows = [
        TableRow(
            [
                brief_answer(conditions[child]),
                format_count(tree.weight(child)),
                tr("taken") if is_taken else "",
            ],
            'class="winner"' if is_taken else 'class="out"',
        )
        for child in shown
        for is_taken in [child in visit.children]
    ]
    rows += more_row(len(conditions) - len(shown))
    is_exact = (
        _followed(path, visit) == tree.condition_into(visit.children[0]) or tree.attribute(node).is_category
    )
    return lines(
        heading(tr("The split on {attribute}", attribute=tree.attribute(node).name)),
        paragraph(rich("This row's value: **{value}**", value=value_of(path, _tested(path, node)))),
        table([tr("Branch"), tr("Training weight") if tree.is_weighted else tr("Training rows"), ""], rows),
        NOTHING
        if is_exact
        else note(tr("The picture shows this threshold rounded. The row is compared with its exact value.")),
    )


def _surrogates(path: RowPath, visit: PathVisit) -> RichText:
    if visit.move == RowRouting.BY_TEST or path.tree.arrays.missing_policy == MissingPolicy.DEFAULT_BRANCH:
        return NOTHING
    tests = path.tree.tests(visit.node)
    if len(tests) == 1:
        return note(
            tr(
                "A surrogate split uses another attribute to divide the rows in nearly the same way. This "
                "node has none."
            )
        )
    rows = [
        TableRow(
            [
                brief_condition(_followed(path, visit, index)),
                format_percent(float(tests[index].agreement)),
                value_of(path, int(tests[index].attribute)),
            ],
            'class="winner"' if index == visit.test else 'class="out"',
        )
        for index in range(1, (visit.test or len(tests) - 1) + 1)
    ]
    return lines(
        heading(tr("Surrogate splits, best first")),
        table([tr("Condition for this branch"), tr("Agreement"), tr("This row")], rows),
        note(
            tr(
                "A surrogate split divides the training rows in nearly the same way as the real split. The "
                "first one that can use this row's value decides."
            )
        ),
    )


def _division(path: RowPath, visit: PathVisit) -> RichText:
    tree, node = path.tree, visit.node
    conditions = dict(zip(tree.children(node), tree.conditions(node), strict=True))
    arriving = [] if _is_whole(visit) else [maths.value(visit.share), maths.TIMES]
    rows = [
        TableRow(
            [
                brief_answer(conditions[child]),
                maths.equation(
                    maths.group(*arriving, maths.share(tree.weight(child), tree.weight(node))),
                    maths.result(path.shares[child]),
                ),
            ]
        )
        for child in visit.children[:_MAX_BRANCHES]
    ]
    if rest := visit.children[_MAX_BRANCHES:]:
        rows.append(
            TableRow(
                [
                    tr("{n} more, together", n=len(rest)),
                    format_number(sum(path.shares[child] for child in rest)),
                ]
            )
        )
    return lines(
        heading(tr("The split on {attribute}", attribute=tree.attribute(node).name)),
        table([tr("Branch"), tr("Share of the row")], rows),
        note(tr("Each fraction is the branch's share of the training rows at this node.")),
    )
