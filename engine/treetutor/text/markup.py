"""Wording that is composed once and read two ways: as plain text, and as HTML.

A plain `str` is always escaped, so a user's text cannot become markup.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape as escape_html
from typing import NamedTuple

from treetutor.text.shortening import text_width

_NOT_ALLOWED_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Written(NamedTuple):
    """One piece of wording, as plain text and as HTML."""

    text: str
    html: str


Part = Written | str
NOTHING = Written("", "")


def escape(text: str) -> str:
    return escape_html(_NOT_ALLOWED_IN_XML.sub("\ufffd", text))


def written(part: Part) -> Written:
    return part if isinstance(part, Written) else Written(part, escape(part))


def say(template: str, *parts: Part) -> Written:
    """Fill each {} of a template with a part. The template must never be a user's text."""
    filled = [written(part) for part in parts]
    return Written(
        template.format(*(part.text for part in filled)),
        escape_html(template).format(*(part.html for part in filled)),
    )


def joined(parts: Iterable[Part], separator: str = "") -> Written:
    filled = [written(part) for part in parts]
    return Written(
        separator.join(part.text for part in filled if part.text),
        separator.join(part.html for part in filled if part.html),
    )


def listed(parts: Sequence[Part], most: int = 5) -> Written:
    """Join parts as "A, B and C". Past `most`, the rest are counted."""
    if len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1} more"]
    return joined([joined(parts[:-1], ", "), *parts[-1:]], " and ")


def tagged(tag: str, part: Part, attributes: str = "") -> Written:
    inner = written(part)
    return Written(inner.text, f"<{tag}{attributes and ' '}{attributes}>{inner.html}</{tag}>")


def strong(part: Part) -> Written:
    return tagged("b", part)


def heading(part: Part) -> Written:
    return tagged("h3", part)


def paragraph(template: str, *parts: Part) -> Written:
    return tagged("p", say(template, *parts))


def note(template: str, *parts: Part) -> Written:
    return tagged("p", say(template, *parts), 'class="note"')


def lines(*blocks: Written) -> Written:
    return joined(blocks, "\n")


def folded(summary: Part, *blocks: Written) -> Written:
    """Make a <details> element, which shows the blocks when its summary is clicked."""
    return tagged("details", lines(tagged("summary", summary), *blocks))


class Row(NamedTuple):
    """A table row. With fewer cells than the header, its last cell spans the rest."""

    cells: Sequence[Part]
    attributes: str = ""


def table(header: Sequence[str], rows: Iterable[Row]) -> Written:
    body = [([written(cell) for cell in row.cells], row.attributes) for row in rows]
    texts = [list(header), *([cell.text for cell in cells] for cells, _ in body)]
    widths = [
        max(text_width(row[column]) for row in texts if column < len(row) - (len(row) < len(header)))
        for column in range(len(header))
    ]
    text = "\n".join(
        "  ".join(
            cell + " " * (width - text_width(cell)) for cell, width in zip(row, widths, strict=False)
        ).rstrip()
        for row in texts
    )
    head = "".join(f"<th>{escape(name)}</th>" if name else "<td></td>" for name in header)
    html_rows = (
        f"<tr {attributes}>{''.join(f'<td>{cell.html}</td>' for cell in cells[:-1])}"
        f'<td colspan="{len(header) - len(cells) + 1}">{cells[-1].html}</td></tr>'
        for cells, attributes in body
    )
    return Written(text, f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(html_rows)}</tbody></table>")
