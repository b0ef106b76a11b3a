"""A DataFrame as the arrays that the grower reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api import types

from treetutor.data.binning import Bins, ForEach, make_bins, one_by_one
from treetutor.data.presorting import Presorted
from treetutor.data.schema import Attribute, AttributeKind, Flags, Floats, Integers, Schema
from treetutor.data.spellings import label_finder, label_text
from treetutor.data.translation import UNTRANSLATED, Translation
from treetutor.properties import cached_property
from treetutor.text.messages import Message

NO_ROWS_OR_ATTRIBUTES = Message("A tree needs at least one row and one attribute.")
_NUMBER_TYPES = {"integer", "floating", "mixed-integer-float", "integer-na", "decimal"}
_DURATION_TYPES = {"timedelta", "timedelta64"}
_DATE_TYPES = {"period", "date", "datetime", "datetime64"}
# Past this, floats cannot count one by one, and every one of them looks whole.
_MOST_REPEATS = 2.0**53


@dataclass(frozen=True, eq=False)
class EncodedTable:
    """A table as arrays of floats.

    `values[attribute, row]` is a number, a category's index, or NaN for a missing value.
    `targets` holds class indices or numbers. A row of weight 0 takes no part in learning, which is
    how folds and held-out rows are left out without sorting again.

    `repeats` is how many identical rows each row stands for. It is None until `with_repeats` reads it
    from the weights, which is done for a single tree and not for an ensemble.
    """

    schema: Schema
    values: Floats
    targets: Floats
    weights: Floats
    presorted: Presorted
    bins: Bins | None = None
    repeats: Floats | None = None

    @property
    def n_rows(self) -> int:
        return len(self.targets)

    @cached_property
    def has_missing_values(self) -> bool:
        return bool(np.isnan(self.values).any())

    @property
    def row_counts(self) -> Floats:
        """How many rows each row counts as, whatever it weighs: 0 if it takes no part."""
        return np.where(self.weights > 0, 1.0 if self.repeats is None else self.repeats, 0.0)

    def with_repeats(self, among: Flags | None = None) -> "EncodedTable":
        """Read whole-number weights as repeated rows. Later changes of weight keep those repeats.

        Only the rows `among` decide whether the weights are whole.
        """
        if self.repeats is not None:
            return self
        is_whole = are_whole_numbers(self.weights if among is None else self.weights[among])
        return replace(self, repeats=np.maximum(self.weights, 1) if is_whole else np.ones(self.n_rows))

    def with_weights(self, weights: ArrayLike) -> "EncodedTable":
        return replace(self, weights=_checked_weights(weights, self.n_rows))

    def keeping(self, rows: Flags) -> "EncodedTable":
        """The same table, with weight 0 for all other rows."""
        return self.with_weights(self.weights * rows)

    def with_bins(self, for_each: ForEach = one_by_one) -> "EncodedTable":
        """Add bins, made from the rows that have weight now. Later changes of weight keep them."""
        return replace(self, bins=make_bins(self.values, self.schema.attributes, self.weights, for_each))

    def values_of(self, rows: Flags | Integers) -> Floats:
        return np.ascontiguousarray(self.values[:, rows])


def encode(
    X: pd.DataFrame,
    y: "pd.Series[Any]",
    weights: ArrayLike | None = None,
    translation: Translation = UNTRANSLATED,
) -> EncodedTable:
    """Encode a table. A numeric `y` means regression. Categories keep their order; other text is sorted."""
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows but y has {len(y)}.")
    if X.empty:
        raise ValueError(NO_ROWS_OR_ATTRIBUTES.tr())
    target = _describe("target" if y.name is None else str(y.name), y)
    targets = np.array(encode_column(target, y))
    if np.isnan(targets).any():
        raise ValueError("The target has missing values. Leave those rows out.")
    schema = Schema(describe_attributes(X), target.name, target.levels, translation)
    return table_of(schema, encode_rows(schema, X), targets, weights)


def table_of(schema: Schema, values: Floats, targets: Floats, weights: ArrayLike | None) -> EncodedTable:
    """A table from cells and targets that are already encoded."""
    row_weights = np.ones(len(targets)) if weights is None else _checked_weights(weights, len(targets))
    presorted = Presorted(values, schema.numeric, len(schema.classes))
    return EncodedTable(schema, values, targets, row_weights, presorted)


def describe_attributes(X: pd.DataFrame) -> tuple[Attribute, ...]:
    return tuple(_describe(str(name), column) for name, column in X.items())


def encode_rows(schema: Schema, X: pd.DataFrame) -> Floats:
    """Encode rows whose columns are the schema's attributes, in order. A new category becomes NaN."""
    values = np.empty((len(schema.attributes), len(X)))
    for encoded, attribute, (_, column) in zip(values, schema.attributes, X.items(), strict=True):
        encoded[:] = encode_column(attribute, column)
    return values


def encode_numbers(attributes: tuple[Attribute, ...], X: Floats) -> Floats:
    """Encode an array whose columns are all number attributes. The result may be a view of X."""
    values = np.asarray(X.T, np.float64)
    if np.isinf(values).any():
        raise _infinity_error(attributes[np.isinf(values).any(axis=1).argmax()])
    return values


def kind_of(column: "pd.Series[Any]") -> AttributeKind:
    """Number, date or category, by the column's type alone. A duration is a number, and a period a date."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype) or types.is_bool_dtype(dtype):
        return "category"
    # A None among numbers or dates is enough for pandas to call the whole column "object".
    held = types.infer_dtype(column, skipna=True)
    if held in _DATE_TYPES:
        return "date"
    is_number = held in _NUMBER_TYPES | _DURATION_TYPES or types.is_numeric_dtype(dtype)
    return "number" if is_number else "category"


def _describe(name: str, column: "pd.Series[Any]") -> Attribute:
    if (kind := kind_of(column)) != "category":
        return Attribute(name, kind)
    labels = map(label_text, pd.Categorical(column).categories)
    return Attribute(name, "category", tuple(dict.fromkeys(labels)))


def label_codes(labels: Sequence[str], cells: "pd.Categorical[Any]", merge: bool = False) -> Integers:
    """Each cell's place among the labels, or -1 if it is missing or new. See `label_finder` for `merge`."""
    spellings: list[str | None] = [*map(label_text, cells.categories)]
    places: dict[str | None, int] = {label: place for place, label in enumerate(labels)}
    if not places.keys() >= set(spellings):
        spellings = [*map(label_finder(labels, merge), map(label_text, cells.categories))]
    # The extra last entry is where pandas' code for a missing value, -1, lands.
    codes: Integers = np.array([*(places.get(spelling, -1) for spelling in spellings), -1])[cells.codes]
    return codes


def encode_column(attribute: Attribute, column: "pd.Series[Any]", merge: bool = False) -> Floats:
    """One attribute's cells as floats. See `label_finder` for `merge`."""
    if attribute.is_category:
        codes = label_codes(attribute.levels, pd.Categorical(column), merge)
        return np.where(codes < 0, np.nan, codes)
    if column.dtype.kind not in "fiub" and column.isna().all():
        return np.full(len(column), np.nan)
    held = types.infer_dtype(column, skipna=True)
    try:
        if attribute.kind == "date":
            starts = pd.Series(pd.PeriodIndex(column).start_time) if held == "period" else column
            # In one unit, so that a moment always gets the same float. Nanoseconds would end in 2262.
            moments = pd.to_datetime(starts, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
            seconds: Floats = np.where(np.isnat(moments), np.nan, moments.astype(np.int64) / 1e6)
            return seconds
        amounts = pd.to_timedelta(column).dt.total_seconds() if held in _DURATION_TYPES else column
        numbers = np.asarray(amounts.to_numpy(np.float64, na_value=np.nan), np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{attribute.name} should hold a {attribute.kind} in each row: {error}") from error
    if np.isinf(numbers).any():
        raise _infinity_error(attribute)
    return numbers


def _infinity_error(attribute: Attribute) -> ValueError:
    return ValueError(f"{attribute.name} contains infinity, which cannot be compared with a threshold.")


def are_whole_numbers(weights: Floats) -> bool:
    return bool(weights.max() < _MOST_REPEATS / len(weights) and (weights == np.floor(weights)).all())


def _checked_weights(weights: ArrayLike, n_rows: int) -> Floats:
    checked = np.array(weights, np.float64)
    if checked.shape != (n_rows,):
        raise ValueError(f"Expected one weight for each of the {n_rows} rows, but got shape {checked.shape}.")
    if not np.isfinite(checked).all() or (checked < 0).any():
        raise ValueError("Row weights must be finite and not negative.")
    if not checked.any():
        raise ValueError("Every row weight is zero, so there is nothing to learn from.")
    return checked
