"""Deciding whether a column holds numbers, dates or categories, and converting it."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from treetutor.data.cells import SAMPLE, ParsedColumn
from treetutor.data.errors import Caution
from treetutor.data.parsing.categories import read_categories
from treetutor.data.parsing.column_context import ColumnContext
from treetutor.data.parsing.date_columns import DateReader
from treetutor.data.parsing.name_hints import CODE, TARGET, name_matches
from treetutor.data.parsing.number_columns import NumberReader
from treetutor.data.parsing.values import dates, day_numbers, numbers
from treetutor.data.schema import Floats
from treetutor.data.spellings import all_numbers
from treetutor.text.messages import all_named, named, quoted, tr

_LIKE_AN_AMOUNT = re.compile(r"\W?\d[\d.,]* ?\D{0,4}")
_FEWEST_AMOUNTS = 4
_FEW_VALUES = (8, 20)  # in a short table and in a long one


def _has_digit(text: pa.Array) -> bool:
    return any(character.isdigit() for cell in text.unique().to_pylist() for character in cell or "")


class ColumnReader(ColumnContext):
    """Reads a column as the kind that it is given or, failing that, as the first kind that fits."""

    def read(self) -> ParsedColumn:
        context = (self.cells, self.raw, self.options, self.conventions, self.like)
        number, date = NumberReader(*context), DateReader(*context)
        converted = None
        if self.kind == "number":
            converted = number.plain() or number.seconds() or number.written()
        elif self.kind == "date":
            converted = date.iso() or date.numbered() or date.written()
        elif self.kind is None and self._has_digits():
            converted = number.plain() or date.iso() or number.seconds() or number.written() or date.written()
            converted = converted and self._as_codes_or_dates(converted, date)
            converted = converted and self._with_days_note(converted)
        return converted or self._with_amounts_note(self.categories())

    def _with_amounts_note(self, categories: ParsedColumn) -> ParsedColumn:
        """Add a note if the labels are amounts, such as 2 kg and 300 g, whose order categories lose."""
        labels = categories.column.labels[:SAMPLE]
        n_amounts = sum(bool(_LIKE_AN_AMOUNT.fullmatch(label)) for label in labels)
        if self.kind or len(labels) < _FEWEST_AMOUNTS or n_amounts < 0.8 * len(labels):
            return categories
        examples = [label for label in labels if not all_numbers([label])] or labels
        note = tr(
            "{column} looks numeric, but has values such as {values}. It is read as categories, which have "
            "no order.",
            column=named(self.name),
            values=all_named(examples[:2]),
        )
        return replace(categories, notes=(note, *categories.notes))

    def categories(self, markers_are_gaps: bool | None = None) -> ParsedColumn:
        if self.chosen.markers_are_gaps is not None:
            markers_are_gaps = self.chosen.markers_are_gaps
        merge = self.options.merge_labels if self.chosen.merge_labels is None else self.chosen.merge_labels
        chosen = replace(self.chosen, markers_are_gaps=markers_are_gaps, merge_labels=merge)
        return read_categories(
            self.cells, chosen, self.conventions.missing, order_intervals=not self.options.as_in_0_3
        )

    def _has_digits(self) -> bool:
        """Whether the first values leave any chance of numbers or dates."""
        if not pa.types.is_string(self.cells.values.type):
            return not self.cells.is_empty
        return _has_digit(self.cells.values[:SAMPLE]) or _has_digit(self.cells.coded.dictionary[:SAMPLE])

    def _as_codes_or_dates(self, converted: ParsedColumn, date: DateReader) -> ParsedColumn | None:
        """Read whole numbers again as codes or dates, if that is what they are. None means categories."""
        if converted.column.markers and self.chosen.markers_are_gaps is False:
            return None
        values = np.asarray(converted.values)
        if converted.column.kind != "number" or not numbers.are_whole(values):
            return converted
        name, padded = named(self.name), numbers.first_padded(self.cells.values, values)
        if (padded and self._are_codes(values)) or numbers.have_too_many_digits(self.cells.values, values):
            codes = self.categories()
            note = tr("{column} holds codes rather than amounts, so it is read as categories.", column=name)
            return replace(codes, notes=(note, *codes.notes))
        if padded:
            note = tr(
                "{column} has many different values, so it is read as numbers: {text} is {number}. If they "
                "are codes, read the column as categories.",
                column=name,
                text=quoted(padded),
                number=str(int(padded)),
            )
            return replace(converted, notes=(Caution(note), *converted.notes))
        if dates.are_compact_dates(values):
            return date.written() or converted
        return converted

    def _are_codes(self, values: Floats) -> bool:
        """Whether digits with zeros in front are labels. Fixed-width files pad amounts too."""
        if self.options.as_in_0_3 or name_matches(self.name, CODE) or name_matches(self.name, TARGET):
            return True
        distinct = len(pd.unique(values))
        are_few = distinct <= np.clip(len(values) / 4, *_FEW_VALUES)
        return bool(are_few or (distinct == len(values) and self.name == self.raw.columns[0].name))

    def _with_days_note(self, converted: ParsedColumn) -> ParsedColumn:
        values = np.asarray(converted.values)
        if converted.column.kind != "number" or not day_numbers.look_like_days(self.name, values):
            return converted
        days = day_numbers.days_to_datetimes(
            values[day_numbers.are_usual(values)], self.raw.layout.date_system
        )
        note = tr(
            "{column} is read as numbers. If they are a spreadsheet's dates, from {first} to {last}, change "
            "the column's type to dates.",
            column=named(self.name),
            **day_numbers.span(days),
        )
        return replace(converted, notes=(*converted.notes, note))
