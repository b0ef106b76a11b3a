"""Matches a caller's columns and targets to an imported model."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from treetutor.data.encoded import encode_column, encode_numbers, label_codes
from treetutor.data.errors import TableError
from treetutor.data.frames import require_known_values
from treetutor.data.schema import Attribute, Floats, Schema
from treetutor.data.spellings import label_text, numeric_value
from treetutor.importers.stored import StoredModel, numbered_classes
from treetutor.text.messages import all_named, named, tr


def named_after(stored: StoredModel, X: Any, y: Any) -> StoredModel:
    """Take from the rows the names that the model lacks. Classes 0, 1, … stand for y's values, sorted."""
    columns, attributes = list(map(str, getattr(X, "columns", ()))), stored.attributes
    if stored.has_names:
        # LightGBM writes a space in a name as an underscore.
        spelled = {name.replace(" ", "_"): name for name in columns} | {name: name for name in columns}
        attributes = tuple(replace(each, name=spelled.get(each.name, each.name)) for each in attributes)
    elif len(set(columns)) == len(attributes) == len(columns):
        attributes = tuple(replace(each, name=name) for each, name in zip(attributes, columns, strict=True))
    classes, name = stored.classes, getattr(y, "name", None)
    if y is not None and classes and classes == numbered_classes(len(classes)):
        labels = tuple(map(label_text, sorted_labels(y)))
        classes = labels if len(labels) == len(classes) and not set(labels) <= set(classes) else classes
    target = stored.target if name is None else str(name)
    return stored.model_copy(update={"attributes": attributes, "classes": classes, "target": target})


def sorted_labels(y: Any) -> list[Any]:
    """The distinct values of y, in the order in which the libraries number classes."""
    labels = list(pd.Series(np.ravel(y)).dropna().unique())
    numbers = [numeric_value(label_text(label)) for label in labels]
    return sorted(labels, key=None if None in numbers else dict(zip(labels, numbers, strict=True)).get)  # type: ignore[arg-type]


def encode_attributes(schema: Schema, rows: Any, by_name: bool) -> Floats:
    """Encode a frame or an array. A category must be spelled as the model has it, or it counts as missing."""
    if by_name and isinstance(rows, pd.DataFrame):
        rows = rows.rename(columns=str)
        # The rows that named the model's attributes may be absent, so spaces may still be underscores.
        rows = rows.rename(
            columns={name: name.replace(" ", "_") for name in rows if name not in schema.names}
        )
        if absent := [name for name in schema.names if name not in rows]:
            raise TableError(
                tr("The table has no column {names}, which the model needs.", names=all_named(absent))
            )
        rows = rows[schema.names]
    if rows.shape[1] != len(schema.attributes):
        counts = {"needed": len(schema.attributes), "found": rows.shape[1]}
        raise TableError(
            tr("The number of attributes is {needed} in the model, but {found} in the table.", **counts)
        )
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "fiub" and len(schema.numeric) == rows.shape[1]:
        return encode_numbers(schema.attributes, rows)
    frame = pd.DataFrame(rows)
    values = np.array([_encoded(each, frame.iloc[:, at]) for at, each in enumerate(schema.attributes)])
    require_known_values(schema, frame, values)
    return values


def _encoded(attribute: Attribute, cells: "pd.Series[Any]") -> Floats:
    try:
        return encode_column(attribute, cells)
    except ValueError as error:
        column = named(attribute.name)
        if attribute.kind == "date":
            raise TableError(tr("The model needs a date in each row of {column}.", column=column)) from error
        raise TableError(
            tr("The model needs a finite number in each row of {column}.", column=column)
        ) from error


def encode_targets(schema: Schema, y: Any) -> Floats:
    cells = pd.Series(np.ravel(y))
    if schema.is_regression:
        targets = pd.to_numeric(cells, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    else:
        codes = label_codes(schema.classes, pd.Categorical(cells))
        targets = np.where(codes < 0, np.nan, codes)
    if not (is_known := np.isfinite(targets)).all():
        value = named(label_text(cells[~is_known].iloc[0]))
        raise TableError(tr("The target has the value {value}, which the model cannot predict.", value=value))
    return np.asarray(targets)
