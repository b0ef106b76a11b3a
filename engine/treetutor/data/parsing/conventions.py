"""How a file is written as a whole, which settles what one column leaves open."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from treetutor.data.cells import ParsedColumn, RawColumn, RawTable
from treetutor.data.errors import AmbiguousTableError
from treetutor.data.options import DateOrder, DecimalMark
from treetutor.data.parallel import for_each_column

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class FileConventions:
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    missing: frozenset[str] = frozenset()

    def may_change(self, converted: ParsedColumn) -> bool:
        """Whether a column that was read without these conventions might read differently with them."""
        column = converted.column
        usual = self.decimal if column.kind == "number" else self.date_order
        guess = column.decimal if column.kind == "number" else column.date_order
        wrong_guess = converted.guessed and usual not in (None, guess)
        return wrong_guess or not self.missing.isdisjoint(column.markers_as_labels)


def _agreed(choices: Iterable[Choice | None]) -> Choice | None:
    found = set(choices) - {None}
    return found.pop() if len(found) == 1 else None


def _conventions_of(read: Sequence[ParsedColumn]) -> FileConventions:
    certain = [converted.column for converted in read if not converted.guessed]
    measured = [converted.column for converted in read if converted.column.kind != "category"]
    return FileConventions(
        _agreed(column.decimal for column in certain),
        _agreed(column.date_order for column in certain),
        frozenset(marker for column in measured for marker in column.markers),
    )


def read_together(
    raw: RawTable, read: Callable[[RawColumn, FileConventions], ParsedColumn]
) -> dict[str, ParsedColumn]:
    """Read each column by itself, then again those that the others can tell something about."""

    def attempt(cells: RawColumn) -> ParsedColumn | None:
        try:
            return read(cells, FileConventions())
        except AmbiguousTableError:
            return None

    alone = for_each_column(attempt, raw.columns, len(raw.lines))
    conventions = _conventions_of([converted for converted in alone if converted])
    return {
        cells.name: converted
        if converted and not conventions.may_change(converted)
        else read(cells, conventions)
        for cells, converted in zip(raw.columns, alone, strict=True)
    }
