"""The row being predicted: one of the table's or a blank one, with whatever was typed over it."""

import json
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from treetutor.data.editing.entries import cell_text, column_of, read_entry
from treetutor.data.encoded import encode_rows
from treetutor.data.errors import TableError
from treetutor.data.schema import Floats
from treetutor.data.translation import Translation
from treetutor.text.messages import quoted, tr
from treetutor_app.state import link
from treetutor_app.state.study import LoadedTable

BLANK = 0
ROW = link.verbatim("row")
_TYPED = TypeAdapter(dict[str, str])


@dataclass(frozen=True)
class InputRow:
    """A row's number, from 1, and the values typed over it. In a link: `3`, or `3:{"Wind":"Weak"}`."""

    number: int = 1
    typed: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        entries = json.dumps(self.typed, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
        return f"{self.number}:{entries}" if self.typed else str(self.number)

    def renamed(self, names: Translation) -> "InputRow":
        typed = {names.column(name): names.label(name, text) for name, text in self.typed.items()}
        return replace(self, typed=typed)

    def text(self, data: LoadedTable, name: str) -> str:
        if name in self.typed or self.number == BLANK:
            return self.typed.get(name, "")
        return cell_text(data.table.frame[name].iloc[self.number - 1])

    def with_entry(self, data: LoadedTable, name: str, text: str) -> "InputRow":
        """Return this row with one value typed in. Raises TableError if the text cannot be read."""
        text = cell_text(read_entry(data.table.column(name), text))
        others = replace(self, typed={other: entry for other, entry in self.typed.items() if other != name})
        return others if text == others.text(data, name) else replace(self, typed=others.typed | {name: text})

    def encoded(self, data: LoadedTable) -> tuple[Floats, dict[int, str]]:
        """Return the encoded values, and by attribute the labels that the tree has never seen."""
        schema, unseen = data.schema, {}
        blank = np.full(len(schema.attributes), np.nan)
        values = blank if self.number == BLANK else data.encoded.values[:, self.number - 1].copy()
        for name, text in self.typed.items():
            index, column = schema.index_of(name), data.table.column(name)
            cell = read_entry(column, text)
            alone = replace(schema, attributes=(schema.attributes[index],))
            values[index] = encode_rows(alone, pd.DataFrame({name: column_of(column, [cell])})).item()
            if isinstance(cell, str) and np.isnan(values[index]):
                unseen[index] = cell
        return values, unseen


def linked_row(data: LoadedTable) -> InputRow:
    """Return the link's row, never another. Raises TableError if it is damaged or does not exist."""
    # A value for a column that is not an attribute at present could change nothing, and is left out.
    number, _, entries = (ROW.get() or "1").partition(":")
    try:
        row, typed = InputRow(int(number)), _TYPED.validate_json(entries or "{}")
    except ValueError:
        raise TableError(tr("The row in this link, {text}, is damaged.", text=quoted(ROW.get()))) from None
    if not BLANK <= row.number <= data.encoded.n_rows:
        raise TableError(tr("The table has no row {text}.", text=quoted(number)))
    typed = InputRow(typed=typed).renamed(data.translation).typed
    for name in typed.keys() & data.schema.names:
        row = row.with_entry(data, name, typed[name])
    return row
