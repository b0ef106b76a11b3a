"""A file's cells under their column names, before anything is decided about their meaning."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treetutor.data.options import DecimalMark, Kind
from treetutor.data.table import Layout

Mask = NDArray[np.bool_]
# Spaces of every width, and the invisible marks that come with text copied from the web.
PADDING = " \t\r\n\v\f\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"


@dataclass(frozen=True)
class Cells:
    """One column. `kind`, `order` and `decimal` are set where the file's format declares them."""

    name: str
    values: pa.Array  # trimmed text or, from a typed format, numbers; null where empty
    named: bool = True
    kind: Kind | None = None
    order: tuple[str, ...] = ()
    decimal: DecimalMark | None = None

    @cached_property
    def text(self) -> pa.Array:
        return self.values.cast(pa.string())

    @cached_property
    def coded(self) -> pa.DictionaryArray:
        """The distinct texts in order of first appearance, and which of them each row holds."""
        return self.text.dictionary_encode()


@dataclass(frozen=True)
class RawTable:
    columns: tuple[Cells, ...]
    lines: NDArray[np.int64]  # where each row is in the file, counted from 1
    layout: Layout
    notes: tuple[str, ...] = ()

    def keep(self, rows: Mask) -> "RawTable":
        if rows.all():
            return self
        mask = pa.array(rows)
        columns = tuple(replace(cells, values=cells.values.filter(mask)) for cells in self.columns)
        return replace(self, columns=columns, lines=self.lines[rows])

    def place(self, row: int) -> str:
        return f"{'line' if self.layout.format == 'text' else 'row'} {self.lines[row]:,}"


def as_mask(flags: pa.Array) -> Mask:
    mask: Mask = flags.fill_null(False).to_numpy(zero_copy_only=False)
    return mask


def matches(text: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(text, f"^(?:{pattern})$"))


def blanked(values: pa.Array, where: Mask) -> pa.Array:
    return pc.if_else(pa.array(where), None, values) if where.any() else values


def trimmed(text: pa.Array) -> pa.Array:
    """Strip the padding, and make null what is then empty."""
    # Most columns hold no space at all, and looking at the bytes is far quicker than trimming.
    content = np.frombuffer(text.buffers()[2] or b"", np.int8)
    if content.size and content.min() <= ord(" "):
        text = pc.utf8_trim(text, PADDING)
    return blanked(text, as_mask(pc.equal(pc.binary_length(text), 0)))
