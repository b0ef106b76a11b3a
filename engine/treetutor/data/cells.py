"""A file's cells under their column names, before anything is decided about their meaning."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treetutor.data.options import DecimalMark, Kind
from treetutor.data.schema import Flags
from treetutor.data.table import Column, Layout
from treetutor.properties import cached_property
from treetutor.text.messages import Message

# How many cells are tried before a whole column is.
SAMPLE = 200
# Spaces of every width, and the invisible marks that come with text copied from the web.
PADDING = " \t\r\n\v\f\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"
_WIDE_PADDING_STARTS = (b"\xc2", b"\xe2", b"\xe3\x80", b"\xef")


@dataclass(frozen=True)
class RawColumn:
    """One column's cells. `kind`, `order`, `decimal` and `role` are set where the format declares them."""

    name: str
    values: pa.Array  # trimmed text or, from a typed format, numbers; null where empty
    named: bool = True
    kind: Kind | None = None
    order: tuple[str, ...] = ()
    decimal: DecimalMark | None = None
    role: Literal["target", "ignored", "index"] | None = None
    short_name: str | None = None  # as in `Column`

    @property
    def is_empty(self) -> bool:
        return bool(self.values.null_count == len(self.values))

    @cached_property
    def coded(self) -> pa.DictionaryArray:
        """The distinct texts in order of first appearance, and which of them each row holds."""
        return self.values.cast(pa.string()).dictionary_encode()

    @property
    def codes(self) -> NDArray[np.int32]:
        """Each row's place among the distinct texts, or -1."""
        codes: NDArray[np.int32] = self.coded.indices.fill_null(-1).to_numpy()
        return codes


@dataclass(frozen=True)
class ParsedColumn:
    """A column as read. `guessed` says that its own cells do not show its decimal mark or date order."""

    values: "NDArray[Any] | pd.Categorical"
    column: Column
    notes: tuple[str, ...] = ()
    guessed: bool = False


def as_frame(converted: dict[str, ParsedColumn]) -> pd.DataFrame:
    return pd.DataFrame({name: read.values for name, read in converted.items()})


@dataclass(frozen=True)
class RawTable:
    """A file's columns of cells, not yet read as numbers, dates or categories."""

    columns: tuple[RawColumn, ...]
    lines: NDArray[np.int64]  # where each row is in the file, counted from 1
    layout: Layout
    notes: tuple[str, ...] = ()

    def keep(self, rows: Flags) -> "RawTable":
        if rows.all():
            return self
        mask = pa.array(rows)
        columns = tuple(replace(cells, values=cells.values.filter(mask)) for cells in self.columns)
        return replace(self, columns=columns, lines=self.lines[rows])

    def place(self, row: int) -> str:
        place = Message("line {number:,}") if self.layout.format == "text" else Message("row {number:,}")
        return place.tr(number=int(self.lines[row]))


def as_mask(flags: pa.Array) -> Flags:
    mask: Flags = flags.fill_null(False).to_numpy(zero_copy_only=False)
    return mask


def matches(text: pa.Array, pattern: str) -> Flags:
    return as_mask(pc.match_substring_regex(text, f"^(?:{pattern})$"))


def blanked(values: pa.Array, where: Flags) -> pa.Array:
    """The values, with null where the mask is true."""
    return pc.if_else(pa.array(where), None, values) if where.any() else values


def text_buffers(text: pa.Array) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Where each cell starts, then where the last ends, and the bytes that these places refer to."""
    _, offsets, content = text.buffers()
    places = np.frombuffer(offsets, np.int32)[text.offset : text.offset + len(text) + 1]
    return places, np.frombuffer(content or b"", np.uint8)


def _may_be_padded(text: pa.Array) -> bool:
    """Whether a cell may need trimming. Looking at the bytes is far quicker than trimming."""
    places, content = text_buffers(text)
    if not content.size or content.view(np.int8).min() > ord(" "):
        return False
    raw = content.tobytes()
    # Searching for one byte is many times quicker than for two.
    if any(start[:1] in raw and start in raw for start in _WIDE_PADDING_STARTS):
        return True
    return any(content.take(edges, mode="clip").min() <= ord(" ") for edges in (places, places - 1))


def trimmed(text: pa.Array) -> pa.Array:
    """Strip the padding, and make null what is then empty."""
    if _may_be_padded(text):
        text = pc.utf8_trim(text, PADDING)
    places, _ = text_buffers(text)
    empty = places[1:] == places[:-1]
    return blanked(text, empty & as_mask(text.is_valid())) if empty.any() else text
