"""A model's classes in their own type, as JSON and back.

Text, numbers and truth values are JSON's own. Any other label is a list that starts with its type's name.
"""

import datetime
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from pydantic import JsonValue

from treetutor.export.saved.document import MODEL, damaged


def _interval(left: JsonValue, right: JsonValue, closed: Any) -> "pd.Interval[Any]":
    return pd.Interval(open_label(left), open_label(right), closed)


# By name: the Python type, how a label is written, and how that is read. A subclass precedes its base.
_TYPES: dict[str, tuple[type, Callable[[Any], list[Any]], Callable[..., Any]]] = {
    "interval": (pd.Interval, lambda x: [saved_label(x.left), saved_label(x.right), x.closed], _interval),
    "period": (pd.Period, lambda x: [x.start_time.isoformat(), x.freqstr], pd.Period),
    "datetime64": (np.datetime64, lambda x: [str(x), np.datetime_data(x.dtype)[0]], np.datetime64),
    "timedelta64": (
        np.timedelta64,
        lambda x: [int(x.view("i8")), np.datetime_data(x.dtype)[0]],
        np.timedelta64,
    ),
    "timestamp": (datetime.datetime, lambda x: [x.isoformat()], pd.Timestamp),
    "date": (datetime.date, lambda x: [x.isoformat()], datetime.date.fromisoformat),
    "time": (datetime.time, lambda x: [x.isoformat()], datetime.time.fromisoformat),
    "duration": (datetime.timedelta, lambda x: [pd.Timedelta(x).isoformat()], pd.Timedelta),
    "decimal": (Decimal, lambda x: [str(x)], Decimal),
    "infinity": (float, lambda x: [str(x)], float),
}


def saved_label(label: Any) -> JsonValue:
    """Convert a label to JSON. Raises ValueError for a type that cannot be saved."""
    if isinstance(label, np.bool_ | np.number) and not isinstance(label, np.timedelta64):
        label = label.item()
    if label is None or isinstance(label, str | int) or (isinstance(label, float) and np.isfinite(label)):
        return label
    for name, (label_type, write, _) in _TYPES.items():
        if isinstance(label, label_type):
            return [name, *write(label)]
    raise ValueError(
        f"This model cannot be saved: its classes are of the type {type(label).__name__}. "
        "Fit it with y.astype(str)."
    )


def open_label(saved: JsonValue) -> Any:
    """Convert a label back from JSON. Raises SavedFileError."""
    if not isinstance(saved, list | dict):
        return saved
    try:
        name, *parts = saved
        return _TYPES[str(name)][2](*parts)
    except (ArithmeticError, KeyError, TypeError, ValueError):
        raise damaged(MODEL, "one of its labels cannot be read") from None
