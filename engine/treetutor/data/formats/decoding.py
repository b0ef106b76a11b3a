"""Turning a file's bytes into UTF-8."""

import codecs
import re

import chardet

from treetutor.data.errors import TableError
from treetutor.data.options import ENCODINGS
from treetutor.text.messages import Message, quoted, tr

NOT_A_TABLE = Message("This file does not hold a table. Save it as CSV, xlsx, xls, ods, ARFF or Parquet.")
_VARIANTS = ("ascii", "utf-8-sig", "utf-16-le", "utf-16-be")
_NOT_IN_0_3 = ("cp1250", "cp1251", "cp1254")
_OFFERED_AS = {"ascii": "utf-8", "utf-8-sig": "utf-8"}
_BLOCK = 1024
_SAMPLE_BYTES = 200_000
# None of the encodings uses these bytes within a character, except UTF-16.
_BETWEEN_CELLS = re.compile(rb'[,;\t\r\n"]+')
_ASCII = bytes(range(128))


def _words(window: bytes, is_cut: bool) -> bytes:
    """One cell for each word that is not ASCII. Numbers and repeats (1학년, 2학년) mislead chardet."""
    if window.isascii() or b"\0" in window:
        return window
    cells = _BETWEEN_CELLS.split(window)[: -1 if is_cut else None]
    words = {cell.translate(None, _ASCII): cell for cell in cells if not cell.isascii()}
    return b" ".join(words.values()) or window


def detect_encoding(content: bytes, as_in_0_3: bool = False) -> str:
    # A table's first Korean word may come late.
    blocks = range(0, 0 if content.isascii() else len(content), _BLOCK)
    start = next((at for at in blocks if not content[at : at + _BLOCK].isascii()), 0)
    window = content[start : start + 2 * _SAMPLE_BYTES]
    found = chardet.detect(
        window if as_in_0_3 else _words(window, is_cut=start + len(window) < len(content)),
        max_bytes=_SAMPLE_BYTES,
        include_encodings=[
            name for name in (*ENCODINGS, *_VARIANTS) if not (as_in_0_3 and name in _NOT_IN_0_3)
        ],
    )["encoding"]
    if found is None:
        raise TableError(str(NOT_A_TABLE))
    name = codecs.lookup(found).name
    return _OFFERED_AS.get(name, name)


def as_utf8(content: bytes, encoding: str) -> bytes:
    try:
        text = content.decode(encoding)
        return (content if encoding == "utf-8" else text.encode()).removeprefix(codecs.BOM_UTF8)
    except LookupError:
        unknown = Message("There is no encoding {name}. Choose from {names}.")
        raise TableError(unknown.tr(name=quoted(encoding), names=", ".join(ENCODINGS))) from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        wrong = Message("Line {line:,} is not {encoding} text. Choose another encoding.")
        raise TableError(wrong.tr(line=line, encoding=ENCODINGS.get(encoding, encoding))) from None


def encoding_notes(encoding: str) -> tuple[str, ...]:
    if encoding.startswith("utf"):
        return ()
    name = ENCODINGS.get(encoding, encoding)
    return (
        tr(
            "The text is read as {encoding}. If the words look wrong, choose another encoding.", encoding=name
        ),
    )
