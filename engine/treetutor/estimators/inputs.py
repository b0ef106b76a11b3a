"""Checks X and y, and encodes them as the engine's arrays."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import check_array, column_or_1d

from treetutor.data.encoded import NO_ROWS_OR_ATTRIBUTES, describe_attributes, encode_numbers, encode_rows
from treetutor.data.frames import encode_like, with_text_read
from treetutor.data.schema import Attribute, Floats, Schema
from treetutor.data.spellings import label_text
from treetutor.data.table import Column
from treetutor.export.model import AnyModel
from treetutor.text.messages import all_named

Rows = pd.DataFrame | NDArray[Any]
# Two gigabytes, once the zeros are filled in.
_MAX_SPARSE_CELLS = 250_000_000


def as_rows(X: Any) -> Rows:
    """A frame of pandas, polars or pyarrow as a DataFrame; anything else as a two-dimensional array."""
    if isinstance(X, pd.DataFrame):
        return X
    if issparse(X):
        X = dense(X)
    if hasattr(X, "columns") and hasattr(X, "__arrow_c_stream__"):
        frame: pd.DataFrame = pa.table(X).to_pandas(date_as_object=False)
        return frame
    if type(X) is np.ndarray and X.ndim == 2 and X.size and _holds_numbers(X):
        return X
    if isinstance(X, list | tuple):
        # Left to itself, NumPy would turn the numbers in a mixed row into text.
        X = np.array(X, dtype=object)
    rows: NDArray[Any] = check_array(X, dtype=None, ensure_all_finite=False, input_name="X")
    return rows


def dense(X: Any, absent: float = 0.0) -> Floats:
    """A sparse matrix as an array, with `absent` in the cells that it does not store."""
    if math.prod(X.shape) > _MAX_SPARSE_CELLS:
        raise ValueError(
            f"A sparse X is made dense, so it may have at most {_MAX_SPARSE_CELLS:,} cells. "
            "Give categories as they are, without one-hot encoding."
        )
    cells, filled = X.tocoo(copy=True), np.full(X.shape, absent)
    cells.sum_duplicates()
    filled[cells.coords] = cells.data
    return filled


def default_names(count: int) -> list[str]:
    return [f"x{index}" for index in range(count)]


class TrainingRows(NamedTuple):
    """The encoded X. `read_from_text` says how each text column of numbers or dates was read."""

    attributes: tuple[Attribute, ...]
    values: Floats
    read_from_text: list[Column]


def encode_for_fitting(rows: Rows) -> TrainingRows:
    if isinstance(rows, np.ndarray):
        names = default_names(rows.shape[1])
        if _holds_numbers(rows):
            attributes = tuple(Attribute(name, "number") for name in names)
            return TrainingRows(attributes, encode_numbers(attributes, rows), [])
        rows = pd.DataFrame(rows, columns=names)
    if rows.empty:
        raise ValueError(NO_ROWS_OR_ATTRIBUTES.tr())
    _require_distinct([str(name) for name in rows.columns])
    rows, read_from_text = with_text_read(rows)
    attributes = describe_attributes(rows)
    return TrainingRows(attributes, encode_rows(Schema(attributes, ""), rows), read_from_text)


def encode_for_predicting(model: AnyModel, rows: Rows) -> Floats:
    """Encode rows whose columns are the model's attributes, in order."""
    schema = model.predictor.schema
    is_numeric = isinstance(rows, np.ndarray) and _holds_numbers(rows)
    if is_numeric and all(attribute.kind == "number" for attribute in schema.attributes):
        return encode_numbers(schema.attributes, np.asarray(rows))
    return encode_like(schema, model.columns_to_read, pd.DataFrame(rows))


def columns_named(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    present, wanted = [str(name) for name in frame.columns], set(names)
    if missing := wanted.difference(present):
        absent = all_named(filter(missing.__contains__, names), 13).text
        raise ValueError(f"X has no column {absent}, which the model needs.")
    _require_distinct([name for name in present if name in wanted])
    positions = {name: position for position, name in enumerate(present)}
    return frame.iloc[:, [positions[name] for name in names]]


def target_column(y: Any, n_rows: int) -> tuple[str, "pd.Categorical | NDArray[Any]"]:
    """The target's name and its values."""
    if y is None:
        raise ValueError("A tree requires y to be passed, but the target y is None.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    name = getattr(y, "name", None)
    values: pd.Categorical | NDArray[Any]
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        values = pd.Categorical(y)
    else:
        values = np.asarray(y)
        if values.dtype.kind == "U" and isinstance(y, list | tuple):
            # NumPy spells a NaN among words as "nan".
            _require_no_missing(np.array(y, dtype=object))
        if values.ndim != 1 or values.dtype.kind == "c":
            values = column_or_1d(values, warn=True)
    if len(values) != n_rows:
        raise ValueError(f"X has {n_rows} rows but y has {len(values)}.")
    _require_no_missing(values)
    return "target" if name is None else str(name), values


def encode_classes(y: "pd.Categorical | NDArray[Any]") -> tuple[tuple[str, ...], list[Any], Floats]:
    """The classes' names, their labels (None for one that no row has), and each row's class."""
    if isinstance(y, pd.Categorical):
        found, codes = y.categories.to_numpy(), y.codes
    else:
        if y.dtype.kind == "f" and not (np.isfinite(y).all() and (y == np.floor(y)).all()):
            raise ValueError("Unknown label type: y is continuous. Use a regressor, or make y a Categorical.")
        try:
            found, codes = np.unique(y, return_inverse=True)
        except TypeError:
            raise ValueError("Unknown label type: y mixes text with other values.") from None
    counts = np.bincount(codes, minlength=len(found))
    labels = [label if count else None for label, count in zip(found, counts, strict=True)]
    if len({isinstance(label, str) for label in labels if label is not None}) > 1:
        raise ValueError("Unknown label type: y mixes text with other values.")
    return tuple(map(label_text, found)), labels, codes.astype(np.float64)


def encode_numeric_target(y: "pd.Categorical | NDArray[Any]") -> Floats:
    try:
        numbers = np.array(y, np.float64)
    except (TypeError, ValueError):
        raise ValueError("A regressor needs numbers in y. Use a classifier for classes.") from None
    if not np.isfinite(numbers).all():
        raise ValueError("y contains NaN or infinity. Leave those rows out.")
    return numbers


def _holds_numbers(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "fiu"


def _require_no_missing(y: "pd.Categorical | NDArray[Any]") -> None:
    if pd.isna(y).any():
        raise ValueError("y has missing values (NaN). Leave those rows out.")


def _require_distinct(names: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        repeated = dict.fromkeys(name for name in names if names.count(name) > 1)
        raise ValueError(f"X has more than one column named {all_named(repeated).text}. Rename them.")
