"""Reading a column as dates: the order of day and month, and the century."""

import numpy as np
import pandas as pd
import pyarrow as pa

from treetutor.data.cells import SAMPLE, ParsedColumn
from treetutor.data.errors import AmbiguousTableError, Caution
from treetutor.data.options import DATE_ORDERS, LAST_YEAR_IN_0_3, DateOrder
from treetutor.data.parsing.column_context import ColumnContext
from treetutor.data.parsing.values import dates, day_numbers
from treetutor.data.parsing.values.markers import find_markers
from treetutor.data.table import Column
from treetutor.text.language import ENGLISH, PSEUDO, current_language
from treetutor.text.messages import any_of, named, tr


class DateReader(ColumnContext):
    """Reads a column as dates. Each way of reading gives None if the cells are not written that way."""

    @property
    def last_year(self) -> int:
        """The latest year that two digits can mean."""
        usual = LAST_YEAR_IN_0_3 if self.options.as_in_0_3 else dates.this_year()
        return self.chosen.last_year or max(usual, self.like.last_year if self.like else usual)

    def _read(self, distinct: pa.Array) -> dates.ParsedDates:
        return dates.read_dates(distinct, self.last_year, periods=not self.options.as_in_0_3)

    def iso(self) -> ParsedColumn | None:
        if (moments := dates.iso_dates(self.cells.values)) is None:
            return None
        return ParsedColumn(moments, Column(self.name, "date", last_year=self.last_year))

    def numbered(self) -> ParsedColumn | None:
        """Read a spreadsheet's day numbers, if they outnumber the other values: a few are typos."""
        distinct = self.cells.coded.dictionary
        days = day_numbers.read_days(distinct)
        is_usual = day_numbers.are_usual(days)
        if not is_usual.any():
            return None
        is_other = ~is_usual & ~find_markers(distinct)
        if self.by_row(is_usual, False).sum() <= self.by_row(is_other, False).sum():
            return None
        return self.written(day_numbers.days_to_datetimes(days, self.raw.layout.date_system))

    def written(self, numbered: dates.Moments | None = None) -> ParsedColumn | None:
        """Read dates in any spelling. `numbered` has the dates of the values that are day numbers."""
        distinct = self.cells.coded.dictionary
        if self.kind is None and not dates.may_hold_dates(distinct[:SAMPLE]):
            return None
        if len(distinct) > SAMPLE and self.too_few_fit(self._read(distinct[:SAMPLE]).valid):
            return None
        found = self._read(distinct)
        is_written = found.valid
        if numbered is not None:
            found = found.filled_from(numbered)
        if self.chosen.date_order:
            found = dates.ParsedDates({self.chosen.date_order: found.readings[self.chosen.date_order]})
        if self.too_few_fit(found.valid) or (checked := self.check_misfits(found.valid, "date")) is None:
            return None
        markers, notes = checked
        guessed = bool(found.two_ways.any())
        order = self._choose_order(found) if guessed else found.shown_order
        moments = self.by_row(found.readings[order or found.orders[0]], dates.NO_DATE)
        if numbered is not None:
            notes.append(day_numbers.reading_note(self.name, moments, self.raw.layout.date_system))
        if dates.have_short_years(distinct.filter(pa.array(found.valid & is_written))):
            first, last = (pd.Timestamp(end).year for end in (np.nanmin(moments), np.nanmax(moments)))
            note = tr(
                "In {column}, two-digit years are read as {earliest} to {latest}, so its dates run from "
                "{first} to {last}. If that is wrong, write the years in full.",
                column=named(self.name),
                earliest=self.last_year - 99,
                latest=self.last_year,
                first=first,
                last=last,
            )
            notes.append(Caution(note))
        column = Column(self.name, "date", markers=markers, date_order=order, last_year=self.last_year)
        return ParsedColumn(moments, column, tuple(notes), guessed)

    def _choose_order(self, found: dates.ParsedDates) -> DateOrder:
        learned = self.like and self.like.date_order
        for order in (self.options.date_order, self.conventions.date_order, learned):
            if order and order in found.orders:
                return order
        first = int(found.two_ways.argmax())
        days = {order: pd.Timestamp(found.readings[order][first]) for order in found.orders}
        spelt = {order: _long_date(day) for order, day in days.items() if pd.notna(day)}
        choices = {
            tr("{choice}: {example}", choice=DATE_ORDERS[order], example=day): self.options.with_column(
                self.name, date_order=order
            )
            for order, day in spelt.items()
        }
        question = tr(
            "{cell} can be {dates}, and nothing else in the file shows which. Choose the order of day and "
            "month.",
            cell=self.example(first),
            dates=any_of(dict.fromkeys(spelt.values())),
        )
        raise AmbiguousTableError(question, choices)


def _long_date(day: pd.Timestamp) -> str:
    """Write a date with its month's name, as the language does."""
    from babel.dates import format_date

    code = current_language()
    return format_date(day.date(), "long", "en_GB" if code in (ENGLISH, PSEUDO) else code)
