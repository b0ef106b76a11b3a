"""A node's rows, impurity, split and leaf, in words and formulas."""

import numpy as np

from treetutor.explain.counts import format_target
from treetutor.explain.growing import formulas
from treetutor.explain.growing.captions import brief_answer, brief_condition, class_breakdown
from treetutor.explain.growing.reasons import stop_name, why_leaf, why_this_prediction
from treetutor.explain.working import Totals, Working
from treetutor.splitting.choices import Categories
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    joined,
    lines,
    listed,
    note,
    paragraph,
    say,
    table,
)
from treetutor.text.numbers import (
    MEASURE_NAMES,
    MEASURE_SYMBOLS,
    counted,
    format_count,
    format_number,
    format_percent,
)
from treetutor.tree.arrays import MissingPolicy, Stop

_MAX_CONDITIONS = 6
_MAX_BRANCHES = 48


def rows_section(working: Working) -> RichText:
    tree, totals, schema = working.tree, working.totals, working.schema
    path = tree.path(working.node)[1:]
    conditions = [brief_condition(tree.condition_into(node)) for node in path[-_MAX_CONDITIONS:]]
    if len(path) > _MAX_CONDITIONS:
        conditions.insert(0, counted(len(path) - _MAX_CONDITIONS, "earlier test"))
    where = paragraph("Every row that the tree learns from.")
    if path:
        where = paragraph("Those with {}.", listed(conditions, 7))
    if schema.is_regression:
        targets = working.replay.table.targets[working.rows]
        spread = (format_target(tree, value) for value in (targets.min(), targets.max(), totals.mean))
        content = paragraph("{} runs from {} to {}, with a mean of {}.", schema.target, *spread)
    else:
        content = table(
            [schema.target, "Weight" if working.tree.is_weighted else "Rows", "Share"],
            [
                TableRow([schema.classes[index], format_count(count), format_percent(count / totals.weight)])
                for index in schema.display_order
                if (count := totals.counts[index]) > 0 or len(schema.classes) <= 4
            ],
        )
    weighted = note("Rows carry weights here, so every count is a sum of weights.")
    notes = _fractional_rows(working), weighted if tree.is_weighted else NOTHING, _root_note(working)
    return lines(heading("Rows here"), where, content, *notes)


def _fractional_rows(working: Working) -> RichText:
    parts = working.repeats * (working.fractions < 1)
    if not parts.any():
        return NOTHING
    return note(
        "Only a part of {} is here, {} in all. A row that lacks a value tested above goes down every branch, "
        "divided in proportion to the rows that had the value.",
        counted(float(parts.sum()), "row"),
        format_count(float(parts @ working.fractions)),
    )


def _root_note(working: Working) -> RichText:
    """Note, at the root, what winnowing removed or what ID3 borrows from C4.5 for this table."""
    if not working.node and (winnowed := working.replay.settings.winnowed):
        return note("Winnowing has removed {}.", listed(winnowed))
    if working.node or working.replay.choices.categories != Categories.BRANCH_EACH:
        return NOTHING
    borrowed = []
    if not all(attribute.is_category for attribute in working.schema.attributes):
        borrowed.append("thresholds for numbers")
    if working.replay.table.has_gaps:
        borrowed.append("fractional rows for missing values")
    if not borrowed:
        return NOTHING
    return note("ID3 knows only complete categories. For this table it borrows C4.5's {}.", listed(borrowed))


def impurity_section(working: Working) -> RichText:
    name = MEASURE_NAMES[working.tree.measure]
    title = heading(f"{name[0].upper()}{name[1:]} here")
    if working.schema.is_regression:
        return lines(title, formulas.variance_formulas(working))
    return lines(title, formulas.impurity_formula(working.tree, working.totals))


def impurity_meaning(working: Working) -> RichText:
    schema = working.schema
    if schema.is_regression:
        return note("Variance is the average squared distance from the mean. It is 0 when all rows agree.")
    n_classes = len(schema.classes)
    meaning, most = {
        "entropy": (
            "Entropy is how many bits it takes, on average, to tell a row's class.",
            np.log2(n_classes),
        ),
        "gini": (
            "Gini impurity is the chance that two rows drawn at random differ in class.",
            1 - 1 / n_classes,
        ),
        "error": ("The error rate is the share of rows outside the largest class.", 1 - 1 / n_classes),
    }[working.tree.measure]
    return note(
        "{} It is 0 when all rows agree, and {} when the {} classes are equally common.",
        meaning,
        format_count(most),
        format_count(n_classes),
    )


def split_section(working: Working) -> RichText:
    tree, node = working.tree, working.node
    children = list(zip(tree.conditions(node), tree.children(node), strict=True))
    rows = []
    for condition, child in children[:_MAX_BRANCHES]:
        size, impurity = format_count(tree.weight(child)), format_number(tree.impurity(child))
        rows.append(TableRow([brief_answer(condition), size, _content(working, child), impurity]))
    if len(children) > len(rows):
        rows.append(TableRow([f"and {len(children) - len(rows)} more"]))
    content = "Mean" if working.schema.is_regression else "Classes"
    header = ["Branch", "Weight" if tree.is_weighted else "Rows", content, MEASURE_SYMBOLS[tree.measure]]
    return lines(
        heading(f"Split on {tree.attribute(node).name}"), table(header, rows), _missing_values(working)
    )


def _content(working: Working, node: int) -> RichText:
    tree = working.tree
    if tree.weight(node) == 0:
        return say("none")
    if working.schema.is_regression:
        return say("{}", format_target(tree, float(tree.outputs[node, 0])))
    counts = tuple(tree.arrays.tallies[node].tolist())
    return class_breakdown(tree, Totals(tree.weight(node), counts, 0.0, 0.0))


def _missing_values(working: Working) -> RichText:
    """Say where rows with a missing value go: down every branch, or by surrogate splits."""
    tree, node = working.tree, working.node
    split, *surrogates = tree.tests(node)
    n_missing = float(np.isnan(working.column(split.attribute)) @ working.repeats)
    name = tree.attribute(node).name
    lacking = say("{} is missing in {}.", name, counted(n_missing, "row")) if n_missing else NOTHING
    if tree.arrays.missing_policy == MissingPolicy.FRACTIONS:
        if not n_missing:
            return NOTHING
        shares = [tree.weight(child) / tree.weight(node) for child in tree.children(node)]
        parts = listed([format_number(share) for share in shares if share > 0])
        return note("{} Each goes down every branch that has rows, in parts of {}.", lacking, parts)
    fallback = "goes to the larger side, or stays here if the sides are equal"
    if n_missing and not working.replay.settings.surrogates:
        return note("{} This tree has no surrogates, so such a row {}.", lacking, fallback)
    if not surrogates:
        no_surrogate = note("{} No other attribute imitates this split, so such a row {}.", lacking, fallback)
        return no_surrogate if n_missing else NOTHING
    rows = [
        TableRow([brief_condition(tree.conditions_of(test, 2)[0]), format_percent(test.agreement)])
        for test in surrogates
    ]
    rule = f"A row without it follows the first surrogate that it can answer, or else {fallback}."
    return lines(
        heading("Surrogate splits"),
        note("{}", joined([lacking, rule], " ")),
        table([f"In place of {brief_condition(tree.conditions(node)[0])}", "Agreement"], rows),
    )


def leaf_section(working: Working) -> RichText:
    return lines(
        heading(f"Leaf: {stop_name(working).lower()}"),
        paragraph("Growing stops because {}. {}", why_leaf(working), why_this_prediction(working)),
        NOTHING if working.stop == Stop.EMPTY else _fractional_rows(working),
    )
