"""A table of rows in groups. It holds only their numbers, and the browser fills in the cells."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from treetutor.data.schema import Floats, Integers, Schema
from treetutor.drawing.shapes import width_in_ems
from treetutor.explain.short_names import ROOM_IN_A_CELL, short_column
from treetutor.player.panes.rows import RowStore
from treetutor.player.story import DataView
from treetutor.text.markup import escape, note
from treetutor.text.messages import tr

MAX_ROWS_LISTED = 30
# The pane's width, a cell's padding and a class marker, as `width_in_ems` measures.
_TABLE_EMS, _PADDING_EMS, _MARKER_EMS = 27.2, 0.5, 1.2
_ROOM_FOR_A_HEADING, _HEADING_SIZE, _ROWS_MEASURED = 11, 0.88, 20


class RowGroup(NamedTuple):
    """Rows to list under a heading. `parts` is how much of each row is there, where some are divided."""

    heading: str
    rows: Integers
    parts: Floats | None = None


class Listing:
    """Lists rows with as many columns as fit, preferring those that come first in `by_importance`."""

    def __init__(self, rows: RowStore, schema: Schema, by_importance: Sequence[int]) -> None:
        self._rows, self._schema, self._by_importance = rows, schema, by_importance
        self._width = lru_cache(None)(self._measure)

    def table(
        self, title: str, groups: Sequence[RowGroup], highlighted: int | None = None, out_of: int = 0
    ) -> DataView:
        """List rows in groups. A long group shows only its first rows.

        `out_of` is the number of rows at the node, if the groups hold only some of them.
        """
        columns, bodies, shown = self._columns(highlighted), [], list[int]()
        for heading, rows, parts in groups:
            most = MAX_ROWS_LISTED if len(rows) <= MAX_ROWS_LISTED else MAX_ROWS_LISTED // 2
            shown += rows[:most].tolist()
            shares = " ".join("" if p == 1 else f"×{p:.2g}" for p in ([] if parts is None else parts[:most]))
            heading = heading and f'<tr><th colspan="{len(columns) + 1}"><div>{heading}</div></th></tr>'
            numbers = " ".join(map(str, rows[:most].tolist()))
            bodies.append(f'<tbody data-rows="{numbers}" data-parts="{shares.rstrip()}">{heading}</tbody>')
        head = "".join(f"<th>{self._heading(column)}</th>" for column in columns)
        lit = "".join('<col class="lit">' if column == highlighted else "<col>" for column in (-1, *columns))
        html = (
            f'{title}<div class="listing"><table data-columns="{" ".join(map(str, columns))}">'
            f"<colgroup>{lit}</colgroup><thead><tr><td></td>{head}</tr></thead>{''.join(bodies)}</table></div>"
        )
        remarks = []
        if len(shown) < (out_of or sum(len(group.rows) for group in groups)):
            remarks.append(tr("The table shows {n} of these rows.", n=len(shown)))
        if n_hidden := len(self._rows.attributes) - len(columns):
            remarks.append(tr("{n:,} attribute is not shown.", "{n:,} attributes are not shown.", n=n_hidden))
        html += note(*remarks).html if remarks else ""
        return DataView(html, self._rows, listed=columns, rows=tuple(shown))

    def _columns(self, highlighted: int | None) -> tuple[int, ...]:
        chosen = {self._rows.target, self._rows.target if highlighted is None else highlighted}
        room = _TABLE_EMS - width_in_ems(str(self._rows.rows[-1] + 1)) - _PADDING_EMS
        for column in self._by_importance:
            if len(chosen) > 1 and sum(map(self._width, chosen | {column})) > room:
                break
            chosen.add(column)
        return tuple(sorted(chosen))

    def _heading(self, column: int) -> str:
        name = self._rows.attributes[column].name
        short = short_column(self._schema, name, _ROOM_FOR_A_HEADING)
        return (
            f"<span>{escape(name)}</span>"
            if short == name
            else f'<span title="{escape(name)}">{escape(short)}</span>'
        )

    def _measure(self, column: int) -> float:
        name = short_column(self._schema, self._rows.attributes[column].name, _ROOM_FOR_A_HEADING)
        cells = [self._rows.cell(column, row) for row in self._rows.sample[:_ROWS_MEASURED].tolist()]
        cells += [level[:ROOM_IN_A_CELL] for level in self._rows.attributes[column].levels[:_ROWS_MEASURED]]
        widest = max(map(width_in_ems, cells)) + _MARKER_EMS * (column == self._rows.target)
        return _PADDING_EMS + max(_HEADING_SIZE * width_in_ems(name), widest)
