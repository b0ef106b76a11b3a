"""Which column is the target when nobody has said, and which others look more like one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd

from treetutor.data.cells import SAMPLE, RawColumn, RawTable
from treetutor.data.errors import TableError
from treetutor.data.limits import MAX_CLASSES
from treetutor.data.options import ReadOptions
from treetutor.data.parsing.conventions import FileConventions
from treetutor.data.parsing.kinds import ColumnReader
from treetutor.data.parsing.name_hints import AMOUNT_TO_PREDICT, REMARK, SEX, TARGET, YES_OR_NO, name_matches
from treetutor.data.parsing.unused_columns import FEW_ROWS_A_VALUE, SWITCHED_OFF, why_set_aside
from treetutor.data.parsing.values.numbers import are_whole
from treetutor.data.schema import Floats
from treetutor.data.spellings import all_numbers
from treetutor.data.table import Column
from treetutor.text.messages import Message, tr

MOST_NUMBERED_CLASSES = 20
_FIRST_ROWS = 10 * SAMPLE
_MOST_LIKELIER = 3
_FEW_CLASSES = 5
_POINTS_FOR_YES_OR_NO = 2
_MOSTLY_EMPTY = Message("It is mostly empty.")


def holds_classes(values: Floats) -> bool:
    """Whether numbers are few and whole enough to name classes."""
    distinct = pd.unique(values[~np.isnan(values)])
    rows_a_class = 2 if len(distinct) <= 10 else 5
    few = len(distinct) <= max(2, min(MOST_NUMBERED_CLASSES, len(values) / rows_a_class))
    return few and are_whole(distinct)


def _is_free_text(name: str, labels: Sequence[str], n_rows: int) -> bool:
    if len(labels) <= 5:
        return False
    are_sentences = np.median([len(label.split()) for label in labels]) >= 4
    return name_matches(name, REMARK) or bool(are_sentences and n_rows < FEW_ROWS_A_VALUE * len(labels))


def _why_not_by_values(cells: RawColumn, raw: RawTable, options: ReadOptions) -> str | None:
    try:
        converted = ColumnReader(cells, raw, options, FileConventions(missing=frozenset({"NA"}))).read()
    except TableError:
        # The question or the error comes again when the table is read.
        return None
    values, column = pd.Series(converted.values), converted.column
    if values.isna().mean() > 0.5:
        return str(_MOSTLY_EMPTY)
    if (distinct := values.nunique()) == 1:
        return tr("It has only one value.")
    if column.kind == "date":
        return None if options.task == "classes" else tr("It holds dates.")
    if reason := why_set_aside(values, cells, raw, options):
        return reason
    if column.kind == "category" and distinct > MAX_CLASSES:
        return tr("It has {n:,} different values.", n=distinct)
    return tr("It holds free text.") if _is_free_text(cells.name, column.labels, len(values)) else None


def _why_not_target(cells: RawColumn, raw: RawTable, options: ReadOptions) -> str | None:
    if cells.role == "index":
        return tr("It is the index of a data frame.")
    if options.column(cells.name).used is False:
        return str(SWITCHED_OFF)
    if cells.values.null_count > len(cells.values) / 2:
        return tr("It is empty.") if cells.is_empty else str(_MOSTLY_EMPTY)
    # The first rows can clear a column, which saves reading it twice. Only all of them can rule it out.
    head = replace(cells, values=cells.values[:_FIRST_ROWS])
    return _why_not_by_values(head, raw, options) and _why_not_by_values(cells, raw, options)


def assume_target(raw: RawTable, options: ReadOptions) -> tuple[str, dict[str, str]]:
    """The last column that can be a target, and why each column after it cannot."""
    passed_over: dict[str, str] = {}
    # The first column is not reached this way: nothing would be left to predict it from.
    for cells in () if options.as_in_0_3 else reversed(raw.columns[1:]):
        if not (reason := _why_not_target(cells, raw, options)):
            return cells.name, passed_over
        passed_over[cells.name] = reason
    filled = [cells for cells in raw.columns if not cells.is_empty]
    return (filled or raw.columns)[-1].name, {}


def _count_classes(values: pd.Series) -> int:
    """How many classes the column would have as a target: 0 for measurements and dates."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return len(values.cat.categories)
    some = values.to_numpy()[:: max(1, len(values) // _FIRST_ROWS)]
    if some.dtype != np.float64 or not are_whole(some[:SAMPLE]) or not holds_classes(some):
        return 0
    return len(pd.unique(some[~np.isnan(some)]))


def _points_for_name(name: str, classes: Callable[[str], int], names: Sequence[str]) -> int:
    if name in ("y", "Y"):
        return 1 if {"x", "X"}.intersection(names) else 4
    if name_matches(name, TARGET):
        return 4
    if name_matches(name, AMOUNT_TO_PREDICT):
        return 1 if classes(name) else 3
    return _POINTS_FOR_YES_OR_NO if name_matches(name, YES_OR_NO) and classes(name) == 2 else 0


def likelier_targets(frame: pd.DataFrame, columns: Sequence[Column], target: str) -> tuple[str, ...]:
    """The attributes that look more like a target than the assumed one does, the likeliest first.

    A column gets points for its name, for standing first or last, for having two classes there, and for
    being the only one with classes or with words.
    """
    candidates = [column for column in columns if column.used or column.name == target]
    names = [column.name for column in candidates]

    @cache
    def classes(name: str) -> int:
        return _count_classes(frame[name])

    with_classes = list(islice(filter(classes, names), 2))
    with_words = [column.name for column in candidates if not all_numbers(column.labels)]

    def points(name: str) -> int:
        at_an_end = (3 if classes(name) == 2 else 1) if name in (names[0], target) else 0
        return _points_for_name(name, classes, names) + at_an_end + ([name] in (with_classes, with_words))

    def can_be_target(name: str) -> bool:
        values = frame[name]
        is_usable = classes(name) != 1 and classes(name) <= MAX_CLASSES and values.dtype.kind != "M"
        return is_usable and not name_matches(name, SEX) and values.isna().mean() <= 0.5

    scores = {name: points(name) for name in names}
    if target in with_words and 2 < classes(target) <= _FEW_CLASSES:
        # Many attributes are named like a question, such as “married”. That alone must not beat this.
        scores[target] = max(scores[target], _POINTS_FOR_YES_OR_NO)
    better = [name for name in names if scores[name] > scores[target] and can_be_target(name)]
    better.sort(key=lambda name: -scores[name])
    return tuple(name for name in better[:_MOST_LIKELIER] if scores[name] >= scores[better[0]] - 1)
