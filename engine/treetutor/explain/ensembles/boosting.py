"""What the wording of AdaBoost and of gradient boosting share: figures, formulas and tables of rows."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers, Schema
from treetutor.ensembles.ensemble import Ensemble
from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.scores import row_count
from treetutor.explain.short_names import (
    ROOM_IN_A_CELL,
    ROOM_IN_A_SENTENCE,
    short_class,
    short_column,
    short_condition,
    short_value,
)
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    as_rich_text,
    in_app_only,
    lines,
    note,
    strong,
    table,
)
from treetutor.text.maths import EQUALS, LESS, NEGATIVE, ONE, PLUS, TIMES, bracketed, group
from treetutor.text.messages import Message, all_named, all_of, named, rich, tr
from treetutor.text.numbers import MINUS, format_count, format_number
from treetutor.tree.tree import Tree

MOST_ROWS_LISTED = 10
ROWS_OF_A_LONG_TABLE = 6
_LONGEST_CONDITION = 64
_MOST_TERMS, _MOST_DECIMALS = 6, 10
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
NO_TEST_ROWS = Message("There are no test rows, so the error on new rows is unknown. It is usually higher.")
BY_WEIGHT = Message("Each row counts as much as its weight.")

# A heading, and how to write a row's cell.
Columns = dict[str, Callable[[int], str]]


def has_row_weights(table: EncodedTable) -> bool:
    """Whether some row that counts has a weight other than 1."""
    return not np.isin(table.weights, (0, 1)).all()


def format_short(value: float, decimals: int = 4) -> str:
    """Write a number, without trailing zeros if it is exact: 0.3, but 0.7520 for 0.75204."""
    written = format_number(value, decimals)
    is_exact = abs(value - float(written.replace(MINUS, "-").replace(",", ""))) <= 1e-11 * abs(value)
    return written.rstrip("0").rstrip(".") if is_exact and "." in written and "e" not in written else written


def signed(value: float, decimals: int = 4) -> str:
    return f"{'+' if value > 0 else ''}{format_short(value, decimals)}"


def decimals_needed(difference: float, decimals: int = 4) -> int:
    """Count the decimals that two figures need for this difference to show: 0.99997 is not 1.0000."""
    if not 0 < abs(difference) < 0.01:
        return decimals
    return min(decimals - math.floor(math.log10(abs(difference))) - 1, _MOST_DECIMALS)


def probability(chance: float) -> str:
    return format_short(chance, decimals_needed(1 - chance))


def snap_to_zero(values: Floats, scale: Floats | float) -> Floats:
    """Set to 0 the rounding error that is left when terms of size `scale` cancel."""
    return np.where(np.abs(values) <= 1e-13 * np.abs(scale), 0.0, values)


def class_in_prose(schema: Schema, code: float) -> RichText:
    return named(short_class(schema, code, ROOM_IN_A_SENTENCE))


def indexed(symbol: str, number: int) -> str:
    return symbol + str(number).translate(_SUBSCRIPTS)


def plain(value: float, decimals: int = 4) -> RichText:
    return maths.number(format_short(value, decimals))


def term(value: float, decimals: int = 4) -> RichText:
    """Write a figure that follows an operator, in brackets if it is negative."""
    return bracketed(plain(value, decimals)) if value < 0 else plain(value, decimals)


def equals(value: float, decimals: int = 4) -> RichText:
    return group(EQUALS, plain(value, decimals))


def function_call(function: str, *pieces: RichText) -> RichText:
    inner = group(*pieces)
    if inner.html.startswith("<mrow><mfrac>"):
        space = '<mspace width="0.15em"></mspace>'
        return RichText(f"{function}({inner.text})", f"<mrow><mi>{function}</mi>{space}{inner.html}</mrow>")
    return group(maths.name(function), bracketed(inner))


def sum_formula(symbol: str, terms: Floats, total: float) -> RichText:
    """Write a sum term by term, and then its total if there are several terms."""
    return maths.equation(
        maths.left_side(symbol), *sum_of_terms(terms), equals(total) if len(terms) > 1 else NOTHING
    )


def one_minus(value: float) -> RichText:
    return group(ONE, LESS, plain(value))


def sum_of_terms(values: Floats, decimals: int = 4, weights: Floats | None = None) -> list[RichText]:
    """Write the terms of a sum, each with its own sign and any weight. A long sum shows its two ends."""

    def written(place: int, value: float) -> RichText:
        if weights is None:
            return plain(value, decimals)
        return group(plain(value, decimals), TIMES, plain(weights[place]))

    is_long = len(values) > _MOST_TERMS
    later = [1, 2, -1] if is_long else range(1, len(values))
    terms = [group(LESS if values[at] < 0 else PLUS, written(at, abs(values[at]))) for at in later]
    if is_long:
        terms.insert(-1, group(PLUS, maths.DOTS))
    return [written(0, values[0]), *terms]


def weighted_median_text(values: Floats, weights: Floats, median: float) -> str:
    below, above, total = (
        format_short(one)
        for one in (weights[values < median].sum(), weights[values > median].sum(), weights.sum())
    )
    return tr(
        "The rows below the weighted median have a total weight of {below}, and those above it {above}. "
        "Neither is more than half of {total}.",
        below=below,
        above=above,
        total=total,
    )


def negated(value: float) -> RichText:
    return group(NEGATIVE, plain(value)) if value > 0 else plain(-value)


def row_number(row: int) -> str:
    return format_count(row + 1)


def name_rows(rows: Integers, most: int = 5) -> RichText:
    """Name a few rows by number, or else count them."""
    if len(rows) > most:
        return as_rich_text(row_count(len(rows)))
    return rich("row {numbers}", "rows {numbers}", n=len(rows), numbers=all_of(map(row_number, rows), most))


def answer_cell(schema: Schema, answer: float) -> str:
    return format_short(answer, 3) if schema.is_regression else short_class(schema, answer, ROOM_IN_A_CELL)


def rows_table(
    training: EncodedTable,
    rows: Integers,
    columns: Columns,
    stands_out: Callable[[int], bool] = lambda _: False,
) -> RichText:
    """Tabulate some training rows. A lone attribute is shown, as the books do."""
    schema, n_rows = training.schema, int(np.count_nonzero(training.weights))
    alone = schema.attributes if len(schema.attributes) == 1 and len(columns) < 5 else ()
    body = [
        TableRow(
            [
                row_number(row),
                *(short_value(one, training.values[0, row], ROOM_IN_A_CELL) for one in alone),
                *(cell(row) for cell in columns.values()),
            ],
            'class="winner"' if stands_out(row) else "",
        )
        for row in rows.tolist()
    ]
    header = [tr("Row"), *(short_column(schema, one.name, ROOM_IN_A_CELL) for one in alone), *columns]
    more = note(
        tr("These are {n} of the {total} training rows.", n=len(rows), total=n_rows),
        in_app_only(tr("The Rows tab has all.")),
    )
    return lines(table(header, body), more if len(rows) < n_rows else NOTHING)


def rounds_table(header: Sequence[str], cells: Callable[[int], list[str]], rounds: range) -> RichText:
    """Tabulate the first and the last of some rounds."""
    is_long = len(rounds) > MOST_ROWS_LISTED
    shown = [*rounds[: MOST_ROWS_LISTED - 2], *rounds[-2:]] if is_long else rounds
    rows = [TableRow([str(number), *cells(number)]) for number in shown]
    if is_long:
        rows.insert(-2, TableRow(["…"]))
    return table([tr("Round"), *header], rows)


def first_condition(tree: Tree) -> RichText:
    """The condition on the root's first branch, for a caption."""
    return strong(short_condition(tree.schema, tree.conditions(0)[0], _LONGEST_CONDITION))


def conditions_to(tree: Tree, node: int) -> RichText:
    """The conditions that lead to a node where rows end."""
    conditions = [brief_condition(tree.condition_into(step)) for step in tree.path(node)[1:]]
    if not tree.is_leaf(node):
        conditions.append(f"{tree.attribute(node).name} = ?")
    return all_of(conditions, len(conditions)) if conditions else rich("all rows")


def leaves_of(tree: Tree, reached: Integers) -> list[int]:
    """List, in the order drawn, the leaves and any inner node that keeps a row with a missing value."""
    keeping = set(np.unique(reached).tolist())
    return [node for node in tree.walk() if tree.is_leaf(node) or node in keeping]


def missing_values_note(model: Ensemble, tree: Tree) -> RichText:
    if not np.isnan(model.training.values[tree.tested_attributes]).any():
        return NOTHING
    return note(
        tr("A row with a missing value follows the larger branch. If the branches are equal, it stops there.")
    )


def binning_note(model: Ensemble) -> RichText:
    if not model.binned:
        return NOTHING
    return note(
        rich(
            "{names} has more than 255 distinct values, so thresholds were tried only between 255 bins.",
            "{names} have more than 255 distinct values, so thresholds were tried only between 255 bins.",
            n=len(model.binned),
            names=all_named(model.binned, 3),
        )
    )
