"""One cell as a person sees it and types it."""

import math
import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from treetutor.data.cells import PADDING, RawColumn, as_frame
from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.data.formats.typed import typed_table
from treetutor.data.options import ReadOptions
from treetutor.data.parsing.matching import read_columns_like
from treetutor.data.parsing.values import percentages
from treetutor.data.table import Column, Layout
from treetutor.text.keyboards import with_plain_signs
from treetutor.text.messages import Message, named, quoted, tr

Cell = str | float | pd.Timestamp | None

_PLAIN_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
# In a unit such as メートル, ー is no minus sign.
_WITHOUT_A_UNIT = re.compile(r"[ーｰ]?\d[\d.．。｡]*")
_NEEDS = {
    "number": Message("{text} is not clearly a number. In {column}, type a number such as 12.5, or nothing."),
    "date": Message("{text} is not clearly a date. In {column}, type a date such as 2024-03-25, or nothing."),
}


def cell_text(cell: Any) -> str:
    """A cell with every digit, so that close numbers never look alike. A missing value is empty."""
    if pd.isna(cell):
        return ""
    if isinstance(cell, float):
        return repr(float(cell)).removesuffix(".0")
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, pd.Timestamp) else str(cell)


def read_entry(column: Column, text: str) -> Cell:
    """Read a typed cell as its column's file was read. What `cell_text` writes keeps its meaning."""
    if text in column.labels:
        return text
    if not (text := text.strip(PADDING)):
        return None
    if column.kind == "number" and _WITHOUT_A_UNIT.fullmatch(text):
        text = with_plain_signs(text)
    if column.kind == "number" and _PLAIN_NUMBER.fullmatch(text):
        if math.isinf(float(text)):
            raise TableError(
                tr(
                    "The number {text} is too large for {column}.",
                    text=quoted(text),
                    column=named(column.name),
                )
            )
        return float(text)
    raw = typed_table([RawColumn(column.name, pa.array([text]))], Layout("frame"))
    try:
        read = as_frame(read_columns_like("", raw, [column], None, ReadOptions()))
    except AmbiguousTableError:
        raise TableError(_NEEDS[column.kind].tr(text=quoted(text), column=named(column.name))) from None
    cell: Cell = read.iloc[:, 0].tolist()[0]
    return None if pd.isna(cell) else cell


def with_implied_sign(column: Column, text: str) -> str:
    """Add % to a typed 80 among percentages such as 0.45, as reading a second file would."""
    if column.unit != percentages.SIGN or not _PLAIN_NUMBER.fullmatch(bare := text.strip(PADDING)):
        return text
    typed, learned = percentages.scales_like(column, np.array([float(bare)]), has_sign=False)
    return bare + percentages.SIGN if typed > learned else text


def column_of(column: Column, cells: list[Cell]) -> "pd.Series[Any]":
    """Cells in the type that a table's frame has for this column. New labels come after the known ones."""
    if column.kind != "category":
        return pd.Series(cells, dtype="float64" if column.kind == "number" else "datetime64[us]")
    labels = dict.fromkeys([*column.labels, *(cell for cell in cells if isinstance(cell, str))])
    return pd.Series(pd.Categorical(pd.Series(cells, dtype="str"), pd.Index(list(labels), dtype="str")))
