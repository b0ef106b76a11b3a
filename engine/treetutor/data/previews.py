"""How a file's headings would read in each encoding, so that its owner can pick the right one by eye."""

import codecs
import re
from contextlib import suppress

from treetutor.data.formats.archives import extract_table
from treetutor.data.options import ENCODINGS
from treetutor.data.table import Layout

_SAMPLE_BYTES = 100_000
_LONGEST_PREVIEW = 20
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_CELL = re.compile(r"""[^,;\t|，"'{}\r\n]+""")


def encoding_previews(content: bytes, layout: Layout) -> dict[str, str]:
    """For each encoding that can read the file's start, its first words that are not plain ASCII.

    They are the headings, unless those are ASCII. Unicode text has no previews: it is never in doubt.
    """
    if layout.encoding is None or (sample := _sample(extract_table(content), layout.header or 1)) is None:
        return {}
    previews = {}
    for encoding in ENCODINGS:
        # The sample may end in the middle of a character.
        with suppress(UnicodeError):
            previews[encoding] = _first_words(codecs.getincrementaldecoder(encoding)().decode(sample))
    is_unicode = layout.encoding.startswith("utf") and not previews.keys().isdisjoint(("utf-8", "utf-16"))
    return {} if is_unicode else {name: words for name, words in previews.items() if name != "utf-16"}


def _sample(content: bytes, header_line: int) -> bytes | None:
    """The bytes from the first line that is not ASCII, passing over titles if the table has such a line."""
    top = sum(map(len, content[:_SAMPLE_BYTES].splitlines(keepends=True)[: header_line - 1]))
    if not (found := _NOT_ASCII.search(content, top) or _NOT_ASCII.search(content)):
        return None
    start = max(content.rfind(end, 0, found.start()) for end in (b"\n", b"\r")) + 1
    return content[start : found.start() + _SAMPLE_BYTES]


def _first_words(text: str) -> str:
    cells = (cell.strip() for cell in _CELL.findall(text) if not cell.isascii())
    words = ", ".join(dict.fromkeys(cells))
    return words if len(words) <= _LONGEST_PREVIEW else words[:_LONGEST_PREVIEW].rstrip(", ") + "…"
