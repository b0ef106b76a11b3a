"""The rows that an exercise is set on: a generated table, or as much of a given one as a hand can work."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from treetutor.data.encoded import EncodedTable, encode
from treetutor.data.schema import Flags, Integers
from treetutor.data.table import Table
from treetutor.data.translation import UNTRANSLATED, Translation, translation_of
from treetutor.explain.working import Working
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.properties import cached_property
from treetutor.teaching.exercises.keys import make_key, table_key
from treetutor.teaching.exercises.records import ExerciseError
from treetutor.teaching.tables.generating import generated_table
from treetutor.teaching.tables.themes import TableKind
from treetutor.text.markup import RichText, paragraph
from treetutor.text.messages import Message, all_named, named, quoted, rich, tr, tr_data

MOST_ROWS, _FEWEST_ROWS = 20, 4
_MOST_COLUMNS, _COLUMNS_SAMPLED = 6, 4
_MOST_LEVELS = 6
_COMPLETE_SHARE = 0.6
_HELD_OUT_NOISE = 0.15
NO_SPLIT = Message("No attribute can split these rows.")


class TableRequirements(NamedTuple):
    """What a topic requires of a table.

    `kind` is generated for it, and also says what the target is, unless it `takes_any_target`. A table of up
    to `most_rows` is taken whole, and `rows_sampled` of a larger one. With `noise`, a generated table has
    that many too, some of them in the wrong class. `n_held_out` more are kept from the tree.
    """

    kind: TableKind
    only: Literal["categories", "numbers"] | None = None
    two_classes: bool = False
    takes_any_target: bool = False
    most_rows: int = MOST_ROWS
    rows_sampled: int = 14
    noise: float = 0.0
    n_held_out: int = 0


@dataclass(frozen=True, eq=False)
class ExerciseData:
    """An exercise's rows, and the text and key that introduce them. The last `n_held_out` do not train."""

    rows: pd.DataFrame
    story: RichText
    key: str
    n_held_out: int = 0
    translation: Translation = UNTRANSLATED

    @property
    def original(self) -> "ExerciseData":
        return replace(self, rows=self.translation.inverse.frame(self.rows), translation=UNTRANSLATED)

    @cached_property
    def table(self) -> EncodedTable:
        return encode(self.rows.iloc[:, :-1], self.rows.iloc[:, -1], translation=self.translation)

    @property
    def target_sentence(self) -> RichText:
        return rich("The target is {target}.", target=named(self.table.schema.target))

    @property
    def trains(self) -> Flags:
        return np.arange(len(self.rows)) < len(self.rows) - self.n_held_out

    @property
    def frame(self) -> pd.DataFrame:
        return _numbered(self.rows[self.trains])

    @property
    def held_out(self) -> pd.DataFrame:
        return _numbered(self.rows[~self.trains])

    def replay(self, settings: Settings, rows: Flags | None = None) -> Replay:
        table = self.table.keeping(self.trains if rows is None else rows)
        return Replay(table, settings, grow(table, settings))

    def working(self, settings: Settings, rows: Flags | None = None) -> Working:
        """The grower's working for these rows, taken as a root."""
        return Working(self.replay(settings, rows), 0)


def exercise_data_for(needs: TableRequirements, seed: int, table: Table | None) -> ExerciseData:
    """Sample the rows for an exercise from `table`, or generate them if it is None."""
    if table is not None:
        return _cut_down(table, needs, np.random.default_rng(seed))
    generated = generated_table(seed, needs.kind)
    parts = [generated.more_rows(needs.rows_sampled, seed, needs.noise) if needs.noise else generated.frame]
    if needs.n_held_out:
        parts.append(generated.more_rows(needs.n_held_out, seed + 1, _HELD_OUT_NOISE))
    translation = translation_of(generated.theme.target, generated.theme.vocabulary)
    rows = translation.frame(pd.concat(parts, ignore_index=True))
    story, n_rows = generated.theme.story, len(rows)
    return ExerciseData(
        rows, paragraph(tr_data(story, n=n_rows)), story.format(n=n_rows), needs.n_held_out, translation
    )


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="Row"))


def _cut_down(table: Table, needs: TableRequirements, rng: np.random.Generator) -> ExerciseData:
    columns = _usable_columns(table, needs)
    if len(columns) > _MOST_COLUMNS:
        columns = [columns[index] for index in np.sort(rng.choice(len(columns), _COLUMNS_SAMPLED, False))]
    n_wanted = np.clip(_COMPLETE_SHARE * len(table.frame), _FEWEST_ROWS, needs.rows_sampled)
    frame = table.frame[[*_complete_enough(table.frame[columns], n_wanted), table.target]]
    rows = np.flatnonzero(frame.notna().all(axis=1))
    has_missing = len(rows) < len(frame)
    if len(rows) < _FEWEST_ROWS:
        problem = Message("An exercise needs {needed} rows without missing values, but this table has {n}.")
        raise ExerciseError(problem.tr(needed=_FEWEST_ROWS, n=len(rows)))
    if len(rows) > needs.most_rows + needs.n_held_out:
        rows = np.sort(_sample(frame[table.target], rows, needs.rows_sampled + needs.n_held_out, rng))
    n_held_out = min(needs.n_held_out, len(rows) // 3)
    is_held_out = rng.permutation(len(rows)) < n_held_out
    taken = frame.iloc[[*rows[~is_held_out], *rows[is_held_out]]].apply(_without_unused_labels)
    varies = taken.nunique() > 1
    if not varies[table.target]:
        raise ExerciseError(
            tr("Nearly every row has the same value of {target}.", target=named(table.target))
        )
    if not (columns := list(taken.columns[varies][:-1])):
        raise ExerciseError(NO_SPLIT.tr())
    story, key = _origin(table, columns, len(rows), has_missing)
    return ExerciseData(taken[[*columns, table.target]], story, key, n_held_out, table.translation)


def _complete_enough(attributes: pd.DataFrame, n_rows: float) -> list[str]:
    """Drop the columns with the most missing values until `n_rows` rows are complete. Name the rest."""
    missing = attributes.isna()
    while missing.shape[1] > 1 and (~missing.any(axis=1)).sum() < n_rows:
        missing = missing.drop(columns=missing.sum().idxmax())
    return list(missing.columns)


def _sample(target: pd.Series, rows: Integers, size: int, rng: np.random.Generator) -> Integers:
    """Sample rows, favouring a rare class, which a dozen rows would otherwise seldom hold."""
    if target.dtype != "category":
        return rng.choice(rows, size, False)
    codes = target.cat.codes.to_numpy()[rows]
    probabilities = np.bincount(codes)[codes] ** -0.5
    return rng.choice(rows, size, False, probabilities / probabilities.sum())


def _without_unused_labels(column: pd.Series) -> pd.Series:
    return column.cat.remove_unused_categories() if column.dtype == "category" else column


def _usable_columns(table: Table, needs: TableRequirements) -> list[str]:
    target, n_classes = named(table.target), len(table.column(table.target).labels)
    if needs.kind == "regression" and table.task == "classes":
        raise ExerciseError(tr("This topic predicts a number, but {target} has classes.", target=target))
    if needs.kind != "regression" and table.task == "numbers" and not needs.takes_any_target:
        raise ExerciseError(tr("This topic predicts a class, but {target} has numbers.", target=target))
    if needs.two_classes and n_classes != 2:
        raise ExerciseError(
            tr("This topic needs two classes, but {target} has {n}.", target=target, n=n_classes)
        )
    used = [column for column in table.columns if column.used]
    numbers = [column.name for column in used if column.kind == "number"]
    few = [column.name for column in used if column.kind == "category" and len(column.labels) <= _MOST_LEVELS]
    names, problem = {
        "numbers": (numbers, Message("This topic needs a numeric attribute.")),
        "categories": (few, Message("This topic needs a categorical attribute with at most {n} categories.")),
        None: (
            numbers + few,
            Message("This topic needs an attribute with numbers or at most {n} categories."),
        ),
    }[needs.only]
    if not names:
        raise ExerciseError(problem.tr(n=_MOST_LEVELS))
    return [column.name for column in used if column.name in names]


def _origin(table: Table, columns: list[str], n_rows: int, has_missing: bool) -> tuple[RichText, str]:
    """Say which table this is and which part of it is used."""
    n_all, n_attributes = len(table.frame), sum(column.used for column in table.columns)
    said = [rich("The rows come from the table {name}.", name=quoted(tr_data(table.name)))]
    key = table_key(table.name)
    if n_rows < n_all:
        said.append(rich("The exercise uses {used} of its {n} rows.", used=n_rows, n=n_all))
        said += [rich("Rows with missing values are not used.")] if has_missing else []
        key += make_key("table.complete-rows" if has_missing else "table.rows", n_rows, n_all)
    if len(columns) < n_attributes:
        names = all_named(columns, _MOST_COLUMNS)
        said.append(rich("Of the {n} attributes, the exercise uses {names}.", n=n_attributes, names=names))
        key += make_key("table.attributes", n_attributes, [*map(table.translation.inverse.column, columns)])
    return paragraph(*said), key
