"""Tables whose columns already have types: Parquet files and data frames."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treetutor.data.cells import RawColumn, RawTable, trimmed
from treetutor.data.errors import TableError, errors_with_layout
from treetutor.data.formats.layout.names import name_columns
from treetutor.data.limits import check_shape
from treetutor.data.table import Layout
from treetutor.text.messages import named, tr

_MICROSECONDS_A_DAY = 86_400 * 10**6


def typed_cells(name: str, values: pa.Array, declared_order: bool = True) -> RawColumn:
    kind = values.type
    if pa.types.is_dictionary(kind):
        text = trimmed(values.dictionary.cast(pa.string()))
        if not declared_order:
            return RawColumn(name, text.take(values.indices))
        order = tuple(text.drop_null().unique().to_pylist())
        return RawColumn(name, text.take(values.indices), kind="category", order=order)
    if pa.types.is_integer(kind) or pa.types.is_float64(kind):
        return RawColumn(name, pc.if_else(values.is_null(nan_is_null=True), None, values), decimal=".")
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return RawColumn(name, values.cast(pa.timestamp("us"), safe=False), kind="date")
    if pa.types.is_boolean(kind):
        return RawColumn(name, pc.if_else(values, "True", "False"))
    try:
        # By way of text, a single-precision 0.1 stays 0.1.
        is_number = pa.types.is_floating(kind) or pa.types.is_decimal(kind)
        return RawColumn(name, trimmed(values.cast(pa.string())), decimal="." if is_number else None)
    except pa.ArrowException:
        raise TableError(
            tr("{column} holds neither numbers, dates nor text. Remove that column.", column=named(name))
        ) from None


def typed_table(columns: Sequence[RawColumn], layout: Layout, notes: tuple[str, ...] = ()) -> RawTable:
    names, renamed = name_columns([cells.name for cells in columns])
    layout = replace(layout, names=tuple(names))
    rows = len(columns[0].values) if columns else 0
    with errors_with_layout(layout):
        if not rows:
            raise TableError(tr("The table has no rows of data. Add some rows."))
        check_shape(rows, len(columns))
    with_names = tuple(
        replace(cells, name=name, named=bool(cells.name)) for cells, name in zip(columns, names, strict=True)
    )
    return RawTable(with_names, np.arange(1, rows + 1), layout, (*notes, *renamed))


def duration_text(durations: pa.Array) -> pa.Array:
    """Durations as pandas writes them to CSV, so that both are read alike: 0 days 00:20:00."""
    lengths = durations.cast(pa.duration("us"), safe=False).cast(pa.int64())
    days, rest = np.divmod(lengths.fill_null(0).to_numpy(), _MICROSECONDS_A_DAY)
    clock = pc.replace_substring(pa.array(rest, pa.time64("us")).cast(pa.string()), ".000000", "")
    between = pc.if_else(pc.less(lengths, 0), " days +", " days ")
    return pc.binary_join_element_wise(pa.array(days).cast(pa.string()), clock, between)


def arrow_array(values: pd.Series) -> pa.Array:
    """Convert a Series. A period becomes its first moment, and intervals become ordered categories."""
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.start_time
    elif isinstance(values.dtype, pd.IntervalDtype):
        values = values.astype("category")
    elif values.dtype == object:
        values = values.astype("str")
    if isinstance(values.dtype, pd.CategoricalDtype) and values.dtype.categories.dtype.kind in "Om":
        labels = pa.array([str(label) for label in values.dtype.categories], pa.string())
        codes = values.cat.codes.to_numpy()
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), labels)
    array = pa.array(values, from_pandas=True)
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    return duration_text(array) if pa.types.is_duration(array.type) else array


def read_frame(frame: pd.DataFrame) -> RawTable:
    columns = [typed_cells(str(name), arrow_array(values)) for name, values in frame.items()]
    return typed_table(columns, Layout("frame"))
