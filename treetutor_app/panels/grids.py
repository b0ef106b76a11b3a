"""Rows of the user's table in a grid."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from treetutor.data.schema import Schema
from treetutor.export.palette import ACCENT, class_styles

_MOST_CELLS = 6_000
_MOST_ROWS, _FEWEST_ROWS = 200, 10
_ROW_HEIGHT, _TALLEST = 35, 320
_TINT = "33"


def rows_shown(n_columns: int) -> int:
    return max(_FEWEST_ROWS, min(_MOST_ROWS, _MOST_CELLS // n_columns))


def show_rows(rows: pd.DataFrame, schema: Schema, lit: str | None = None) -> None:
    """Rows are numbered from 1. The target is tinted by class, and the column `lit` stands out."""
    rows = rows.set_axis(pd.Index(rows.index + 1, name="Row"))
    styled = rows.style
    if schema.classes and schema.target in rows:
        tints = {schema.classes[s.code]: f"background-color: {s.colour}{_TINT}" for s in class_styles(schema)}
        styled = styled.map(lambda label: tints.get(str(label)), subset=[schema.target])
    if lit is not None:
        styled = styled.set_properties([lit], **{"background-color": ACCENT + _TINT})
    formats: Mapping[Any, Any] = dict.fromkeys(rows, _cell)
    height = min(_ROW_HEIGHT * (len(rows) + 1) + 3, _TALLEST)
    st.dataframe(styled.format(dict(formats), na_rep=""), height=height, placeholder="missing")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)
