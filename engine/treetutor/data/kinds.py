"""Deciding whether a column holds numbers, dates or categories, and converting it."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treetutor.data import dates, day_numbers, numbers
from treetutor.data.categories import read_categories
from treetutor.data.cells import SAMPLE, Cells, Converted, Mask, RawTable, as_mask, blanked, matches
from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.data.habits import Habits
from treetutor.data.markers import find_markers
from treetutor.data.options import DATE_ORDERS, DECIMAL_MARKS, DateOrder, DecimalMark, Kind, ReadOptions
from treetutor.data.table import Column
from treetutor.data.wording import counted, listed, quoted

# Where these are written, the decimal mark is a point.
_POINT_COUNTRIES = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af£¥₩]|(?<!R)\\$")
_LIKE_AN_AMOUNT = re.compile(r"\W?\d[\d.,]* ?\D{0,4}")
_FEWEST_AMOUNTS = 4


def _without(cells: pa.Array, markers: list[str]) -> pa.Array:
    return blanked(cells, as_mask(pc.is_in(cells, pa.array(markers)))) if markers else cells


def _has_digit(text: pa.Array) -> bool:
    return any(character.isdigit() for cell in text.unique().to_pylist() for character in cell or "")


class ColumnReader:
    """Reads one column of a raw table. `like` is the same column of a table read earlier."""

    def __init__(
        self, cells: Cells, raw: RawTable, options: ReadOptions, habits: Habits, like: Column | None = None
    ) -> None:
        self.cells, self.raw, self.options, self.habits, self.like = cells, raw, options, habits, like
        self.name = cells.name
        self.asked = options.column(cells.name)
        self.kind = like.kind if like else self.asked.kind or cells.kind
        self.asked_decimal = cells.decimal or self.asked.decimal or options.decimal

    def read(self) -> Converted:
        converted = None
        if self.kind == "number":
            converted = self._plain_numbers() or self._numbers()
        elif self.kind == "date":
            converted = self._iso_dates() or self._day_numbers() or self._dates()
        elif self.kind is None and self._has_digits():
            converted = self._plain_numbers() or self._iso_dates() or self._numbers() or self._dates()
            converted = converted and self._second_look(converted)
            converted = converted and self._hinting_at_days(converted)
        return converted or self._noting_near_numbers(self.categories())

    def _noting_near_numbers(self, categories: Converted) -> Converted:
        """2 kg beside 300 g has an order that categories lose, which should not go unsaid."""
        labels = categories.column.labels[:SAMPLE]
        n_amounts = sum(bool(_LIKE_AN_AMOUNT.fullmatch(label)) for label in labels)
        if self.kind or len(labels) < _FEWEST_AMOUNTS or n_amounts < 0.8 * len(labels):
            return categories
        note = (
            f"{quoted(self.name)} looks like amounts but is not all written one way ({listed(labels, 3)}), "
            "so it is read as categories, which have no order."
        )
        return replace(categories, notes=(note, *categories.notes))

    def categories(self, markers_are_gaps: bool | None = None) -> Converted:
        if self.asked.markers_are_gaps is not None:
            markers_are_gaps = self.asked.markers_are_gaps
        merge = self.options.merge_labels if self.asked.merge_labels is None else self.asked.merge_labels
        asked = replace(self.asked, markers_are_gaps=markers_are_gaps, merge_labels=merge)
        return read_categories(self.cells, asked, self.habits.gaps)

    def _has_digits(self) -> bool:
        """Whether the first values leave any chance of numbers or dates."""
        if not pa.types.is_string(self.cells.values.type):
            return not self.cells.is_empty
        return _has_digit(self.cells.values[:SAMPLE]) or _has_digit(self.cells.coded.dictionary[:SAMPLE])

    def _second_look(self, converted: Converted) -> Converted | None:
        """Digits are not always a quantity."""
        if converted.column.markers and self.asked.markers_are_gaps is False:
            return None
        values = np.asarray(converted.values)
        if converted.column.kind != "number" or not numbers.are_whole(values):
            return converted
        if numbers.are_codes(self.cells.values, values):
            codes = self.categories()
            note = f"{quoted(self.name)} holds codes rather than amounts, so it is read as categories."
            return replace(codes, notes=(note, *codes.notes))
        if dates.are_compact_dates(values):
            return self._dates() or converted
        return converted

    def _hinting_at_days(self, converted: Converted) -> Converted:
        values = np.asarray(converted.values)
        if converted.column.kind != "number" or not day_numbers.look_like_days(self.name, values):
            return converted
        days = day_numbers.moments_of(values[day_numbers.are_usual(values)])
        note = (
            f"{quoted(self.name)} is read as numbers. If they are a spreadsheet's dates, "
            f"{day_numbers.span(days)}, set the column's kind to dates."
        )
        return replace(converted, notes=(*converted.notes, note))

    def _plain_numbers(self) -> Converted | None:
        """The quick way, for bare numbers with the markers that the first rows show."""
        source, markers = self.cells.values, []
        head = source[: 10 * SAMPLE]
        if pa.types.is_string(source.type) and not numbers.are_all_numbers(head):
            distinct = head.drop_null().unique()
            markers = distinct.filter(find_markers(distinct)).to_pylist()
            if not markers or not numbers.plain_numbers(_without(head, markers)):
                return None
        plain = numbers.plain_numbers(_without(source, markers))
        if plain is None or (self.kind is None and np.isnan(plain.values).all()):
            return None
        if plain.mark and self.asked_decimal not in (None, plain.mark):
            return None
        guessed = not (plain.is_certain or self.asked_decimal)
        if guessed and not (
            plain.mark == "." and self.raw.layout.separator == "," and self.habits.decimal != ","
        ):
            return None
        column = Column(self.name, "number", markers=tuple(markers), decimal=plain.mark)
        return replace(self._number_column(plain.values, column, []), guessed=guessed)

    def _numbers(self) -> Converted | None:
        distinct = self.cells.coded.dictionary
        if self._unlikely(numbers.read_numbers(distinct[:SAMPLE]).valid):
            return None
        found = numbers.read_numbers(distinct)
        if (sorted_out := self._sort_out(found.valid, "number")) is None:
            return None
        markers, notes = sorted_out
        mark = self.asked_decimal or found.shown_mark
        if guessed := mark is None and bool(found.two_ways.any()):
            mark = self._settle_mark(found)
        if mark == "." and (np.abs(found.with_point) > np.abs(found.with_comma)).any():
            notes.append(f"In {quoted(self.name)}, a comma is read as a thousands mark.")
        if found.unit:
            notes.append(f"{quoted(self.name)} is read as numbers, without the {quoted(found.unit)}.")
        column = Column(self.name, "number", markers=markers, decimal=mark, unit=found.unit)
        values = self._by_row(found.values(mark), np.nan)
        return replace(self._number_column(values, column, notes), guessed=guessed)

    def _settle_mark(self, found: numbers.Numbers) -> DecimalMark:
        if known := self.habits.decimal or (self.like and self.like.decimal):
            return known
        layout = self.raw.layout
        # Thousands would usually have a bare 850 among them.
        all_with_points = (np.abs(found.with_point) < np.abs(found.with_comma))[found.valid].all()
        if (
            layout.separator in (",", None)
            or (all_with_points and layout.separator != ";")
            or _POINT_COUNTRIES.search(found.unit or "")
            or any(_POINT_COUNTRIES.search(name) for name in layout.names)
        ):
            return "."
        first = int(found.two_ways.argmax())
        readings = {mark: f"{found.values(mark)[first]:.15g}" for mark in DECIMAL_MARKS}
        raise AmbiguousTableError(
            f"{self._example(first)} can be {' or '.join(readings.values())}, and nothing else in the file "
            "says which. Choose the decimal mark.",
            {
                f"{words.capitalize()}: {readings[mark]}": replace(self.options, decimal=mark)
                for mark, words in DECIMAL_MARKS.items()
            },
        )

    def _number_column(self, values: NDArray[np.float64], column: Column, notes: list[str]) -> Converted:
        if (infinite := np.isinf(values)).any():
            values = np.where(infinite, np.nan, values)
            notes = [
                *notes,
                f"In {quoted(self.name)}, {counted(infinite.sum(), 'infinite value')} became gaps.",
            ]
        return Converted(values, column, tuple(notes))

    def _iso_dates(self) -> Converted | None:
        moments = dates.iso_dates(self.cells.values)
        return None if moments is None else Converted(moments, Column(self.name, "date"))

    def _day_numbers(self) -> Converted | None:
        """Only where they outnumber the other values: among written dates, a number is a slip."""
        distinct = self.cells.coded.dictionary
        days = day_numbers.read_days(distinct)
        is_usual = day_numbers.are_usual(days)
        if not is_usual.any():
            return None
        is_other = ~is_usual & ~find_markers(distinct)
        if self._by_row(is_usual, False).sum() <= self._by_row(is_other, False).sum():
            return None
        return self._dates(day_numbers.moments_of(days))

    def _dates(self, numbered: dates.Moments | None = None) -> Converted | None:
        """`numbered` has the dates of those distinct values that are numbers of days."""
        distinct = self.cells.coded.dictionary
        if self.kind is None and not dates.may_hold_dates(distinct[:SAMPLE]):
            return None
        if len(distinct) > SAMPLE and self._unlikely(dates.read_dates(distinct[:SAMPLE]).valid):
            return None
        found = dates.read_dates(distinct)
        is_written = found.valid
        if numbered is not None:
            found = found.filled_from(numbered)
        if self.asked.date_order:
            found = dates.Dates({self.asked.date_order: found.readings[self.asked.date_order]})
        if self._unlikely(found.valid) or (sorted_out := self._sort_out(found.valid, "date")) is None:
            return None
        markers, notes = sorted_out
        guessed = bool(found.two_ways.any())
        order = self._settle_order(found) if guessed else found.shown_order
        moments = self._by_row(found.readings[order or found.orders[0]], dates.NO_DATE)
        if numbered is not None:
            notes.append(
                f"In {quoted(self.name)}, numbers are read as a spreadsheet's days since 1900, so its dates "
                f"run {day_numbers.span(moments)}. If the spreadsheet counts from 1904, they are four years "
                "and a day too early: format the column as dates there."
            )
        if dates.have_short_years(distinct.filter(pa.array(found.valid & is_written))):
            first, last = (pd.Timestamp(end).year for end in (np.nanmin(moments), np.nanmax(moments)))
            notes.append(
                f"In {quoted(self.name)}, years of two digits are read as 1969 to 2068, so its dates run "
                f"from {first} to {last}. If that is wrong, write the years in full."
            )
        column = Column(self.name, "date", markers=markers, date_order=order)
        return Converted(moments, column, tuple(notes), guessed)

    def _settle_order(self, found: dates.Dates) -> DateOrder:
        for order in (self.options.date_order, self.habits.date_order, self.like and self.like.date_order):
            if order and order in found.orders:
                return order
        first = int(found.two_ways.argmax())
        days = {order: pd.Timestamp(found.readings[order][first]) for order in found.orders}
        spelt = {
            order: f"{day.day} {day.month_name()} {day.year}" for order, day in days.items() if pd.notna(day)
        }
        raise AmbiguousTableError(
            f"{self._example(first)} can be {' or '.join(dict.fromkeys(spelt.values()))}, and nothing else "
            "in the file says which. Choose the order of day and month.",
            {
                f"{DATE_ORDERS[order].capitalize()}: {day}": self.options.with_column(
                    self.name, date_order=order
                )
                for order, day in spelt.items()
            },
        )

    def _unlikely(self, valid: Mask) -> bool:
        """Whether so few distinct values fit a kind that the column is not worth trying as one."""
        return self.kind is None and bool(not valid.any() or (len(valid) > 20 and valid.mean() < 0.5))

    def _sort_out(self, valid: Mask, kind: Kind) -> tuple[tuple[str, ...], list[str]] | None:
        """The markers among the values not of this kind, and notes; None if the column is another kind."""
        distinct = self.cells.coded.dictionary
        markers = ~valid & find_markers(distinct)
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
        if not valid.any() and not self.like:
            raise TableError(f"{quoted(self.name)} holds no {kind}s but {examples}. Read it as categories.")
        return found, [f"In {quoted(self.name)}, what is not a {kind} is read as a gap: {examples}."]

    def _look_like_slips(self, valid: Mask, strays: Mask, stray_rows: int, kind: Kind) -> bool:
        """Tell a typing slip among measurements from a scale such as 2, 4, more."""
        good_rows, good = int(self._by_row(valid, False).sum()), int(valid.sum())
        has_fractions = matches(self.cells.coded.dictionary, r"-?\d*[.,]\d+").any()
        varied = kind == "date" or good > 20 or (good >= 4 and (good > good_rows / 2 or has_fractions))
        few = stray_rows <= good_rows / 9 or (strays.sum() <= 2 and stray_rows < good_rows)
        return bool(varied and few)

    def _by_row(self, by_distinct: NDArray[Any], if_empty: Any) -> NDArray[Any]:
        return np.append(by_distinct, if_empty)[self.cells.codes]

    def _example(self, distinct_index: int) -> str:
        place = self.raw.place(int((self.cells.codes == distinct_index).argmax()))
        text = self.cells.coded.dictionary[distinct_index].as_py()
        return f"In {quoted(self.name)}, {quoted(text)} on {place}"
