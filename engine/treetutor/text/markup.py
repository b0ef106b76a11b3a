"""Wording that is composed once and read two ways: as plain text, and as HTML.

A plain `str` is always escaped, so a user's text cannot become markup.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape as escape_html
from typing import NamedTuple

from treetutor.text.language import sentence_gap
from treetutor.text.shortening import text_width

_NOT_ALLOWED_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class RichText(NamedTuple):
    """One piece of wording, as plain text and as HTML."""

    text: str
    html: str


Part = RichText | str
NOTHING = RichText("", "")


def escape(text: str) -> str:
    return escape_html(_NOT_ALLOWED_IN_XML.sub("\ufffd", text))


def as_rich_text(part: Part) -> RichText:
    return part if isinstance(part, RichText) else RichText(part, escape(part))


def joined(parts: Iterable[Part], separator: str = "") -> RichText:
    filled = [as_rich_text(part) for part in parts]
    return RichText(
        separator.join(part.text for part in filled if part.text),
        separator.join(part.html for part in filled if part.html),
    )


def tagged(tag: str, part: Part, attributes: str = "") -> RichText:
    inner = as_rich_text(part)
    return RichText(inner.text, f"<{tag}{attributes and ' '}{attributes}>{inner.html}</{tag}>")


def strong(part: Part) -> RichText:
    return tagged("b", part)


def heading(part: Part) -> RichText:
    return tagged("h3", part)


def paragraph(*sentences: Part) -> RichText:
    return tagged("p", joined(sentences, sentence_gap()))


def note(*sentences: Part) -> RichText:
    return tagged("p", joined(sentences, sentence_gap()), 'class="note"')


def in_app_only(part: Part) -> RichText:
    """Mark words about the rest of the app, which a notebook or a saved page hides."""
    return tagged("span", part, 'class="online"')


def lines(*blocks: RichText) -> RichText:
    return joined(blocks, "\n")


def collapsible(summary: Part, *blocks: RichText) -> RichText:
    """Make a <details> element, which shows the blocks when its summary is clicked."""
    return tagged("details", lines(tagged("summary", summary), *blocks))


class TableRow(NamedTuple):
    """A table row. With fewer cells than the header, its last cell spans the rest."""

    cells: Sequence[Part]
    attributes: str = ""


def table(header: Sequence[str], rows: Iterable[TableRow]) -> RichText:
    body = [([as_rich_text(cell) for cell in row.cells], row.attributes) for row in rows]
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
    return RichText(text, f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(html_rows)}</tbody></table>")
