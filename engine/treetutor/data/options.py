"""What a user can say about a file. Anything left as None is decided by the reader."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from treetutor.text.messages import Message

Kind = Literal["number", "category", "date"]
Task = Literal["classes", "numbers"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]
PercentScale = Literal[1, 100]

ENCODINGS = {
    "utf-8": Message("Unicode (UTF-8)"),
    "utf-16": Message("Unicode (UTF-16)"),
    "cp949": Message("Korean (CP949)"),
    "cp932": Message("Japanese (Shift JIS)"),
    "gb18030": Message("Simplified Chinese (GB18030)"),
    "big5": Message("Traditional Chinese (Big5)"),
    "cp1252": Message("Western (Windows-1252)"),
    "cp1250": Message("Central European (Windows-1250)"),
    "cp1251": Message("Cyrillic (Windows-1251)"),
    "cp1254": Message("Turkish (Windows-1254)"),
}
SEPARATORS = {
    ",": Message("Comma"),
    ";": Message("Semicolon"),
    "\t": Message("Tab", context="character"),
    "|": Message("Vertical bar"),
    " ": Message("Space", context="character"),
    "，": Message("Full-width comma"),
}
DECIMAL_MARKS: dict[DecimalMark, Message] = {".": Message("Decimal point"), ",": Message("Decimal comma")}
DATE_ORDERS: dict[DateOrder, Message] = {
    "dmy": Message("Day first"),
    "mdy": Message("Month first"),
    "ymd": Message("Year first"),
}
NO_HEADER = 0
LAST_YEAR_IN_0_3 = 2068


@dataclass(frozen=True)
class Block:
    """Where the rows of data lie in a text file or sheet, counted from 1 and with both ends included."""

    first_row: int
    last_row: int
    first_column: int
    last_column: int


@dataclass(frozen=True)
class ColumnOptions:
    """Overrides for one column. With `kind` set to number or date, any other value is missing.

    `markers_as_labels` lists the markers, such as None, that are categories; the others are then missing
    values. `percent_scale` is the number that 100% becomes. Years of two digits are the hundred years
    up to `last_year`.
    """

    name: str
    kind: Kind | None = None
    used: bool | None = None
    markers_are_gaps: bool | None = None
    merge_labels: bool | None = None
    order: tuple[str, ...] = ()
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    markers_as_labels: tuple[str, ...] | None = None
    percent_scale: PercentScale | None = None
    last_year: int | None = None


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for a file.

    `header` counts lines from 1; NO_HEADER says there is none. `keep_subheadings` takes as data what
    looks like a row of units or a repeated header, and `keep_footer` closing totals and remarks.
    `header_rows` is how many rows the names take. `block` says where the data lie, so that nothing is
    looked for around them. `keep_margins` takes as columns what looks like remarks beside the table.
    `as_in_0_3` reads columns by the rules of release 0.3.0, which its links and work files rely on.
    """

    encoding: str | None = None
    separator: str | None = None
    header: int | None = None
    sheet: str | None = None
    keep_subheadings: bool = False
    keep_footer: bool = False
    task: Task | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    merge_labels: bool | None = None
    columns: tuple[ColumnOptions, ...] = ()
    header_rows: int | None = None
    block: Block | None = None
    keep_margins: bool = False
    as_in_0_3: bool = False

    def column(self, name: str) -> ColumnOptions:
        return next((column for column in self.columns if column.name == name), ColumnOptions(name))

    def with_column(self, name: str, **changes: Any) -> "ReadOptions":
        """Change one column's overrides. Equal choices give equal options, in whatever order made."""
        others = (column for column in self.columns if column.name != name)
        return self.with_columns([*others, replace(self.column(name), **changes)])

    def with_columns(self, columns: Iterable[ColumnOptions]) -> "ReadOptions":
        """Replace the overrides of all columns, leaving out those that set nothing."""
        stated = (column for column in columns if column != ColumnOptions(column.name))
        return replace(self, columns=tuple(sorted(stated, key=lambda column: column.name)))
