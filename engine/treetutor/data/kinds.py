"""Deciding whether a column holds numbers, dates or categories, and converting it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treetutor.data import dates, numbers
from treetutor.data.categories import Converted, read_categories
from treetutor.data.cells import Cells, Mask, RawTable, as_mask, blanked, matches
from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.data.markers import LONGEST_MARKER, is_marker
from treetutor.data.options import DATE_ORDERS, DECIMAL_MARKS, DateOrder, DecimalMark, Kind, ReadOptions
from treetutor.data.table import Column
from treetutor.data.wording import counted, listed, quoted

_MARK_OR_THOUSANDS = r"[+-]?[1-9]\d{0,2}\.\d{3}"


@dataclass(frozen=True)
class Habits:
    """How the rest of the file is written, which settles what one column leaves open."""

    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    gaps: frozenset[str] = field(default_factory=frozenset)


def _markers_in(distinct: pa.Array, candidates: Mask) -> Mask:
    rows = np.flatnonzero(candidates & as_mask(pc.less_equal(pc.utf8_length(distinct), LONGEST_MARKER)))
    found = np.zeros(len(distinct), bool)
    found[rows] = [is_marker(text) for text in distinct.take(rows).to_pylist()]
    return found


class ColumnReader:
    """Reads one column of a raw table. `kind` insists on a kind without accepting stray values."""

    def __init__(
        self, cells: Cells, raw: RawTable, options: ReadOptions, habits: Habits, kind: Kind | None = None
    ) -> None:
        self.cells, self.raw, self.options, self.habits = cells, raw, options, habits
        self.name = cells.name
        self.asked = options.column(cells.name)
        self.kind = self.asked.kind or kind or cells.kind
        self.asked_decimal = cells.decimal or self.asked.decimal or options.decimal

    def read(self) -> Converted:
        converted = None
        if self.kind == "number":
            converted = self._plain_numbers() or self._numbers()
        elif self.kind == "date":
            converted = self._iso_dates() or self._dates()
        elif self.kind is None and self.cells.values.null_count < len(self.cells.values):
            converted = self._plain_numbers() or self._iso_dates() or self._numbers() or self._dates()
        if converted and self.kind is None:
            converted = self._second_look(converted)
        return converted or self.categories()

    def categories(self, markers_are_gaps: bool | None = None) -> Converted:
        if self.asked.markers_are_gaps is not None:
            markers_are_gaps = self.asked.markers_are_gaps
        merge = self.options.merge_labels if self.asked.merge_labels is None else self.asked.merge_labels
        asked = replace(self.asked, markers_are_gaps=markers_are_gaps, merge_labels=merge)
        return read_categories(self.cells, asked, self.habits.gaps)

    def _second_look(self, converted: Converted) -> Converted | None:
        """Digits are not always a quantity."""
        if converted.column.markers and self.asked.markers_are_gaps is False:
            return None
        if converted.column.kind == "number":
            values = np.asarray(converted.values)
            if numbers.are_codes(self.cells.text, values):
                codes = self.categories()
                note = f"{quoted(self.name)} holds codes rather than amounts, so it is read as categories."
                return replace(codes, notes=(note, *codes.notes))
            known = ~np.isnan(values)
            in_range = known.any() and np.nanmin(values) > 19e6 and np.nanmax(values) < 21e6
            if in_range and matches(self.cells.text, dates.COMPACT_DATE)[known].all():
                return self._dates() or converted
        return converted

    def _plain_numbers(self) -> Converted | None:
        """The quick way, for numbers as programs write them, with the gaps that the first rows show."""
        source, markers = self.cells.values, []
        if pa.types.is_string(source.type):
            sample = source[: 10 * numbers.SAMPLE].drop_null().unique()
            markers = sample.filter(_markers_in(sample, ~matches(sample, r"-?[\d.]*\d"))).to_pylist()
            if markers:
                source = blanked(source, as_mask(pc.is_in(source, pa.array(markers))))
        values = numbers.plain_numbers(source)
        if values is None or (self.kind is None and np.isnan(values).all()):
            return None
        if numbers.are_whole(values):
            # 1.000 and 2.000 are whole, but may still be thousands.
            has_point = not self.cells.decimal and as_mask(pc.match_substring(source[:2000], ".")).any()
        else:
            has_point = True
        mark: DecimalMark | None = "." if has_point else None
        if has_point and not self.cells.decimal:
            decisive = (
                ~matches(part.drop_null(), rf"{_MARK_OR_THOUSANDS}|[+-]?\d+")
                for part in (source[:200], source)
            )
            if not any(part.any() for part in decisive):
                return None
        return self._number_column(values, Column(self.name, "number", markers=tuple(markers), decimal=mark))

    def _numbers(self) -> Converted | None:
        distinct = self.cells.coded.dictionary
        if self._unlikely(numbers.read_numbers(distinct[: numbers.SAMPLE]).valid):
            return None
        found = numbers.read_numbers(distinct)
        if (sorted_out := self._sort_out(found.valid, "number")) is None:
            return None
        markers, notes = sorted_out
        mark = self.asked_decimal or found.shown_mark
        if mark is None and found.two_ways.any():
            mark = self._settle_mark(found)
        column = Column(self.name, "number", markers=markers, decimal=mark, unit=found.unit)
        if mark == ",":
            notes.append(f"{quoted(self.name)} is read with a decimal comma.")
        elif mark and (found.two_ways & (found.with_point > found.with_comma)).any():
            notes.append(f"In {quoted(self.name)}, a comma is read as a thousands mark.")
        if found.unit:
            notes.append(f"{quoted(self.name)} is read as numbers, without the {quoted(found.unit)}.")
        return self._number_column(self._by_row(found.values(mark), np.nan), column, notes)

    def _settle_mark(self, found: numbers.Numbers) -> DecimalMark:
        if self.habits.decimal:
            return self.habits.decimal
        two_ways = found.two_ways
        only_points = (np.abs(found.with_point) < np.abs(found.with_comma))[found.valid].all()
        if found.unit in {"$", "£", "¥", "₩", "원", "円", "元"} or (
            only_points and self.raw.layout.separator != ";"
        ):
            return "."
        first = int(two_ways.argmax())
        readings = {mark: f"{found.values(mark)[first]:.15g}" for mark in DECIMAL_MARKS}
        raise AmbiguousTableError(
            f"{self._example(first)} can be {' or '.join(readings.values())}, and nothing else in the file "
            "says which. Choose the decimal mark.",
            {
                f"{words.capitalize()}: {readings[mark]}": replace(self.options, decimal=mark)
                for mark, words in DECIMAL_MARKS.items()
            },
        )

    def _number_column(
        self, values: NDArray[np.float64], column: Column, notes: list[str] | None = None
    ) -> Converted:
        notes = notes or []
        if (infinite := np.isinf(values)).any():
            values = np.where(infinite, np.nan, values)
            notes.append(
                f"{quoted(self.name)} has {counted(infinite.sum(), 'infinite value')}, read as gaps."
            )
        return Converted(values, column, tuple(notes))

    def _iso_dates(self) -> Converted | None:
        moments = dates.iso_dates(self.cells.text)
        return None if moments is None else self._date_column(moments, Column(self.name, "date"), [])

    def _dates(self) -> Converted | None:
        distinct = self.cells.coded.dictionary
        sample = distinct[: numbers.SAMPLE]
        if self.kind is None and (
            not dates.may_hold_dates(sample) or self._unlikely(dates.read_dates(sample).valid)
        ):
            return None
        found = dates.read_dates(distinct)
        if self.asked.date_order:
            found = dates.Dates({self.asked.date_order: found.readings[self.asked.date_order]})
        if (sorted_out := self._sort_out(found.valid, "date")) is None:
            return None
        markers, notes = sorted_out
        order = self._settle_order(found)
        moments = self._by_row(found.readings[order or found.orders[0]], dates.NO_DATE)
        return self._date_column(moments, Column(self.name, "date", markers=markers, date_order=order), notes)

    def _settle_order(self, found: dates.Dates) -> DateOrder | None:
        orders = found.orders
        if not found.two_ways.any():
            return orders[0] if len(orders) == 1 else None
        for order in (self.options.date_order, self.habits.date_order):
            if order in orders:
                return order
        first = int(found.two_ways.argmax())
        readings = {order: pd.Timestamp(found.readings[order][first]) for order in orders}
        spelt = {order: f"{day.day} {day.month_name()} {day.year}" for order, day in readings.items()}
        raise AmbiguousTableError(
            f"{self._example(first)} can be {' or '.join(dict.fromkeys(spelt.values()))}, and nothing else "
            "in the file says which. Choose the order of day and month.",
            {
                f"{DATE_ORDERS[order].capitalize()}: {day}": self.options.with_column(
                    self.name, date_order=order
                )
                if self.options.date_order
                else replace(self.options, date_order=order)
                for order, day in spelt.items()
            },
        )

    def _date_column(self, moments: dates.Moments, column: Column, notes: list[str]) -> Converted:
        order = f", {DATE_ORDERS[column.date_order]}" if column.date_order else ""
        return Converted(moments, column, (f"{quoted(self.name)} is read as dates{order}.", *notes))

    def _unlikely(self, valid: Mask) -> bool:
        """Whether the first distinct values show that the whole column is not worth trying."""
        return self.kind is None and (not valid.any() or (len(valid) > 20 and valid.mean() < 0.5))

    def _sort_out(self, valid: Mask, kind: Kind) -> tuple[tuple[str, ...], list[str]] | None:
        """The markers among the values that are not of this kind, and notes; None if it is another kind."""
        distinct = self.cells.coded.dictionary
        markers = _markers_in(distinct, ~valid)
        strays = ~valid & ~markers
        found = tuple(distinct.filter(markers).to_pylist())
        if not strays.any():
            return found, []
        stray_rows = int(self._by_row(strays, False).sum())
        if self.kind is None and not self._look_like_slips(valid, strays, stray_rows, kind):
            return None
        if self.asked.kind != kind:
            choices = {"Read such values as gaps": self.options.with_column(self.name, kind=kind)}
            if self.kind is None:
                choices["Read the column as categories"] = self.options.with_column(
                    self.name, kind="category"
                )
            raise AmbiguousTableError(
                f"{self._example(int(strays.argmax()))} is not a {kind} like the others "
                f"({counted(stray_rows, 'such cell')}). Correct it, or choose how to read it.",
                choices,
            )
        examples = listed(distinct.filter(strays).to_pylist(), 3)
        if not valid.any():
            raise TableError(f"{quoted(self.name)} holds no {kind}s but {examples}. Read it as categories.")
        return found, [f"In {quoted(self.name)}, what is not a {kind} is read as a gap: {examples}."]

    def _look_like_slips(self, valid: Mask, strays: Mask, stray_rows: int, kind: Kind) -> bool:
        """Tell a typing slip among measurements from a scale such as 2, 4, more."""
        good_rows, good = int(self._by_row(valid, False).sum()), int(valid.sum())
        varied = kind == "date" or good > 20 or (good >= 4 and good > good_rows / 2)
        varied = varied or (good >= 4 and matches(self.cells.coded.dictionary, r"-?\d*[.,]\d+").any())
        return bool(
            varied and (stray_rows <= good_rows / 9 or (strays.sum() <= 2 and stray_rows < good_rows))
        )

    def _by_row(self, by_distinct: NDArray[Any], if_empty: Any) -> NDArray[Any]:
        rows: NDArray[Any] = np.append(by_distinct, if_empty)[
            self.cells.coded.indices.fill_null(-1).to_numpy()
        ]
        return rows

    def _example(self, distinct_index: int) -> str:
        coded = self.cells.coded
        place = self.raw.place(pc.index(coded.indices, distinct_index).as_py())
        return f"In {quoted(self.name)}, {quoted(coded.dictionary[distinct_index].as_py())} on {place}"
