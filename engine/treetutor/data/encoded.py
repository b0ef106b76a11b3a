"""A DataFrame as the arrays that the grower reads."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api import types

from treetutor.data.presorting import presort
from treetutor.data.schema import Attribute, Flags, Floats, Integers, Schema


@dataclass(frozen=True, eq=False)
class EncodedTable:
    """`values[attribute, row]` is a number, or a category's index; NaN is a gap.

    `targets` holds class indices or numbers. A row of weight 0 takes no part in learning, which is
    how folds and held-out rows are left out without sorting again.
    """

    schema: Schema
    values: Floats
    targets: Floats
    weights: Floats
    ordered: Integers

    @property
    def n_rows(self) -> int:
        return len(self.targets)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.values).any())

    def with_weights(self, weights: ArrayLike) -> "EncodedTable":
        return replace(self, weights=_checked_weights(weights, self.n_rows))

    def keeping(self, rows: Flags) -> "EncodedTable":
        return self.with_weights(self.weights * rows)

    def values_of(self, rows: Flags | Integers) -> Floats:
        return np.ascontiguousarray(self.values[:, rows])


def encode(X: pd.DataFrame, y: "pd.Series[Any]", weights: ArrayLike | None = None) -> EncodedTable:
    """A numeric `y` means regression. Categories keep their order; other text is sorted."""
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows but y has {len(y)}.")
    if X.empty:
        raise ValueError("A tree needs at least one row and one attribute.")
    attributes = tuple(_describe(str(name), column) for name, column in X.items())
    target = _describe("target" if y.name is None else str(y.name), y)
    targets = np.array(_encode_column(target, y))
    if np.isnan(targets).any():
        raise ValueError("The target has missing values. Leave those rows out.")
    schema = Schema(attributes, target.name, target.levels)
    values = encode_rows(schema, X)
    numeric = [index for index, attribute in enumerate(attributes) if not attribute.is_category]
    row_weights = np.ones(len(X)) if weights is None else _checked_weights(weights, len(X))
    return EncodedTable(schema, values, targets, row_weights, presort(values, numeric))


def encode_rows(schema: Schema, X: pd.DataFrame) -> Floats:
    """The columns of `X` are the schema's attributes, in order. An unseen category becomes a gap."""
    values = np.empty((len(schema.attributes), len(X)))
    for encoded, attribute, (_, column) in zip(values, schema.attributes, X.items(), strict=True):
        encoded[:] = _encode_column(attribute, column)
    return values


def _describe(name: str, column: "pd.Series[Any]") -> Attribute:
    if types.is_datetime64_any_dtype(column.dtype):
        return Attribute(name, "date")
    if types.is_numeric_dtype(column.dtype) and not types.is_bool_dtype(column.dtype):
        return Attribute(name, "number")
    labels = map(_label, pd.Categorical(column).categories)
    return Attribute(name, "category", tuple(dict.fromkeys(labels)))


def _label(value: object) -> str:
    """1 and 1.0 are one category: a single gap turns a column of whole numbers into floats."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def _encode_column(attribute: Attribute, column: "pd.Series[Any]") -> Floats:
    if attribute.is_category:
        given = pd.Categorical(column)
        index = {level: float(code) for code, level in enumerate(attribute.levels)}
        # The extra last entry is where pandas' code for a gap, -1, lands.
        codes: Floats = np.array([*(index.get(_label(label), np.nan) for label in given.categories), np.nan])
        return codes[given.codes]
    try:
        if attribute.kind == "date":
            column = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(seconds=1)
        numbers: Floats = column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{attribute.name} should hold a {attribute.kind} in each row: {error}") from error
    if np.isinf(numbers).any():
        raise ValueError(f"{attribute.name} contains infinity, which no threshold can place.")
    return numbers


def _checked_weights(weights: ArrayLike, n_rows: int) -> Floats:
    checked = np.array(weights, np.float64)
    if checked.shape != (n_rows,):
        raise ValueError(f"Expected one weight for each of the {n_rows} rows, but got shape {checked.shape}.")
    if not np.isfinite(checked).all() or (checked < 0).any():
        raise ValueError("Row weights must be finite and not negative.")
    if not checked.any():
        raise ValueError("Every row weight is zero, so there is nothing to learn from.")
    return checked
