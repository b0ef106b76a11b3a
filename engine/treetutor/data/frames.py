"""Reading a caller's data frame, so that a value means the same at fit and at predict.

Text that holds numbers or dates is read by the rules for files.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from treetutor.data.cells import SAMPLE, RawColumn, RawTable, as_frame, trimmed
from treetutor.data.encoded import encode_column, kind_of
from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.data.options import ReadOptions
from treetutor.data.parsing.conventions import read_together
from treetutor.data.parsing.kinds import ColumnReader
from treetutor.data.parsing.matching import read_columns_like
from treetutor.data.parsing.values.markers import is_marker
from treetutor.data.schema import Attribute, Floats, Schema
from treetutor.data.spellings import label_text, numeric_value
from treetutor.data.table import Column, Layout
from treetutor.text.messages import all_named, named, tr

_ADVICE = "In a data frame, convert the column first: pd.to_numeric, pd.to_datetime or astype('category')."


def with_text_read(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Column]]:
    """The frame with its text columns of numbers or dates converted, and how those were read."""
    texts = {str(name): cells for name, cells in frame.items() if _may_need_parsing(cells)}
    if not texts:
        return frame, []
    with _as_raw_table(texts) as raw:
        read = read_together(
            raw, lambda cells, conventions: ColumnReader(cells, raw, ReadOptions(), conventions).read()
        )
    measured = [converted for converted in read.values() if converted.column.kind != "category"]
    frame, places = frame.copy(deep=False), {str(name): place for place, name in enumerate(frame.columns)}
    for converted in measured:
        frame.isetitem(places[converted.column.name], converted.values)
    return frame, [converted.column for converted in measured]


def encode_like(schema: Schema, columns: Sequence[Column], frame: pd.DataFrame) -> Floats:
    """Encode rows to predict. The frame's columns are the schema's attributes, in order."""
    known = {column.name: column for column in columns}
    given, texts = {}, {}
    for attribute, (_, cells) in zip(schema.attributes, frame.items(), strict=True):
        if attribute.is_category or kind_of(cells) == attribute.kind or cells.isna().all():
            given[attribute.name] = cells
        elif attribute.kind == "number" and (digits := _booleans_as_digits(cells)) is not None:
            given[attribute.name] = digits
        else:
            texts[attribute.name] = cells
    if texts:
        with _as_raw_table(texts) as raw:
            read = as_frame(read_columns_like("X", raw, [known[name] for name in texts], None, ReadOptions()))
        given |= {name: read[name] for name in texts}
    values = np.empty((len(schema.attributes), len(frame)))
    for encoded, attribute in zip(values, schema.attributes, strict=True):
        encoded[:] = encode_column(attribute, given[attribute.name], known[attribute.name].merge_labels)
    require_known_values(schema, frame, values)
    return values


def require_known_values(schema: Schema, frame: pd.DataFrame, values: Floats) -> None:
    """Raise TableError if a column of categories has nothing in common with the one that was learned.

    The frame's columns are the schema's attributes, in order, and `values` is the same encoded.
    """
    for place, attribute in enumerate(schema.attributes):
        if attribute.levels and np.isnan(values[place]).all():
            _check_new_categories(attribute, frame.iloc[:, place])


def _check_new_categories(attribute: Attribute, cells: "pd.Series[Any]") -> None:
    """Raise TableError unless a column's categories may all be new by chance.

    That happens with a few rows, or with names or identifiers. It is not chance if numbers and words have
    changed places, or if the new values keep repeating.
    """
    counts = {label_text(value): count for value, count in cells.value_counts(sort=False).items()}
    new = {text: count for text, count in counts.items() if count and text.strip() and not is_marker(text)}
    if not new:
        return
    is_other_type = _are_numbers(new).isdisjoint(_are_numbers(attribute.levels))
    if is_other_type or sum(new.values()) >= 2 * max(2, min(len(new), len(attribute.levels))):
        raise TableError(
            tr(
                "The column {column} has none of the values that the model learned. It holds {found}, and "
                "the model knows {known}. Write the values as they were in the training table.",
                column=named(attribute.name),
                found=all_named(new),
                known=all_named(attribute.levels),
            )
        )


def _are_numbers(labels: Iterable[str]) -> set[bool]:
    return {numeric_value(label) is not None for label in labels}


def _may_need_parsing(cells: "pd.Series[Any]") -> bool:
    """Whether the column is text with digits in it. A Categorical has been declared as categories."""
    if not types.is_string_dtype(cells.dtype) or kind_of(cells) != "category":
        return False
    first = cells[:SAMPLE] if cells[:SAMPLE].notna().all() else cells.dropna()[:SAMPLE]
    return any(is_marker(text) or any(map(str.isdigit, text)) for text in set(map(str, first)))


def _booleans_as_digits(cells: "pd.Series[Any]") -> "pd.Series[Any] | None":
    """0 for false and 1 for true, or None if the column holds anything else."""
    if numeric_value(label_text(cells.dropna().iloc[0])) not in (0, 1):
        return None
    digits = pd.Series(encode_column(Attribute("", "category", ("0", "1")), cells))
    return digits if digits.count() == cells.count() else None


@contextmanager
def _as_raw_table(columns: Mapping[str, "pd.Series[Any]"]) -> Iterator[RawTable]:
    """The columns as a file's cells. A question that the reader asks about them becomes an error."""
    cells = tuple(_as_text(name, values) for name, values in columns.items())
    row_numbers = np.arange(1, len(cells[0].values) + 1)
    try:
        yield RawTable(cells, row_numbers, Layout("frame", names=tuple(columns)))
    except AmbiguousTableError as error:
        raise TableError(f"{error} {_ADVICE}") from None


def _as_text(name: str, values: "pd.Series[Any]") -> RawColumn:
    text = pa.chunked_array([pa.array(values.astype("str"))]).cast(pa.string()).combine_chunks()
    cells = RawColumn(name, trimmed(text))
    held = values.cat.categories if isinstance(values.dtype, pd.CategoricalDtype) else values
    # Python wrote the numbers that stand among the text, with a point.
    return cells if types.infer_dtype(held) == "string" else replace(cells, decimal=".")
