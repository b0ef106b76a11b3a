"""Writing a table for a spreadsheet."""

import re

import pandas as pd

# Excel runs a cell that starts with one of these as a formula, even inside quotes.
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"[+-]?([0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?)?")


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell):
        return f"'{cell}"
    return cell


def _cells(values: pd.Series) -> pd.Series:
    if pd.api.types.is_float_dtype(values):
        return values.astype("str").str.removesuffix(".0")
    if pd.api.types.is_numeric_dtype(values) or pd.api.types.is_datetime64_any_dtype(values):
        return values
    return values.map(_as_text, na_action="ignore")


def spreadsheet_csv(frame: pd.DataFrame) -> bytes:
    """CSV with a byte order mark, so that Excel reads it as UTF-8, and with no live formulas."""
    safe = pd.DataFrame({position: _cells(values) for position, (_, values) in enumerate(frame.items())})
    header = [str(_as_text(str(name))) for name in frame.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")
