"""The helpers that exported Python code carries a copy of.

They may use only the standard library, and that of Python 3.9, since the code runs on other machines.
"""
# ruff: noqa: B905, UP017

import math
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timezone
from typing import Any

from treetutor.data.spellings import label_finder, label_text

Reader = Callable[[Any], Any]


def read_cells(row: Mapping[str, Any], readers: Mapping[str, Reader]) -> dict[str, Any]:
    """The cells that the model tests. Raises ValueError for one that cannot be read."""
    cells = {}
    for name, read in readers.items():
        try:
            cells[name] = read(row[name])
        except ValueError as error:
            raise ValueError(f"Cannot read {row[name]!r} in the column {name!r}: {error}") from None
    return cells


def is_missing(cell: Any, markers: Sequence[str]) -> bool:
    """Whether the cell is empty, or one of the texts that mean a missing value in its column."""
    if isinstance(cell, str):
        return not cell.strip() or cell.strip() in markers
    try:
        return cell is None or bool(cell != cell)
    except TypeError:  # pandas.NA
        return True


def numbers(markers: Sequence[str] = (), decimal_comma: bool = False) -> Reader:
    """Make a reader of plain numbers. A missing value becomes NaN, which fails every comparison."""

    def read(cell: Any) -> float:
        if is_missing(cell, markers):
            return math.nan
        if isinstance(cell, str):
            if not re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", cell.strip()):
                raise ValueError("give a plain number such as 1200.5, with no unit or thousands mark.")
            if decimal_comma and re.fullmatch(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}", cell.strip()):
                raise ValueError("its point could mark thousands or decimals. Give it as a float.")
        try:
            number = float(cell.total_seconds() if hasattr(cell, "total_seconds") else cell)
        except TypeError:
            raise ValueError("give a number.") from None
        if math.isinf(number):
            raise ValueError("give a finite number.")
        return number

    return read


def categories(labels: Sequence[str], merge: bool, markers: Sequence[str] = ()) -> Reader:
    """Make a reader that knows each label's other spellings. A missing or new value becomes None."""
    find = label_finder(labels, merge)
    return lambda cell: None if is_missing(cell, markers) else find(label_text(cell))


def dates(markers: Sequence[str] = ()) -> Reader:
    """Make a reader of dates. A missing value becomes NaN, which fails every comparison."""
    return lambda cell: math.nan if is_missing(cell, markers) else seconds(cell)


def seconds(day: Any) -> float:
    """Seconds since 1970, from a date, a datetime or ISO text. Without a zone it is UTC."""
    try:
        moment = datetime.fromisoformat(str(day.start_time if hasattr(day, "start_time") else day).strip())
    except ValueError:
        raise ValueError("give a date such as 2024-03-25.") from None
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()


def divide_among_branches(
    row: Mapping[str, Any],
    branches: Mapping[int, Sequence[tuple[Callable[[Any], bool], int, float]]],
    leaves: Mapping[int, Sequence[float]],
    classes: Sequence[str],
) -> str | float:
    """Predict a row that a test cannot place: each branch gets its share of the row, and the leaves add up.

    `branches` has each branch's test, child and share. `leaves` has a score for each class, or the mean.
    """
    totals, waiting = [0.0] * max(len(classes), 1), [(0, 1.0)]
    while waiting:
        node, share = waiting.pop()
        if node in leaves:
            totals = [total + share * score for total, score in zip(totals, leaves[node])]
        else:
            taken = [(child, share) for test, child, _ in branches[node] if test(row)]
            waiting += taken or [(child, share * part) for _, child, part in branches[node]]
    if not classes:
        return totals[0]
    # The first of the best classes wins, and rounding does not decide a tie.
    return next(name for name, total in zip(classes, totals) if total >= max(totals) - 1e-9)
