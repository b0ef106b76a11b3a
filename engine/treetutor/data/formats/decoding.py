"""Turning a file's bytes into text."""

import codecs

import chardet

from treetutor.data.errors import TableError
from treetutor.data.options import ENCODINGS

_CANDIDATES = [*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be"]
_OFFERED_AS = {"ascii": "utf-8", "utf-8-sig": "utf-8"}
NOT_A_TABLE = "This file does not hold a table. Save it as CSV, xlsx, xls, ods, ARFF or Parquet."


def detect_encoding(content: bytes) -> str:
    found = chardet.detect(content, max_bytes=len(content), include_encodings=_CANDIDATES)["encoding"]
    if found is None:
        raise TableError(NOT_A_TABLE)
    name = codecs.lookup(found).name
    return _OFFERED_AS.get(name, name)


def decode(content: bytes, encoding: str) -> str:
    try:
        text = content.decode(encoding)
    except LookupError:
        raise TableError(f"There is no encoding “{encoding}”. Choose from {', '.join(ENCODINGS)}.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise TableError(
            f"Line {line:,} is not {ENCODINGS.get(encoding, encoding)} text. Choose another encoding."
        ) from None
    return text.removeprefix("\ufeff")


def encoding_notes(encoding: str) -> tuple[str, ...]:
    if encoding.startswith("utf"):
        return ()
    return (
        f"The text is read as {ENCODINGS.get(encoding, encoding)}. If it looks garbled, choose another encoding.",
    )
