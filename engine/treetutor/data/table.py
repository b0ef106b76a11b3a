"""A table as read, with a record of every decision that went into it."""

from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from treetutor.data.options import LAST_YEAR_IN_0_3, Block, DateOrder, DecimalMark, Kind, PercentScale, Task
from treetutor.data.schema import Integers
from treetutor.data.translation import UNTRANSLATED, Translation
from treetutor.properties import cached_property

Format = Literal["text", "workbook", "arff", "parquet", "frame"]


@dataclass(frozen=True)
class Layout:
    """What was decided for the file. A field is None if it does not apply or was not reached."""

    format: Format
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    header_rows: int | None = None
    block: Block | None = None
    date_system: Literal[1900, 1904] | None = None  # only a workbook says which


@dataclass(frozen=True)
class Column:
    """How one column was read: enough to read the same column of another file alike.

    `used` is true for attributes only, so false for the target. `markers` are the missing-like
    values that occur, and `markers_as_labels` those of them that were kept as categories. `percent_scale`
    is the number that 100% became, if `unit` is %. Years of two digits are the hundred up to `last_year`.
    Models saved by release 0.3.0 lack these two, so their defaults are what that release did.
    """

    name: str
    kind: Kind
    used: bool = True
    why_set_aside: str | None = None
    labels: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()
    markers_as_labels: tuple[str, ...] = ()
    merge_labels: bool = True
    decimal: DecimalMark | None = None
    unit: str | None = None
    date_order: DateOrder | None = None
    percent_scale: PercentScale = 100
    last_year: int = LAST_YEAR_IN_0_3
    typical_size: float | None = None  # of numbers: tells 77 from 0.77 in another file
    short_name: str | None = None  # the lowest of several header rows: "Sky" of "Weather Sky"

    @property
    def missing_markers(self) -> tuple[str, ...]:
        """The texts that stood for a missing value."""
        return tuple(marker for marker in self.markers if marker not in self.markers_as_labels)

    def renamed(self, names: Translation) -> "Column":
        return replace(
            self,
            name=names.column(self.name),
            labels=names.all_labels(self.name, self.labels),
            markers=names.all_labels(self.name, self.markers),
            markers_as_labels=names.all_labels(self.name, self.markers_as_labels),
        )


@dataclass(frozen=True, eq=False)
class Table:
    """A table as read. `frame` has numbers as float64, categories as Categorical, dates as datetime64.

    `target_is_assumed` says that nobody named the target. `likelier_targets` are then the columns that look
    more like one, the likeliest first. `translation` is what gave a built-in table these names.
    """

    name: str
    frame: pd.DataFrame
    target: str
    columns: tuple[Column, ...]
    layout: Layout
    notes: tuple[str, ...]
    lines: Integers  # where each row is in the file, counted from 1
    target_is_assumed: bool = False
    likelier_targets: tuple[str, ...] = ()
    translation: Translation = UNTRANSLATED

    @property
    def X(self) -> pd.DataFrame:
        return self.frame[[column.name for column in self.columns if column.used]]

    @property
    def y(self) -> pd.Series:
        return self.frame[self.target]

    @property
    def task(self) -> Task:
        return "classes" if self.column(self.target).kind == "category" else "numbers"

    def column(self, name: str) -> Column:
        return {column.name: column for column in self.columns}[name]

    def translated(self, translation: Translation) -> "Table":
        """The same table under other names. `layout` still has those of the file."""
        if not translation:
            return self
        translation = translation.keeping_apart({column.name: column.labels for column in self.columns})
        return replace(self._renamed(translation), translation=translation)

    @property
    def original(self) -> "Table":
        """This table under the names that are the same in every language."""
        return self._original if self.translation else self

    @cached_property
    def _original(self) -> "Table":
        return replace(self._renamed(self.translation.inverse), translation=UNTRANSLATED)

    def _renamed(self, names: Translation) -> "Table":
        return replace(
            self,
            frame=names.frame(self.frame),
            target=names.column(self.target),
            columns=tuple(column.renamed(names) for column in self.columns),
            likelier_targets=tuple(map(names.column, self.likelier_targets)),
        )
