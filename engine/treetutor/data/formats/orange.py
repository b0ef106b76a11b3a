"""Orange's header of three rows: names, types and roles."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from treetutor.data.cells import RawColumn, as_mask, blanked
from treetutor.data.formats.layout.header import Row
from treetutor.data.options import Kind

DECLARING_ROWS = 2
_TEXT = ("s", "string", "text")
_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("t", "time", *_TEXT)),
}
_ROLES: dict[str, Literal["target", "ignored"]] = {
    **dict.fromkeys(("c", "class"), "target"),
    **dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), "ignored"),
}
_MISSING = ["?", "~", ".", "NA", "nan"]


def _words(cell: str | None) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell)] if cell else []


def are_declarations(rows: Sequence[Row]) -> bool:
    """Whether the rows under the names start with Orange's types and roles."""
    if len(rows) <= DECLARING_ROWS:
        return False
    types, roles = rows[:DECLARING_ROWS]
    flags = [flag for cell in roles for flag in _words(cell)]
    # A type may also be the list of a column's values.
    if not all(not cell or cell in _KINDS or len(_words(cell)) > 1 for cell in types):
        return False
    if not all(flag in _ROLES or "=" in flag[1:] for flag in flags):
        return False
    if any(len(flag) > 1 and flag in _ROLES for flag in flags):
        return True
    # Single letters are also common as data, but then every column has one.
    return not all(roles) and any(cell in _KINDS for cell in types) and types != rows[DECLARING_ROWS]


def as_declared(cells: RawColumn, type_cell: str | None, role_cell: str | None) -> RawColumn:
    role = next((_ROLES[flag] for flag in _words(role_cell) if flag in _ROLES), None)
    order = () if type_cell in _KINDS else tuple(dict.fromkeys(_words(type_cell)))
    missing = [marker for marker in _MISSING if marker not in order]
    return replace(
        cells,
        values=blanked(cells.values, as_mask(pc.is_in(cells.values, pa.array(missing, pa.string())))),
        kind="category" if order else _KINDS.get(type_cell or ""),
        order=order,
        decimal=cells.decimal or ".",
        role=role or ("ignored" if type_cell in _TEXT else None),
    )
