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
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    lines,
    note,
    paragraph,
    say,
    strong,
    table,
)
from treetutor.text.numbers import counted, format_count, format_number, format_percent
from treetutor.tree.conditions import Condition, write_value

_MAX_BRANCHES = 8
_MAX_TESTS_RECALLED = 4
_COMPARISONS = {"≤": operator.le, "<": operator.lt, ">": operator.gt, "≥": operator.ge}


def value_of(path: RowPath, attribute: int) -> str:
    written = write_value(path.tree.schema.attributes[attribute], float(path.values[attribute]))
    return path.unseen.get(attribute, written)


def visit_caption(path: RowPath, visit: PathVisit) -> RichText:
    tree, node = path.tree, visit.node
    who = "the row" if _is_whole(visit) else f"this {format_number(visit.share)} of the row"
    if visit.move == RowRouting.AT_LEAF:
        subject, answer = who[0].upper() + who[1:], strong(prediction_text(tree, node))
        if not tree.weight(node):
            return say("{} reaches an empty leaf, which gives its parent's answer, {}.", subject, answer)
        rows = format_size(tree, tree.weight(node), training=True)
        return say("{} reaches a leaf that says {}, learned from {}.", subject, answer, rows)
    if visit.move == RowRouting.BY_TEST:
        return say("{}, so {} takes the branch {}.", _answer(path, visit), who, _label(path, visit))
    reason = _why_unanswered(path, node)
    if visit.move == RowRouting.BY_SURROGATE:
        answer, taken = _answer(path, visit), _label(path, visit)
        return say("{}; a surrogate stands in: {}, so {} takes the branch {}.", reason, answer, who, taken)
    if visit.move == RowRouting.TO_LARGER_SIDE:
        return say(
            "{} and no surrogate can answer, so {} joins the larger side, {}.",
            reason,
            who,
            _label(path, visit),
        )
    if visit.move == RowRouting.STOPS_BETWEEN_EQUALS:
        return say(
            "{}, no surrogate can answer and the two sides are equally large, so {} stops here.", reason, who
        )
    branches = strong(counted(len(visit.children), "branch", "branches"))
    return say("{}, so {} is divided over {}, in proportion to their training rows.", reason, who, branches)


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
        rows.insert(0, TableRow([counted(earlier, "earlier test")], 'class="out"'))
    return lines(heading("The way here"), table(["Branch", "This row"], rows))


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
    if condition.operator == "in":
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
    fact = say("{} is {}", strong(condition.attribute.name), strong(value))
    # After a surrogate, the branch's own label is about another attribute and cannot show why.
    if test and condition.operator != "in":
        return say("{} ({})", fact, condition.answer)
    return fact


def _label(path: RowPath, visit: PathVisit) -> RichText:
    return strong(brief_condition(_followed(path, visit)))


def _why_unanswered(path: RowPath, node: int) -> RichText:
    attribute, name = _tested(path, node), strong(path.tree.attribute(node).name)
    if attribute in path.unseen:
        return say("{} is {}, which the table never has", name, strong(path.unseen[attribute]))
    if math.isnan(path.values[attribute]):
        return say("{} is {}", name, strong("missing"))
    return say("{} is {}, which no training row here has", name, strong(value_of(path, attribute)))


def _branches(path: RowPath, visit: PathVisit) -> RichText:
    tree, node = path.tree, visit.node
    conditions = dict(zip(tree.children(node), _conditions(path, node), strict=True))
    shown = sorted({*tree.children(node)[: _MAX_BRANCHES - 1], *visit.children})
    rows = [
        TableRow(
            [brief_answer(conditions[child]), format_count(tree.weight(child)), "taken" if is_taken else ""],
            'class="winner"' if is_taken else 'class="out"',
        )
        for child in shown
        for is_taken in [child in visit.children]
    ]
    if len(shown) < len(conditions):
        rows.append(TableRow([f"and {len(conditions) - len(shown)} more"], 'class="out"'))
    is_exact = (
        _followed(path, visit) == tree.condition_into(visit.children[0]) or tree.attribute(node).is_category
    )
    return lines(
        heading(say("The test on {}", tree.attribute(node).name)),
        paragraph("This row: {}.", strong(value_of(path, _tested(path, node)))),
        table(["Branch", "Training weight" if tree.is_weighted else "Training rows", ""], rows),
        NOTHING
        if is_exact
        else note("The picture rounds this threshold. The row is compared with all its digits."),
    )


def _surrogates(path: RowPath, visit: PathVisit) -> RichText:
    if visit.move == RowRouting.BY_TEST:
        return NOTHING
    tests = path.tree.tests(visit.node)
    if len(tests) == 1:
        return note("A surrogate is a test on another attribute that imitates the split. This node has none.")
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
        heading("Surrogates, best first"),
        table(["Sends this way", "Agrees", "This row"], rows),
        note("A surrogate imitates the split on the training rows. The first that can answer decides."),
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
                [f"{len(rest)} more, together", format_number(sum(path.shares[child] for child in rest))]
            )
        )
    return lines(
        heading(say("Dividing the row at {}", tree.attribute(node).name)),
        table(["Branch", "Its part of the row"], rows),
        note(
            "Each fraction is the branch's training rows divided by this node's {}.",
            format_count(tree.weight(node)),
        ),
    )
