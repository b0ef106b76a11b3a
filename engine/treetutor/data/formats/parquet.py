"""Parquet files."""

import io
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from treetutor.data.cells import RawColumn, RawTable
from treetutor.data.errors import DAMAGED_FILE, TableError
from treetutor.data.formats.typed import arrow_array, duration_text, typed_cells, typed_table
from treetutor.data.limits import check_shape, check_unpacked_size
from treetutor.data.table import Layout
from treetutor.text.messages import named, tr

_PANDAS_INDEX = "__index_level_"
_PANDAS_TYPES = (b"pandas.period", b"pandas.interval")


def _is_from_pandas(field: pa.Field) -> bool:
    """Whether it holds periods or intervals. Arrow names the type only once pandas has registered it."""
    name = getattr(field.type, "extension_name", "").encode()
    return (name or (field.metadata or {}).get(b"ARROW:extension:name")) in _PANDAS_TYPES


def _text_size(column: pa.ChunkedArray) -> int:
    return sum(
        pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
        for chunk in column.chunks
        if pa.types.is_dictionary(chunk.type)
    )


def _read_within_limits(content: bytes) -> tuple[pa.Table, pa.Schema]:
    metadata = pyarrow.parquet.read_metadata(pa.BufferReader(content))
    check_shape(metadata.num_rows, metadata.num_columns)
    schema = metadata.schema.to_arrow_schema()
    for field in (field for field in schema if pa.types.is_nested(field.type) and not _is_from_pandas(field)):
        raise TableError(
            tr(
                "{column} holds lists or records, not single values. Remove that column.",
                column=named(field.name),
            )
        )
    groups = (metadata.row_group(index) for index in range(metadata.num_row_groups))
    fixed_width = sum(field.type.byte_width for field in schema if pa.types.is_fixed_size_binary(field.type))
    check_unpacked_size(sum(group.total_byte_size for group in groups) + fixed_width * metadata.num_rows)
    # One long text in every row is tiny on disk. As a dictionary it can be measured before it is spelt out.
    plain = [field.name for field in schema if not _is_from_pandas(field)]
    table = pyarrow.parquet.ParquetFile(pa.BufferReader(content), read_dictionary=plain).read()
    # Reading does not check that text is UTF-8.
    table.validate(full=True)
    check_unpacked_size(sum(map(_text_size, table.columns)))
    return table, schema


def _cells(content: bytes, field: pa.Field, values: pa.Array, as_in_0_3: bool) -> RawColumn:
    if _is_from_pandas(field) and not as_in_0_3:
        frame = pd.read_parquet(
            io.BytesIO(content), "pyarrow", columns=[field.name], to_pandas_kwargs={"ignore_metadata": True}
        )
        return typed_cells(field.name, arrow_array(frame[field.name]))
    if pa.types.is_duration(values.type) and not as_in_0_3:
        values = duration_text(values)
    return typed_cells(field.name, values, declared_order=pa.types.is_dictionary(field.type))


def read_parquet(content: bytes, as_in_0_3: bool = False) -> RawTable:
    try:
        table, schema = _read_within_limits(content)
        columns = [
            _cells(content, field, column.combine_chunks(), as_in_0_3)
            for field, column in zip(schema, table.columns, strict=True)
            if not field.name.startswith(_PANDAS_INDEX)
        ]
        index = [] if as_in_0_3 else (schema.pandas_metadata or {}).get("index_columns", [])
    except TableError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise TableError(str(DAMAGED_FILE)) from None
    # pandas stores its index last, but shows it first.
    first = [replace(cells, role="index") for cells in columns if cells.name in index]
    return typed_table([*first, *(cells for cells in columns if cells.name not in index)], Layout("parquet"))
