"""Parquet files."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from treetutor.data.cells import RawTable
from treetutor.data.errors import TableError
from treetutor.data.formats.typed import typed_cells, typed_table
from treetutor.data.limits import check_shape, check_unpacked_size
from treetutor.data.table import Layout
from treetutor.data.wording import quoted

_PANDAS_INDEX = "__index_level_"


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
    for field in (field for field in schema if pa.types.is_nested(field.type)):
        raise TableError(
            f"{quoted(field.name)} holds lists or records, not single values. Remove that column."
        )
    groups = (metadata.row_group(index) for index in range(metadata.num_row_groups))
    fixed_width = sum(field.type.byte_width for field in schema if pa.types.is_fixed_size_binary(field.type))
    check_unpacked_size(sum(group.total_byte_size for group in groups) + fixed_width * metadata.num_rows)
    # One long text in every row is tiny on disk. As a dictionary it can be measured before it is spelt out.
    table = pyarrow.parquet.ParquetFile(pa.BufferReader(content), read_dictionary=schema.names).read()
    # Reading does not check that text is UTF-8.
    table.validate(full=True)
    check_unpacked_size(sum(map(_text_size, table.columns)))
    return table, schema


def read_parquet(content: bytes) -> RawTable:
    try:
        table, schema = _read_within_limits(content)
    except (pa.ArrowException, OSError, UnicodeError):
        raise TableError("This Parquet file is damaged or incomplete. Save it again.") from None
    columns = [
        typed_cells(field.name, column.combine_chunks(), declared_order=pa.types.is_dictionary(field.type))
        for field, column in zip(schema, table.columns, strict=True)
        if not field.name.startswith(_PANDAS_INDEX)
    ]
    return typed_table(columns, Layout("parquet"))
