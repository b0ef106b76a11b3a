"""A node's rows, impurity, split and leaf, in words and formulas."""

import numpy as np

from treetutor.explain.counts import class_counts, format_target
from treetutor.explain.growing import formulas
from treetutor.explain.growing.captions import brief_answer, brief_condition, class_breakdown
from treetutor.explain.growing.reasons import leaf_title, why_leaf, why_this_prediction
from treetutor.explain.growing.terms import IMPURITY_TITLES
from treetutor.explain.working import Working, node_totals
from treetutor.splitting.choices import Categories
from treetutor.text.markup import NOTHING, Part, RichText, TableRow, heading, lines, note, paragraph, table
from treetutor.text.messages import Message, all_named, all_of, named, rich, tr
from treetutor.text.numbers import CRITERION_SYMBOLS, format_count, format_number, format_percent
from treetutor.tree.arrays import MissingPolicy, Stop

_MAX_CONDITIONS = 6
_MAX_BRANCHES, _MAX_CLASSES_COUNTED = 48, 5
_MEANINGS = {
    "entropy": Message("Entropy is the average number of bits needed to tell a row’s class."),
    "gini": Message("Gini impurity is the probability that two rows drawn at random have different classes."),
    "error": Message("The error rate is the share of rows that are not in the largest class."),
    "variance": Message("Variance is the mean squared distance from the mean."),
}


def rows_section(working: Working) -> RichText:
    tree, totals, schema = working.tree, working.totals, working.schema
    path = tree.path(working.node)[1:]
    conditions = [brief_condition(tree.condition_into(node)) for node in path[-_MAX_CONDITIONS:]]
    if (n_earlier := len(path) - _MAX_CONDITIONS) > 0:
        conditions.insert(0, tr("{n} earlier condition", "{n} earlier conditions", n=n_earlier))
    where = rich("These are all the training rows.")
    if path:
        where = rich("These are the rows that meet {conditions}.", conditions=all_of(conditions, 7))
    if schema.is_regression:
        targets = working.replay.table.targets[working.rows]
        low, high, mean = (format_target(tree, v) for v in (targets.min(), targets.max(), totals.mean))
        spread = rich(
            "{target} ranges from {low} to {high}, and its mean is {mean}.",
            target=named(schema.target),
            low=low,
            high=high,
            mean=mean,
        )
        content = paragraph(spread) if low != high else NOTHING
    else:
        content = table(
            [schema.target, _size_title(working), tr("Share", context="of rows")],
            [
                TableRow([schema.classes[index], format_count(count), format_percent(count / totals.weight)])
                for index in schema.display_order
                if (count := totals.counts[index]) > 0 or len(schema.classes) <= 4
            ],
        )
    weighted = note(tr("The rows have weights, so every count is a sum of weights."))
    notes = _fractional_rows(working), weighted if tree.is_weighted else NOTHING, _root_note(working)
    return lines(heading(tr("Rows at this node")), paragraph(where), content, *notes)


def _size_title(working: Working) -> str:
    return tr("Weight") if working.tree.is_weighted else tr("Rows")


def _fractional_rows(working: Working) -> RichText:
    parts = working.repeats * (working.fractions < 1)
    if not parts.any():
        return NOTHING
    return note(
        tr(
            "{n} row is only partly here, and counts as {total}.",
            "{n} rows are only partly here, and together count as {total}.",
            n=float(parts.sum()),
            total=float(parts @ working.fractions),
        ),
        tr("A row with a missing value is divided among the branches, in proportion to their other rows."),
    )


def _root_note(working: Working) -> RichText:
    """Note, at the root, what winnowing removed or what ID3 borrows from C4.5 for this table."""
    if not working.node and (winnowed := working.replay.settings.winnowed):
        return note(rich("Winnowing has removed {attributes}.", attributes=all_named(winnowed)))
    if working.node or working.replay.choices.categories != Categories.BRANCH_EACH:
        return NOTHING
    borrowed = []
    if working.schema.numeric:
        borrowed.append(
            tr("The original ID3 has no numeric attributes, so this tree uses thresholds as C4.5 does.")
        )
    if working.replay.table.has_missing_values:
        borrowed.append(
            tr("The original ID3 has no missing values, so this tree divides such rows as C4.5 does.")
        )
    return note(*borrowed) if borrowed else NOTHING


def impurity_section(working: Working) -> RichText:
    measure = working.tree.criterion
    title = heading(tr("{impurity} of this node", impurity=IMPURITY_TITLES[measure]))
    if working.schema.is_regression:
        return lines(title, formulas.general_impurity(measure), formulas.variance_formulas(working))
    numbers = formulas.impurity_formula(working.tree, working.totals)
    return lines(title, formulas.general_impurity(measure), numbers)


def impurity_meaning(working: Working) -> RichText:
    measure, n_classes = working.tree.criterion, len(working.schema.classes)
    if working.schema.is_regression:
        return note(str(_MEANINGS[measure]), tr("It is 0 when all rows have the same value."))
    highest = float(np.log2(n_classes)) if measure == "entropy" else 1 - 1 / n_classes
    return note(
        tr("pₖ is the share of class k."),
        str(_MEANINGS[measure]),
        tr(
            "It is 0 for a pure node, and {highest} when the {n} classes are equally common.",
            highest=highest,
            n=n_classes,
        ),
    )


def split_section(working: Working) -> RichText:
    tree, node = working.tree, working.node
    children = list(zip(tree.conditions(node), tree.children(node), strict=True))
    rows = []
    for condition, child in children[:_MAX_BRANCHES]:
        size, impurity = format_count(tree.weight(child)), format_number(tree.impurity(child))
        rows.append(TableRow([brief_answer(condition), size, _content(working, child), impurity]))
    if len(children) > len(rows):
        rows.append(TableRow([more_branches(len(children) - len(rows))]))
    content = tr("Mean") if working.schema.is_regression else tr("Classes")
    header = [tr("Branch"), _size_title(working), content, CRITERION_SYMBOLS[tree.criterion]]
    title = tr("Split on {attribute}", attribute=tree.attribute(node).name)
    return lines(heading(title), table(header, rows), _missing_values(working))


def more_branches(count: int) -> str:
    return tr("and {n} more branch", "and {n} more branches", n=count)


def _content(working: Working, node: int) -> Part:
    tree = working.tree
    if tree.weight(node) == 0:
        return tr("no rows")
    if working.schema.is_regression:
        return format_target(tree, float(tree.outputs[node, 0]))
    if len(working.schema.classes) <= _MAX_CLASSES_COUNTED:
        return class_counts(working.schema, tree.arrays.tallies[node])
    return class_breakdown(tree, node_totals(tree, node))


def _missing_values(working: Working) -> RichText:
    """Say where rows with a missing value go: down every branch, or by surrogate splits."""
    tree, node = working.tree, working.node
    split, *surrogates = tree.tests(node)
    n_missing, lacking = float(np.isnan(working.column(split.attribute)) @ working.repeats), NOTHING
    if n_missing:
        name = named(tree.attribute(node).name)
        lacking = rich(
            "{attribute} is missing in {n} row.",
            "{attribute} is missing in {n} rows.",
            attribute=name,
            n=n_missing,
        )
    if not (n_missing or surrogates):
        return NOTHING
    if tree.arrays.missing_policy == MissingPolicy.FRACTIONS:
        shares = [tree.weight(child) / tree.weight(node) for child in tree.children(node)]
        parts = all_of(format_number(share) for share in shares if share > 0)
        return note(
            lacking, rich("Such a row is divided among the branches, in shares of {shares}.", shares=parts)
        )
    if not surrogates:
        why = (
            tr("No other attribute gives a similar split.")
            if working.replay.settings.surrogates
            else tr("This tree has no surrogate splits.")
        )
        return note(
            lacking, why, tr("Such a row goes to the larger side, or stays here if the sides are equal.")
        )
    rows = [
        TableRow([brief_condition(tree.conditions_of(test, 2)[0]), format_percent(test.agreement)])
        for test in surrogates
    ]
    instead = tr("In place of {condition}", condition=brief_condition(tree.conditions(node)[0]))
    return lines(
        heading(tr("Surrogate splits")),
        note(
            lacking,
            tr("A row with a missing value follows the first surrogate split for which it has a value."),
            tr("If there is none, it goes to the larger side, or stays here if the sides are equal."),
        ),
        table([instead, tr("Agreement")], rows),
    )


def leaf_section(working: Working) -> RichText:
    return lines(
        heading(leaf_title(working)),
        paragraph(why_leaf(working), why_this_prediction(working)),
        NOTHING if working.stop == Stop.EMPTY else _fractional_rows(working),
    )
