"""The sentences that tell what was decided about the columns, and warnings about the target."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from treetutor.data.options import DATE_ORDERS
from treetutor.data.table import Column
from treetutor.data.wording import listed, quoted

_FEWEST_ROWS_TO_WARN = 10
_ROWS_FOR_A_FIRST_LOOK = 500


def _decisions(column: Column) -> Iterator[str]:
    for marker in column.markers:
        meaning = "a category, not a gap" if marker in column.markers_as_labels else "a gap"
        yield f"{quoted(marker)} is read as {meaning}"
    if column.decimal == ",":
        yield "the decimal mark is a comma"
    if column.kind == "date":
        yield "the values are dates" + (f", {DATE_ORDERS[column.date_order]}" if column.date_order else "")


def column_notes(columns: Sequence[Column]) -> list[str]:
    """What is set aside, and one note for all the columns in use that share a decision."""
    notes, shared = [], defaultdict(list)
    for column in columns:
        if column.why_set_aside:
            notes.append(f"{quoted(column.name)} is set aside: {column.why_set_aside}.")
        else:
            for decision in _decisions(column):
                shared[decision].append(column.name)
    return notes + [f"In {listed(names)}, {decision}." for decision, names in shared.items()]


def _is_categorical(values: pd.Series) -> bool:
    return isinstance(values.dtype, pd.CategoricalDtype)


def _as_floats(values: pd.Series, step: int) -> NDArray[np.float64]:
    if isinstance(labels := values.array, pd.Categorical):
        return np.where(labels.codes[::step] < 0, np.nan, labels.codes[::step])
    some = values.to_numpy()[::step]
    return np.where(np.isnan(some), np.nan, some.astype(np.float64))


def _gives_away(attribute: pd.Series, target: pd.Series, step: int) -> bool:
    """Whether the attribute alone tells the target, judged by one row in every `step`."""
    values, answers = _as_floats(attribute, step), _as_floats(target, step)
    known = ~np.isnan(values)
    if known.mean() < 0.9:
        return False
    order = np.argsort(values[known])
    values, answers = values[known][order], answers[known][order]
    value_changes, answer_steps = np.diff(values) != 0, np.diff(answers)
    if answer_steps[~value_changes].any() or not answer_steps.any():
        return False
    if _is_categorical(attribute):
        # With hardly any repeats, any attribute would seem to.
        return bool(value_changes.sum() < len(values) / 3)
    if _is_categorical(target):
        return bool(np.count_nonzero(answer_steps) == len(np.unique(answers)) - 1)
    return bool((answer_steps >= 0).all() or (answer_steps <= 0).all())


def target_notes(attributes: pd.DataFrame, target: pd.Series) -> list[str]:
    if len(target) < _FEWEST_ROWS_TO_WARN:
        return []
    if _is_categorical(target) and len(target.cat.categories) >= 0.9 * len(target):
        return [
            f"Nearly every row has a class of its own in {quoted(str(target.name))}. Is it the right target?"
        ]
    if attributes.shape[1] < 2:
        return []
    step = max(1, len(target) // _ROWS_FOR_A_FIRST_LOOK)
    telling = [
        str(name)
        for name, values in attributes.items()
        if _gives_away(values, target, step) and _gives_away(values, target, 1)
    ]
    if not telling:
        return []
    return [
        f"The target is given away by {listed(telling)}: one attribute tells it in every row. "
        "Set aside what would not be known before the target is."
    ]
