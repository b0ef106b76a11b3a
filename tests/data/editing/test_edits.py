import math

import pandas as pd
import pytest

from treetutor.data.editing.edits import (
    CellEdits,
    TextRow,
    apply_edits,
    diff_edits,
    pack,
    text_rows,
    unpack,
)
from treetutor.data.editing.entries import cell_text, read_entry
from treetutor.data.errors import TableError
from treetutor.data.reader import read_table

FILE = """size;seen;colour;sold
1,234 €;25.03.2024;red;yes
2,5 €;26.03.2024;blue;no
3,5 €;27.03.2024;red;
4,5 €;28.03.2024;blue;yes
""".encode()
TABLE = read_table(FILE)


@pytest.mark.parametrize(
    ("name", "text", "cell"),
    [
        ("size", "1.234", 1.234),
        ("size", "7,5 €", 7.5),
        ("size", "１２", 12),
        ("size", "?", None),
        ("seen", "2024-01-02", pd.Timestamp(2024, 1, 2)),
        ("seen", "01.02.2024", pd.Timestamp(2024, 2, 1)),
        ("colour", " RED ", "red"),
        ("colour", "green", "green"),
        ("colour", " ", None),
    ],
)
def test_an_entry_is_read_as_its_column_was(name, text, cell):
    assert read_entry(TABLE.column(name), text) == cell


@pytest.mark.parametrize(
    ("name", "text"), [("size", "big"), ("size", "1e999"), ("size", "$3"), ("seen", "soon")]
)
def test_an_unreadable_entry_names_its_column(name, text):
    with pytest.raises(TableError, match=name):
        read_entry(TABLE.column(name), text)


def test_neighbouring_numbers_are_written_apart():
    assert [cell_text(1.0), cell_text(math.nextafter(1, 2))] == ["1", "1.0000000000000002"]


def test_edits_go_through_a_link_and_give_the_edited_rows():
    first, _, last = text_rows(TABLE, CellEdits())
    rows = [first, TextRow(2, ["9", *last.texts[1:]]), TextRow(None, ["", "", "green", "No"])]
    edits = unpack(pack(diff_edits(TABLE, "file", rows)))
    edited = apply_edits(TABLE, "file", edits)
    assert str(edits) == "Cells changed: 1. Rows added: 1. Rows deleted: 1."
    assert [row.texts for row in text_rows(edited, CellEdits())] == [
        ["1.234", "2024-03-25", "red", "yes"],
        ["9", "2024-03-28", "blue", "yes"],
        ["", "", "green", "no"],
    ]
    assert edited.column("size").unit == "€"


def test_edits_never_land_on_other_rows():
    edits = diff_edits(TABLE, "file", text_rows(TABLE, CellEdits())[:2])
    for table, digest in ((TABLE, "another file"), (read_table(FILE, "colour"), "file")):
        with pytest.raises(TableError, match="other rows"):
            apply_edits(table, digest, edits)
    with pytest.raises(TableError, match="damaged"):
        unpack(pack(edits)[:-4])
