"""Which columns a tree should not split on: identifiers, codes, free text and empty ones."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from treetutor.data.cells import SAMPLE, RawColumn, RawTable
from treetutor.data.limits import MAX_CATEGORIES
from treetutor.data.options import NO_HEADER, ReadOptions
from treetutor.data.parsing.name_hints import IDENTIFIER, MEASUREMENT, PERSON, WEAK_IDENTIFIER, name_matches
from treetutor.data.parsing.values.intervals import are_intervals
from treetutor.data.parsing.values.numbers import are_whole
from treetutor.data.schema import Floats
from treetutor.text.messages import Message, tr

FEW_ROWS_A_VALUE = 5
MANY_CATEGORIES = 100
SWITCHED_OFF = Message("It is switched off.")
_FEWEST_ROWS_TO_TELL = 5
_LONG_RUN = 20


def _numbers_identify(cells: RawColumn, first: bool, values: Floats) -> bool:
    """Whether these are distinct whole numbers under a name such as id, or a count from 0 or 1."""
    is_named_id = name_matches(cells.name, IDENTIFIER)
    if not (is_named_id or first or not cells.named) or not _are_distinct_and_whole(values):
        return False
    # Rows left out for want of a target leave holes in a count.
    dense = np.ptp(values) < 1.25 * len(values)
    if is_named_id:
        return bool(dense or first or not name_matches(cells.name, WEAK_IDENTIFIER))
    if cells.named and name_matches(cells.name, MEASUREMENT):
        return False
    in_order = (np.diff(values) > 0).all() or (np.diff(values) < 0).all()
    from_the_start = values.min() in (0, 1) or not cells.named
    return bool(
        dense
        and from_the_start
        and (in_order or len(values) >= _LONG_RUN)
        and len(pd.unique(values)) == len(values)
    )


def _are_distinct_and_whole(values: Floats) -> bool:
    return (
        are_whole(values)
        and len(pd.unique(values[:SAMPLE])) >= len(values[:SAMPLE]) / 2
        and len(pd.unique(values)) >= max(3, 0.9 * len(values))
    )


def _are_record_numbers(cells: RawColumn, first: bool, values: Floats) -> bool:
    """Whether the numbers were handed out as the rows were recorded, whatever the column is called."""
    if len(values) < _LONG_RUN / 2 or (cells.named and name_matches(cells.name, MEASUREMENT)):
        return False
    steps = np.diff(values[: 10 * SAMPLE])
    if np.count_nonzero(steps > 0) < 0.75 * len(steps) or not _are_distinct_and_whole(values):
        return False
    low, high = values.min(), values.max()
    if (steps == 1).mean() >= 0.8:
        are_years = low >= 1700 and high <= 2100
        return bool(not are_years and (low in (0, 1) or (first and low >= 100)))
    # A table may also be sorted by an amount. Amounts are shorter, rounder, or differ more in size.
    if not first or (values % 10 == 0).mean() >= 0.5:
        return False
    if not cells.named:
        return bool(np.median(values) >= 10_000)
    return bool(np.median(values) >= 100_000 and (high < 1.25 * low or (steps < 0).mean() > 0.02))


def _why_numbers_are_set_aside(
    values: Floats, cells: RawColumn, raw: RawTable, options: ReadOptions
) -> str | None:
    first = cells.name == raw.columns[0].name
    under_blank_heading = first and not cells.named and raw.layout.header != NO_HEADER
    is_index = under_blank_heading or (cells.role == "index" and not options.as_in_0_3)
    numbers_the_rows = (
        (is_index and are_whole(values) and len(pd.unique(values)) == len(values))
        or _numbers_identify(cells, first, values)
        or (not options.as_in_0_3 and _are_record_numbers(cells, first, values))
    )
    return tr("It only numbers the rows.") if numbers_the_rows else None


def category_sizes(labels: pd.Categorical) -> NDArray[np.intp]:
    """How many rows hold each of the labels that occur."""
    sizes = np.bincount(labels.codes + np.int32(1))[1:]
    return sizes[sizes > 0]


def _why_labels_are_set_aside(labels: pd.Categorical, name: str, options: ReadOptions) -> str | None:
    sizes = category_sizes(labels)
    known, distinct = sizes.sum(), len(sizes)
    if not known:
        return tr("It is empty.")
    fewest = 3 if name_matches(name, IDENTIFIER) else _FEWEST_ROWS_TO_TELL
    if distinct <= MANY_CATEGORIES and not options.as_in_0_3 and are_intervals(labels.categories.tolist()):
        return None
    if distinct == known >= max(fewest, min(len(labels) / 2, 20)):
        return tr("It is different in every row, like an identifier.")
    if distinct > MAX_CATEGORIES:
        return tr(
            "It has {n:,} different values, over the limit of {limit:,} categories.",
            n=distinct,
            limit=MAX_CATEGORIES,
        )
    rows_a_value = 2 if options.as_in_0_3 else FEW_ROWS_A_VALUE
    are_rare = distinct > known * (1 / rows_a_value if distinct > MANY_CATEGORIES else 0.85)
    # Many people share a name, so names may recur as often as categories do.
    are_people = distinct > MANY_CATEGORIES and not options.as_in_0_3 and name_matches(name, PERSON)
    if (are_rare and distinct >= 12) or are_people:
        return tr(
            "It has {n:,} different values in {rows:,} rows, like a name, a code or free text.",
            n=distinct,
            rows=int(known),
        )
    return None


def why_set_aside(values: pd.Series, cells: RawColumn, raw: RawTable, options: ReadOptions) -> str | None:
    """Why a tree should not split on these values, as read from the cells, or None if it may."""
    if cells.role == "ignored":
        return tr("The file says that it is not an attribute.")
    if isinstance(labels := values.array, pd.Categorical):
        return _why_labels_are_set_aside(labels, cells.name, options)
    array = values.to_numpy()
    if (missing := np.isnan(array)).all():
        return tr("It is empty.")
    if array.dtype != np.float64:
        return None
    return _why_numbers_are_set_aside(array[~missing] if missing.any() else array, cells, raw, options)
