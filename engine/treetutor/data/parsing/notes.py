"""The sentences that tell what was decided about the columns, and warnings about the target."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from treetutor.data.errors import Caution
from treetutor.data.parsing.unused_columns import FEW_ROWS_A_VALUE, MANY_CATEGORIES, category_sizes
from treetutor.data.schema import Floats
from treetutor.data.table import Column
from treetutor.text.messages import Message, all_named, named, quoted, sentences, tr

_FEWEST_VALUES_TO_WARN = 20
_FEWEST_ROWS_TO_WARN = 10
_ROWS_FOR_A_FIRST_LOOK = 500
_DATES = {
    None: Message("In {columns}, the values are dates."),
    "dmy": Message("In {columns}, the values are dates, day first."),
    "mdy": Message("In {columns}, the values are dates, month first."),
    "ymd": Message("In {columns}, the values are dates, year first."),
}


class AssumedTarget(str):
    """The note that says which column was assumed to be the target."""

    __slots__ = ()


class _DoubtfulTarget(AssumedTarget, Caution):
    __slots__ = ()


def cautions_first(notes: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(notes, key=lambda note: not isinstance(note, Caution)))


def left_out_note(target: str, n_rows: int, texts: Sequence[str]) -> str:
    """The note on rows without a target. `texts` are what those rows had in its place."""
    note = tr(
        "{n:,} row is left out because it has no value for the target {target}.",
        "{n:,} rows are left out because they have no value for the target {target}.",
        n=n_rows,
        target=named(target),
    )
    also = tr("This includes the rows with {values}.", values=all_named(texts, 4)) if texts else ""
    return Caution(sentences(note, also).text)


def assumed_target_note(target: str, passed_over: Mapping[str, str], likelier: Sequence[str]) -> str:
    """The note on an assumed target. `passed_over` says why each later column, last first, is not it."""
    parts = [tr("The target is assumed to be the last column, {target}.", target=named(target))]
    if passed_over:
        last, reason = next(iter(passed_over.items()))
        note = Message("The target is assumed to be {target}. The last column, {last}, cannot be the target.")
        parts = [note.tr(target=named(target), last=named(last)), reason]
    if likelier:
        parts.append(
            tr(
                "{columns} looks more like a target.",
                "{columns} look more like a target.",
                n=len(likelier),
                columns=all_named(likelier),
            )
        )
    return (_DoubtfulTarget if passed_over or likelier else AssumedTarget)(sentences(*parts).text)


def unused_note(name: str, reason: str) -> str:
    return sentences(tr("{column} is not used.", column=named(name)), reason).text


def code_notes(frame: pd.DataFrame, columns: Sequence[Column]) -> Iterator[str]:
    """Warn of attributes with a value for every few rows, which have a high gain and predict nothing."""
    for name in (one.name for one in columns if one.used and len(one.labels) >= _FEWEST_VALUES_TO_WARN):
        sizes = category_sizes(pd.Categorical(frame[name]))
        has_few_rows = len(sizes) >= _FEWEST_VALUES_TO_WARN and sizes.mean() < 2 * FEW_ROWS_A_VALUE
        if has_few_rows or len(sizes) > MANY_CATEGORIES:
            yield Caution(
                tr(
                    "{column} has {n:,} different values in {rows:,} rows, so a tree can use it to memorise "
                    "the rows. Do not use it if it is a code or a name.",
                    column=named(name),
                    n=len(sizes),
                    rows=int(sizes.sum()),
                )
            )


def _decisions(column: Column) -> Iterator[Message]:
    for marker in column.markers:
        if marker in column.markers_as_labels:
            yield Message(
                "In {columns}, {text} is read as a category, not a missing value.", text=quoted(marker)
            )
        else:
            yield Message("In {columns}, {text} is read as a missing value.", text=quoted(marker))
    if column.decimal == ",":
        yield Message("In {columns}, the decimal mark is a comma.")
    if column.kind == "date":
        yield _DATES[column.date_order]


def column_notes(columns: Sequence[Column]) -> list[str]:
    """Which columns are not used, and one note for all the columns in use that share a decision."""
    notes, shared = [], defaultdict(list)
    for column in columns:
        if column.why_set_aside:
            notes.append(unused_note(column.name, column.why_set_aside))
        else:
            for decision in _decisions(column):
                shared[decision].append(column.name)
    return notes + [decision.tr(columns=all_named(names)) for decision, names in shared.items()]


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
        doubt = Message("Nearly every row has its own class in {target}. Check that it is the right target.")
        return [Caution(doubt.tr(target=named(str(target.name))))]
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
    if attributes[leaking].notna().all().any():
        leak = Message(
            "{columns} alone predicts the target in every row.",
            "{columns} each predict the target in every row.",
        )
    else:
        leak = Message(
            "{columns} alone predicts the target wherever it has a value.",
            "{columns} each predict the target wherever they have a value.",
        )
    advice = tr("Do not use an attribute that is known only after the target is known.")
    return [Caution(sentences(leak.tr(n=len(leaking), columns=all_named(leaking)), advice).text)]
