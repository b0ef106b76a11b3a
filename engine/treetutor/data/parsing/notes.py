"""The sentences that tell what was decided about the columns, and warnings about the target."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from treetutor.data.options import DATE_ORDERS
from treetutor.data.parsing.unused_columns import FEW_ROWS_A_VALUE, MANY_CATEGORIES, category_sizes
from treetutor.data.schema import Floats
from treetutor.data.table import Column
from treetutor.text.wording import Caution, counted, listed, quoted

ASSUMED = "The target is assumed"
_FEWEST_VALUES_TO_WARN = 20
_FEWEST_ROWS_TO_WARN = 10
_ROWS_FOR_A_FIRST_LOOK = 500


def cautions_first(notes: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(notes, key=lambda note: not isinstance(note, Caution)))


def left_out_note(target: str, n_rows: int, texts: Sequence[str]) -> str:
    """The note on rows without a target. `texts` are what those rows had in its place."""
    note = f"Left out: {counted(n_rows, 'row')} without a value for the target {quoted(target)}."
    return Caution(f"{note} That includes the rows that say {listed(texts, 3)}." if texts else note)


def assumed_target_note(target: str, passed_over: Mapping[str, str], likelier: Sequence[str]) -> str:
    """The note on an assumed target. `passed_over` says why each later column, last first, is not it."""
    note = f"{ASSUMED} to be the last column, {quoted(target)}."
    if passed_over:
        last, reason = next(iter(passed_over.items()))
        note = f"{ASSUMED} to be {quoted(target)}. The last column, {quoted(last)}, cannot be it: {reason}."
    if likelier:
        note += f" {listed(likelier)} {'look' if likelier[1:] else 'looks'} more like a target."
    return Caution(note) if passed_over or likelier else note


def code_notes(frame: pd.DataFrame, columns: Sequence[Column]) -> Iterator[str]:
    """Warn of attributes with a value for every few rows, which have a high gain and predict nothing."""
    for name in (one.name for one in columns if one.used and len(one.labels) >= _FEWEST_VALUES_TO_WARN):
        sizes = category_sizes(pd.Categorical(frame[name]))
        has_few_rows = len(sizes) >= _FEWEST_VALUES_TO_WARN and sizes.mean() < 2 * FEW_ROWS_A_VALUE
        if has_few_rows or len(sizes) > MANY_CATEGORIES:
            yield Caution(
                f"{quoted(name)} has {len(sizes):,} different values in {sizes.sum():,} rows. A tree "
                "can use it to memorise the rows. Set it aside if it is a code or a name."
            )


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


def _as_floats(values: pd.Series, step: int) -> Floats:
    if isinstance(labels := values.array, pd.Categorical):
        return np.where(labels.codes[::step] < 0, np.nan, labels.codes[::step])
    some = values.to_numpy()[::step]
    return np.where(np.isnan(some), np.nan, some.astype(np.float64))


def _leaks_target(attribute: pd.Series, target: pd.Series, step: int) -> bool:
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
    if isinstance(classes := target.array, pd.Categorical) and (
        (category_sizes(classes) == 1).sum() >= 0.8 * len(target)
    ):
        name = quoted(str(target.name))
        return [Caution(f"Nearly every row has a class of its own in {name}. Is it the right target?")]
    if attributes.shape[1] < 2:
        return []
    step = max(1, len(target) // _ROWS_FOR_A_FIRST_LOOK)
    leaking = [
        str(name)
        for name, values in attributes.items()
        if _leaks_target(values, target, step) and _leaks_target(values, target, 1)
    ]
    if not leaking:
        return []
    rows = "every row" if attributes[leaking].notna().all().any() else "every row where it has a value"
    return [
        Caution(
            f"The target is given away by {listed(leaking)}: one attribute tells it in {rows}. "
            "Set aside what would not be known before the target is."
        )
    ]
