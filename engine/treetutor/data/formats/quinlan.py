"""The data files of C4.5, where a row may end in a full stop and a bar starts a comment."""

import re

_HEAD_BYTES = 10_000
_ROW = re.compile(rb"[^|]*,[^|]*\.\s*(\|[^|]*)?")
_ENDING = re.compile(rb"\.[ \t]*(?:\|[^\r\n]*)?(?![^\r\n])|\|[^\r\n]*")


def has_c45_endings(text: bytes) -> bool:
    """Whether there are comments, and every row ends in a full stop. The first line may be a header."""
    if b"|" not in (head := text[:_HEAD_BYTES]):
        return False
    lines = head.splitlines()[: -1 if len(text) > _HEAD_BYTES else None]
    rows = [line for line in lines if line.strip() and not line.startswith(b"|")]
    return len(rows) > 1 and all(map(_ROW.fullmatch, rows[b"|" not in rows[0] :]))


def without_c45_endings(text: bytes) -> bytes:
    return _ENDING.sub(b"", text)
