"""Writing a table for a spreadsheet."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treetutor.data.parallel import for_each_column

# Excel runs a cell that starts with one of these as a formula, even inside quotes.
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"[+-]?([0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?)?")
# Within these sizes Arrow writes a number just as Python does, and five times as fast.
_LEAST_PLAIN, _MOST_PLAIN = 1e-4, 1e10
_ROWS_AT_A_TIME = 2000


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell):
        return f"'{cell}"
    return cell


def _numbers(values: pd.Series) -> pa.Array:
    sizes = values.abs().to_numpy(np.float64, na_value=np.nan)
    is_unusual = (sizes >= _MOST_PLAIN) | ((sizes > 0) & (sizes < _LEAST_PLAIN))
    unusual = pa.array([str(number).removesuffix(".0") for number in values[is_unusual].array], pa.string())
    return pc.replace_with_mask(pa.Array.from_pandas(values).cast(pa.string()), is_unusual, unusual)


def _cells(values: pd.Series) -> pa.Array:
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = values.cat.codes.to_numpy()
        return _cells(values.cat.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    if pd.api.types.is_float_dtype(values):
        return _numbers(values)
    if not (pd.api.types.is_numeric_dtype(values) or pd.api.types.is_datetime64_any_dtype(values)):
        values = values.map(_as_text, na_action="ignore")
    return pa.array(values.astype("str").array).cast(pa.string())


def spreadsheet_csv(frame: pd.DataFrame) -> bytes:
    """CSV with a byte order mark, so that Excel reads it as UTF-8, and with no live formulas."""
    columns = for_each_column(_cells, [values for _, values in frame.items()], len(frame))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_as_text(str(name)) for name in frame.columns)
    for batch in pa.table(columns, names=[""] * len(columns)).to_batches(_ROWS_AT_A_TIME):
        writer.writerows(
            zip(*(column.to_numpy(zero_copy_only=False) for column in batch.columns), strict=True)
        )
    return text.getvalue().encode("utf-8-sig")
