"""Reading a column as numbers: its decimal mark, its unit and its scale."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treetutor.data.cells import SAMPLE, ParsedColumn, as_mask, blanked
from treetutor.data.errors import AmbiguousTableError, Caution
from treetutor.data.options import DECIMAL_MARKS, DecimalMark
from treetutor.data.parsing.column_context import ColumnContext
from treetutor.data.parsing.values import durations, multipliers, numbers, percentages
from treetutor.data.parsing.values.markers import find_markers
from treetutor.data.schema import Floats
from treetutor.data.table import Column
from treetutor.text.messages import Message, any_of, named, quoted, tr

# Where these are written, the decimal mark is a point.
_POINT_COUNTRIES = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af£¥₩]|(?<!R)\\$")
# Halfway between the two readings of 1.200, which are a factor of 1000 apart.
_FAR = 1000**0.5


def _without(cells: pa.Array, markers: list[str]) -> pa.Array:
    return blanked(cells, as_mask(pc.is_in(cells, pa.array(markers)))) if markers else cells


class NumberReader(ColumnContext):
    """Reads a column as numbers. Each way of reading gives None if the cells are not written that way."""

    def plain(self) -> ParsedColumn | None:
        """Read bare numbers the quick way, with the markers that the first rows show."""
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
        if plain.mark and self.chosen_decimal not in (None, plain.mark):
            return None
        guessed = not (plain.is_certain or self.chosen_decimal)
        if guessed and not (plain.mark == "." and self._point_is_decimal_mark(plain.values)):
            return None
        column = Column(self.name, "number", markers=tuple(markers), decimal=plain.mark)
        values, column, notes = self._on_scale(plain.values, column)
        return replace(self._number_column(values, column, notes), guessed=guessed)

    def _point_is_decimal_mark(self, values: Floats) -> bool:
        marks = (self.conventions.decimal, self.like and self.like.decimal)
        if self.raw.layout.separator != "," or "," in marks:
            return False
        has_point = as_mask(pc.match_substring(self.cells.values, "."))
        return not (np.abs(values[~has_point]) >= 10).any()

    def seconds(self) -> ParsedColumn | None:
        """Read durations and times of day as seconds."""
        if self.options.as_in_0_3 or not self._holds_times():
            return None
        seconds = durations.read_seconds(self.cells.coded.dictionary)
        valid = ~np.isnan(seconds)
        if (checked := self.check_misfits(valid, "number")) is None:
            return None
        markers, notes = checked
        first = int(valid.argmax())
        text, number = quoted(self.cells.coded.dictionary[first].as_py()), f"{seconds[first]:,.15g}"
        notes.append(
            tr(
                "{column} is read as numbers of seconds: {text} is {number}.",
                column=named(self.name),
                text=text,
                number=number,
            )
        )
        column = Column(self.name, "number", markers=markers, unit=durations.UNIT)
        return self._from_distinct(seconds, column, notes)

    def _holds_times(self) -> bool:
        sample = self.cells.coded.dictionary[:SAMPLE]
        is_time = ~np.isnan(durations.read_seconds(sample))
        if self.like:
            return self.like.unit == durations.UNIT and bool(is_time.any())
        if not is_time.any() or self.too_few_fit(is_time):
            return False
        # 5m and 90분 are numbers with a unit.
        is_likelier = is_time.sum() > numbers.read_numbers(sample).valid.sum()
        return bool(is_likelier and (self.kind or durations.are_amounts(sample.filter(is_time))))

    def written(self) -> ParsedColumn | None:
        distinct = self.cells.coded.dictionary
        if self.too_few_fit(self._read(distinct[:SAMPLE])[0].valid):
            return None
        found, converted = self._read(distinct)
        if (checked := self.check_misfits(found.valid, "number")) is None:
            return None
        markers, notes = checked
        mark = self.chosen_decimal or found.shown_mark
        if guessed := mark is None and bool(found.two_ways.any()):
            mark = self._choose_mark(found)
        name = named(self.name)
        if mark == "." and (np.abs(found.with_point) > np.abs(found.with_comma)).any():
            notes.append(tr("In {column}, a comma is read as a thousands separator.", column=name))
        if mark == "," and (np.abs(found.with_comma) > np.abs(found.with_point)).any():
            notes.append(tr("In {column}, a point is read as a thousands separator.", column=name))
        if found.unit and found.unit != percentages.SIGN:
            notes.append(
                tr("{column} is read as numbers, without the {unit}.", column=name, unit=quoted(found.unit))
            )
        if converted is not None:
            text, number = quoted(distinct[converted].as_py()), f"{found.with_point[converted]:,.15g}"
            note = Message("In {column}, amounts are converted to one unit: {text} is {number}.")
            notes.append(note.tr(column=name, text=text, number=number))
        column = Column(self.name, "number", markers=markers, decimal=mark, unit=found.unit)
        return replace(self._from_distinct(found.values(mark), column, notes), guessed=guessed)

    def _read(self, distinct: pa.Array) -> tuple[numbers.ParsedNumbers, int | None]:
        """The numbers, and the place of one that was converted from another unit, such as 万."""
        converted = None if self.options.as_in_0_3 else multipliers.in_one_unit(distinct, self.like)
        if converted is None:
            return numbers.read_numbers(distinct), None
        found = numbers.read_numbers(converted.text)
        # A converted 1.125 is never a thousand and more.
        return numbers.ParsedNumbers(
            found.with_point, found.with_point, found.unit or converted.unit
        ), converted.example

    def _choose_mark(self, found: numbers.ParsedNumbers) -> DecimalMark:
        if known := self.conventions.decimal or self._mark_from_training(found):
            return known
        layout = self.raw.layout
        # Thousands would usually have a bare 850 among them.
        all_with_points = (np.abs(found.with_point) < np.abs(found.with_comma))[found.valid].all()
        is_doubtful = found.hints_at_thousands and not self.options.as_in_0_3
        if (
            (layout.separator in (",", None) and not is_doubtful)
            or (all_with_points and layout.separator != ";")
            or _POINT_COUNTRIES.search(found.unit or "")
            or any(_POINT_COUNTRIES.search(name) for name in layout.names)
        ):
            return "."
        first = int(found.two_ways.argmax())
        readings = {mark: f"{found.values(mark)[first]:.15g}" for mark in DECIMAL_MARKS}
        question = tr(
            "{cell} can be {numbers}, and nothing else in the file shows which. Choose the decimal mark.",
            cell=self.example(first),
            numbers=any_of(readings.values()),
        )
        choices = {
            tr("{choice}: {example}", choice=title, example=readings[mark]): replace(
                self.options, decimal=mark
            )
            for mark, title in DECIMAL_MARKS.items()
        }
        raise AmbiguousTableError(question, choices)

    def _mark_from_training(self, found: numbers.ParsedNumbers) -> DecimalMark | None:
        if not self.like or self.like.decimal != "," or self.raw.layout.separator != ",":
            return self.like.decimal if self.like else None
        # After a file with decimal commas, 1.200 between commas may be a thousand or a program's decimal.
        size = numbers.typical_size(found.with_point[found.two_ways]) or 0.0
        has_points = (np.abs(found.with_point) < np.abs(found.with_comma)).any()
        return "." if has_points and size * _FAR > (self.like.typical_size or 0.0) else ","

    def _on_scale(self, values: Floats, column: Column) -> tuple[Floats, Column, list[str]]:
        """Percentages as fractions, or in a second file as the model learned them."""
        name, has_sign, notes = named(self.name), column.unit == percentages.SIGN, []
        if self.like:
            old, new = percentages.scales_like(self.like, values, has_sign)
        elif has_sign:
            old, new = 100, self.chosen.percent_scale or (100 if self.options.as_in_0_3 else 1)
        else:
            return values, column, []
        if has_sign:
            notes.append(
                tr("{column} holds percentages, so 50% is read as {number}.", column=name, number=new / 2)
            )
        elif old != new:
            note = Message("{column} was learned as percentages, so {number} is read as 50% here.")
            notes.append(Caution(note.tr(column=name, number=old / 2)))
        return percentages.rescaled(values, old, new), replace(column, percent_scale=new), notes

    def _from_distinct(self, distinct: Floats, column: Column, notes: list[str]) -> ParsedColumn:
        distinct, column, scale_notes = self._on_scale(distinct, column)
        return self._number_column(self.by_row(distinct, np.nan), column, notes + scale_notes)

    def _number_column(self, values: Floats, column: Column, notes: list[str]) -> ParsedColumn:
        if (infinite := np.isinf(values)).any():
            values = np.where(infinite, np.nan, values)
            note = Message(
                "{column} has {n:,} infinite value, which is read as missing.",
                "{column} has {n:,} infinite values, which are read as missing.",
            )
            notes = [*notes, Caution(note.tr(column=named(self.name), n=int(infinite.sum())))]
        return ParsedColumn(values, replace(column, typical_size=numbers.typical_size(values)), tuple(notes))
