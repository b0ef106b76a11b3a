"""Headers of several rows, where a heading stands over a group of columns."""

import re
from collections.abc import Sequence

from treetutor.data.formats.layout.header import Row, has_no_words, header_evidence

_MOST_ROWS = 3
_CLEARLY_A_HEADER = 5
# Who made a report, when, and in what unit. These are spaced out over the header like headings of groups.
_BYLINE = re.compile(
    r"(\b(date|units?|source|author|by|as of)|单位|日期|时间|部门|来源|[制填]表人?"
    r"|單位|単位|作成[日者]|出[典所]|단위|작성[일자]|기준일|출처) ?[:：]",
    re.IGNORECASE,
)


def _spread(upper: Row, lower: Row) -> list[str | None]:
    """The upper row, with a merged heading in every column of its group."""
    spread = list(upper)
    for index in range(1, len(spread)):
        has_group = lower[index - 1] not in (None, spread[index - 1])
        if has_group and lower[index] and not upper[index]:
            spread[index] = spread[index - 1]
    return spread


def _joined(upper: Row, lower: Row) -> Row:
    return [
        f"{above} {below}" if above and below and not f" {above}".endswith(f" {below}") else above or below
        for above, below in zip(_spread(upper, lower), lower, strict=True)
    ]


def joined_headings(rows: Sequence[Row]) -> Row:
    """One name a column: “Weather” over “Sky” is “Weather Sky”."""
    return rows[0] if len(rows) == 1 else joined_headings([_joined(*rows[:2]), *rows[2:]])


def _used_columns(rows: Sequence[Row]) -> list[int]:
    columns = zip(*filter(any, rows), strict=True)
    return [index for index, cells in enumerate(columns) if sum(map(bool, cells)) > len(cells) / 2]


def _is_like_data(row: Row, data: Sequence[Row]) -> bool:
    """Whether a cell recurs in its column, or is a number over numbers and no year."""
    return min(header_evidence([row, *data]), default=0) < -1


def _belong_together(upper: Row, rows: Sequence[Row]) -> bool:
    """Whether neither `upper` nor the first of the rows names every column, and they fit as two levels."""
    lower, body = rows[0], [row for row in rows[1:] if any(row)]
    # Most headers have a different name in every cell.
    if not body or sum(map(bool, upper)) < 2 or len(set(upper) - {None}) == len(upper):
        return False
    if any(_BYLINE.search(cell) for cell in upper if cell):
        return False
    used = _used_columns(body)

    def names_all(row: Row) -> bool:
        return all(row[index] for index in used) and len({row[index] for index in used}) == len(used)

    # A cell merged downwards is empty or repeated in the lower row.
    is_tall = [bool(above) and below in (None, above) for above, below in zip(upper, lower, strict=True)]
    if names_all(upper) or (names_all(lower) and not any(is_tall)) or all(is_tall[index] for index in used):
        return False
    spread = _spread(upper, lower)
    is_grouped = [bool(cell) and spread.count(cell) > 1 for cell in spread]
    own = [None if tall else cell for cell, tall in zip(lower, is_tall, strict=True)]
    # The next row may be a third of the header.
    data = body[1:] or body
    is_numbered = [cell for cell in own if cell][:2] == ["1", "2"]
    if _is_like_data(upper, data) or (_is_like_data(own, data) and not is_numbered):
        return False
    if any(is_tall) and all(is_tall[index] or is_grouped[index] or not upper[index] for index in used):
        return any(is_grouped) or not has_no_words(own)
    return any(is_grouped) and sum(header_evidence([own, *data])) > 1


def stacked_header(rows: Sequence[Row], start: int) -> range:
    """The header's rows, given where the table seems to start. Each alone may have looked like a title."""
    is_header = not start or sum(header_evidence(rows[start:])) > _CLEARLY_A_HEADER
    last = start if is_header else start - 1
    for top in range(max(0, start - _MOST_ROWS), start + 1):
        end = top + 1
        while end < min(len(rows), top + _MOST_ROWS) and _belong_together(rows[end - 1], rows[end:]):
            end += 1
        if end > max(last, top + 1):
            joined = joined_headings(rows[top:end])
            names = [joined[index] for index in _used_columns(rows[end:])]
            if all(names[1:]) and len(set(names)) == len(names):
                return range(top, end)
    return range(start, start + 1)
